//! `install` and `uninstall`, beside other hooks and their managers.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::harness::{BINARY, Output, PRD, Project, SOURCE, TRD};
use crate::hook::{HOOK, blocked, guards, hooked, script, silent};
use crate::kairos::{FEATURE, REQUIREMENTS};
use crate::snapshots::break_trd;

/// Installs twice over the hook at `path`, which touches `.git/ran`, and then uninstalls.
#[track_caller]
fn coexists(project: &Project, path: &str) {
    let full = project.root.join(path);
    let state = || {
        let siblings = walkdir::WalkDir::new(full.parent().unwrap()).into_iter().count();
        (project.read(path), fs::symlink_metadata(&full).unwrap().permissions(), siblings)
    };
    let before = state();
    project.run("install").exits(0);
    let installed = state();
    project.run("install").exits(0).says("Already installed");
    assert_eq!(state(), installed);
    guards(project);
    project.remove(".git/ran").run("uninstall").exits(0).says("Restored");
    assert_eq!(state(), before);
    silent(break_trd(project), "commit -qam x");
    project.remove(".git/ran");
}

#[test]
fn an_existing_hook_keeps_working_whatever_its_language_or_last_line() {
    for text in [
        "#!/bin/sh\ntouch .git/ran\nexit 0",
        "#!/usr/bin/env bash\nset -euo pipefail\nexec touch .git/ran\n",
        "touch .git/ran\n",
        "#!/usr/bin/awk -f\nBEGIN { print 1 > \".git/ran\" }\n",
    ] {
        let project = Project::traced();
        script(&project, HOOK, text);
        coexists(&project, HOOK);
    }
}

#[test]
fn a_linked_dispatcher_keeps_its_name_and_is_not_edited() {
    let project = Project::traced();
    script(
        &project,
        "hooks.sh",
        "#!/bin/sh\n[ \"$(basename \"$0\")\" = pre-commit ] && touch .git/ran\n",
    );
    symlink("../../hooks.sh", project.commit().root.join(HOOK)).unwrap();
    coexists(&project, HOOK);
    assert_eq!(project.git("log --format=%s -- hooks.sh"), "change");
}

#[test]
fn an_existing_hook_can_still_refuse_and_a_disabled_one_stays_off() {
    for text in ["#!/bin/sh\nexit 3\n", "#!/usr/bin/awk -f\nBEGIN { exit 3 }\n"] {
        let (refusing, disabled) = (Project::traced(), Project::traced());
        script(&refusing, HOOK, text);
        hooked(refusing).try_git("commit -q --allow-empty -m x").exits(1);
        disabled.write(HOOK, text);
        guards(&hooked(disabled));
    }
}

#[test]
fn it_follows_beads_into_its_hooks_folder_and_runs_after_it() {
    let project = Project::traced();
    let hook = ".beads/hooks/pre-commit";
    let text = "#!/usr/bin/env sh\n# --- BEGIN BEADS INTEGRATION v1.0.5 ---\ntouch .git/ran\n\
                # --- END BEADS INTEGRATION v1.0.5 ---\n";
    script(&project, hook, text);
    project.git(&format!("config core.hooksPath {}/.beads/hooks", project.root.display()));
    coexists(&project, hook);
    let project = hooked(project);
    blocked(project.edit(TRD, "TRD-020", "TRD-021"), "commit -qam x");
    assert!(project.root.join(".git/ran").exists() && !project.root.join(HOOK).exists());
}

#[test]
fn under_husky_it_stays_out_of_the_generated_folder() {
    let project = Project::traced();
    let generated = "#!/bin/sh\nexec sh -e .husky/pre-commit\n";
    script(&project, ".husky/_/pre-commit", generated);
    project.write(".husky/pre-commit", "touch .git/ran\n").git("config core.hooksPath .husky/_");
    coexists(&project, ".husky/pre-commit");
    assert_eq!(project.read(".husky/_/pre-commit"), generated);
}

#[test]
fn a_block_that_the_first_release_wrote_is_replaced_and_removed() {
    let project = Project::traced();
    let old =
        "#!/bin/sh\n# --- BEGIN reqgate v1 ---\nexit 9\n# --- END reqgate v1 ---\necho >.git/ran\n";
    script(&project, HOOK, old);
    let project = hooked(project);
    guards(&project);
    project.write(HOOK, old).run("uninstall").exits(0);
    assert_eq!(project.read(HOOK), "#!/bin/sh\necho >.git/ran\n");
    assert!(!project.root.join(".git/hooks/pre-merge-commit").exists());

    project.write(HOOK, "#!/bin/sh\n# --- BEGIN reqgate v1 ---\nmine\n");
    project.run("install").exits(2).says("no END line");
    Project::plain().run("install").exits(2).says("not a git repository");
}

#[test]
fn off_the_path_it_is_remembered_and_when_missing_the_hook_says_what_to_do() {
    let project = Project::traced();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::split_paths(&path).filter(|folder| !folder.join("reqgate").exists());
    let path = std::env::join_paths(path).unwrap();
    let run = |program, arguments: &str| {
        Output::of(project.command(program).env("PATH", &path).args(arguments.split(' ')))
    };
    script(
        &project,
        HOOK,
        &fs::read_to_string(Path::new(SOURCE).join("hooks/pre-commit")).unwrap(),
    );
    break_trd(&project);
    run("git", "commit -qam x").exits(1).says("git config reqgate.program");
    run(BINARY, "install").exits(0).says("not on PATH");
    run("git", "commit -qam x").exits(1).says("id-dangling");
    run(BINARY, "uninstall").exits(0);
    assert!(!project.root.join(HOOK).exists() && !project.read(".git/config").contains("reqgate"));
}

#[test]
fn a_client_with_a_shorter_path_than_the_installer_finds_the_program() {
    let project = Project::traced();
    let path = std::env::var_os("PATH").unwrap();
    let short = || std::env::split_paths(&path).filter(|folder| !folder.join("reqgate").exists());
    let links = project.beside("bin").write("other", "").root.clone();
    symlink(BINARY, links.join("reqgate")).unwrap();
    let long = std::env::join_paths(short().chain([links.clone()])).unwrap();
    let output = Output::of(project.command(BINARY).env("PATH", long).arg("install")).exits(0);
    assert_eq!(output.stderr, "");
    // The link, which an upgrade keeps, and not where it leads today.
    assert_eq!(Path::new(&project.git("config reqgate.program")), links.join("reqgate"));

    let commit = |project: &Project| {
        let mut git = project.command("git");
        Output::of(
            git.env("PATH", std::env::join_paths(short()).unwrap()).args(["commit", "-qamx"]),
        )
    };
    commit(project.append(PRD, "\nMore.\n")).exits(0);
    commit(break_trd(&project)).exits(1).says("id-dangling");
}

#[test]
fn a_hook_that_a_manager_will_overwrite_gets_a_warning() {
    let beads =
        "# --- BEGIN BEADS INTEGRATION v1 ---\n# Do not edit\n# --- END BEADS INTEGRATION v1 ---";
    for (path, text, advice) in [
        (HOOK, "#!/bin/sh\ncall_lefthook run \"pre-commit\"", "lefthook's configuration"),
        (HOOK, "#!/usr/bin/env bash\n# File generated by pre-commit", ".pre-commit-config.yaml"),
        (HOOK, "#!/usr/bin/env ruby\nexit if ENV['OVERCOMMIT_DISABLE']", "when overcommit next"),
        (HOOK, "#!/bin/sh\n# Generated by hookmaker. DO NOT EDIT.", "the tool that generated it"),
        ("lefthook.yml", "pre-commit:\n  commands: {}", "lefthook's configuration"),
        ("lefthook.yml", "# pre-commit:\npre-push:\n  commands: {}", ""),
        (HOOK, beads, ""),
        (HOOK, "#!/bin/sh\nnpm test", ""),
    ] {
        let project = Project::git_with("");
        script(&project, path, text);
        for _ in 0..2 {
            let said = project.run("install").exits(0).stderr;
            let warnings = said.matches("will be overwritten").count();
            assert!(warnings == usize::from(!advice.is_empty()) && said.contains(advice), "{said}");
        }
    }
}

#[test]
fn only_the_ignored_features_that_are_present_at_install_are_existing_ones() {
    let faulty = |project: &Project| {
        project.copy(&[FEATURE]).edit(REQUIREMENTS, "- AC-2 ", "- AC-1 ").write("a.c", "").stage();
    };
    let [earlier, later] = [(); 2].map(|()| Project::git_with(""));
    faulty(earlier.write(".gitignore", ".kairos/\n").commit());
    earlier.run("install").exits(0).says("issue-12_late-fees");
    earlier.try_git("commit -qm x").exits(0);

    later.write(".gitignore", ".kairos/\n").commit().run("install").exits(0);
    faulty(&later);
    later.try_git("commit -qm x").exits(1).says("id-duplicate");
}

#[test]
fn a_hook_that_was_set_aside_is_never_overwritten() {
    let (project, awk) = (Project::traced(), "#!/usr/bin/awk -f\n");
    script(&project, HOOK, awk);
    let installed = project.run("install").exits(0).stdout;
    let earlier = installed.lines().find_map(|line| line.split_once("is now ")).unwrap().1;
    script(&project, HOOK, &format!("{awk}# newer\n"));
    project.run("install").exits(2).says("is in the way");
    assert_eq!(project.read(earlier), awk);
}
