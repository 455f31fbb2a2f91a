//! A folder with one requirement to a file.

use super::{committed, read_in};
use crate::harness::Project;

const EXPORT: &str = "requirements/REQ-001-export.md";
const SEARCH: &str = "requirements/REQ-002-search.md";
const BACKUP: &str = "requirements/REQ-003-backup.md";
const BACKUP_TEXT: &str =
    "# REQ-003: Nightly backup\n\nThe archive shall be copied off site each night.\n";
const LABELS: &str = "requirements/REQ-003-labels.md";
const LABELS_TEXT: &str = "# REQ-003: Shelf labels\n\nA clerk shall print barcodes for boxes.\n";

fn project() -> Project {
    committed(&[
        (
            EXPORT,
            "# REQ-001: Export\n\nRecords shall leave as CSV.\n\n- AC-1: The header names each column.\n",
        ),
        (
            SEARCH,
            "# REQ-002: Search\n\nReaders shall find deeds by year.\n\n- AC-1: No match shows a hint.\n",
        ),
    ])
}

#[test]
fn the_id_may_stand_in_the_front_matter_the_title_or_the_name() {
    for (path, text, expected) in [
        ("requirements/backup.md", "---\nid: SYS-003\ntitle: Backup\n---\nCopy it.\n", "SYS-003"),
        ("requirements/backup.md", BACKUP_TEXT, "REQ-003"),
        ("requirements/sys-003-backup.md", "# Backup\n\nCopy it.\n", "SYS-003"),
        (
            "docs/FR-3-backup.md",
            "# FR-3: Backup\n\n## Related\n\n- FR-1: Export shall run\n",
            "FR-3",
        ),
        ("requirements/ADR-003-backup.md", "# ADR-003: Backup\n", ""),
        ("requirements/sprint-3.md", "# Backups\n", ""),
        ("docs/JIRA-3-backup.md", "# JIRA-3: Backup\n", ""),
    ] {
        let project = Project::plain();
        let report =
            project.write("docs/FR-1.md", "# FR-1: Export\n").write(path, text).json("check");
        assert_eq!(read_in(&report, path).unwrap_or_default(), expected, "{path}");
        assert_eq!(report["findings"], serde_json::json!([]), "{path}");
    }
}

#[test]
fn two_files_may_not_have_one_id() {
    let project = project();
    project
        .write(BACKUP, BACKUP_TEXT)
        .write(LABELS, LABELS_TEXT)
        .fires("id-duplicate")
        .says("REQ-004");
    for path in [
        "requirements/REQ-003-notes.md",
        "requirements/REQ-003-backup.de.md",
        "requirements/old/REQ-003.md",
    ] {
        project.reset().write(BACKUP, BACKUP_TEXT).write(path, LABELS_TEXT).silent();
    }
}

#[test]
fn two_branches_that_add_one_id_collide() {
    let project = project();
    project.git("branch labels");
    project.write(BACKUP, BACKUP_TEXT).commit().git("checkout -q labels");
    project.run("next-id requirements").exits(0).says("REQ-004");
    project.write(LABELS, LABELS_TEXT).commit();
    assert_eq!(project.new_rules("--base main"), ["id-collision"]);
    project
        .remove(LABELS)
        .write(&LABELS.replace('3', "4"), LABELS_TEXT.replace('3', "4"))
        .silent()
        .commit();
    assert!(project.new_rules("--base main").is_empty());
}

#[test]
fn a_deleted_file_strands_its_citations_and_retires_its_id() {
    let project = project();
    project.write(BACKUP, BACKUP_TEXT).append(EXPORT, "\nIt runs before REQ-003.\n").commit();
    project.remove(BACKUP).fires("id-dangling").at("REQ-003");
    project.delete_line(EXPORT, "runs before").silent().commit();
    project.write(LABELS, LABELS_TEXT).fires("id-reused");
}

#[test]
fn a_file_s_criteria_stay_its_own_when_it_is_renamed() {
    let project = project();
    project
        .write(
            "tests/test_find.py",
            format!("# {SEARCH}\ndef test_hint():\n    # AC-1\n    assert find()\n"),
        )
        .commit();
    let status = project.json("status");
    let rows = status["matrix"].as_array().unwrap().iter();
    let rows: Vec<_> = rows.map(|row| format!("{} {}", row["id"], row["proof"])).collect();
    assert_eq!(rows, [r#""AC-1" "none""#, r#""AC-1" "cited""#]);
    project.run(&format!("next-id {SEARCH}")).says("AC-2");
    let renamed = "requirements/REQ-001-download.md";
    project.rename(EXPORT, renamed).silent();
    project.edit(renamed, "AC-1", "AC-2").fires("id-renumbered");
}

#[test]
fn an_id_that_only_a_name_gives_is_never_written_over() {
    let project = project();
    project.write(BACKUP, BACKUP_TEXT.replace("REQ-003: ", "")).commit();
    project.run(&format!("rename {BACKUP} REQ-003 REQ-004")).exits(2).says("only the name");
    let found = project.rename(BACKUP, &BACKUP.replace('3', "4")).fires("id-renumbered");
    assert_eq!(found.value["fixable"], false);
}

#[test]
fn the_repair_of_a_doubled_id_leaves_the_other_file_and_its_test_alone() {
    let (project, test) = (project(), "# REQ-003\ndef test_it():\n    assert f()\n");
    project.write(BACKUP, BACKUP_TEXT).write("tests/test_backup.py", test).commit();
    project.git("checkout -qb labels HEAD~");
    let labels = format!("---\nid: REQ-003\n---\n{LABELS_TEXT}");
    let own_test = test.replace("_it", "_label");
    project.write(LABELS, &labels).write("tests/test_labels.py", &own_test).commit();
    project.git("merge -q main");
    project.run(&format!("rename {LABELS} REQ-003 REQ-004")).exits(0);
    assert_eq!(project.read(LABELS), labels.replace("003", "004"));
    assert_eq!(project.read("tests/test_labels.py"), own_test.replace("003", "004"));
    assert_eq!([project.read(BACKUP), project.read("tests/test_backup.py")], [BACKUP_TEXT, test]);
}

#[test]
fn a_test_plan_an_index_and_a_table_of_figures_define_nothing_again() {
    let project = project();
    let rows = |cells: [&str; 2]| {
        format!(
            "| ID | Title |\n|---|---|\n| REQ-001 | {} |\n| REQ-002 | {} |\n",
            cells[0], cells[1]
        )
    };
    project.write(
        "requirements/README.md",
        format!("# Requirements\n\n{}", rows(["Export", "Search"])),
    );
    project.write("docs/req-sizes.md", format!("# Sizes\n\n{}", rows(["+1", "+0"])));
    assert_eq!(project.json("show REQ-002")["definitions"].as_array().unwrap().len(), 1);
    project.append("requirements/README.md", "| REQ-003 | Labels shall be printed |\n");
    project.run("show REQ-003").exits(0).says("README.md");
    for name in ["test-plan", "search-appendix"] {
        project.write(&format!("requirements/REQ-002-{name}.md"), "# REQ-002: Search, in detail\n");
    }
    project.has_no_new_finding();
}

#[test]
fn a_file_is_superseded_by_its_status() {
    let project = project();
    project
        .write(BACKUP, BACKUP_TEXT)
        .write("tests/test_a.py", "# REQ-003\ndef test_a(): f()\n")
        .commit();
    for text in [
        format!("---\nstatus: superseded\nsuperseded_by: REQ-001\n---\n{BACKUP_TEXT}"),
        BACKUP_TEXT.replace("\n\n", "\n\n**Status:** Superseded by REQ-001\n\n"),
    ] {
        project.write(BACKUP, text).fires("id-retired").says("superseded by REQ-001");
    }
}
