//! action.yml, step by step on a simulated runner.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::Value;

use crate::ci::findings_of;
use crate::harness::{BINARY, Output, Project, SOURCE};
use crate::runner::{Job, shallow_checkout};
use crate::server::{Server, TOKEN};
use crate::snapshots::break_trd;

const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
const TARGET: &str = "x86_64-unknown-linux-musl";

/// The values of `${{ … }}` expressions, by their text.
pub struct Context(BTreeMap<String, String>);

impl Context {
    pub fn get(&self, name: &str) -> String {
        self.0.get(name.trim()).cloned().unwrap_or_default()
    }

    fn expand(&self, value: &Value) -> String {
        let text = value.as_str().unwrap_or_default();
        let expression = text.strip_prefix("${{").and_then(|text| text.strip_suffix("}}"));
        expression.map_or(text.into(), |name| self.get(name))
    }

    fn holds(&self, condition: &Value) -> bool {
        condition.as_str().into_iter().flat_map(|text| text.split("&&")).all(|test| {
            let [name, operator, literal] = test.split_whitespace().collect::<Vec<_>>()[..] else {
                panic!("the simulated runner cannot read {test:?}")
            };
            (self.get(name) == literal.trim_matches('\'')) == (operator == "==")
        })
    }
}

/// Runs the action at `reference` until a step fails. Returns the log and the action's outputs.
pub fn uses(
    job: &Job,
    workspace: &Project,
    reference: &str,
    with: &[(&str, &str)],
) -> (Output, Context) {
    let action: Value =
        serde_yaml::from_str(&fs::read_to_string(Path::new(SOURCE).join("action.yml")).unwrap())
            .unwrap();
    let github = [
        ("token", TOKEN),
        ("action_repository", "makers/reqgate"),
        ("action_ref", reference),
        ("event.before", job.event["before"].as_str().unwrap_or("")),
        ("event.repository.default_branch", "main"),
    ];
    let mut context =
        Context(github.map(|(name, value)| (format!("github.{name}"), value.into())).into());
    for (name, input) in action["inputs"].as_object().unwrap() {
        let given =
            with.iter().find(|(given, _)| given == name).map(|(_, value)| value.to_string());
        context
            .0
            .insert(format!("inputs.{name}"), given.unwrap_or(context.expand(&input["default"])));
    }
    let mut log = Output { code: 0, stdout: String::new(), stderr: String::new() };
    for step in action["runs"]["steps"].as_array().unwrap() {
        assert!(step["uses"].is_null(), "a policy that requires pinned actions would stop the job");
        if log.code != 0 || !context.holds(&step["if"]) {
            continue;
        }
        let output = run_step(job, workspace, step, &context);
        log = Output {
            code: output.code,
            stdout: log.stdout + &output.stdout,
            stderr: log.stderr + &output.stderr,
        };
        let outputs = job.outputs();
        let id = step["id"].as_str().unwrap_or_default();
        context.0.extend(
            outputs.into_iter().map(|(name, value)| (format!("steps.{id}.outputs.{name}"), value)),
        );
    }
    let outputs = action["outputs"].as_object().unwrap().iter();
    (
        log,
        Context(
            outputs
                .map(|(name, output)| (name.clone(), context.expand(&output["value"])))
                .collect(),
        ),
    )
}

fn run_step(job: &Job, workspace: &Project, step: &Value, context: &Context) -> Output {
    let script = step["run"].as_str().unwrap();
    assert!(
        step["shell"] == "bash" && !script.contains("${{"),
        "an input could become code: {script}"
    );
    let mut command = job.step(workspace, "bash");
    command.args(["-e", "-o", "pipefail", "-c", script]).env_remove("GITHUB_TOKEN");
    command.env("RUNNER_TOOL_CACHE", job.temp.root.join("tool-cache"));
    command.env("GITHUB_ACTION_PATH", SOURCE).env("PATH", tools(job));
    command.current_dir(workspace.root.join(context.expand(&step["working-directory"])));
    for (name, value) in step["env"].as_object().unwrap() {
        command.env(name, context.expand(value));
    }
    Output::of(&mut command)
}

/// A PATH whose `cargo` notes its arguments and delivers the program that is already built.
fn tools(job: &Job) -> String {
    let script = format!(
        "#!/bin/sh\necho \"$*\" >>\"$RUNNER_TEMP/builds\"\nfor folder; do :; done\n\
         mkdir -p \"$folder/release\" && ln -sf '{BINARY}' \"$folder/release/reqgate\"\n"
    );
    let cargo = job.temp.write("tools/cargo", script).root.join("tools/cargo");
    fs::set_permissions(cargo, fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}/tools:{}", job.temp.root.display(), std::env::var("PATH").unwrap())
}

fn builds(job: &Job) -> usize {
    fs::read_to_string(job.temp.root.join("builds"))
        .unwrap_or_default()
        .matches("build --release --locked")
        .count()
}

/// Publishes, with the release workflow's own script, a program that passes on to the built one.
pub fn publish(server: &Server, target: &str, route: &str) {
    let (folder, program) =
        (Project::plain(), format!("#!/bin/sh\necho released\nexec '{BINARY}' \"$@\"\n"));
    let path = folder.write("out/reqgate", program).root.join("out/reqgate");
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    let script = format!("{SOURCE}/action/package.sh");
    Output::of(folder.command("bash").args([&script, "out/reqgate", target, "dist"])).exits(0);
    for file in fs::read_dir(folder.root.join("dist")).unwrap().map(Result::unwrap) {
        let route = format!("{route}/{}", file.file_name().display());
        server.state().files.insert(route, fs::read(file.path()).unwrap());
    }
}

fn release(job: &Job) {
    publish(&job.server, TARGET, &format!("/makers/reqgate/releases/download/{TAG}"));
}

pub fn faulty_pull_request() -> (Job, Project) {
    let origin = Project::traced();
    let job = Job::pull_request(origin.commit(), break_trd);
    (job, shallow_checkout(&origin, "refs/pull/7/merge"))
}

#[test]
fn a_given_binary_checks_a_default_checkout() {
    let (job, checkout) = faulty_pull_request();
    let (log, outputs) = uses(&job, &checkout, "main", &[("binary", BINARY)]);
    assert!(!log.exits(1).says("::error file=").stdout.contains(TOKEN));
    assert_eq!(outputs.get("verdict"), "NEEDS CHANGES");
    assert!(outputs.0.values().all(|value| !value.is_empty()), "{:?}", outputs.0);
    assert!(job.server.only_comment().contains("id-dangling"));
    assert_eq!(checkout.git("rev-parse --is-shallow-repository"), "false");
}

#[test]
fn a_release_is_used_only_if_it_matches_its_checksum() {
    let (job, checkout) = faulty_pull_request();
    release(&job);
    for reference in [TAG, TAG.split('.').next().unwrap()] {
        uses(&job, &checkout, reference, &[]).0.exits(1).says("released");
    }
    job.server.state().files.values_mut().next().unwrap().push(0);
    let log = uses(&job, &checkout, TAG, &[]).0.exits(2).says("does not match its checksum");
    assert!(!log.stdout.contains("released") && builds(&job) == 0);
}

#[test]
fn with_no_release_it_builds_once_even_though_the_check_fails() {
    let (job, checkout) = faulty_pull_request();
    uses(&job, &checkout, TAG, &[]).0.exits(1).says("built from source");
    job.temp.remove("reqgate-bin");
    release(&job);
    let log = uses(&job, &checkout, "main", &[]).0.exits(1).says("id-dangling");
    assert!(!log.stdout.contains("released") && builds(&job) == 1);

    job.temp.remove("tool-cache").write("tool-cache", "Not a folder");
    uses(&job, &checkout, "main", &[]).0.exits(1).says("id-dangling");
    assert_eq!(builds(&job), 2);
}

#[test]
fn a_pinned_commit_gets_the_release_only_if_that_was_made_from_it() {
    let (job, checkout) = faulty_pull_request();
    let (released, later) = ("a".repeat(40), "b".repeat(40));
    release(&job);
    let route = format!("/makers/reqgate/releases/download/{TAG}/commit");
    job.server.state().files.insert(route, format!("{released}\n").into());
    uses(&job, &checkout, &released, &[]).0.exits(1).says("released");
    assert_eq!(builds(&job), 0);
    let log = uses(&job, &checkout, &later, &[]).0.exits(1);
    assert!(!log.stdout.contains("released") && builds(&job) == 1);
}

#[test]
fn a_sign_in_page_is_no_release() {
    let (job, checkout) = faulty_pull_request();
    let page = "\u{feff}\n<!DOCTYPE html>\n<title>Sign in</title>\n";
    for (ending, answer) in [("", page), (".gz", page), (".sha256", ""), (".sha256", "Sign in")] {
        release(&job);
        for (_, file) in job.server.state().files.iter_mut().filter(|(to, _)| to.ends_with(ending))
        {
            *file = answer.into();
        }
        let log = uses(&job, &checkout, TAG, &[]).0.exits(1).says("built from source");
        assert!(!log.stdout.contains("released"));
    }
}

#[test]
fn inputs_stay_text_and_a_misspelt_switch_is_an_error() {
    let (job, checkout) = faulty_pull_request();
    let with = |name, value| uses(&job, &checkout, "main", &[("binary", BINARY), (name, value)]).0;
    with("base", "origin/x\"; touch made; echo \"$(touch made)").exits(2).says("is not a commit");
    with("strict", "yes").exits(2).says("must be true or false");
    with("comment", "false").exits(1);
    assert!(!checkout.root.join("made").exists() && job.server.writes().is_empty());
    uses(&job, &checkout, "main", &[("binary", "nowhere")]).0.exits(2).says("binary input");
    uses(&job, &Project::plain(), "main", &[("binary", BINARY)])
        .0
        .exits(2)
        .says("actions/checkout");
}

#[test]
fn a_second_job_with_no_checkout_posts_what_the_first_saved() {
    let (job, checkout) = faulty_pull_request();
    let (_, outputs) = uses(&job, &checkout, "main", &[("binary", BINARY), ("comment", "false")]);
    let (report, summary) = (outputs.get("report"), job.summary());
    let with = |number| [("binary", BINARY), ("report", &report), ("pull-request", number)];
    uses(&job, &Project::plain(), "main", &with("7")).0.exits(0);
    assert_eq!(findings_of(&job.server.only_comment()), findings_of(&summary));
    uses(&job, &Project::plain(), "main", &with("8")).0.exits(2);
}

#[test]
fn each_line_of_results_names_reports_that_an_earlier_step_wrote() {
    let (job, checkout) = faulty_pull_request();
    let report =
        "<testsuite name='pytest'><testcase classname='test_shed' name='test_a'/></testsuite>";
    let with =
        |results| uses(&job, &checkout, "main", &[("binary", BINARY), ("results", results)]).0;
    let lines = "  unit tests/a.xml\r\n\nout/**/*.xml\n";
    with(lines)
        .exits(2)
        .says("--results unit tests/a.xml matches no report")
        .says("--results out/**/*.xml matches no report");
    checkout.write("unit tests/a.xml", report).write("out/deep/b.xml", report);
    with(lines).exits(1).says("id-dangling");
}
