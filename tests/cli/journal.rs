//! The journal of a git-ignored `.kairos/`.

use crate::harness::{BINARY, Project};
use crate::kairos::{CONSTRAINTS, FEATURE, REQUIREMENTS};
use crate::stability::swap;

const JOURNAL: &str = ".git/reqgate/journal";

fn ignored() -> Project {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit().copy(&[FEATURE]);
    project
}

fn recorded() -> Project {
    let project = ignored();
    project.run("check").exits(0).says("First sight");
    project
}

fn swapped(project: &Project) -> &Project {
    swap(project, REQUIREMENTS, "- AC-1 ", "- AC-2 ")
}

#[test]
fn a_fault_blocks_until_it_is_undone_or_accepted() {
    let project = recorded();
    swapped(&project).fires("id-renumbered").says("reqgate accept issue-12_late-fees");
    project.write("code.c", "").stage().run("check --staged").exits(1);
    swapped(&project)
        .silent()
        .edit(CONSTRAINTS, "PRIVACY", "SECURITY")
        .fires("ledger-rewritten")
        .says("the journal");
    project.run("accept issue-12").exits(2).says("did you mean issue-12_late-fees?");
    project.run("accept issue-12_late-fees").exits(0);
    project.silent();
}

#[test]
fn on_first_sight_findings_are_existing_ones() {
    let project = ignored();
    project
        .edit(CONSTRAINTS, "PRIVACY", "SECRECY")
        .write("code.c", "")
        .stage()
        .run("check --staged")
        .exits(0);
    project.edit(CONSTRAINTS, "OTHER", "MISC").run("check --staged").exits(1);
}

#[test]
fn it_remembers_a_removed_id_across_a_rename_but_not_an_absence() {
    let project = recorded();
    let add = |path: &str, text: &str| {
        project.append(path, &format!("| C4 | {text} | OTHER | pm | open | — | — |\n"))
    };
    add(CONSTRAINTS, "Amounts are whole cents everywhere")
        .silent()
        .delete_line(CONSTRAINTS, "| C4 |")
        .run("check")
        .exits(0);
    project.rename(FEATURE, ".kairos/feature_fines").silent();
    let moved = ".kairos/feature_fines/ledger/constraints.md";
    assert_eq!(project.run(&format!("next-id {moved} C")).stdout, "C5\n");
    add(moved, "Volunteers need no training").fires("id-reused");
    project.rename(".kairos", "aside").run("check").exits(0);
    project.rename("aside", ".kairos").silent();
}

#[test]
fn runs_at_once_and_the_leavings_of_a_killed_one_do_no_harm() {
    let project = ignored();
    project.write(".git/reqgate/lock", "").write(".git/reqgate/.tmp-half/HEAD", "ref");
    let start = |_| project.command(BINARY).args(["check", "--quiet"]).spawn().unwrap();
    for mut run in (0..6).map(start).collect::<Vec<_>>() {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(project.git(&format!("--git-dir {JOURNAL} rev-list --count journal")), "2");
    project.git(&format!("--git-dir {JOURNAL} fsck --strict"));
    swapped(&project).fires("id-renumbered");
}

#[test]
fn a_damaged_journal_is_reported_and_left_alone() {
    for damage in ["refs/heads/journal", "HEAD"] {
        let project = recorded();
        project
            .write(&format!("{JOURNAL}/{damage}"), "garbage")
            .run("check")
            .exits(2)
            .says("journal")
            .says("move that folder");
        assert_eq!(project.read(&format!("{JOURNAL}/{damage}")), "garbage");
    }
}

#[test]
fn a_journal_that_cannot_be_written_is_reported() {
    let project = ignored();
    project
        .write(".git/reqgate", "a file is in the way")
        .fires("history-incomplete")
        .says("cannot be written");
    project.run("check --quiet").exits(0).says("cannot be written");
}

#[test]
fn a_version_1_journal_that_git_wrote_is_read() {
    let project = ignored();
    project.git(&format!("init -q --bare -b journal {JOURNAL}"));
    project.append(&format!("{JOURNAL}/config"), "[reqgate]\n\tversion = 1\n");
    project.git(&format!("--git-dir {JOURNAL} --work-tree . add -f .kairos"));
    project.git(&format!("--git-dir {JOURNAL} --work-tree . commit -qm first"));
    swapped(&project).fires("id-renumbered");
    project
        .edit(&format!("{JOURNAL}/config"), "\tversion = 1", "\tversion = 2")
        .run("check")
        .exits(2)
        .says("newer reqgate");
}

#[test]
fn each_worktree_has_its_own() {
    let project = recorded();
    project.git("worktree add -q ../linked");
    swapped(project.beside("linked").copy(&[FEATURE])).silent();
    project.silent();
}

#[test]
fn a_feature_that_was_excluded_for_a_while_keeps_its_history() {
    let project = recorded();
    swapped(&project).write(".reqgate.yaml", "exclude: [.kairos]").run("check").exits(0);
    project.remove(".reqgate.yaml").run("check").exits(1).says("id-renumbered");
}

#[test]
fn a_feature_that_comes_after_the_first_run_is_new() {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit().run("check").exits(0);
    project.copy(&[FEATURE]).edit(REQUIREMENTS, "- AC-2 ", "- AC-1 ").write("code.c", "").stage();
    for _ in 0..2 {
        project.run("check --staged").exits(1).says("id-duplicate");
    }
    project.copy(&[FEATURE]).run("check --staged").exits(0);
    project
        .write(".kairos/feature_other/01-requirements.md", "# Notes\n")
        .run("check --staged")
        .exits(1);
    project.run("accept feature_other").exits(0);
    project.run("check --staged").exits(0);
}

#[test]
fn the_hook_blocks_a_feature_that_came_after_install() {
    let project = ignored();
    project.edit(CONSTRAINTS, "PRIVACY", "SECRECY").run("install").exits(0);
    let later = ".kairos/feature_later/01-requirements.md";
    project.write(later, project.read(REQUIREMENTS).replace("- AC-2 ", "- AC-1 "));
    project.write("code.c", "").stage().try_git("commit -m code").exits(1).says("id-duplicate");
    project.remove(".kairos/feature_later").git("commit -m code");
}
