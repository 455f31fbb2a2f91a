//! Saved review reports.

use serde_json::json;

use crate::harness::{PRD, Project, TRD};

const REVIEW: &str = "docs/reviews/locker-doors.md";

fn review() -> Project {
    Project::with(&[REVIEW])
}

/// An agent's report under headings of this level: no severities, no verdict, counts in rows.
fn agent(level: &str, failed: usize) -> String {
    format!(
        "{level} Check Results\n\n| Detail | Status |\n|---|---|\n| Fine | ✅ **PASS** |\n| No owner | ❌ `fail` |\n\n\
         {level} Recommendations\n\n**High**\n\n1. **Owner**: name one.\n\n{level} Summary\n\n| Metric | Count |\n|---|---|\n\
         | Total checks | 2 |\n| Passed | 1 |\n| Failed | {failed} |\n| Warnings | 0 |\n\n"
    )
}

#[test]
fn an_unknown_status_or_severity_is_one_finding() {
    let project = review();
    project
        .edit(REVIEW, "| pass |", "| ok |")
        .fires("review-table")
        .at("ok")
        .says("pass, fail or warn");
    project.reset().edit(REVIEW, "| nit |", "| minor |").fires("review-table").at("minor");
    project.reset().edit(REVIEW, "| warn | nit |", "| ⚠️ Warn | *Nit* |").silent();
    project.reset().edit(REVIEW, "| pass | — |", "| pass |").fires("table-row-width");
}

#[test]
fn counts_are_checked_in_either_orientation() {
    let project = review();
    project
        .edit(REVIEW, "| 3 | 2 |", "| 4 | 3 |")
        .fires("review-counts")
        .at("4")
        .says("3 total checks, 2 passed");
    project.write(REVIEW, agent("##", 1)).silent();
    project.write(REVIEW, agent("##", 7)).fires("review-counts").at("7");
}

#[test]
fn each_summary_counts_its_own_report() {
    let project = review();
    let total =
        "## Summary\n\n| Total | Pass | Fail | Warn |\n|---|---|---|---|\n| 4 | 2 | 2 | 0 |\n";
    for level in ["##", "###"] {
        let both = |failed| {
            format!(
                "# Review\n\n## One\n\n{}## Two\n\n{}{total}",
                agent(level, 1),
                agent(level, failed)
            )
        };
        project.write(REVIEW, both(1)).silent();
        project.write(REVIEW, both(2)).fires("review-counts").at("2");
        project.write(REVIEW, both(1).replace("| 4 |", "| 5 |")).fires("review-counts").at("5");
    }
}

#[test]
fn the_verdict_follows_the_severities_alone() {
    let project = review();
    project.edit(REVIEW, "| nit |", "| major |").fires("review-verdict").at("APPROVED");
    project.edit(REVIEW, "APPROVED", "NEEDS CHANGES").silent();
    project.edit(REVIEW, "| major |", "| nit |").fires("review-verdict").at("NEEDS");
    project
        .reset()
        .edit(REVIEW, "| warn |", "| fail |")
        .edit(REVIEW, "| 0 | 1 |", "| 1 | 0 |")
        .silent();
}

#[test]
fn a_verdict_and_its_ratings_are_read_in_every_form() {
    let project = review();
    for ending in [
        "## Verdict: APPROVED\n\n| Finding | Severity |\n|---|---|\n| No owner | major |\n",
        "## Findings\n\n| Status | Severity | Detail |\n|---|---|---|\n| fail | major | No owner |\n\nVerdict: APPROVED\n",
        "## Findings\n\n1. **major**: no owner\n\n## Verdict\n\n✅ APPROVED with notes\n",
        "## Findings\n\n### Critical\n\n- No owner\n\n**APPROVED** for now\n",
    ] {
        project.write(REVIEW, agent("##", 1) + ending).fires("review-verdict").at("APPROVED");
        project.edit(REVIEW, "APPROVED", "NEEDS CHANGES").silent();
    }
    project.write(REVIEW, agent("##", 1) + "Verdict: APPROVED | NEEDS CHANGES\n").silent();
}

#[test]
fn what_is_left_out_is_a_nit() {
    let project = review();
    for (from, to, says) in [
        ("## Recommendations", "## Thoughts", "Recommendations"),
        ("## Summary", "## Numbers", "Summary"),
        ("Both \"latch\" and \"lock\" name the same part", "", "no detail"),
        ("**low**", "**urgent**", "no priority"),
        ("**low**", "[critical]", "critical recommendation"),
        ("| nit |", "| — |", "no severity"),
    ] {
        project.reset().edit(REVIEW, from, to).fires("review-incomplete").says(says).is("nit");
    }
    project.reset().edit(REVIEW, "Doors stay locked", "").silent();
}

#[test]
fn other_reviews_are_none_of_ours() {
    let text = "# Code review\n\nVerdict: NEEDS CHANGES\n\n## Check Results\n\n| Job | Status |\n|---|---|\n| lint | red |\n\n## Summary\n\nClose.\n";
    assert_eq!(Project::plain().write(REVIEW, text).json("check")["documents"], json!([]));
}

#[test]
fn the_review_of_a_prd_is_a_review() {
    let report = Project::plain().write("docs/cart-prd-review.md", agent("##", 1)).json("check");
    assert_eq!(report["documents"][0]["kind"], "review");
}

#[test]
fn reqgates_own_report_passes() {
    let empty = Project::plain();
    let project = Project::with(&["."]);
    let report = |project: &Project, options: &str| {
        project.run(&format!("check --format markdown {options}")).stdout
    };
    let mut reports = vec![report(&empty, ""), report(&project, "")];
    project.append(PRD, "\n### REQ-009: Gift | wrap\n");
    reports.extend([report(&project, ""), report(&project, "--strict")]);
    project.append(TRD, "\n- [ ] **TRD-090**: Lost [satisfies REQ-077]\n");
    reports.push(report(&project, ""));
    reports.push(report(project.commit(), "--base HEAD"));
    assert_eq!(reports.iter().filter(|text| text.contains("Verdict: NEEDS CHANGES")).count(), 2);
    for text in reports {
        let checked = empty.write(REVIEW, &text).json("check");
        assert_eq!(
            (&checked["documents"][0]["kind"], &checked["findings"]),
            (&json!("review"), &json!([])),
            "{text}"
        );
    }
}

#[test]
fn each_verdict_rules_on_its_own_report_and_a_repeat_is_one_verdict() {
    let project = review();
    project.append(REVIEW, "\nVerdict: APPROVED\n").silent();
    project.edit(REVIEW, "| nit |", "| major |").fires("review-verdict");
    let round = |severity: &str, verdict: &str| {
        agent("##", 1).replace("`fail`", &format!("fail ({severity})"))
            + &format!("Verdict: {verdict}\n\n")
    };
    project.write(REVIEW, round("major", "NEEDS CHANGES") + &round("nit", "APPROVED")).silent();
    project
        .edit(REVIEW, "APPROVED", "NEEDS CHANGES again")
        .fires("review-verdict")
        .at("NEEDS CHANGES again");
}

#[test]
fn rows_after_a_blank_line_count_and_group_rows_do_not() {
    let project = review();
    project.edit(REVIEW, "| Wording", "| **Style** | | | |\n\n| Wording").silent();
    project.edit(REVIEW, "| nit |", "| critical |").fires("review-verdict");
}

#[test]
fn a_list_of_ci_jobs_is_no_report() {
    let text = "## Check Results\n\n| Check | Status | Details |\n|---|---|---|\n| Lint | ✅ | — |\n\n## Summary\n\nFine.\n";
    assert_eq!(Project::plain().write(REVIEW, text).json("check")["documents"], json!([]));
}

#[test]
fn an_empty_group_of_findings_is_no_finding() {
    let project = review();
    for nothing in ["No major findings.", "(nothing found)", "Keine", "なし"] {
        project
            .reset()
            .append(REVIEW, &format!("\n## Findings\n\n### Major\n\n- {nothing}\n"))
            .silent();
    }
    project.edit(REVIEW, "なし", "No owner is named").fires("review-verdict");
    let table =
        "\n## Findings\n\n| Severity | Finding |\n|-|-|\n| critical | — |\n| major | none |\n";
    project.reset().append(REVIEW, table).silent();
    project.edit(REVIEW, "| none |", "| No owner |").fires("review-verdict");
}

#[test]
fn a_verdict_is_read_in_a_sentence_and_counts_beside_earlier_ones() {
    let project = review();
    for verdict in ["The verdict is **APPROVED**.", "**Result:** APPROVED"] {
        project.reset().edit(REVIEW, "**Verdict: APPROVED**", verdict).silent();
        project.edit(REVIEW, "| nit |", "| major |").fires("review-verdict");
    }
    let rounds = "| Metric | Previous | Now |\n|-|-|-|\n| Total | 3 | 3 |\n| Passed | 0 | 2 |\n";
    let text = project.reset().read(REVIEW);
    let counts = &text[text.find("| Total checks").unwrap()..];
    project
        .edit(REVIEW, counts, &format!("{rounds}| Failed | 2 | 0 |\n| Warned | 1 | 1 |\n"))
        .silent();
    project.edit(REVIEW, "| 0 | 2 |", "| 0 | 1 |").fires("review-counts");
}

#[test]
fn a_summary_may_count_by_agent_and_by_severity() {
    let text = agent("##", 1).split("| Metric").next().unwrap().to_owned()
        + "| Agent | Total checks | Passed | Failed | Warned |\n|-|-|-|-|-|\n| one | 1 | 1 | 0 | 0 |\n| two | 1 | 0 | 1 | 0 |\n| Total | 2 | 1 | 1 | 0 |\n\n\
           | Severity | Count |\n|-|-|\n| major | 0 |\n| nit | 1 |\n\nVerdict: APPROVED\n";
    let project = review();
    project.write(REVIEW, &text).silent();
    project.edit(REVIEW, "Total | 2", "Total | two").fires("review-counts").says("\"two\" total");
    project.write(REVIEW, text.replace("major | 0", "major | 1")).fires("review-verdict");
}
