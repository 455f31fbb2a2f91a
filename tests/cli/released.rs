//! What release 0.1.0 wrote or read, which every later one must open whole. The files in released/ are
//! its own output, never to be made again, and the `fees` project that it ran on. Its saved report is
//! tested in changes/comment.rs, and its comment's marker in comment.rs.

use std::path::Path;

use crate::follow::swap;
use crate::harness::{PRD, Project, SOURCE};

const REQUIREMENTS: &str = ".kairos/feature_fees/01-requirements.md";
const SETTINGS: &str = ".claude/settings.json";
const FEES_PRD: &str = "docs/PRD/fees.md";
const FEES_TRD: &str = "docs/TRD/fees.md";

/// Copies a fixture into the project. A journal's `HEAD` is kept as `HEAD.txt`, so that git does not
/// take the fixture for a repository.
fn restore(project: &Project, fixture: &str, to: &str) {
    let root = Path::new(SOURCE).join("tests/cli/released").join(fixture);
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files.filter(|path| path.is_file()) {
        let inside =
            file.strip_prefix(&root).unwrap().to_str().unwrap().replace("HEAD.txt", "HEAD");
        let target = project.root.join(format!("{to}/{inside}").trim_end_matches('/'));
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::copy(&file, target).unwrap();
    }
}

#[test]
fn its_journal_still_knows_every_id() {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit();
    restore(&project, "journal", ".git/reqgate/journal");
    let criteria = |[grow, cap]: [u8; 2]| {
        format!(
            "## Success Criteria\n\n- AC-{grow} — Late fees grow by fifty cents daily.\n\
             - AC-{cap} — The total stops at the replacement price.\n"
        )
    };
    project.write(REQUIREMENTS, criteria([2, 1]));
    assert_eq!(project.new_rules(""), ["id-renumbered"]);
    project.write(REQUIREMENTS, criteria([1, 2])).silent();
    assert_eq!(project.run(&format!("next-id {REQUIREMENTS}")).stdout, "AC-4\n");
}

#[test]
fn its_hooks_still_block_and_can_be_removed() {
    let project = Project::with(&[PRD]);
    restore(&project, "hooks", ".git/hooks");
    swap(&project).try_git("commit -am swap").exits(1).says("id-renumbered");
    project.run("install").exits(0);
    assert_eq!(project.read(".git/hooks/pre-commit").matches("BEGIN reqgate").count(), 1);
    project.run("uninstall").exits(0);
    assert!(!project.root.join(".git/hooks/pre-commit").exists());
    assert_eq!(project.read(".git/hooks/pre-merge-commit"), "#!/bin/sh\necho own hook\n");
}

#[test]
fn its_configuration_still_waives_and_excludes() {
    let project = Project::with(&[PRD]);
    restore(&project, "reqgate.yaml", ".reqgate.yaml");
    project.write("vendor/prd.md", "### REQ-001: A\n\n### REQ-001: B\n").commit();
    swap(&project).run("check").exits(0).says("no findings");
}

fn fees() -> Project {
    let project = Project::git_with("");
    restore(&project, "fees", ".");
    project.commit();
    project
}

#[test]
fn what_it_accepted_is_still_waived_in_that_wording_alone() {
    let project = fees();
    restore(&project, "accepted", ".");
    project.run("check --strict").exits(0).says("no findings");
    project.edit(FEES_PRD, "member list", "donor list").edit(FEES_PRD, "midnight", "noon");
    project.edit(FEES_TRD, "AC-001-9", "AC-001-9, AC-001-1");
    let mut rules = project.new_rules("");
    rules.sort();
    assert_eq!(rules, ["id-dangling", "id-repurposed", "id-reused"]);
}

/// Its `rename` was killed after it had replaced the PRD, and before the TRD.
fn half_renamed() -> Project {
    let project = fees();
    restore(&project, "unfinished-edit", ".");
    project.rename("record.json", ".git/.reqgate-edit");
    // It named each draft after the absolute path of its file.
    for file in [FEES_PRD, FEES_TRD] {
        let path = project.root.join(file);
        let (kind, path) = (gix::hash::Kind::Sha256, path.as_os_str().as_encoded_bytes());
        let hash = gix::objs::compute_hash(kind, gix::objs::Kind::Blob, path).unwrap().to_string();
        let beside = |name: &str| file.replace("fees.md", name);
        project.rename(&beside("draft"), &beside(&format!(".{hash:.12}.reqgate-new")));
    }
    project
}

#[test]
fn its_unfinished_edit_is_finished() {
    let project = half_renamed();
    let drafted = project.read(FEES_TRD).replace("AC-001-1", "AC-001-7");
    project.run("check --fix").says("Finished an edit");
    assert_eq!(project.read(FEES_TRD), drafted);
    assert_eq!(project.git("ls-files --others"), "");
    assert!(!project.root.join(".git/.reqgate-edit").exists());
}

#[test]
fn its_unfinished_edit_is_abandoned_after_a_reset() {
    let project = half_renamed();
    project.git("reset -q --hard");
    project.run("check --fix").exits(0).says("Abandoned an edit");
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn its_agent_hooks_still_send_the_agent_back() {
    let project = Project::with(&[PRD]);
    restore(&project, "claude-settings.json", SETTINGS);
    let settings: serde_json::Value = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    for event in ["PostToolUse", "Stop"] {
        let command = settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap();
        let payload = serde_json::json!({
            "hook_event_name": event, "cwd": project.root, "stop_hook_active": false,
        });
        swap(project.reset())
            .run_with_input(command.strip_prefix("reqgate ").unwrap(), &payload.to_string())
            .exits(2)
            .says("id-renumbered");
    }
}

#[test]
fn its_agent_hooks_gain_the_briefing_and_can_be_removed() {
    let project = Project::with(&[PRD]);
    let settings = || serde_json::from_str::<serde_json::Value>(&project.read(SETTINGS)).unwrap();
    for upgrade in [false, true] {
        restore(&project, "claude-settings.json", SETTINGS);
        if upgrade {
            let mut wanted = settings();
            wanted["hooks"]["SessionStart"] = wanted["hooks"]["Stop"].clone();
            project.run("install --agent claude").exits(0).says("Installed in");
            assert_eq!(settings(), wanted);
        }
        project.run("uninstall --agent claude").exits(0).says("Removed from");
        assert_eq!(settings(), serde_json::json!({"permissions": {"allow": ["Bash(make test)"]}}));
    }
}
