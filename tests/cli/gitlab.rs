//! `reqgate ci` in each kind of GitLab pipeline, its note, and the Code Quality report.

use std::collections::{BTreeMap, BTreeSet};

use pulldown_cmark::{Event, Options, Parser};
use serde_json::{Value, json};

use crate::ci::TWICE;
use crate::comment::{V1_COMMENT, post};
use crate::harness::{BINARY, Output, PRD, Project, TRD};
use crate::runner::{shallow_checkout, test_merge};
use crate::server::{BOT, Fault, Server, Service, TOKEN};
use crate::snapshots::break_trd;

const NULL: &str = "0000000000000000000000000000000000000000";
const CODE_QUALITY: &str = "gl-code-quality-report.json";

struct Pipeline {
    server: Server,
    variables: BTreeMap<&'static str, String>,
}

impl Pipeline {
    fn new() -> Self {
        let pipeline = Self { server: Server::of(Service::GitLab), variables: BTreeMap::new() };
        pipeline.with("CI_DEFAULT_BRANCH", "main").with("CI_COMMIT_BEFORE_SHA", NULL)
    }

    fn branch(name: &str) -> Self {
        Self::new().with("CI_COMMIT_BRANCH", name)
    }

    /// Commits `change` on the branch `topic`, and leaves that checked out.
    fn merge_request(project: &Project, change: impl FnOnce(&Project) -> &Project) -> Self {
        project.git("checkout -q -B topic main");
        change(project).commit();
        Self::new()
            .with("CI_MERGE_REQUEST_EVENT_TYPE", "detached")
            .with("CI_MERGE_REQUEST_PROJECT_ID", "99")
            .with("CI_MERGE_REQUEST_PROJECT_URL", "https://git.example/shed/tools")
            .with("CI_MERGE_REQUEST_IID", "7")
            .with("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main")
            .with("CI_MERGE_REQUEST_DIFF_BASE_SHA", &project.git("rev-parse main"))
    }

    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.variables.insert(name, value.into());
        self
    }

    fn run(&self, project: &Project, arguments: &str) -> Output {
        let mut command = project.command(BINARY);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CI_")) {
            command.env_remove(name);
        }
        self.server.direct(&mut command).env("GITLAB_CI", "true").envs(&self.variables);
        Output::of(command.args(arguments.split_whitespace()))
    }
}

fn code_quality(project: &Project) -> Vec<Value> {
    serde_json::from_str(&project.read(CODE_QUALITY)).unwrap()
}

#[test]
fn a_merge_request_gets_a_log_a_code_quality_report_and_one_note() {
    let project = Project::with(&[PRD, TRD]);
    project.write("docs/PRD/old.md", TWICE).commit();
    let pipeline = Pipeline::merge_request(&project, break_trd);
    pipeline.run(&project, "ci --dry-run").exits(1).says("### New findings");
    assert!(pipeline.server.state().requests.is_empty());
    let output = pipeline.run(&project, "ci").exits(1).says(&format!("{TRD}:13:"));
    let output = output.says("help: ").says("/shed/tools/-/merge_requests/7#note_");
    assert!(!output.stdout.contains("::") && !output.stdout.contains("old.md"), "{output:?}");
    let link =
        format!("https://git.example/shed/tools/-/blob/{}/{TRD}", project.git("rev-parse @"));
    assert!(pipeline.server.only_comment().contains(&link));
    assert_eq!(code_quality(&project).len(), 2);
    assert_eq!(project.git("status --porcelain"), format!("?? {CODE_QUALITY}"));

    pipeline.run(&project, "ci --output-dir out").exits(1).says("up to date");
    assert_eq!(project.read(&format!("out/{CODE_QUALITY}")), project.read(CODE_QUALITY));
    pipeline.run(&project, "comment --repo 99 --mr 7 --report out/report.json").exits(1);
    assert_eq!(pipeline.server.bodies().len(), 1);
}

#[test]
fn a_merged_result_and_a_train_answer_only_for_the_request() {
    let project = Project::with(&[PRD, TRD]);
    let pipeline = Pipeline::merge_request(&project, |project| project.append(PRD, "\nMore.\n"));
    let earlier = project.git("rev-parse main");
    project.git("checkout -q main");
    test_merge(break_trd(&project).commit());
    let pipeline = pipeline
        .with("CI_MERGE_REQUEST_EVENT_TYPE", "merged_result")
        .with("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &project.git("rev-parse main"));
    pipeline.run(&project, "ci").exits(0).says("1 existing finding");
    pipeline.run(&project, &format!("ci --base {earlier}")).exits(1);

    // The fault is now that of the request ahead in the train.
    let pipeline = pipeline
        .with("CI_MERGE_REQUEST_EVENT_TYPE", "merge_train")
        .with("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &earlier);
    pipeline.run(&project, "ci").exits(0).says("1 existing finding");
    // Rebased, a request's fault need not be in its last commit.
    project.git("checkout -q --detach main");
    pipeline.run(project.commit(), "ci").exits(1);
}

#[test]
fn an_id_that_the_target_took_meanwhile_collides_in_a_detached_pipeline() {
    let origin = Project::with(&[PRD, TRD]);
    let pipeline = Pipeline::merge_request(&origin, |project| {
        project.append(PRD, "\n### REQ-005: Donations\n\nVolunteers export monthly totals.\n")
    });
    origin.git("checkout -q main");
    origin.append(PRD, "\n### REQ-005: Repairs\n\nA broken tool leaves the catalogue.\n").commit();
    pipeline.run(&origin.clone_with("-b topic"), "ci").exits(1).says("id-collision");
}

#[test]
fn a_branch_is_compared_with_its_last_push_or_with_the_default_branch() {
    let origin = Project::with(&[PRD, TRD]);
    let first = origin.git("rev-parse HEAD");
    let faulty = break_trd(&origin).commit().git("rev-parse HEAD");
    let clone = origin.commit().clone_with("");
    let push = |before: &str| Pipeline::branch("main").with("CI_COMMIT_BEFORE_SHA", before);
    push(&first).run(&clone, "ci").exits(1);
    push(&faulty).run(&clone, "ci").exits(0);
    push(NULL).run(&clone, "ci").exits(1).says("every finding counts");
    push(&"e".repeat(40)).run(&clone, "ci").exits(1).says("every finding counts");
    Pipeline::new().with("CI_COMMIT_TAG", "v1").run(&clone, "ci").exits(1).says("every finding");

    let topic = Pipeline::branch("topic");
    topic.run(clone.append(PRD, "\nMore.\n").commit(), "ci").exits(0);
    let before = clone.write("docs/PRD/new.md", TWICE).commit().git("rev-parse HEAD");
    let topic = topic.with("CI_COMMIT_BEFORE_SHA", &before);
    topic.run(clone.commit(), "ci").exits(1).says("id-duplicate");
    clone.git("remote remove origin");
    let topic = topic.with("CI_COMMIT_DEFAULT_BRANCH_BASE_SHA", &faulty);
    topic.run(&clone, "ci").exits(1).says("1 existing finding");
    assert!(topic.server.state().requests.is_empty());
}

#[test]
fn a_merge_request_that_has_no_diff_is_compared_with_its_target_branch() {
    let origin = Project::with(&[PRD, TRD]);
    let pipeline = Pipeline::merge_request(break_trd(&origin).commit(), |project| project)
        .with("CI_MERGE_REQUEST_DIFF_BASE_SHA", "");
    origin.git("reset -q --hard main");
    pipeline.run(&origin, "ci").exits(0).says("1 existing finding");
    let clone = origin.clone_with("-b topic");
    pipeline.run(&clone, "ci").exits(0).says("1 existing finding");
    // That GitLab has no diff does not show that there is no change.
    pipeline.run(clone.write("docs/PRD/new.md", TWICE).commit(), "ci").exits(1);
    clone.git("remote remove origin");
    pipeline.run(&clone, "ci").exits(2).says("origin/main is not in this clone");
}

#[test]
fn a_pipeline_that_brings_no_commit_does_not_fail_on_old_findings() {
    let origin = Project::with(&[PRD, TRD]);
    let sound = origin.git("rev-parse HEAD");
    let clone = break_trd(&origin).commit().clone_with("");
    let from = |source, branch| Pipeline::branch(branch).with("CI_PIPELINE_SOURCE", source);
    let tag = Pipeline::new().with("CI_COMMIT_TAG", "v1").with("CI_PIPELINE_SOURCE", "push");
    let sources = ["web", "schedule", "api", "trigger", "pipeline"];
    for pipeline in sources.map(|source| from(source, "main")).iter().chain([&tag]) {
        pipeline.run(&clone, "ci").exits(0).says("1 existing finding");
        assert_eq!(code_quality(&clone).len(), 1);
    }
    tag.run(&clone, "ci --all").exits(1);
    from("push", "main").run(&clone, "ci").exits(1).says("every finding counts");
    from("parent_pipeline", "main").with("CI_COMMIT_BEFORE_SHA", &sound).run(&clone, "ci").exits(1);
    // Run again by hand, a branch still answers for what it added.
    from("web", "topic").run(clone.write("docs/PRD/new.md", TWICE).commit(), "ci").exits(1);
}

#[test]
fn the_example_job_starts_no_pipeline_of_its_own() {
    let example = crate::workflows::read("examples/gitlab-ci.yml");
    assert_eq!(example.as_object().unwrap().keys().collect::<Vec<_>>(), ["reqgate"]);
    for key in ["rules", "only", "except"] {
        assert_eq!(example["reqgate"].get(key), None);
    }
}

#[test]
fn a_branch_pipeline_comments_when_it_has_exactly_one_merge_request() {
    let project = Project::with(&[PRD, TRD]).clone_with("");
    project.append(PRD, "\nMore.\n").commit();
    let open = |branch, requests| Pipeline::branch(branch).with("CI_OPEN_MERGE_REQUESTS", requests);
    open("topic", "shed/tools!7").run(&project, "ci").exits(0).says("Posted");
    open("topic", "shed/tools!7,shed/tools!8").run(&project, "ci").exits(0).says("not for one");
    let default = open("main", "shed/tools!7");
    default.run(&project, "ci").exits(0);
    assert!(default.server.state().requests.is_empty());
}

#[test]
fn a_clone_that_is_too_shallow_is_exit_2_and_takes_the_verdict_back() {
    let origin = Project::with(&[PRD, TRD]);
    let base = origin.commit().git("rev-parse HEAD");
    let request = Pipeline::merge_request(&origin, break_trd);
    let checkout = shallow_checkout(&origin, "topic");
    request.server.state().add(Some(BOT), V1_COMMENT);
    for (pipeline, arguments) in [
        (&request, "ci"),
        (&request, "ci --base origin/main"),
        (&Pipeline::branch("topic"), "ci"),
        (&Pipeline::branch("topic").with("CI_COMMIT_DEFAULT_BRANCH_BASE_SHA", &base), "ci"),
        (&Pipeline::branch("main").with("CI_COMMIT_BEFORE_SHA", &base), "ci"),
    ] {
        pipeline.run(&checkout, arguments).exits(2).says("GIT_DEPTH");
    }
    assert!(request.server.only_comment().contains("could not run"));
    assert!(!checkout.root.join(CODE_QUALITY).exists());

    checkout.git("fetch -q --depth 2 origin topic");
    request.run(&checkout, "ci").exits(1).says("note: This clone is shallow");
}

#[test]
fn failing_to_comment_is_a_warning_that_names_the_cause() {
    let project = Project::with(&[PRD, TRD]);
    let pipeline = Pipeline::merge_request(&project, |project| project.append(PRD, "\nMore.\n"));
    let spent = Fault::always("GET", 429, "").header("ratelimit-remaining", "0");
    for (fault, cause) in [
        (Fault::always("POST", 403, "403 Forbidden"), "(HTTP 403 Forbidden). It needs the `api`"),
        (Fault::always("GET", 404, ""), "the merge request does not exist"),
        (spent.header("ratelimit-reset", "99999999999"), "GitLab's rate limit"),
        (Fault::always("GET", 503, "Down"), "GitLab is unavailable: HTTP 503"),
        (Fault::always("GET", 400, TOKEN), "HTTP 400 ***"),
    ] {
        pipeline.server.state().faults = vec![fault];
        let output = pipeline.run(&project, "ci").exits(0).says("warning: cannot").says(cause);
        assert!(!output.stdout.contains(TOKEN));
    }
    let pipeline = pipeline.with("GITLAB_TOKEN", "").with("CI_JOB_TOKEN", TOKEN);
    break_trd(project.remove(CODE_QUALITY)).commit();
    pipeline.run(&project, "ci").exits(1).says("GITLAB_TOKEN is not set");
    assert_eq!(code_quality(&project).len(), 1);
    assert!(!pipeline.run(&project, "ci --no-comment").exits(1).stdout.contains("warning"));
}

#[test]
fn a_system_note_is_not_ours_and_one_that_cannot_be_edited_is_followed_by_one_more() {
    let (server, project) = (Server::of(Service::GitLab), Project::with(&[PRD, TRD]));
    for flag in ["system", "frozen"] {
        let mut state = server.state();
        state.add(Some(BOT), V1_COMMENT);
        state.comments.last_mut().unwrap()[flag] = true.into();
    }
    post(&server, &project, "").exits(0).says("Posted");
    post(&server, break_trd(&project), "").exits(1).says("Updated");
    assert_eq!(server.bodies()[..2], [V1_COMMENT; 2]);
    assert_eq!(server.bodies().len(), 3);
}

#[test]
fn no_text_of_a_document_is_a_quick_action_or_a_reference() {
    const REFERENCES: [&str; 9] =
        ["@all", "%next", "a/b%later", "!12", "~bug", "$12", "&12", "[[Page]]", "deadbeef"];
    #[track_caller]
    fn assert_inert(note: &str) {
        let mut exposed = String::new();
        for event in Parser::new_ext(note, Options::ENABLE_TABLES) {
            if let Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) = event {
                exposed += &text;
            }
        }
        let outside_code =
            |piece| str::split_once(piece, "</code>").map_or(piece, |(_, rest)| rest);
        let exposed: String = exposed.split("<code>").map(outside_code).collect();
        for reference in REFERENCES {
            assert!(
                note.contains(reference) && !exposed.contains(reference),
                "{reference}: {note}"
            );
        }
        assert!(note.lines().all(|line| !line.trim_start().starts_with('/')), "{note}");
    }
    let (project, text) = (Project::with(&[PRD, TRD]), format!("/close {}", REFERENCES.join(" ")));
    let pipeline = Pipeline::merge_request(&project, |project| {
        project.append(PRD, &format!("\n### REQ-005: {text}\n\n/merge\n"))
    });
    pipeline.run(&project, "ci").exits(0).says("Posted");
    assert_inert(&pipeline.server.only_comment());

    let failure = json!({"reqgate_report": 1, "could_not_run": format!("{text}\r\n/merge")});
    post(&pipeline.server, project.write("r.json", failure.to_string()), "--report r.json")
        .says("Updated");
    assert_inert(&pipeline.server.only_comment());
}

#[test]
fn code_quality_fingerprints_are_distinct_and_outlast_a_shift_of_lines() {
    let project = Project::with(&[PRD, TRD]);
    assert_eq!(project.run("check --format gitlab").exits(0).json(), json!([]));
    break_trd(&project).commit().write("docs/PRD/new.md", format!("{TWICE}### REQ-001: B\n"));
    let report = || project.run("check --format gitlab --base HEAD").exits(1).json();
    let before = report();
    let issues = before.as_array().unwrap();
    let dangling = issues.iter().find(|issue| issue["check_name"] == "id-dangling").unwrap();
    assert_eq!(dangling["location"], json!({"path": TRD, "lines": {"begin": 13}}));
    assert_eq!(dangling["severity"], "major");
    assert!(dangling["description"].as_str().unwrap().contains("TRD-020"));

    let fingerprints = |report: &Value| -> BTreeSet<_> {
        report.as_array().unwrap().iter().map(|issue| issue["fingerprint"].to_string()).collect()
    };
    assert!(issues.len() >= 3 && fingerprints(&before).len() == issues.len(), "{before:#}");
    for path in [TRD, "docs/PRD/new.md"] {
        project.write(path, format!("\n\n{}", project.read(path)));
    }
    let after = report();
    assert!(after != before && fingerprints(&after) == fingerprints(&before));
}

#[test]
fn nothing_from_a_security_review_is_published() {
    let project = Project::with(&[".kairos"]);
    let review = "---\nphase: unpatched-injection\nstatus: SECURE\n---\n# Review\n";
    let pipeline = Pipeline::merge_request(&project, |project| {
        project.write(".kairos/issue-12_late-fees/04b-security-review.md", review)
    });
    project.run("check").says("unpatched-injection");
    let log = pipeline.run(&project, "ci").says("04b-security-review.md").stdout;
    for text in [log, project.read(CODE_QUALITY), pipeline.server.only_comment()] {
        assert!(!text.contains("unpatched-injection"), "{text}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_example_job_installs_a_release_and_leaves_the_report_that_it_declares() {
    let job = &crate::workflows::read("examples/gitlab-ci.yml")["reqgate"];
    let lines = ["before_script", "script"].map(|part| job[part].as_array().unwrap());
    let script: Vec<_> = lines.into_iter().flatten().map(|line| line.as_str().unwrap()).collect();
    let project = Project::with(&[PRD, TRD]);
    let pipeline = Pipeline::merge_request(&project, break_trd);
    let target = format!("{}-unknown-linux-musl", std::env::consts::ARCH);
    crate::action::publish(&pipeline.server, &target, "/v1");

    let mut shell = project.command("bash");
    pipeline.server.direct(&mut shell).env("GITLAB_CI", "true").envs(&pipeline.variables);
    shell.env("REQGATE_RELEASE", format!("{}/v1", pipeline.server.url));
    shell.env("TMPDIR", project.root.parent().unwrap());
    Output::of(shell.args(["-ec", &script.join("\n")])).exits(1).says("released").says("Posted");
    assert_eq!(job["artifacts"]["reports"]["codequality"], CODE_QUALITY);
    assert_eq!((code_quality(&project).len(), &job["variables"]["GIT_DEPTH"]), (1, &json!("0")));
}
