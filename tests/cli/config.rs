//! `.reqgate.yaml`.

use crate::harness::{PRD, Project, TRD};
use crate::snapshots::break_trd;

const FILE: &str = ".reqgate.yaml";

#[test]
fn severities_can_be_changed_or_turned_off() {
    let project = Project::traced();
    project.run("check").exits(0);
    project.run("check --strict").exits(1);
    project.write(FILE, "rules: { evidence-missing: major }").run("check").exits(1);
    project.write(FILE, "rules:\n  evidence-missing: off\n").run("check --strict").exits(0);
    project.write(FILE, "# nothing yet\n").run("check").exits(0);
}

#[test]
fn a_waiver_covers_its_rule_path_and_ids() {
    let project = Project::traced();
    let waiver = |ids| {
        format!(
            "waivers:\n  - {{ rule: id-dangling, path: docs/TRD, ids: [{ids}], reason: Planned }}\n"
        )
    };
    break_trd(&project).write(FILE, waiver("TRD-020")).silent();
    assert_eq!(
        project.write(FILE, waiver("TRD-021")).new_rules(""),
        ["unused-waiver", "id-dangling"]
    );
}

#[test]
fn include_and_exclude_adjust_discovery() {
    let project = Project::traced();
    project
        .write("specs/cart.md", "### REQ-001: A\n### REQ-001: B\n")
        .write("specs/notes.md", "# Notes\n")
        .silent();
    project.write(FILE, "include: [\"specs/**/*.md\"]").fires("id-duplicate");
    break_trd(project.reset()).write(FILE, "exclude: [docs/TRD, .beads]").silent();
    project.reset().append(PRD, "### REQ-001: Again\n").write(FILE, "exclude: [docs/PRD]").silent();
}

#[test]
fn the_checked_snapshot_supplies_the_configuration() {
    let project = Project::with(&[PRD, TRD]);
    break_trd(&project).stage().write(FILE, "rules: { id-dangling: off }");
    project.run("check").exits(0);
    project.run("check --staged").exits(1);
}

#[test]
fn a_mistake_is_exit_2_at_its_line() {
    let project = Project::plain();
    for (text, line, cause) in [
        ("rules: {}\nexcludes: [a]\n", 2, "unknown field `excludes`"),
        ("rules:\n  task-cycle: off\n  id-danglin: off\n", 3, "did you mean id-dangling?"),
        ("rules:\n  task-cycle: loud\n", 2, "off, critical, major or nit"),
        ("\nwaivers:\n  - rule: task-cycle\n", 3, "reason"),
        ("exclude:\n  - ok\n  - \"a[\"\n", 3, "a["),
        ("rules: [\n", 2, "not valid YAML"),
    ] {
        let output = project
            .write(FILE, text)
            .run("check")
            .exits(2)
            .says(&format!("{FILE}:{line}:"))
            .says(cause);
        assert_eq!(output.stdout, "");
    }
}
