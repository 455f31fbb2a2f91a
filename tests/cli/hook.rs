//! The hooks, as `git commit` and `git merge` run them.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::harness::{BEADS, BINARY, Output, PRD, Project, SOURCE, TRD};
use crate::snapshots::break_trd;
use crate::stability::swap;

const HOOK: &str = ".git/hooks/pre-commit";

fn hooked(project: Project) -> Project {
    project.run("install").exits(0);
    project
}

fn script(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    fs::set_permissions(project.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
}

#[track_caller]
fn blocked(project: &Project, command: &str) {
    project.try_git(command).exits(1).says("id-dangling");
}

#[track_caller]
fn silent(project: &Project, command: &str) {
    let output = project.try_git(command).exits(0);
    assert_eq!(output.stdout + &output.stderr, "");
}

/// A faulty commit is refused and a sound one is let through, each staged in both ways.
#[track_caller]
fn guards(project: &Project) {
    blocked(break_trd(project), "commit -qam x");
    blocked(project.stage(), "commit -qm x");
    silent(project.copy(&[TRD]).append(PRD, "\nMore.\n"), "commit -qam x");
    silent(project.append(TRD, "\nMore.\n").stage(), "commit -qm x");
}

#[test]
fn the_hook_judges_exactly_what_is_being_committed() {
    let project = hooked(Project::traced());
    break_trd(&project).write("a.txt", "a").git("add a.txt");
    silent(&project, "commit -qm x");
    blocked(&project, &format!("commit -qm x -- {TRD}"));
    blocked(&project, &format!("commit -qm x -i {TRD}"));
    blocked(&project, "-C docs commit -qam x");
    blocked(&project, "commit -qa --amend -m x");
    project.stage().append(PRD, "\nMore.\n");
    silent(&project, &format!("commit -qm x -- {PRD}"));
    blocked(&project, "commit -q --amend -m x");
    project.git("commit -q --no-verify -m x");
    silent(&project, "commit -q --amend -m reworded");
}

#[test]
fn a_file_that_is_only_announced_is_not_checked_until_it_is_committed() {
    let project = hooked(Project::traced());
    project.write("docs/PRD/new.md", "### REQ-001: A\n### REQ-001: B\n").git("add -N docs");
    project.append(TRD, "\nMore.\n").git(&format!("add {TRD}"));
    silent(&project, "commit -qm x");
    project.try_git("commit -qam x").exits(1).says("id-duplicate");
}

#[test]
fn the_hook_changes_nothing() {
    let project = hooked(Project::traced());
    break_trd(&project).stage().append(BEADS, "\n");
    let state =
        || [".git/index", TRD, BEADS].map(|path| fs::read(project.root.join(path)).unwrap());
    let (listed, before) = (project.git("status --porcelain --ignored"), state());
    Output::of(project.command("sh").arg(HOOK)).exits(1);
    assert_eq!(state(), before);
    assert_eq!(project.git("status --porcelain --ignored"), listed);
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    let project = hooked(Project::with(&[PRD, TRD]));
    project.git("checkout -q -b faulty");
    break_trd(&project).write("a.txt", "theirs").commit();
    project.git("checkout -q -b citing main");
    project.edit(TRD, "ACs: AC-003-1", "ACs: AC-003-1, AC-004-1").commit();
    project.git("checkout -q main");
    project.delete_line(PRD, "AC-004-1").commit();
    blocked(&project, "merge -q --no-edit citing");
    blocked(&project, "commit -qm x");
    project.git("merge --abort");

    project.git("merge -q --no-edit faulty");
    project.git("reset -q --hard HEAD~");
    project.write("a.txt", "ours").commit().try_git("merge -q faulty").exits(1).says("CONFLICT");
    silent(project.write("a.txt", "both").stage(), "commit -qm x");
}

#[test]
fn it_guards_a_linked_worktree_and_a_first_commit() {
    let project = hooked(Project::git_with(""));
    blocked(break_trd(project.copy(&[PRD, TRD])).stage(), "commit -qm x");
    silent(project.copy(&[TRD]).stage(), "commit -qm x");
    project.git("worktree add -q ../linked");
    guards(&project.beside("linked"));
}

#[test]
fn it_reads_every_kind_of_index() {
    for setup in [
        "config core.splitIndex true",
        "config feature.manyFiles true",
        "update-index --index-version 4",
        "sparse-checkout set --sparse-index docs",
    ] {
        let project = hooked(Project::traced());
        project.git(setup);
        guards(project.write("docs/a.txt", "a").commit());
    }
}

#[test]
fn a_document_outside_a_sparse_checkout_still_counts() {
    let project = hooked(Project::traced());
    project.git("sparse-checkout set --sparse-index docs/PRD");
    blocked(project.delete_line(PRD, "AC-003-1"), "commit -qam x");
}

#[test]
fn it_works_with_sha256_and_reftable() {
    for options in ["--object-format=sha256", "--ref-format=reftable"] {
        let project = Project::plain();
        if project.try_git(&format!("init -q -b main {options}")).code != 0 {
            eprintln!("skipped: this git has no {options}");
            continue;
        }
        project.copy(&[PRD, TRD, BEADS]).commit().run("install").exits(0);
        guards(&project);
        project.git("checkout -q -b faulty");
        break_trd(&project).commit().git("checkout -q main");
        project.write("a.txt", "a").commit().git("merge -q --no-edit faulty");
    }
}

#[test]
fn a_partial_clone_fetches_the_documents_that_it_lacks() {
    let origin = Project::traced();
    origin.git("config uploadpack.allowFilter true");
    let clone = hooked(origin.clone_with("--filter=blob:none --sparse"));
    clone.git("sparse-checkout set docs/TRD");
    blocked(clone.edit(TRD, "AC-003-1", "AC-003-9"), "commit -qam x");
    silent(clone.copy(&[TRD]).append(TRD, "\nMore.\n"), "commit -qam x");
}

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
fn a_hook_that_changes_directory_still_reads_the_index() {
    for line in ["cd docs; reqgate check --staged -q", "reqgate -C docs check --staged -q"] {
        let project = Project::traced();
        script(&project, ".git/hooks/pre-commit", &format!("#!/bin/sh\n{line}\n"));
        guards(&project);
    }
    let project = Project::traced();
    let mut lost = project.command("reqgate");
    Output::of(lost.args(["check", "--staged"]).env("GIT_INDEX_FILE", "gone"))
        .exits(2)
        .says("gone");
}

#[test]
fn a_range_that_the_pre_commit_framework_names_is_what_is_checked() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    swap(&project, PRD, "AC-001-1:", "AC-001-2:").commit().git("checkout -q main");
    let check = |to| {
        let range = [("PRE_COMMIT_FROM_REF", "main"), ("PRE_COMMIT_TO_REF", to)];
        Output::of(project.command("reqgate").args(["check", "--staged"]).envs(range))
    };
    check("topic").exits(1).says("id-renumbered");
    check("main").exits(0);
}
