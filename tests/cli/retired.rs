//! IDs that are struck out, removed by a note or superseded, and what still cites them.

use crate::harness::{PRD, Project, TRD};

const SPEC: &str = "specs/001-ferry/spec.md";
const TASKS: &str = "specs/001-ferry/tasks.md";
const TEST: &str = "tests/test_pay.py";
const LIVE: &str = "**FR-003**: A payment is retried 3 times.";

fn ferry(path: &str) -> Project {
    let project = Project::git_with("");
    let spec = format!(
        "# Feature Specification: Ferry\n\n## Requirements\n\n- {LIVE}\n- **FR-012**: Kiosks take cash.\n"
    );
    project.write(path, spec).write(TEST, "# FR-003\ndef test_pay():\n    assert pay()\n").commit();
    project
}

#[test]
fn a_retired_id_is_removed_and_names_its_successor() {
    for path in [SPEC, "docs/requirements.md"] {
        let project = ferry(path);
        for line in [
            "~~**FR-003**: A payment is retried 3 times.~~ superseded by 012",
            "**FR-003**: ~~A payment is retried 3 times.~~ (Superseded by FR-012, which is simpler)",
            "**FR-003**: ~~A payment is retried 3 times.~~ → FR-012",
            "~~**FR-003**~~: A payment is retried 3 times. *(superseded by FR-012)*",
            "**FR-003**: A payment is retried 3 times. [SUPERSEDED by FR-012]",
            "**FR-003**: ~~A payment is retried 3 times.~~ (replaced by feature 012)",
            "**FR-003**: Merged into FR-012.",
            "**FR-003** (superseded by FR-012): A payment is retried 3 times.",
            "**FR-003**: A payment is retried 3 times. **Superseded by FR-012.**",
            "**FR-003**: A payment is retried 3 times.\n  - Superseded by FR-012",
        ] {
            project
                .reset()
                .edit(path, LIVE, line)
                .fires("id-retired")
                .is("nit")
                .says("superseded by FR-012");
            let change = &project.json("diff")["changes"][0];
            assert_eq!(
                (&change["change"], &change["successor"]),
                (&"removed".into(), &"FR-012".into()),
                "{line}"
            );
        }
        project.commit().append(TEST, "\n").silent().run("check --all").says("id-retired");
    }
}

#[test]
fn an_edit_or_a_delay_retires_nothing() {
    let project = ferry(SPEC);
    for line in [
        "**FR-003**: ~~A payment~~ Each payment is retried 3 times.",
        "**FR-003**: A payment is retried 3 times (superseded cards too).",
        "**FR-003**: Deferred to phase 3",
        "**FR-003**: A payment is retried 3 times. Superseded receipts are moved to S3.",
        "**FR-003**: A payment is retried 3 times.\n  - Superseded: replaced by a newer one",
    ] {
        assert!(
            !project.reset().edit(SPEC, LIVE, line).new_rules("").contains(&"id-retired".into()),
            "{line}"
        );
    }
}

#[test]
fn a_tag_before_the_text_retires_an_id_unless_it_may_describe_a_live_one() {
    let project = ferry(SPEC);
    let tagged = |tag| project.reset().edit(SPEC, "**FR-003**:", &format!("**FR-003** {tag}:"));
    tagged("[DEPRECATED]").fires("id-retired").at("FR-003");
    tagged("(moved)").silent();
}

#[test]
fn a_task_counts_only_while_it_is_open() {
    let project = ferry(SPEC);
    project
        .remove(TEST)
        .write(TASKS, "- [x] T001 Retry (FR-003)\n- [ ] T002 All of FR-001 to FR-012\n")
        .commit();
    project.edit(SPEC, LIVE, "**FR-003**: Removed in v2").silent();
    project
        .edit(TASKS, "[x]", "[ ]")
        .fires("id-retired")
        .says("task T001 cites FR-003, which is retired");

    let project = Project::with(&[PRD, TRD]);
    project.edit(PRD, "AC-001-1:", "~~AC-001-1~~:").silent();
    project.edit(TRD, "- [x] **TRD-001**", "- [ ] **TRD-001**").fires("id-retired").at("AC-001-1");
}

#[test]
fn a_commit_that_only_strikes_an_id_hears_of_its_tests_and_a_check_of_any_code() {
    let project = ferry(SPEC);
    project.edit(SPEC, LIVE, &format!("~~{LIVE}~~")).stage();
    assert_eq!(project.new_rules("--staged"), ["id-retired"]);
    project.commit().write("src/pay.py", format!("# {SPEC} FR-003\n")).fires("id-retired");
}
