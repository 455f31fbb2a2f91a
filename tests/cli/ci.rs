//! `reqgate ci`: the base of each event, annotations, the summary, outputs and SARIF.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Output, PRD, Project, SOURCE, TRD};
use crate::runner::{Job, shallow_checkout, test_merge};
use crate::server::{Fault, TOKEN};
use crate::snapshots::break_trd;

const NULL: &str = "0000000000000000000000000000000000000000";
pub const TWICE: &str = "### REQ-001: A\n### REQ-001: B\n";

fn commands(output: &Output) -> Vec<&str> {
    let lines = output.stdout.lines().chain(output.stderr.lines());
    lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[test]
fn a_pull_request_gets_annotations_a_summary_outputs_and_a_comment() {
    let project = Project::with(&[PRD, TRD]);
    project.write("docs/PRD/old.md", TWICE).commit();
    let job = Job::pull_request(&project, break_trd);
    let output = job.run(&project, "ci").exits(1).says("NEEDS CHANGES");
    let [annotation] = commands(&output)[..] else { panic!("{output:?}") };
    assert!(annotation.starts_with(&format!("::error file={TRD},line=13,endLine=13,col=")));

    let outputs = job.outputs();
    assert_eq!(
        [&outputs["verdict"], &outputs["nits"], &outputs["existing"]],
        ["NEEDS CHANGES", "0", "1"]
    );
    assert_eq!(
        ["critical", "major"].map(|name| outputs[name].parse::<u8>().unwrap()).iter().sum::<u8>(),
        1
    );
    assert!(
        Path::new(&outputs["sarif"]).is_file() && outputs["comment-url"].contains("#issuecomment")
    );
    let comment = job.server.only_comment();
    assert_eq!(findings_of(&comment), findings_of(&job.summary()));
    assert!(job.summary().contains("id-duplicate") && !comment.contains("id-duplicate"));
    assert_eq!(project.git("status --porcelain"), "");

    job.run(&project, &format!("comment --repo shed/tools --pr 7 --report {}", outputs["report"]))
        .exits(1);
    assert_eq!(job.server.writes(), ["POST"]);
}

#[test]
fn an_id_that_the_target_added_meanwhile_collides_in_the_test_merge() {
    let project = Project::with(&[PRD, TRD]);
    let job = Job::pull_request(&project, |project| {
        project.append(PRD, "\n### REQ-005: Donations\n\nVolunteers export monthly totals.\n")
    });
    project.git("checkout -q main");
    let theirs = "### REQ-005: Repairs\n\nA broken tool leaves the catalogue.\n\n### REQ-002";
    test_merge(project.edit(PRD, "### REQ-002", theirs).commit());
    let output = job.run(&project, "ci").exits(1);
    output.says(&format!("`reqgate rename {PRD} REQ-005 REQ-006`"));
    assert!(job.summary().contains("id-collision"), "{}", job.summary());
}

#[test]
fn a_run_that_does_not_see_the_pull_request_is_refused() {
    let project = Project::traced();
    let mut job = Job::pull_request(&project, break_trd);
    job.event_name = "pull_request_target";
    project.git("checkout -q main");
    job.run(&project, "ci").exits(2).says("does not hold the pull request's content");
    job.run(&project, "ci --no-comment --rev topic").exits(1);
    assert!(job.server.writes().is_empty());
    let follow_up = json!({"workflow_run": {"head_sha": project.git("rev-parse topic")}});
    Job::new("workflow_run", follow_up).run(&project, "ci").exits(2);
}

#[test]
fn missing_history_or_a_missing_event_is_an_error_with_the_remedy() {
    let project = Project::traced();
    let job = Job::pull_request(&project, break_trd);
    let checkout = shallow_checkout(&project, "refs/pull/7/merge");
    job.run(&checkout, "ci").exits(2).says("fetch-depth: 0");
    checkout.git("fetch -q --depth 2 origin refs/pull/7/merge");
    job.run(&checkout, "ci").exits(1).says("id-dangling");
    Job::new("pull_request", json!({})).run(&project, "ci").exits(2).says("cannot read the event");
    Job::new("", json!({})).run(&project, "ci").exits(2).says("reqgate check --base");
}

#[test]
fn a_push_is_compared_with_what_it_started_from() {
    let origin = Project::traced();
    let first = origin.git("rev-parse HEAD");
    let faulty = break_trd(&origin).commit().git("rev-parse HEAD");
    let last = origin.write("a.txt", "a").commit().git("rev-parse HEAD");
    let clone = origin.clone_with("");
    let push =
        |branch, before: &str, forced| Job::push(branch, before, &last, forced).run(&clone, "ci");
    push("main", &first, false).exits(1);
    push("main", &faulty, false).exits(0);
    push("main", NULL, false).exits(1).says("every finding counts");
    push("main", &"e".repeat(40), true).exits(1).says("every finding counts");

    clone.append(PRD, "\nMore.\n").commit();
    push("new", NULL, false).exits(0);
    push("rebased", &first, true).exits(0);
    push("rebased", &"e".repeat(40), true).exits(0);
    clone.write("docs/PRD/new.md", TWICE).commit().commit();
    push("new", NULL, false).exits(1).says("id-duplicate");
    Job::push("gone", &last, NULL, false).run(&clone, "ci").exits(0).says("deleted");
}

#[test]
fn a_merge_group_is_checked_without_a_comment() {
    let project = Project::traced();
    let base = project.git("rev-parse HEAD");
    let head = break_trd(&project).commit().commit().git("rev-parse HEAD");
    let job = Job::new("merge_group", json!({"merge_group": {"base_sha": base, "head_sha": head}}));
    job.run(&project, "ci").exits(1);
    assert!(job.server.state().requests.is_empty() && job.summary().contains("id-dangling"));
    Job::new("schedule", json!({})).run(&project, "ci").exits(1).says("every finding counts");
}

#[test]
fn failing_to_comment_is_a_warning_that_names_the_cause() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.append(PRD, "\nMore.\n"));
    let spent = Fault::always("GET", 403, "").header("x-ratelimit-remaining", "0");
    for (fault, cause) in [
        (Fault::always("POST", 403, "Resource not accessible by integration"), "read-only token"),
        (
            Fault::always("POST", 403, "Unable to create comment because issue is locked."),
            "is locked",
        ),
        (spent.header("x-ratelimit-reset", "99999999999"), "rate limit"),
        (Fault::always("POST", 429, "").header("retry-after", "3600"), "try again in 3600 s"),
        (Fault::always("GET", 503, "Down"), "unavailable: HTTP 503"),
        (Fault::always("GET", 400, TOKEN), "HTTP 400 ***"),
    ] {
        job.server.state().faults = vec![fault];
        let output = job.run(&project, "ci").exits(0).says(cause);
        assert!(
            matches!(commands(&output)[..], [only] if only.starts_with("::warning")),
            "{output:?}"
        );
        assert!(job.summary().contains("APPROVED") && !output.stdout.contains(TOKEN));
    }
}

#[cfg(unix)]
#[test]
fn annotations_come_worst_first_and_no_text_starts_a_command() {
    let project = Project::with(&[PRD, TRD]);
    let job = Job::pull_request(&project, |project| {
        project.write(
            ".reqgate.yaml",
            "rules: { id-duplicate: nit }\nexclude: [\"x\\n::debug::y ##[z]\"]\n",
        );
        break_trd(project.write("docs/PRD/a,b:%\n::stop-commands::##[x].md", TWICE))
    });
    let output = job.run(&project, "ci").exits(1);
    let [first, second] = commands(&output)[..] else { panic!("{output:?}") };
    assert!(first.starts_with("::error "));
    let file = "docs/PRD/a%2Cb%3A%25%0A%3A%3Astop-commands%3A%3A## [x].md";
    assert!(second.starts_with(&format!("::notice file={file},line=2,")), "{second}");
    assert_eq!(commands(&project.run("check --format github").exits(1)), [first, second]);
}

/// The schema that the serde-sarif package ships.
fn sarif_schema() -> Value {
    let cargo = |arguments: &[&str]| {
        Output::of(Command::new(env!("CARGO")).current_dir(SOURCE).args(arguments))
    };
    let version = cargo(&["-vV"]).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let metadata =
        cargo(&["metadata", "--offline", "--format-version=1", "--filter-platform", host]).json();
    let package =
        metadata["packages"].as_array().unwrap().iter().find(|p| p["name"] == "serde-sarif");
    let manifest = Path::new(package.unwrap()["manifest_path"].as_str().unwrap());
    serde_json::from_slice(&std::fs::read(manifest.with_file_name("src/schema.json")).unwrap())
        .unwrap()
}

#[test]
fn sarif_follows_the_schema() {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", sarif_schema()).unwrap();
    let schema = compiler.compile("urn:sarif", &mut schemas).unwrap();

    let project = Project::traced();
    let clean = project.run("check --format sarif").exits(0).json();
    break_trd(&project).commit().write("docs/PRD/été 2.md", TWICE);
    let log = project.run("check --format sarif").exits(1).json();
    for log in [&clean, &log] {
        schemas.validate(log, schema).unwrap_or_else(|error| panic!("{error:#}"));
    }
    let results = &log["runs"][0]["results"];
    let duplicate =
        results.as_array().unwrap().iter().find(|r| r["ruleId"] == "id-duplicate").unwrap();
    assert_eq!(
        (&duplicate["level"], &duplicate["baselineState"]),
        (&json!("error"), &json!("new"))
    );
    assert_eq!(
        duplicate["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": {"uri": "docs/PRD/%C3%A9t%C3%A9%202.md"},
            "region": {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 12},
        })
    );
}

#[test]
fn a_check_that_cannot_run_takes_back_the_earlier_approval() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.append(PRD, "\nMore.\n"));
    job.run(&project, "ci").exits(0);
    assert!(job.server.only_comment().contains("APPROVED"));
    project.write(".reqgate.yaml", "colour: red").commit();
    job.run(&project, "ci").exits(2).says("::error title=reqgate::");
    let comment = job.server.only_comment();
    assert!(comment.contains("could not run") && comment.contains("colour"), "{comment}");
    assert!(!comment.contains("APPROVED") && job.summary().contains("could not run"));
}

#[test]
fn a_push_that_merges_the_default_branch_is_not_blamed_for_it() {
    let origin = Project::traced();
    let clone = origin.clone_with("");
    clone.git("checkout -q -b topic");
    let before = clone.write("a.txt", "a").commit().git("rev-parse HEAD");
    break_trd(&origin).commit();
    clone.git("pull -q --no-rebase origin main");
    let push = || Job::push("topic", &before, &clone.git("rev-parse HEAD"), false);
    push().run(&clone, "ci").exits(0);
    clone.write("docs/PRD/new.md", TWICE).commit();
    push().run(&clone, "ci").exits(1);
}

#[test]
fn a_closed_pull_request_keeps_its_comment() {
    let project = Project::traced();
    let mut job = Job::pull_request(&project, |project| project.append(PRD, "\nMore.\n"));
    job.run(&project, "ci").exits(0);
    job.event["action"] = "closed".into();
    job.run(&project, "ci").exits(0).says("APPROVED");

    project.git("checkout -q main");
    project.git("merge -q --squash topic");
    // Within the same second, an equal message would make the very same commit.
    project.git("commit -q -m squashed");
    job.run(&project, "ci").exits(0).says("the pull request is closed");
    assert!(job.outputs().is_empty());
    (job.event["action"], job.event["pull_request"]["state"]) = ("labeled".into(), "closed".into());
    job.run(&project, "ci").exits(0).says("the pull request is closed");
    job.run(&project, "ci --rev nowhere").exits(2);
    assert_eq!(job.server.writes(), ["POST"]);

    job.event["pull_request"]["state"] = "open".into();
    job.run(&project, "ci").exits(2).says("does not hold the pull request's content");
}

#[test]
fn braces_are_doubled_in_every_string_that_sarif_shows() {
    let project = Project::traced();
    project.write("docs/PRD/{0}.md", "### REQ-001: A\n");
    project.write("docs/TRD/new.md", "Source PRD: docs/PRD/{0}{x}.md\n\n- [ ] **TRD-001**: A\n");
    let log = project.run("check --format sarif").json();
    let (results, rules) = (&log["runs"][0]["results"], &log["runs"][0]["tool"]["driver"]["rules"]);
    let messages = results.as_array().unwrap().iter().map(|result| &result["message"]["text"]);
    assert!(
        messages.clone().any(|text| text.as_str().unwrap().contains("{{0}}{{x}}")),
        "{results}"
    );
    let pages = rules.as_array().unwrap().iter().flat_map(|rule| {
        [&rule["fullDescription"]["text"], &rule["help"]["text"], &rule["help"]["markdown"]]
    });
    for text in messages.chain(pages).map(|text| text.as_str().unwrap()) {
        assert!(!text.replace("{{", "").replace("}}", "").contains(['{', '}']), "{text}");
    }
}

/// The verdict and the new findings, which a comment and a job summary have in common.
pub fn findings_of(text: &str) -> String {
    text[text.find("## ").unwrap()..text.find("### Status").unwrap()].into()
}
