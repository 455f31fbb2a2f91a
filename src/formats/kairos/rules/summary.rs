//! The Summary block.

use std::sync::Arc;

use itertools::Itertools;

use crate::formats::kairos::artifact::Label;
use crate::formats::kairos::risks::{Disposition, Risk};
use crate::formats::kairos::{Artifact, Feature, Ledger, Phase, Variant};
use crate::model::finding::Finding;
use crate::model::id::{IdKind, Mention};
use crate::model::rule::{Rule, Severity};
use crate::text::prose::{join, list};
use crate::text::source::Source;
use crate::text::vocabulary::Vocabulary;

pub static KAIROS_SUMMARY: Rule = Rule {
    name: "kairos-summary",
    severity: Severity::Nit,
    summary: "The Summary block is absent, lacks a label, or disagrees with the rows",
    details: "The gate shows this block in place of the file. It is written before the gate, so it may \
              list a question that has been answered since, and may leave rows out. It may not name a row \
              that is absent or not serious, or say `nothing above medium` beside one that is, unless \
              the gate has accepted it.",
    example: [
        "**Needs your attention:** R9 — see Risks",
        "**Needs your attention:** R1 — see Risks",
    ],
    ..Rule::PLAIN
};

pub fn check(feature: &Feature, source: &Arc<Source>, artifact: &Artifact, out: &mut Vec<Finding>) {
    let legacy = artifact.requirements.as_ref().is_some_and(|requirements| requirements.legacy);
    if !artifact.phase.has_summary() || artifact.variant == Variant::Frozen || legacy {
        return;
    }
    let lines = |labels: &[Label]| {
        format!("add {}", join(labels.iter().map(|label| format!("`**{label}:**`")), ", "))
    };
    let Some(summary) = &artifact.summary else {
        let help = format!("{} under a `## Summary` heading", lines(Label::ALL));
        return out
            .push(KAIROS_SUMMARY.at(source.top(), "the Summary block is missing").help(help));
    };
    let mut absent = Label::ALL.to_vec();
    absent.retain(|wanted| summary.lines.iter().all(|(label, _)| label != wanted));
    if !absent.is_empty() {
        let message = format!("the Summary lacks {}", join(&absent, ", "));
        let finding = KAIROS_SUMMARY.at(source.at(summary.heading), message);
        out.push(finding.subject("labels").help(lines(&absent)));
    }

    let judged = lists_rows(artifact);
    let mut report = |named: &Mention, fault: &str, help: &str| {
        let message = format!("the Summary names {}, which {fault}", named.id);
        out.push(KAIROS_SUMMARY.at(source.at(named.span), message).id(&named.id).help(help));
    };
    let rows = artifact.rows().into_group_map_by(|row| row.name());
    for named in summary.names(Label::Attention).filter(|m| judged && m.id.kind() == IdKind::Row) {
        let help = "list the critical and high rows, or write `nothing above medium`";
        match rows.get(named.id.as_str()).map(|rows| rows[0]) {
            None => report(named, "is no row of this file", help),
            Some(row) if row.impact().is_some() && !row.is_serious() => {
                report(named, "is not critical or high", help)
            }
            Some(_) => {}
        }
    }
    // These two number their own questions.
    let local = matches!(artifact.phase, Phase::Impact | Phase::Interview);
    if let Some(questions) = feature.complete_ledger(Ledger::Questions).filter(|_| !local) {
        let help = "list the ledger's questions, or write `none`";
        for named in summary.names(Label::Open) {
            if named.id.kind() == IdKind::Question && !questions.ids.contains(&named.id) {
                report(named, "is not in ledger/open-questions.md", help);
            }
        }
    }
}

/// Whether its `Needs your attention` is a list of rows that can all be read.
fn lists_rows(artifact: &Artifact) -> bool {
    let free_prose = matches!(
        artifact.phase,
        Phase::Triage | Phase::Interview | Phase::Implementation | Phase::Retrospective
    );
    !free_prose && artifact.rated_tables().all(|table| table.is_countable())
}

/// Reports a Summary that says `nothing above medium` although a row is high or critical.
pub fn understated(source: &Arc<Source>, artifact: &Artifact) -> Option<Finding> {
    let is_judged = artifact.variant != Variant::Frozen && lists_rows(artifact);
    let (ceiling, span) = artifact.summary.as_ref()?.ceiling.filter(|_| is_judged)?;
    // Conflicts are added after the Summary, and a review speaks only of the change under review.
    let is_meant =
        |row: &&Risk| !row.is_conflict() && (!artifact.phase.is_review() || row.is_own_work());
    let is_worse = |row: &&Risk| row.impact().is_some_and(|impact| impact < ceiling);
    let is_unaccepted = |row: &&Risk| row.disposition() != Some(Disposition::Accept);
    let worse: Vec<_> =
        artifact.rows().filter(is_meant).filter(is_unaccepted).filter(is_worse).collect();
    let first = worse.first()?;
    let cause = format!("{} is {}", first.name(), first.impact()?);
    let names = worse.iter().map(|row| row.name());
    let message = format!("the Summary says that nothing is above {ceiling}, but {cause}");
    Some(
        KAIROS_SUMMARY
            .at(source.at(span), message)
            .ids(names.clone())
            .subject("understated")
            .related(source.at(first.impact_cell.as_ref()?.span), cause)
            .help(format!("list {} there", list(names, 3))),
    )
}
