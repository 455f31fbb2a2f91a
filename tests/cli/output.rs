//! What the program prints.

use crate::harness::{PRD, Project, SOURCE, TRD};
use crate::snapshots::break_trd;

#[test]
fn text_shows_the_line_and_ends_with_the_verdict() {
    let project = Project::plain();
    break_trd(project.copy(&[PRD, TRD]));
    let expected =
        "  × major id-dangling: TRD-003 depends on TRD-020, which this TRD does not define
    ╭─[docs/TRD/reservations.md:13:76]
 13 │ - [ ] **TRD-003**: Send the evening reminder [satisfies REQ-003] [depends: TRD-020]
    ·                                                                            ───┬───
    ·                                                                               ╰── not defined
    ╰────
  help: did you mean TRD-002? If TRD-020 was removed, remove this citation too
  if you meant it: `reqgate accept docs/TRD/reservations.md TRD-020 --reason \"WHY\"`

Read 1 PRD, 1 TRD in the work tree: 11 IDs guarded.
NEEDS CHANGES: 1 major
";
    assert_eq!(project.run("check").exits(1).stdout, expected);
    project
        .run("check --format concise")
        .says("docs/TRD/reservations.md:13:76: major id-dangling: TRD-003 depends on");
}

#[test]
fn many_nits_fold_and_the_blocking_finding_stands_beside_the_verdict() {
    let project = Project::with(&[PRD, TRD]);
    let more: String = (10..60).map(|n| format!("\n### REQ-0{n}: Number {n}\n")).collect();
    let output =
        break_trd(project.append(PRD, &more)).run("check").says("requirement-uncovered, 50 times");
    assert!(output.stdout.lines().count() < 20, "{}", output.stdout);
    assert!(output.stdout.find("47 more") < output.stdout.find("id-dangling"));
}

#[test]
fn json_counts_its_checks_and_lists_clean_documents() {
    let report = break_trd(&Project::traced()).json("check");
    let checks = report["checks"].as_array().unwrap();
    let with = |status| checks.iter().filter(|check| check["status"] == status).count();
    assert_eq!(
        report["summary"],
        serde_json::json!({"total": checks.len(), "passed": with("pass"), "failed": 1, "warned": 1})
    );
    assert_eq!((&report["schema"], &report["verdict"]), (&1.into(), &"NEEDS CHANGES".into()));
    assert_eq!(report["documents"][1]["kind"], "prd");
    assert_eq!(report["findings"][1]["ids"], serde_json::json!(["TRD-020"]));
}

#[test]
fn markdown_ranks_existing_findings_low() {
    let project = Project::traced();
    let output = break_trd(&project)
        .run("check --base HEAD --format markdown")
        .says("**Verdict: NEEDS CHANGES**");
    output
        .says("| id-dangling | fail | major |")
        .says("1. **high**:")
        .says("2. **low**:")
        .says("| `REQ-001` |");
}

#[test]
fn control_characters_from_a_document_never_reach_the_terminal() {
    let project = Project::traced();
    project.edit(PRD, "Reserve a tool", "Reserve \x1b[2J\x07 a tool").edit(
        TRD,
        "reminder",
        "\x1b]0;x\x07 \u{202e}",
    );
    break_trd(&project);
    for command in ["check", "check --format markdown", "status"] {
        let text = project.run(command).stdout;
        assert!(
            !text.contains(['\x1b', '\x07', '\u{202e}']) && text.contains('\u{fffd}'),
            "{command}: {text}"
        );
    }
}

#[test]
fn explain_and_completions() {
    let project = Project::plain();
    project.run("explain").exits(0).says("task-cycle");
    project.run("explain task-cycle").exits(0).says("Severity: major").says("Passes:");
    project.run("explain task-cylce").exits(2).says("did you mean task-cycle?");
    project.run("completions bash").exits(0).says("--staged");
}

#[test]
fn the_rule_reference_is_current() {
    let written = std::fs::read_to_string(format!("{SOURCE}/docs/rules.md")).unwrap();
    let generated = Project::plain().run("explain --markdown").stdout;
    assert!(written == generated, "run `cargo run -q -- explain --markdown > docs/rules.md`");
}

const KIRO: &str = ".kiro/specs/seed-library/requirements.md";

#[test]
fn next_id_continues_or_starts_a_series_or_names_the_document_s_own() {
    let project = Project::git_with("");
    project.copy_examples();
    for (file, series, next) in [(KIRO, "", "4\n"), (KIRO, "1", "1.4\n"), (PRD, "NFR", "NFR-001\n")]
    {
        assert_eq!(project.run(&format!("next-id {file} {series}")).stdout, next);
    }
    project.run(&format!("next-id {KIRO} 9")).exits(2).says("name one such as 1");
}

#[test]
fn a_command_that_cannot_be_followed_says_why_and_edits_nothing() {
    let (project, named, spoiled) =
        (Project::git_with(""), "openspec/specs/a/spec.md", "docs/PRD/b.md");
    let class = |name| format!("class Test{name}:\n  def test_a(self): f()\n");
    project.copy_examples().write("test_a.py", class("A") + &class("B")).write("test_b.py", "");
    project.write(named, "# A\n\n## Requirements\n\n### Requirement: Holds\n\nIt SHALL hold.\n");
    project.write(spoiled, "### REQ-001: A\n\0").write("cut.json", "[{\"id\":").commit();
    for (command, said) in [
        ("audit gone".into(), "gone is not in the work tree"),
        ("ci --dry-run --staged".into(), "checks a commit, and not the index"),
        ("files ..".into(), "use `reqgate -C DIR`"),
        ("status --beads cut.json".into(), "cut.json:1: it is not a list of beads"),
        (format!("show {PRD}"), "is no source file"),
        (format!("history {PRD} horn"), "horn is not an ID\nhelp: write one such as REQ-001"),
        (format!("history {TRD} TRD-001"), "history is kept of requirements"),
        (format!("history {named} Hold"), "did you mean Holds?"),
        (format!("next-id {named}"), "are names, so none is next"),
        (format!("next-id {spoiled}"), "b.md cannot be read"),
        (format!("rename {named} Holds Keeps"), "a RENAMED section"),
        (format!("rename {KIRO} 1.1 1.9"), "are places in its lists"),
        (format!("rename {PRD} AC-001-1 REQ-009"), "REQ-009 is another kind of ID"),
        (format!("link {TRD} TRD-001 test_a.py:2"), "defines nothing that a test can prove"),
        (format!("link {PRD} REQ-001 test_a.py:2"), "name AC-001-1, AC-001-2 or AC-001-3"),
        (format!("link {PRD} AC-001-1 test_a.py::test_a"), "TestA::test_a (line 2) or TestB::"),
        (format!("link {PRD} AC-001-1 test_b.py:1"), "knows no test in that file"),
    ] {
        project.run(&command).exits(2).says(said);
    }
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn blocking_findings_past_the_fiftieth_are_counted() {
    let project = Project::with(&[PRD]);
    let twice: String =
        (10..63).map(|n| format!("\n### REQ-0{n}: Number {n}\n").repeat(2)).collect();
    project.append(PRD, &twice).run("check").exits(1).says("… and 3 more blocking findings");
}
