//! The work tree, the index and commits, and which findings are new.

use crate::harness::{BEADS, PRD, Project, TRD};
use crate::stability::{RECEIPT, UNRELATED, add};

pub fn break_trd(project: &Project) -> &Project {
    project.edit(TRD, "[depends: TRD-002]", "[depends: TRD-020]")
}

#[test]
fn staged_judges_the_index_and_not_the_disk() {
    let project = Project::traced();
    break_trd(&project).stage().copy(&[TRD]);
    project.run("check --staged").exits(1).says("TRD-020");
    project.run("check").exits(0);
    break_trd(project.append(TRD, "\nA note.\n").stage());
    project.run("check --staged").exits(0);
    project.run("check").exits(1);
}

#[test]
fn an_old_fault_does_not_block_after_its_lines_or_its_file_move() {
    let project = Project::with(&[PRD, TRD]);
    break_trd(&project).commit();
    project
        .edit(TRD, "## Master", "Some words.\n\n## Master")
        .rename(TRD, "docs/TRD/completed/bookings.md")
        .stage();
    project.run("check --staged").exits(0).says("1 existing finding not counted");
    project.run("check --staged --all").exits(1);
    project.run("check").exits(1);
}

#[test]
fn an_old_fault_cannot_hide_a_second_one() {
    let project = Project::traced();
    let twice = "- AC-004-1: Given a queue, then it is capped.\n";
    project.append(PRD, twice).commit().append(PRD, twice).fires("id-duplicate");
}

#[test]
fn with_nothing_staged_every_finding_counts() {
    let project = Project::traced();
    break_trd(&project).commit().run("check --staged").exits(1);
    project
        .write("src/main.c", "int main;")
        .stage()
        .run("check --staged")
        .exits(0)
        .says("touch no artifact");
}

#[test]
fn deleting_a_prd_is_a_change() {
    let project = Project::traced();
    project.remove("docs/PRD").stage().run("check --staged").exits(1).says("prd-link-broken");
}

#[test]
fn base_compares_with_the_merge_base_and_rev_needs_no_checkout() {
    let project = Project::traced();
    project.git("checkout -q -b topic");
    break_trd(&project).commit().write("other.txt", "x").commit();
    project.git("checkout -q main");
    break_trd(&project).write("main.txt", "x").commit().remove("docs");
    assert_eq!(project.new_rules("--rev topic --base main"), ["id-dangling"]);
    assert_eq!(project.new_rules("--rev topic~"), ["id-dangling"]);
    project.run("check --rev topic --base topic~").exits(0);
    project.run("check --rev topic").exits(1);
    project.run("check --base nowhere").exits(2).says("nowhere is not a commit");
}

#[test]
fn it_runs_outside_git_and_on_an_unborn_branch() {
    let plain = Project::plain();
    break_trd(plain.copy(&[PRD, TRD])).run("check").exits(1);
    plain.run("check --staged").exits(2).says("needs a git repository");

    let unborn = Project::git_with("");
    break_trd(unborn.copy(&[PRD, TRD])).run("check --staged").exits(0);
    unborn.stage().run("check --staged").exits(1);
    unborn.run("check").exits(1);
}

#[test]
fn it_runs_from_a_subdirectory_and_in_a_linked_worktree() {
    let project = Project::traced();
    project.git("worktree add -q ../linked");
    let linked = project.beside("linked");
    break_trd(&linked).stage();
    assert_eq!(linked.json("-C docs/PRD check --staged")["findings"][0]["path"], TRD);
    linked.run("-C docs check PRD").exits(0);
    linked.run("-C docs check TRD/reservations.md").exits(1);
    linked.run("check docs/TDR").exits(2).says("did you mean docs/TRD?");
    project.run("check --staged").exits(0);
}

#[test]
fn ignored_files_and_nested_repositories_are_passed_over_unless_tracked() {
    let project = Project::traced();
    let twice = "### REQ-001: A\n### REQ-001: B\n";
    project
        .write(".gitignore", "build/\n")
        .write("build/prd.md", twice)
        .write("vendor/lib/prd.md", twice);
    project.git("init -q vendor/lib");
    project.silent().git("add -f build/prd.md");
    project.fires("id-duplicate");
}

#[test]
fn a_tracked_folder_is_read_even_if_someone_ran_git_init_in_it() {
    let project = Project::traced();
    project.git("init -q docs/PRD");
    project.append("docs/PRD/reservations.md", "\n### REQ-001: Again\n").fires("id-duplicate");
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_repository() {
    let project = Project::traced();
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(target, project.root.join(name)).unwrap()
    };
    let twice = "### REQ-001: A\n### REQ-001: B\n";
    project.write("../outside.md", twice).write("inside.md", twice);
    link("../../../outside.md", "docs/PRD/outside.md");
    link("..", "docs/PRD/up");
    link("reservations.md", "docs/PRD/latest.md");
    project.has_no_new_finding();
    link("../../inside.md", "docs/PRD/inside.md");
    link("loop.md", "docs/PRD/loop.md");
    assert_eq!(project.new_rules(""), ["id-duplicate", "unreadable-file"]);
    assert_eq!(project.stage().new_rules("--staged"), ["id-duplicate", "unreadable-file"]);
}

#[test]
fn a_repository_that_libgit2_wrote_reads_the_same() {
    let project = Project::plain();
    let repository = git2::Repository::init(&project.root).unwrap();
    let mut index = repository.index().unwrap();
    project.copy(&[PRD, TRD, BEADS]);
    index.add_all(["."], git2::IndexAddOption::DEFAULT, None).unwrap();
    let tree = repository.find_tree(index.write_tree().unwrap()).unwrap();
    let signature = git2::Signature::now("test", "test@example.invalid").unwrap();
    let commit =
        repository.commit(Some("HEAD"), &signature, &signature, "first", &tree, &[]).unwrap();
    break_trd(&project);
    index.add_path(TRD.as_ref()).unwrap();
    index.write().unwrap();

    let staged: Vec<_> = index.iter().map(|entry| String::from_utf8(entry.path).unwrap()).collect();
    let report = project.json("check --staged");
    let read: Vec<_> = report["documents"]
        .as_array()
        .unwrap()
        .iter()
        .map(|d| d["path"].as_str().unwrap())
        .collect();
    assert_eq!(read, staged);
    assert_eq!(project.new_rules("--staged"), ["id-dangling"]);
    project.run("check --staged").says(&format!("against {}", &commit.to_string()[..7]));
}

#[test]
fn a_damaged_repository_is_an_error_and_not_a_pass() {
    let project = Project::traced();
    project.write(".git/index", "DIRC garbage").run("check --staged").exits(2).says("index");
    project.write(".git/HEAD", "nonsense").run("check").exits(2);
}

/// Text that is UTF-8 but for one byte.
const STRAY_BYTE: &[u8] = b"\n# caf\xc3\xa9 \xff\n";

#[test]
fn a_stray_byte_does_not_hide_that_ids_went_out_of_sight() {
    let project = Project::with(&[PRD]);
    let moved = [project.read(PRD).as_bytes(), STRAY_BYTE].concat();
    project.remove(PRD).write("docs/reservations.txt", moved).stage();
    project.run("check --staged").says("went out of sight");
}

#[test]
fn a_new_test_file_that_cannot_be_read_is_said_to_be_skipped() {
    let test = b"def test_door():\n    \"\"\"AC-002-9\"\"\"\n    assert opens()\n";
    for spoiled in [STRAY_BYTE, b"# \0\n"] {
        let project = Project::with(&[PRD]);
        project.write("tests/test_door.py", [test, spoiled].concat()).stage();
        project.run("check --staged").exits(0).says("Skipped 1 file");
    }
}

#[test]
fn an_unmerged_document_is_not_checked_and_does_not_pass() {
    let project = Project::with(&[PRD]);
    project.git("branch topic");
    project.edit(PRD, "six-digit", "four-digit").commit().git("checkout -q topic");
    project.edit(PRD, "six-digit", "eight-digit").commit().try_git("merge main").exits(1);
    project.run("check --staged").exits(1).says("unreadable-file").says("it is unmerged");
}

#[test]
fn a_file_and_a_folder_may_take_each_other_s_name() {
    let project = Project::with(&[PRD]);
    project.write("docs/TRD", "a file").commit().remove("docs/TRD");
    break_trd(project.copy(&[TRD])).stage().run("check --staged").exits(1).says("TRD-020");
    project.copy(&[TRD]).commit().remove("docs/PRD").write("docs/PRD", "a file").stage();
    project.run("check --staged").exits(1).says("prd-link-broken");
}

#[test]
fn a_change_inside_a_folder_of_a_sparse_index_is_seen() {
    let project = Project::traced();
    break_trd(&project).commit().git("sparse-checkout set --sparse-index .beads");
    project.git("reset -q --soft HEAD~");
    assert!(project.git("ls-files --sparse").ends_with("docs/"));
    assert_eq!(project.new_rules("--staged"), ["id-dangling"]);
}

#[test]
fn history_reads_the_same_from_a_commit_graph_and_a_reftable() {
    for options in ["", "--ref-format=reftable"] {
        let Some(project) = Project::try_git_with(options) else { continue };
        project.copy(&[PRD]).commit().git("checkout -q -b topic");
        add(&project, "AC-004-2", RECEIPT).commit().git("checkout -q main");
        project.delete_line(PRD, "AC-001-3").commit().git("commit-graph write --reachable");
        assert_eq!(project.run(&format!("next-id {PRD} AC-004")).stdout, "AC-004-3\n");
        add(&project, "AC-001-3", UNRELATED).run("check").exits(1).says("id-reused");
    }
}

#[test]
fn a_document_keeps_its_history_when_it_moves_among_many() {
    for (new_path, addition) in
        [("docs/done/prd-a.md", ""), ("docs/done/PRD/reservations.md", "\nA note.\n")]
    {
        let project = Project::with(&[PRD]);
        for n in 0..40 {
            project.write(&format!("notes/{n}.md"), format!("Note {n}\n"));
        }
        project.delete_line(PRD, "AC-001-3").commit();
        project.remove("notes").rename(PRD, new_path).append(new_path, addition).commit();
        project.append(new_path, &format!("- AC-001-3: {UNRELATED}\n"));
        project.run("check").exits(1).says("id-reused");
    }
}

#[test]
fn a_finding_about_several_ids_is_still_old_once_some_are_mended() {
    let task = |n| format!("- [ ] **TRD-09{n}**: Paint door {n} [satisfies REQ-002]\n");
    let project = Project::with(&[PRD, TRD]);
    project.append(TRD, &format!("\n## More tasks\n\n{}{}", task(1), task(2))).commit();
    project.delete_line(TRD, "TRD-092").silent();
    project.append(TRD, &task(3)).fires("task-untested");
}

#[test]
fn deleted_ids_are_not_said_to_be_out_of_sight_in_a_file_that_only_shares_their_words() {
    const REQUIREMENTS: &str = ".kiro/specs/gate/requirements.md";
    let requirements = "### Requirement 1: Barrier\n\n#### Acceptance Criteria\n\n\
        1. WHEN a ticket is scanned THEN the gate SHALL lift\n\
        2. IF the power fails THEN the gate SHALL stay open\n";
    let notes = "# Barrier\n\n1. Print what was scanned.\n2. The build fails, as it shall.\n";
    let project = Project::with(&[PRD]);
    project.write(REQUIREMENTS, requirements).commit().remove(".kiro");
    project.write("notes.txt", notes).has_no_new_finding();
    project.write("notes.txt", requirements.replace(" THEN ", "\n   THEN "));
    project.run("check").says("went out of sight");
}
