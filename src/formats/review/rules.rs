//! Whether a review report agrees with itself.

use std::sync::Arc;

use super::recommendations::Priority;
use super::scope::within;
use super::summary::{Count, Summary, Tally};
use super::verdict::Ruling;
use super::{Keyword, Review};
use crate::formats::Project;
use crate::model::finding::{Finding, Verdict};
use crate::model::rule::{Rule, Severity};
use crate::text::prose::{count, join, quote};
use crate::text::source::{Source, Span};
use crate::text::vocabulary::Vocabulary;

pub static RULES: &[&Rule] = &[&REVIEW_TABLE, &REVIEW_COUNTS, &REVIEW_VERDICT, &REVIEW_INCOMPLETE];

pub static REVIEW_TABLE: Rule = Rule {
    name: "review-table",
    severity: Severity::Major,
    summary: "A review gives a check an unknown status or severity",
    details: "A status is `pass`, `fail` or `warn`. A severity is `critical`, `major` or `nit`, and \
              is optional. Letter case, emphasis and emoji play no part.",
    example: ["| Ownership | ok | One owner |", "| Ownership | pass | One owner |"],
    ..Rule::PLAIN
};

pub static REVIEW_COUNTS: Rule = Rule {
    name: "review-counts",
    severity: Severity::Major,
    summary: "A review's Summary differs from its Check Results",
    details: "The counts may stand in rows or in columns. In a file with several reports, each \
              Summary counts its own, and one above them counts them all.",
    fix: Some("writes the counts that the rows give"),
    example: [
        "| Total checks | Passed | Failed | Warned |\n|---|---|---|---|\n| 3 | 3 | 1 | 0 |",
        "| Total checks | Passed | Failed | Warned |\n|---|---|---|---|\n| 3 | 2 | 1 | 0 |",
    ],
    ..Rule::PLAIN
};

pub static REVIEW_VERDICT: Rule = Rule {
    name: "review-verdict",
    severity: Severity::Major,
    summary: "A review's verdict contradicts its severities",
    details: "It is APPROVED exactly when no finding is critical or major. Statuses and priorities \
              do not decide it. An agent's report, which has no verdict, passes.",
    example: [
        "Verdict: APPROVED\n\n| Ownership | warn | major | Two owners |",
        "Verdict: NEEDS CHANGES\n\n| Ownership | warn | major | Two owners |",
    ],
    ..Rule::PLAIN
};

pub static REVIEW_INCOMPLETE: Rule = Rule {
    name: "review-incomplete",
    severity: Severity::Nit,
    summary: "A review leaves something out",
    details: "A section or a count is missing, a finding has no detail, a priority is unknown, a \
              verdict stands over findings with no severity, or APPROVED stands beside a critical \
              recommendation.",
    example: ["| Ownership | fail | |", "| Ownership | fail | No module owns a loan |"],
    ..Rule::PLAIN
};

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    for (document, review) in project.with::<Review>() {
        let source = &document.source;
        words(source, review, out);
        sections(source, review, out);
        out.extend(review.summaries.iter().filter_map(|summary| counts(source, review, summary)));
        review.rulings.iter().for_each(|ruling| verdict(source, review, ruling, out));
    }
}

/// Reports a word that is outside its vocabulary. `noun` is what it should be, and `owner` whose.
fn unknown<T: Vocabulary>(
    rule: &'static Rule,
    source: &Arc<Source>,
    word: Option<&Keyword<T>>,
    noun: &str,
    owner: &str,
) -> Option<Finding> {
    let word = word.filter(|word| word.value.is_none())?;
    let message = match word.written.as_str() {
        "" => format!("this check has no {noun}"),
        written => format!("{} is no {noun}", quote(written)),
    };
    let finding = rule.at(source.at(word.span), message).subject(format_args!("{noun} {owner}"));
    Some(finding.help(format!("use {}", T::choices())))
}

fn words(source: &Arc<Source>, review: &Review, out: &mut Vec<Finding>) {
    for check in &review.checks {
        let name = &check.name;
        out.extend(unknown(&REVIEW_TABLE, source, check.status.as_ref(), "status", name));
        out.extend(unknown(&REVIEW_TABLE, source, check.severity.as_ref(), "severity", name));
        if let Some(span) = check.empty_detail.filter(|_| check.is_finding()) {
            let finding = REVIEW_INCOMPLETE.at(source.at(span), "this finding has no detail");
            out.push(finding.subject(format_args!("detail {name}")).help("say what was found"));
        }
    }
    for rating in &review.ratings {
        out.extend(unknown(&REVIEW_TABLE, source, Some(rating), "severity", &rating.written));
    }
    for word in review.priorities.iter().flatten() {
        out.extend(unknown(&REVIEW_INCOMPLETE, source, Some(word), "priority", &word.written));
    }
}

fn sections(source: &Arc<Source>, review: &Review, out: &mut Vec<Finding>) {
    let mut lacks = |span: Span, what: &str, help: &str| {
        let finding = REVIEW_INCOMPLETE.at(source.at(span), format!("this review has no {what}"));
        out.push(finding.subject(what).help(help));
    };
    if review.priorities.is_none() {
        lacks(review.span, "Recommendations section", "add one; it may say `None.`");
    }
    let help = "give total checks, passed, failed and warned in a Summary table";
    match review.summary_heading {
        None => lacks(review.span, "Summary section", help),
        Some(span) if review.summaries.is_empty() => lacks(span, "table of counts", help),
        Some(_) => {}
    }
    for Summary { counts, .. } in &review.summaries {
        let absent = Tally::ALL.iter().filter(|&&tally| counts.iter().all(|c| c.tally != tally));
        absent.for_each(|tally| lacks(counts[0].span, &format!("count of {tally}"), help));
    }
}

fn counts(source: &Arc<Source>, review: &Review, summary: &Summary) -> Option<Finding> {
    let checks = within(&review.checks, summary.scope, |check| check.span.start);
    // A status that cannot be read has its own finding, and could be any of the three.
    let all_read = checks.iter().all(|check| check.outcome().is_some());
    let actual = |count: &Count| match count.tally.outcome() {
        None => Some(checks.len()),
        wanted => all_read.then(|| checks.iter().filter(|c| c.outcome() == wanted).count()),
    };
    let compared = summary.counts.iter().filter_map(|count| Some((count, actual(count)?)));
    let wrong: Vec<_> = compared.filter(|(count, actual)| count.value != Some(*actual)).collect();
    let said = wrong.iter().map(|(count, _)| match count.value {
        Some(value) => format!("{value} {}", count.tally),
        None => format!("{} {}", quote(source.slice(count.span)), count.tally),
    });
    let given = join(wrong.iter().map(|(count, actual)| format!("{actual} {}", count.tally)), ", ");
    let message = format!("the Summary says {}, but the rows give {given}", join(said, ", "));
    let finding = REVIEW_COUNTS.at(source.at(wrong.first()?.0.span), message);
    let finding = finding.subject("summary").help(format!("write {given}"));
    let fixes = wrong.iter().filter(|_| all_read);
    Some(fixes.fold(finding, |finding, (count, actual)| finding.fix(source.at(count.span), actual)))
}

fn verdict(source: &Arc<Source>, review: &Review, ruling: &Ruling, out: &mut Vec<Finding>) {
    let checks = within(&review.checks, ruling.scope, |check| check.span.start);
    let elsewhere = within(&review.ratings, ruling.scope, |rating| rating.span.start);
    let findings = checks.iter().filter(|check| check.is_finding());
    let ratings = findings.clone().flat_map(|check| &check.severity).chain(elsewhere);
    let blocking: Vec<_> =
        ratings.clone().filter(|r| r.value.is_some_and(Severity::blocks)).collect();
    let bare: Vec<_> = findings.filter(|check| check.severity.is_none()).collect();
    let unrated = bare.len().saturating_sub(elsewhere.len());
    let all_read = checks.iter().all(|check| check.outcome().is_some())
        && ratings.clone().all(|rating| rating.value.is_some());
    let at = || source.at(ruling.span);
    match ruling.verdict {
        Verdict::Approved if !blocking.is_empty() => {
            let findings = count(blocking.len(), "critical or major finding");
            let finding = REVIEW_VERDICT
                .at(at(), format!("the verdict is APPROVED, with {findings}"))
                .subject(ruling.verdict)
                .help("make it NEEDS CHANGES, or settle the findings and review again");
            let blocks = blocking.iter().map(|rating| source.at(rating.span));
            out.push(blocks.fold(finding, |finding, at| finding.related(at, "this blocks")));
        }
        Verdict::NeedsChanges if blocking.is_empty() && unrated == 0 && all_read => out.push(
            REVIEW_VERDICT
                .at(at(), "the verdict is NEEDS CHANGES, but no finding is critical or major")
                .subject(ruling.verdict)
                .help("make it APPROVED: nits do not block"),
        ),
        Verdict::Approved => {
            let priorities = review.priorities.as_deref().unwrap_or_default();
            let mut own = within(priorities, ruling.scope, |word| word.span.start).iter();
            if let Some(word) = own.find(|word| word.value == Some(Priority::Critical)) {
                let message = "a critical recommendation stands in an approved review";
                let help = "lower its priority, or rate the finding behind it critical";
                let finding = REVIEW_INCOMPLETE.at(source.at(word.span), message).help(help);
                out.push(finding.subject("critical recommendation").related(at(), "approved here"));
            }
        }
        Verdict::NeedsChanges => {}
    }
    if let Some(first) = bare.first().filter(|_| unrated > 0) {
        let findings = count(unrated, "finding");
        let message = format!("the verdict rests on {findings} with no severity");
        let help = format!("rate each check that did not pass {}", Severity::choices());
        let finding = REVIEW_INCOMPLETE.at(source.at(first.span), message);
        out.push(finding.subject("unrated").help(help));
    }
}
