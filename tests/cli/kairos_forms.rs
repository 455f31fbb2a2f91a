//! The many ways in which one KAIROS artifact is written.

use serde_json::json;

use crate::kairos::{
    CONSTRAINTS, DECISIONS, FEATURE, QUESTIONS, REQUIREMENTS, RUN, TESTS, feature,
};

#[test]
fn typography_changes_no_result() {
    let project = feature();
    let summary = || {
        let shown = project.run("status 12").stdout;
        shown.lines().find(|line| line.contains("constraints (")).unwrap().to_owned()
    };
    let expected = summary();
    let changes: [&[(&str, &str)]; 8] = [
        &[
            ("- AC-1 —", "* **AC-1**:"),
            ("- AC-2 —", "* **AC-2:**"),
            ("- AC-4 —", "* AC-4 -"),
            ("- AC-5 —", "* `AC-5` –"),
        ],
        &[("the night job shall", "the night\n  job shall"), ("- UC-2", "\nUC-2")],
        &[(" | ", "   |   "), ("| C1 |", "| **C1** |"), ("|---|", "|:--- |")],
        &[(
            "{ critical: 0, high: 1, medium: 1, low: 1 }",
            "\n  high: 1 # R1\n  medium: 1\n  low: 1",
        )],
        &[("🔴 ", ""), ("⚠", "⚠\u{fe0f}"), ("✓", "✔")],
        &[("Freeze the time", "Use `a \\| b`"), ("AC-1 to AC-4", "da AC-1 a AC-4")],
        &[("## Success Criteria", "## 6. SUCCESS CRITERIA"), ("## Use Cases", "### Use cases")],
        &[("| C3 |", "\n| C3 |"), ("| high |", "| **High** |")],
    ];
    for change in changes {
        project.reset();
        for path in [REQUIREMENTS, TESTS, CONSTRAINTS, DECISIONS, QUESTIONS] {
            project.write(
                path,
                change.iter().fold(project.read(path), |text, (from, to)| text.replace(from, to)),
            );
        }
        project.silent();
        assert_eq!(summary(), expected, "{change:?}");
    }
}

#[test]
fn what_is_legal_stays_silent() {
    let project = feature();
    let contract = "## Scope Contract\n\n- AC-1 — When a loan is late, a fee is due.\n\n## Scope\n\nAC-3 was withdrawn.";
    project
        .edit(REQUIREMENTS, "## Scope", contract)
        .write(&format!("{FEATURE}/_tracking.md"), "| a |\n|---|\n| b | c |")
        .has_no_new_finding();
    project
        .edit(QUESTIONS, "🔴 open", "answered")
        .remove(TESTS)
        .edit(REQUIREMENTS, "Mitigate now", "*(filled by gate)*")
        .has_no_new_finding();
    project.reset().remove(&format!("{FEATURE}/ledger")).silent();
    project.reset().remove(REQUIREMENTS).silent();
    project.reset().delete_line(DECISIONS, "D1").commit();
    assert_eq!(project.json("check")["findings"], json!([]));
}

#[test]
fn only_criteria_are_taken_for_criteria() {
    let project = feature();
    let outcome = "\n## Outcome Criterion";
    for (from, to) in [
        ("\n## Slices", "\n### Success criteria from the issue\n\n- fewer late tools\n\n## Slices"),
        (
            outcome,
            "\n### Notes\n\n- Amounts are in cents.\n- AC-1 needs a fixed clock.\n\n## Outcome Criterion",
        ),
        ("and why. (UC-2)\n", "and why (UC-2), as one of:\n\n1. illness\n2. a broken door\n"),
        ("AC-1 — When", "AC-1-When"),
        ("AC-1 to AC-4", "AC-1 up to AC-4"),
        ("AC-1 to AC-4", "AC-4, fees (AC-1 hasta AC-2)"),
        (
            outcome,
            "\nAC-3: removed at the gate.\n\n**AC-4:** needs a real door.\n\n## Outcome Criterion",
        ),
        (
            outcome,
            "- AC-3 è stato rimosso.\n\n### Retired IDs\n\n- AC-6 — Fees by post\n\n## Outcome Criterion",
        ),
        ("- AC-5 — ", "\n### AC-5\n\n"),
        (
            "- AC-5 — When a volunteer excuses a member,",
            "\n### AC-5 — Waivers\n\n- When a volunteer excuses a member,",
        ),
        ("| AC-5 |", "| AC-5 (builds on AC-1; AC-3 retired) |"),
        ("\n## Constraints", "\n### UC-3: Appeal\n\n#### UC-3: by post\n\n## Constraints"),
        ("| R3 |", "\nThe last is a small one.\n\n| R3 |"),
    ] {
        project.reset().edit(REQUIREMENTS, from, to).silent();
        assert_eq!(project.json("status")["features"][0]["criteria"].as_array().unwrap().len(), 4);
    }
    let more =
        "\n### Edge cases\n\n- When the shed is shut, no fee shall accrue.\n\n## Outcome Criterion";
    project.reset().edit(REQUIREMENTS, outcome, more).fires("id-missing");
}

#[test]
fn the_mapping_means_what_its_cells_say() {
    let project = feature();
    let row = "`test_fee_per_day` | — |";
    let coverage = |cells: &str| {
        let status = project.reset().edit(TESTS, row, cells).json("status");
        status["features"][0]["criteria"][0]["coverage"].clone()
    };
    for cells in
        ["`manual-fee.test.ts` | — |", "`a` | — (see 5b) |", "`a` | keine |", "(`a`) | n/a |"]
    {
        assert_eq!(coverage(cells), "covered", "{cells}");
    }
    for cells in ["no test yet | — |", "TODO | — |", "`a` | no leap days |"] {
        assert_eq!(coverage(cells), "gap", "{cells}");
    }
    project.reset().edit(TESTS, "## Acceptance Criteria Mapping", "## Tests");
    project.fires("kairos-coverage").says("no mapping").is("nit");
    project.reset().delete_line(REQUIREMENTS, "| S2 |").edit(REQUIREMENTS, "to AC-4", "to AC-5");
    project.edit(TESTS, "later — S2", "later — S1").fires("kairos-coverage").says("only slice");
}

#[test]
fn a_tally_is_not_fixed_to_fit_what_could_not_be_read() {
    let project = feature();
    project.edit(REQUIREMENTS, "high: 1", "high:1").fires("kairos-frontmatter").at("high:1");
    let text = project.reset().read(REQUIREMENTS);
    let table = &text[text.find("| ID | Desc").unwrap()..text.find("\n## Success").unwrap()];
    project.edit(REQUIREMENTS, table, "- R1 (high): Days are charged twice.\n");
    let findings = project.new_findings("");
    let tally = findings.iter().find(|finding| finding["rule"] == "kairos-tally").unwrap();
    assert_eq!(tally["fixable"], false);
    let row = text.lines().find(|line| line.starts_with("| R3")).unwrap();
    project.reset().edit(REQUIREMENTS, row, &row.replace('|', "｜"));
    assert_eq!(project.fires("kairos-tally").says("could not be read").value["fixable"], false);
}

#[test]
fn what_hides_a_part_of_an_artifact_is_one_finding() {
    let project = feature();
    let text = project.read(REQUIREMENTS);
    project.edit(REQUIREMENTS, "## Risks", "```\n## Risks").fires("unreadable-file").at("```");
    project.write(REQUIREMENTS, format!("```markdown\n{text}```\n")).fires("unreadable-file");
    let risks = &text[text.find("## Risks").unwrap()..text.find("## Success").unwrap()];
    project.reset().write(RUN, "---\neffort: medium\n---\n").edit(REQUIREMENTS, risks, "");
    project.fires("kairos-section");
    let layered = "---\nstatus: COMPLETE\n---\n".to_owned()
        + &text[text.find("## Summary").unwrap()..text.find("## Scope").unwrap()];
    project.reset().write(&format!("{FEATURE}/03-implementation.md"), layered);
    project.fires("kairos-frontmatter").says("`phase`");
}

#[test]
fn an_unresolved_scope_gap_blocks_the_release() {
    let path = format!("{FEATURE}/06-deployment-plan.md");
    let plan = "---\nphase: release-plan\nstatus: ready\nrisk_counts: {}\n---\n## Scope Gaps\n\n\
                | ID | Description | Impact | Mitigation/Fix | Disposition |\n|-|-|-|-|-|\n| G1 | No waivers | high | Build them | |\n";
    let project = feature();
    project.write(&path, plan).run("check").exits(1).says("G1 is an unresolved scope gap");
    project.edit(&path, "them | |", "them | Accept |").run("check").exits(0);
}

#[test]
fn markers_are_read_where_writers_put_them() {
    let project = feature();
    project.write(RUN, "---\neffort: medium\ngate_pending: - # idle\n---\n").silent();
    project.edit(TESTS, "One test", "`a.py:3` (style) — Pre-existing: one test");
    project.edit(TESTS, "| medium |", "| high |").edit(
        TESTS,
        "high: 0, medium: 1",
        "high: 1, medium: 0",
    );
    project.edit(TESTS, "nothing above medium", "I1").silent();
    project.edit(CONSTRAINTS, "BLOCKING", "No longer BLOCKING");
    assert_eq!(project.json("status")["features"][0]["blocking_constraints"], 0);
}

const SUMMARY: &str = "## Summary\n**What:** a\n**Decision:** b\n**Needs your attention:** nothing above medium\n**Open:** none\n**Next:** c\n\n";

#[test]
fn each_phase_has_its_own_front_matter() {
    let project = feature();
    for (name, fields, [right, wrong], help) in [
        (
            "00-context",
            "status: ready\n",
            ["phase: context-extractor", ""],
            "with context-extractor",
        ),
        ("00-context", "", ["phase: context-extractor\nstatus: ready", "words"], "no `key: value`"),
        (
            "00d-interview",
            "phase: pm-interview\nstatus: contract\nround: ",
            ["2", "3"],
            "1, 2 or close",
        ),
        (
            "02-architecture",
            "phase: architect\nstatus: ready\nrisk_counts: {}\npromptable: ",
            ["yes", "maybe"],
            "yes or no",
        ),
        ("03-verify", "phase: implementer-verify\nverdict: ", ["fix", "ok"], "pass, fix or human"),
        (
            "04b-security-review-recheck",
            "phase: security-review\nfindings_summary: {}\nstatus: ",
            ["SECURE", "ready"],
            "write SECURE",
        ),
        (
            "../_improvement-advisory",
            "phase: improvement-advisory\nstatus: ",
            ["insufficient_data", "done"],
            "write ready",
        ),
    ] {
        let path = format!("{FEATURE}/{name}.md");
        let with = |value| project.write(&path, format!("---\n{fields}{value}\n---\n{SUMMARY}"));
        with(right).silent();
        with(wrong).fires("kairos-frontmatter").says(help);
        project.reset();
    }
}

#[test]
fn the_audit_of_dependencies_is_counted() {
    const DEBT: &str = ".kairos/_tech-debt.md";
    let text = format!(
        "---\nphase: dependency-audit\nstatus: ready\naudited_on: 2026-03-01\nvulnerabilities: {{ high: 1 }}\nbacklog_count: 1\n---\n{SUMMARY}\
         ## Vulnerabilities\n\n| ID | Severity |\n|-|-|\n| V1 | high |\n\n## Backlog\n\n| ID | Item |\n|-|-|\n| D1 | Upgrade |\n"
    );
    let project = feature();
    project.write(DEBT, &text).silent();
    for (from, to, rule, says) in [
        ("| high |", "| low |", "kairos-tally", "write high: 0, low: 1"),
        ("count: 1", "count: 3", "kairos-tally", "write backlog_count: 1"),
        ("count: 1", "count: many", "kairos-frontmatter", "a whole number"),
    ] {
        project.write(DEBT, text.replace(from, to)).fires(rule).says(says);
    }
}

#[test]
fn a_manual_or_later_criterion_needs_its_row_or_slice() {
    let project = feature();
    let text = project.read(REQUIREMENTS);
    let slices = &text[text.find("| Slice |").unwrap()..text.find("\n## Use Cases").unwrap()];
    for (path, from, to, says) in [
        (TESTS, "C2 →", "C9 →", "the ledger has no C9"),
        (CONSTRAINTS, "🔴 open | — | —", "❌ dropped | — | —", "C2 was dropped"),
        (TESTS, "later — S2", "later — S9", "there is no slice S9"),
        (REQUIREMENTS, slices, "N/A — one run\n", "the work has no slices"),
    ] {
        project.reset().edit(path, from, to).fires("kairos-coverage").says(says);
    }
}

#[test]
fn an_escalation_needs_a_question_and_a_constraint() {
    let project = feature();
    project.edit(REQUIREMENTS, "| Accept |", "| Escalate |").silent();
    project.edit(CONSTRAINTS, "BLOCKING — see Q1", "—");
    project.fires("kairos-disposition").says("ledger/constraints.md has no row");
    project.edit(QUESTIONS, " (blocks C1)", "");
    project.fires("kairos-disposition").says("ledger/open-questions.md has no row");
}

#[test]
fn a_use_case_is_known_by_what_stands_under_its_heading() {
    let project = feature();
    let headed = "\n### UC-2: Waive a fee\n**Actor:** volunteer\n**Goal:** excuse someone who was ill\n\n## Constraints";
    project.delete_line(REQUIREMENTS, "- UC-2").edit(REQUIREMENTS, "\n## Constraints", headed);
    project.commit().edit(REQUIREMENTS, "Waive a fee", "Grant mercy").silent();
    project.edit(
        REQUIREMENTS,
        "volunteer\n**Goal:** excuse someone who was ill",
        "treasurer\n**Goal:** print yearly accounts",
    );
    project.fires("id-reused").at("UC-2");
}

#[test]
fn a_branch_may_fill_only_the_gaps_that_it_made() {
    let project = feature();
    let add = |id: &str, text: &str| {
        project.edit(REQUIREMENTS, "\n## Outcome", &format!("- {id} — {text}\n\n## Outcome"));
        project.edit(REQUIREMENTS, "| AC-5", &format!("| AC-5, {id}"))
    };
    project.remove(TESTS).commit().git("checkout -q -b topic");
    add("AC-9", "When it rains, the roof shall hold.").commit();
    add("AC-7", "On Sundays the bell shall ring.").silent();
    add("AC-3", "At dusk the lamps shall glow.")
        .edit(REQUIREMENTS, "AC-5, AC-3", "AC-5")
        .fires("id-reused")
        .says("gap below AC-5");
}
