//! The workflows that users copy, and the files from which a release is made.

use std::path::Path;

use serde_json::Value;

use crate::harness::SOURCE;

pub fn read(path: &str) -> Value {
    serde_yaml::from_str(&std::fs::read_to_string(Path::new(SOURCE).join(path)).unwrap()).unwrap()
}

fn workflows() -> Vec<(String, Value)> {
    let folders = ["examples/workflows", ".github/workflows"].into_iter();
    let files = folders.flat_map(|folder| Path::new(SOURCE).join(folder).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path().display().to_string());
    paths.map(|path| (path.clone(), read(&path))).collect()
}

#[test]
fn no_push_shares_a_concurrency_group_with_another() {
    let on_push = workflows().into_iter().filter(|(_, flow)| flow["on"].get("push").is_some());
    let grouped: Vec<_> = on_push.filter(|(_, flow)| !flow["concurrency"].is_null()).collect();
    assert!(grouped.len() >= 2);
    for (path, flow) in grouped {
        let group = flow["concurrency"]["group"].as_str().unwrap();
        assert!(group.ends_with("pull_request.number || github.run_id }}"), "{path}: {group}");
    }
}

#[test]
fn code_scanning_has_the_permissions_of_a_private_repository() {
    let permissions = &read("examples/workflows/code-scanning.yml")["permissions"];
    assert_eq!([&permissions["actions"], &permissions["security-events"]], ["read", "write"]);
}

#[cfg(unix)]
#[test]
fn the_fork_pair_takes_back_an_approval_when_the_check_could_not_run() {
    use crate::action::uses;
    use crate::comment::V1_COMMENT;
    use crate::harness::{BINARY, Output, Project};
    use crate::runner::Job;
    use crate::server::BOT;

    let steps = &read("examples/workflows/fork-comment.yml")["jobs"]["comment"]["steps"];
    assert_eq!(steps[1]["continue-on-error"], true, "a missing report must not end the job");
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.write(".reqgate.yaml", "colour: red"));
    for (strict, cause) in [("false", "colour"), ("misspelt", "saved no report")] {
        job.server.state().comments.clear();
        job.server.state().add(Some(BOT), V1_COMMENT);
        let with = [("binary", BINARY), ("comment", "false"), ("strict", strict)];
        let (log, outputs) = uses(&job, &project, "main", &with);
        log.exits(2);
        if let Ok(report) = std::fs::read(outputs.get("report")) {
            job.temp.write("saved/report.json", report);
        }

        let nowhere = Project::plain();
        let script = steps[2]["run"].as_str().unwrap();
        Output::of(job.step(&nowhere, "bash").args(["-ec", script])).exits(0);
        let report = job.temp.root.join("saved/report.json").display().to_string();
        let with = [("binary", BINARY), ("report", &report), ("pull-request", "7")];
        uses(&job, &nowhere, "main", &with).0.exits(2);
        let comment = job.server.only_comment();
        assert!(comment.contains(cause) && !comment.contains("APPROVED"), "{comment}");
        job.temp.remove("saved");
    }
}

#[test]
fn the_hooks_for_pre_commit_differ_only_in_where_the_program_comes_from() {
    let mut hooks = read(".pre-commit-hooks.yaml");
    let hooks = hooks.as_array_mut().unwrap();
    let own = |hook: &mut Value| {
        hook["description"].take();
        [hook["id"].take(), hook["language"].take()]
    };
    assert_eq!(
        hooks.iter_mut().map(own).collect::<Vec<_>>(),
        [["reqgate", "rust"], ["reqgate-system", "system"], ["reqgate-wheel", "python"]]
    );
    assert!(hooks.iter().all(|hook| *hook == hooks[0]));
    // pip would prefer it to setup.py, and compile.
    assert!(!Path::new(SOURCE).join("pyproject.toml").exists());
}

/// A wheel can hold only files that lie beside its pyproject.toml.
#[test]
fn the_wheel_has_the_licence_of_the_project() {
    let text = |path| std::fs::read_to_string(Path::new(SOURCE).join(path)).unwrap();
    assert_eq!(text("packaging/wheel/LICENSE"), text("LICENSE"));
}
