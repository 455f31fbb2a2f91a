//! `.kairos/` artifacts and ledgers, and their rules.

use serde_json::json;

use crate::harness::Project;

pub const FEATURE: &str = ".kairos/issue-12_late-fees";
pub const REQUIREMENTS: &str = ".kairos/issue-12_late-fees/01-requirements.md";
pub const TESTS: &str = ".kairos/issue-12_late-fees/05-test-verification.md";
pub const CONSTRAINTS: &str = ".kairos/issue-12_late-fees/ledger/constraints.md";
pub const DECISIONS: &str = ".kairos/issue-12_late-fees/ledger/decisions.md";
pub const QUESTIONS: &str = ".kairos/issue-12_late-fees/ledger/open-questions.md";
pub const RUN: &str = ".kairos/issue-12_late-fees/ledger/run.md";

pub fn feature() -> Project {
    Project::with(&[FEATURE])
}

#[test]
fn status_shows_criteria_risks_ledgers_and_phases() {
    let project = feature();
    assert_eq!(project.json("check")["findings"], json!([]));
    let status = project.json("status issue-12")["features"][0].clone();
    let column = |key: &str| {
        status["criteria"].as_array().unwrap().iter().map(|c| c[key].clone()).collect::<Vec<_>>()
    };
    assert_eq!(column("coverage"), ["covered", "covered", "manual", "later"]);
    assert_eq!(column("slice"), ["S1", "S1", "S1", "S2"]);
    let counts =
        ["constraints", "blocking_constraints", "decisions", "questions", "open_questions"]
            .map(|key| status[key].clone());
    assert_eq!(counts, [3, 1, 1, 2, 1]);
    project.run("status").says("05-test-verification  READY").says("Mitigate now: 1");
    assert_eq!(
        project.remove(TESTS).json("status")["features"][0]["criteria"][0]["coverage"],
        "pending"
    );
}

#[test]
fn an_ignored_folder_is_read_from_disk() {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit().copy(&[FEATURE]).edit(
        CONSTRAINTS,
        "PRIVACY",
        "SECRECY",
    );
    project.run("check").exits(1).says("ledger-category").says("git-ignored");
    project.run("check --staged").exits(1);
    project.run("status").says("Feature: issue-12_late-fees").says("git-ignored");
    project.run("check --rev HEAD").exits(0).says("No artifacts");
}

#[test]
fn kairos_frontmatter() {
    let project = feature();
    project
        .edit(REQUIREMENTS, "status: ready", "status: READY")
        .fires("kairos-frontmatter")
        .at("READY")
        .says("write ready");
    project
        .reset()
        .delete_line(REQUIREMENTS, "risk_counts")
        .fires("kairos-frontmatter")
        .says("risk_counts");
    project
        .reset()
        .edit(REQUIREMENTS, "low: 1 }", "low: 1")
        .fires("kairos-frontmatter")
        .says("YAML");
    project.reset().edit(REQUIREMENTS, "---\n", "").fires("kairos-frontmatter").says("missing");
    project
        .reset()
        .write(RUN, "---\neffort: huge\n---\n")
        .fires("kairos-frontmatter")
        .says("simple_fix");
    project
        .reset()
        .edit(TESTS, "status: READY", "status: READY\nnext_agent: qa")
        .edit(TESTS, "status: PASS, ", "")
        .silent();
}

#[test]
fn kairos_tally() {
    let project = feature();
    project.edit(REQUIREMENTS, "high: 1", "high: 3").fires("kairos-tally").at("3").says("high: 1");
    project.reset().edit(REQUIREMENTS, "medium: 1, ", "").fires("kairos-tally").says("medium: 1");
    project.reset().delete_line(TESTS, "| I1 |").fires("kairos-tally").says("medium: 0, total: 0");
    project.reset().edit(TESTS, "ac_gaps: 0", "ac_gaps: 2").fires("kairos-tally");
    project
        .reset()
        .edit(REQUIREMENTS, "critical: 0, ", "")
        .edit(REQUIREMENTS, "Defer", "Accept (auto-decided)")
        .silent();
}

#[test]
fn kairos_status() {
    let project = feature();
    project
        .edit(TESTS, "| medium |", "| high |")
        .edit(TESTS, "high: 0, medium: 1", "high: 1, medium: 0")
        .silent();
    project.edit(TESTS, "| Accept |", "| |").edit(
        TESTS,
        "issues_critical_high: 0",
        "issues_critical_high: 1",
    );
    project.fires("kairos-status").at("READY").says("I1 is high");
    project.reset().edit(TESTS, "`test_fee_per_day` | —", "— | no test").edit(
        TESTS,
        "ac_gaps: 0",
        "ac_gaps: 1",
    );
    project.fires("kairos-status").says("AC-1");
    project.edit(TESTS, "status: READY", "status: NEEDS_FIXES").silent();
}

#[test]
fn kairos_section() {
    let project = feature();
    project.edit(REQUIREMENTS, "## Outcome Criterion", "## Hopes").silent();
    project.write(RUN, "---\neffort: simple_fix\n---\n").silent();
    project.write(RUN, "---\neffort: medium\n---\n").fires("kairos-section").says("Trimmed");
    project
        .reset()
        .edit(REQUIREMENTS, "## Success Criteria", "## Goals")
        .fires("kairos-section")
        .says("Success Criteria");
}

#[test]
fn kairos_risk_table() {
    let project = feature();
    project
        .edit(REQUIREMENTS, "| high |", "| severe |")
        .fires("kairos-risk-table")
        .at("severe")
        .says("critical, high, medium or low");
    project
        .reset()
        .edit(REQUIREMENTS, "| Accept |", "| Ignore |")
        .fires("kairos-risk-table")
        .at("Ignore");
    project
        .reset()
        .edit(REQUIREMENTS, "| Impact | Mit", "| Mit")
        .fires("kairos-risk-table")
        .says("\"Impact\" is missing");
    project
        .reset()
        .append(REQUIREMENTS, "\n| Fact | Disposition |\n|---|---|\n| Cash only | Keep |\n")
        .silent();
}

#[test]
fn kairos_slices() {
    let project = feature();
    project
        .edit(REQUIREMENTS, "AC-1 to AC-4", "AC-1, AC-4")
        .fires("kairos-slices")
        .at("AC-2")
        .says("no slice");
    project
        .reset()
        .edit(REQUIREMENTS, "| AC-5 |", "| AC-4, AC-5 |")
        .fires("kairos-slices")
        .says("both S1 and S2");
    project.reset().edit(REQUIREMENTS, "AC-1 to AC-4", "AC-1–AC-3, AC-4").silent();
}

#[test]
fn kairos_coverage() {
    let project = feature();
    project
        .delete_line(TESTS, "| AC-2 |")
        .fires("kairos-coverage")
        .says("AC-2 is missing")
        .is("major");
    project.reset().edit(TESTS, "| AC-2 |", "| AC-1 |").fires("kairos-coverage").says("twice");
    project
        .reset()
        .edit(TESTS, "C2 →", "C1 →")
        .fires("kairos-coverage")
        .at("manual")
        .says("not VERIFICATION");
    project
        .reset()
        .edit(TESTS, "later — S2", "later — S1")
        .fires("kairos-coverage")
        .says("S2 holds it");
    project.reset().edit(TESTS, "`test_fee_per_day`", "manual fees are added").silent();
}

#[test]
fn kairos_summary() {
    let project = feature();
    project
        .edit(REQUIREMENTS, "attention:** R1", "attention:** R1, R3")
        .fires("kairos-summary")
        .at("R3");
    project.reset().edit(REQUIREMENTS, "Open:** Q1", "Open:** Q7").fires("kairos-summary").at("Q7");
    project.reset().delete_line(TESTS, "**Next:**").fires("kairos-summary").says("Next");
    project
        .reset()
        .edit(REQUIREMENTS, "R1 — see Risks", "nothing above medium (R3 is low)")
        .silent();
}

#[test]
fn kairos_disposition() {
    let project = feature();
    project
        .edit(REQUIREMENTS, "| Accept |", "| Mitigate now |")
        .fires("kairos-disposition")
        .says("constraints.md");
    project
        .reset()
        .edit(REQUIREMENTS, "| Accept |", "| |")
        .fires("kairos-disposition")
        .says("05-test-verification has run");
    project.write(RUN, "---\ngate_pending: 01-requirements.md\n---\n").silent();
    project.reset().edit(CONSTRAINTS, "MUST — from pm-agent R1", "A unique index").silent();
}

#[test]
fn a_ledger_row_may_record_a_risk_in_other_forms_of_its_words() {
    let project = feature();
    project.edit(REQUIREMENTS, "| Accept |", "| Defer |").fires("kairos-disposition");
    project.edit(REQUIREMENTS, "Explain it in the newsletter", "Retry the cache");
    project.append(QUESTIONS, "| Q3 | Retries, caching? | human | 🔴 open | — | — |\n").silent();
}

#[test]
fn a_row_that_says_none_is_no_ledger_row() {
    let project = feature();
    project.append(QUESTIONS, "| None identified | | | | | |\n").silent();
    project.edit(QUESTIONS, "None identified", "Who pays?").fires("nothing-parsed");
}

#[test]
fn kairos_criterion_form() {
    let project = feature();
    project
        .edit(REQUIREMENTS, "total shall stop", "total must stop")
        .fires("kairos-criterion-form")
        .at("AC-2");
    project.edit(REQUIREMENTS, "When the fees", "Once the fees").silent();
    project
        .edit(REQUIREMENTS, "Late returns", "AC-9 — Late returns")
        .fires("kairos-criterion-form")
        .at("AC-9");
    project
        .reset()
        .append(QUESTIONS, "| Q3 | AC-2 vs C1? | pm | open | — | — |\n")
        .fires("kairos-criterion-form");
}

#[test]
fn kairos_folder() {
    let project = feature();
    project.rename(FEATURE, ".kairos/Late Fees").fires("kairos-folder");
    project.rename(".kairos/Late Fees", ".kairos/SHED-12_late-fees-2").silent();
    project
        .copy(&[FEATURE])
        .rename(FEATURE, ".kairos/SHED-12_other")
        .write(".reqgate.yaml", "rules: {claim-untested: off}")
        .fires("kairos-folder")
        .says("both for SHED-12");
}

#[test]
fn kairos_legacy() {
    let project = feature();
    project.write(".kairos/notes.json", "{").has_no_new_finding();
    project
        .write(".kairos/01-requirements.json", "{}")
        .write(".kairos/04-review.json", "{")
        .fires("kairos-legacy");
    project.reset().edit(REQUIREMENTS, "Mitigation/Fix", "Mitigation").fires("kairos-legacy");
}

#[test]
fn ids_of_a_feature() {
    let project = feature();
    project.edit(REQUIREMENTS, "AC-2 — ", "").fires("id-missing").at("When the fees");
    project
        .reset()
        .edit(REQUIREMENTS, "growing. (UC-1)\n", "growing. (UC-1)\n  - Deposits do not count.\n")
        .silent();
    project
        .edit(REQUIREMENTS, "## Outcome", "Not covered:\n\n- paying online\n\n## Outcome")
        .edit(REQUIREMENTS, "AC-1 to AC-4", "AC-1-4")
        .silent();
    project.reset().edit(REQUIREMENTS, "| R3 |", "| R2 |").fires("id-duplicate");
    project
        .reset()
        .append(DECISIONS, "| D1 | Round up | pm | Coins | — | — |\n")
        .fires("id-duplicate");
    for (path, from, to, cited) in [
        (REQUIREMENTS, "why. (UC-2)", "why. (UC-3)", "UC-3"),
        (REQUIREMENTS, "| AC-5 |", "| AC-50 |", "AC-50"),
        (TESTS, "| AC-2 |", "| AC-3 |", "AC-3"),
        (CONSTRAINTS, "AC-4:", "AC-9:", "AC-9"),
        (CONSTRAINTS, "see Q1", "see Q4", "Q4"),
        (QUESTIONS, "blocks C1", "blocks C7", "C7"),
        (DECISIONS, "| — | — |", "| — | D4 |", "D4"),
    ] {
        project.reset().edit(path, from, to).fires("id-dangling").at(cited);
    }
    project
        .reset()
        .append(
            CONSTRAINTS,
            "| C4 | AC-3: needs two sheds | VERIFICATION | pm | ❌ dropped | — | see Q9 |\n",
        )
        .silent();
}

#[test]
fn ledger_columns() {
    let project = feature();
    for (to, fault) in [
        ("| Source |", "\"Category\" is missing"),
        ("| Category | Owner | Source |", "\"Owner\" is extra"),
        ("| Source | Category |", "\"Source\" is misplaced"),
    ] {
        project
            .reset()
            .edit(CONSTRAINTS, "| Category | Source |", to)
            .fires("ledger-columns")
            .says(fault);
    }
    project
        .reset()
        .write(DECISIONS, "# Decisions\n\nNone so far.\n")
        .fires("ledger-columns")
        .says("no table");
    project.reset().edit(CONSTRAINTS, "Updated by", "**Updated By**").silent();
    project.edit(CONSTRAINTS, "| PRIVACY ", "").fires("table-row-width").at("| C1");
}

#[test]
fn ledger_legacy_columns() {
    let project = feature();
    project.edit(DECISIONS, " Supersedes |", "").edit(DECISIONS, "|---|", "|").edit(
        DECISIONS,
        "| — | — |",
        "| — |",
    );
    project.fires("ledger-legacy-columns");
    project.edit(DECISIONS, "| — |", "| a \\|").fires("ledger-legacy-columns");
    project.commit().copy(&[DECISIONS]).silent();
}

#[test]
fn ledger_cells() {
    let project = feature();
    project.edit(CONSTRAINTS, "PRIVACY", "Privacy").fires("ledger-category").at("Privacy");
    project
        .reset()
        .edit(CONSTRAINTS, "VERIFICATION", "TESTING")
        .fires("ledger-category")
        .says("I18N");
    project
        .reset()
        .edit(QUESTIONS, "🔴 open", "✓ resolved")
        .fires("ledger-status")
        .says("open, answered or deferred");
    project.reset().edit(CONSTRAINTS, "AC-4: ", "").fires("ledger-verification");
    project.reset().edit(CONSTRAINTS, "PRIVACY", "`PRIVACY`").edit(
        CONSTRAINTS,
        "✓ resolved",
        "♻ modified",
    );
    project
        .append(
            CONSTRAINTS,
            "| C4 | Two sheds are needed to check AC-5 | VERIFICATION | pm | open | — | — |\n",
        )
        .silent();
}

/// Each other phase's file: its name, front matter, and the impact of its one row.
const PHASES: [(&str, &str, &str); 12] = [
    ("00-context", "phase: context-extractor\nstatus: ready", ""),
    (
        "00b-impact",
        "phase: impact-assessment\neffort: medium # or more\nsize: M\ndomains: [backend, db]\nrisk_counts: {low: 1}",
        "low",
    ),
    (
        "00c-bug-triage",
        "phase: bug-triage\nstatus: ready\nreproduced: yes\nseverity: high\nroot_cause_found: yes\nrecommended_entry: quick-fix",
        "",
    ),
    (
        "02-architecture",
        "phase: architect\nstatus: ready\npromptable: yes\nrisk_counts: {medium: 1}\nnext_agent: coder",
        "medium",
    ),
    (
        "03-implementation-plan",
        "phase: implementer-plan\nstatus: pending_approval\nrisk_counts: {}\ntotal_waves: 2",
        "",
    ),
    (
        "03-implementation",
        "phase: implementer\nstatus: complete\nwave: 2\ntotal_waves: 2\nnext_wave: null\niteration_mode: {active: false}",
        "",
    ),
    ("03-implementation-iter1", "phase: 3\nstatus: COMPLETE", ""),
    ("03-layer-backend", "layer: backend\nstep: green\nstatus: partial", ""),
    (
        "04b-security-review",
        "phase: security-review\nstatus: SECURE\nfindings_summary: {high: 1, total: 1}",
        "high",
    ),
    ("05b-qa-plan", "phase: qa-plan\nstatus: READY\nrisk_counts: {medium: 1}", "medium"),
    ("06-deployment-plan", "phase: release-plan\nstatus: ready\nrisk_counts: {high: 1}", "high"),
    ("06b-documentation", "phase: documentation\nstatus: ready\nfindings_summary: {low: 1}", "low"),
];

#[test]
fn every_phase_has_its_own_front_matter_and_blocking_condition() {
    let project = feature();
    let path = |name: &str| format!("{FEATURE}/{name}.md");
    for (name, front, impact) in PHASES {
        let summary = "## Summary\n**What:** a\n**Decision:** b\n**Needs your attention:** none\n**Open:** none\n**Next:** c\n";
        let table = format!(
            "\n## Risks\n| ID | Description | Impact | Mitigation/Fix | Disposition |\n|-|-|-|-|-|\n| R1 | d | {impact} | e | Accept |\n"
        );
        project.write(
            &path(name),
            format!("---\n{front}\n---\n{summary}{}", if impact.is_empty() { "" } else { &table }),
        );
    }
    project.silent().commit().run("status 12").says("Trimmed mode");

    for (name, from, to) in [
        ("05b-qa-plan", "medium", "high"),
        ("06-deployment-plan", "high", "critical"),
        ("06b-documentation", "low", "medium"),
    ] {
        project
            .reset()
            .write(&path(name), project.read(&path(name)).replace(from, to))
            .fires("kairos-status")
            .says(to);
    }
    project
        .reset()
        .edit(&path("00c-bug-triage"), "reproduced: yes", "reproduced: no")
        .fires("kairos-status");
    let unenforced = "\n## Contract Enforcement\n| Ownership constraint | Enforced in code | Gap |\n|-|-|-|\n| Own fees only | ✗ | no filter |\n";
    project
        .reset()
        .append(&path("04b-security-review"), unenforced)
        .fires("kairos-status")
        .says("not enforced");
    project
        .reset()
        .edit(&path("00b-impact"), "db]", "cloud]")
        .fires("kairos-frontmatter")
        .at("cloud");
}
