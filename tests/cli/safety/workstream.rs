//! A TRD that combines others, in which each task has its own PRD.

use serde_json::json;

use crate::harness::{BEADS, Project};

const STREAM: &str = "docs/TRD/workstreams/stream.md";

fn task(id: &str, prd: &str, requirement: &str) -> String {
    format!(
        "- [ ] **{id}**: - [ ] **TRD-001**: Do it [satisfies {requirement}]\n  - Source PRD: docs/PRD/{prd}.md\n  \
         - Source Task Markdown (verbatim):\n    > - [ ] **TRD-001**: Do it [depends: TRD-007]\n    \
         >   - Validates PRD ACs: AC-009-9\n\n"
    )
}

fn workstream() -> Project {
    let project = Project::git_with("");
    project.write(
        "docs/PRD/doors.md",
        "# Doors\n\n### REQ-001: Open a door\n\n- AC-001-1: It opens.\n",
    );
    project.write(
        "docs/PRD/fees.md",
        "# Fees\n\n### REQ-001: Charge a fee\n\n### REQ-002: Waive a fee\n",
    );
    let tasks = [
        ("TRD-S01-AC-001-1-IMPL", "doors", "REQ-001"),
        ("TRD-S01-AC-001-1-TEST", "doors", "REQ-001"),
        ("TRD-S02-001", "fees", "REQ-001, REQ-002"),
        ("TRD-S02-001-TEST", "fees", "REQ-001, REQ-002"),
    ];
    let tasks = tasks.map(|(id, prd, requirement)| task(id, prd, requirement)).concat();
    project
        .write(
            STREAM,
            format!(
                "# Workstream\n\nBased on PRD: docs/PRD/doors.md\n\n## Master Task List\n\n{tasks}"
            ),
        )
        .commit();
    project
}

#[test]
fn quoted_tasks_define_nothing_and_each_task_cites_its_own_prd() {
    let project = workstream();
    assert_eq!(project.json("check")["findings"], json!([]));
    project
        .edit(STREAM, "[satisfies REQ-001]", "[satisfies REQ-001, REQ-002]")
        .fires("id-dangling")
        .says("doors.md");
    project.reset().edit(STREAM, "PRD/fees.md", "PRD/fines.md");
    assert!(project.new_rules("").contains(&"prd-link-broken".into()));
}

#[test]
fn a_token_proves_the_requirement_of_its_task_s_prd() {
    let project = workstream();
    let token = "req-verified:REQ-001 by:TRD-S02-001-TEST qa:a";
    let beads = [
        json!({"id": "e", "title": "[trd:stream] All", "issue_type": "epic", "comments": [{"text": token}]}),
        json!({"id": "t", "title": "[trd:stream:task:TRD-S02-001-TEST] Test", "status": "closed"}),
    ];
    let status = project.write(BEADS, format!("{}\n{}\n", beads[0], beads[1])).json("status");
    let first = |table: usize| {
        let table = &status["requirements"][table];
        json!([table["prd"], table["rows"][0]["status"]])
    };
    assert_eq!(first(0), json!(["docs/PRD/doors.md", "NOT PLANNED"]));
    assert_eq!(first(1), json!(["docs/PRD/fees.md", "SATISFIED"]));
}

#[test]
fn a_rename_changes_only_the_tasks_of_that_prd() {
    let project = workstream();
    project.run("rename docs/PRD/fees.md REQ-001 REQ-005").exits(0);
    project.run("rename docs/PRD/doors.md REQ-001 REQ-006").exits(0);
    let text = project.read(STREAM);
    assert_eq!(
        ["[satisfies REQ-006]", "[satisfies REQ-005, REQ-002]"]
            .map(|cited| text.matches(cited).count()),
        [2, 2]
    );
}
