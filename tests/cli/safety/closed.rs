//! Folders that cannot be listed, names that are not UTF-8, and another user's files.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use serde_json::Value;

use crate::harness::{BINARY, Output, PRD, Project};
use crate::kairos::{CONSTRAINTS, FEATURE, REQUIREMENTS};
use crate::stability::swap;

const NOBODY: u32 = 65534;

fn is_root(project: &Project) -> bool {
    project.beside("probe").write("file", "").root.metadata().unwrap().uid() == 0
}

fn set_mode(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
}

fn give_away(project: &Project) {
    for entry in walkdir::WalkDir::new(&project.root) {
        std::os::unix::fs::lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY)).unwrap();
    }
}

/// No mode stops root, so root runs it as nobody, from a place that nobody can reach.
fn run_as_user(project: &Project, arguments: &str) -> Output {
    if !is_root(project) {
        return project.run(arguments);
    }
    let program = project.root.with_file_name("reqgate");
    if !program.exists() && fs::hard_link(BINARY, &program).is_err() {
        Output::of(project.command("cp").arg(BINARY).arg(&program)).exits(0);
    }
    set_mode(project, "..", 0o755);
    give_away(project);
    let mut command = project.command(program.to_str().unwrap());
    Output::of(command.args(arguments.split(' ')).uid(NOBODY).gid(NOBODY))
}

/// The rule, severity and path of each new finding while `folder` has this mode.
fn findings_while(project: &Project, folder: &str, mode: u32, options: &str) -> Vec<String> {
    set_mode(project, folder, mode);
    let output = run_as_user(project, &format!("check --format json{options}"));
    set_mode(project, folder, 0o755);
    let report = output.json();
    let new =
        report["findings"].as_array().unwrap().iter().filter(|finding| finding["new"] == true);
    let line = |finding: &Value| {
        ["rule", "severity", "path"].map(|key| finding[key].as_str().unwrap()).join(" ")
    };
    new.map(line).collect()
}

#[test]
fn what_git_tracks_in_a_closed_folder_is_unreadable() {
    let project = Project::traced();
    let expected = [format!("unreadable-file critical {PRD}")];
    assert_eq!(findings_while(&project, "docs/PRD", 0, ""), expected);
    assert_eq!(findings_while(&project, "docs", 0, "").len(), 2);
    assert_eq!(findings_while(&project, ".beads", 0, "")[0], "unreadable-file critical .beads");
}

#[test]
fn a_closed_folder_of_no_known_use_is_a_nit_unless_it_is_ignored() {
    let project = Project::traced();
    project.write("volume/data", "");
    assert_eq!(findings_while(&project, "volume", 0, ""), ["unreadable-file nit volume"]);
    project.write(".gitignore", "volume/\n");
    assert_eq!(findings_while(&project, "volume", 0, ""), [""; 0]);
}

#[test]
fn the_journal_keeps_what_a_closed_folder_holds() {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit().copy(&[FEATURE]).write("code.c", "").stage();
    run_as_user(&project, "check").exits(0);
    swap(&project, REQUIREMENTS, "- AC-1 ", "- AC-2 ");
    for folder in [".kairos", FEATURE, &format!("{FEATURE}/ledger")] {
        for options in ["", " --staged"] {
            let found = findings_while(&project, folder, 0, options);
            assert!(found.contains(&format!("unreadable-file critical {folder}")), "{found:?}");
        }
    }
    assert!(!findings_while(&project, FEATURE, 0o444, "").is_empty());
    run_as_user(&project, "check").exits(1).says("id-renumbered");
}

#[test]
fn a_fix_by_root_leaves_the_file_and_the_journal_with_their_owner() {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit().copy(&[FEATURE]);
    project.edit(CONSTRAINTS, "PRIVACY", "Privacy");
    if is_root(&project) {
        give_away(&project);
    }
    let owner = project.root.metadata().unwrap().uid();
    project.run("check --fix").exits(0).says("Fixed 1 finding");
    for entry in walkdir::WalkDir::new(&project.root).into_iter().map(Result::unwrap) {
        assert_eq!(entry.path().metadata().unwrap().uid(), owner, "{}", entry.path().display());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_differ_in_a_byte_that_is_not_utf8_are_two_files() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::traced();
    let file = |byte: u8| {
        let name = [&b"docs/PRD/d"[..], &[byte], b"/caf", &[byte], b".md"].concat();
        project.root.join(std::ffi::OsStr::from_bytes(&name))
    };
    let text = "# PRD\n\n### REQ-001: Carts\n\n- AC-001-1: A cart keeps its items.\n- AC-001-2: Totals include tax.\n";
    for byte in [0xe8, 0xe9] {
        fs::create_dir(file(byte).parent().unwrap()).unwrap();
        fs::write(file(byte), text).unwrap();
    }
    project.commit();
    let swapped = text.replace("-1:", "-0:").replace("-2:", "-1:").replace("-0:", "-2:");
    for byte in [0xe8, 0xe9] {
        fs::write(file(byte), &swapped).unwrap();
    }
    assert_eq!(project.new_rules(""), ["id-renumbered"; 2]);
    assert_eq!(project.stage().new_rules("--staged"), ["id-renumbered"; 2]);
    project.run("check --fix").exits(0);
    assert!(fs::read_to_string(file(0xe8)).unwrap().contains("AC-001-1: A cart"));
}
