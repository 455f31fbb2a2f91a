//! The hooks, as `git commit` and `git merge` run them.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::{BEADS, Output, PRD, Project, TRD};
use crate::snapshots::break_trd;
use crate::stability::swap;

pub const HOOK: &str = ".git/hooks/pre-commit";

pub fn hooked(project: Project) -> Project {
    project.run("install").exits(0);
    project
}

pub fn script(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    fs::set_permissions(project.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
}

#[track_caller]
pub fn blocked(project: &Project, command: &str) {
    project.try_git(command).exits(1).says("id-dangling");
}

#[track_caller]
pub fn silent(project: &Project, command: &str) {
    let output = project.try_git(command).exits(0);
    assert_eq!(output.stdout + &output.stderr, "");
}

/// A faulty commit is refused and a sound one is let through, each staged in both ways.
#[track_caller]
pub fn guards(project: &Project) {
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
fn a_commit_that_passes_shows_its_new_nits_five_at_most() {
    const SPEC: &str = "specs/001-holds/spec.md";
    let project = hooked(Project::traced());
    let spec = "# Holds\n\n## Requirements\n\n- **FR-001**: A hold MUST lapse after 14 days.\n";
    project.write(SPEC, spec).commit();
    project.edit(SPEC, "MUST lapse after 14", "MAY lapse after 30");
    assert_eq!(project.run("check --quiet").exits(0).stderr, "");
    let said = project.try_git("commit -qam x").exits(0).stderr;
    assert!(said.starts_with(&format!("reqgate: {SPEC}:5: nit ")), "{said}");
    assert!(said.contains("FR-001") && said.lines().count() == 1, "{said}");
    silent(project.append(SPEC, "\nMore.\n"), "commit -qam x");

    for n in 5..13 {
        project.append(PRD, &format!("\n### REQ-{n:03}: Rule {n}\n\nShelf {n} is counted.\n"));
    }
    project.edit(SPEC, "MAY lapse after 30", "MUST NOT lapse before 60").stage();
    let more = project.new_findings("--staged").len() - 5;
    let said = project.try_git("commit -qm x").exits(0).says(SPEC).stderr;
    assert_eq!(said.lines().count(), 5, "{said}");
    assert!(said.contains(&format!("and {more} more nits")), "{said}");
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
        let Some(project) = Project::try_git_with(options) else { continue };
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
