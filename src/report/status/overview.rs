//! A project that is too large to show in full, on one screen.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::{SCREEN_LINES, View, next, paragraphs, proof_counts};
use crate::engine::status::features::Feature;
use crate::model::matrix::{MatrixRow, Proof};
use crate::model::status::StatusTable;
use crate::report::escape::terminal;
use crate::report::sheets::fit;
use crate::text::path;
use crate::text::prose::{count, join};

/// The most features under a heading of the usual weight.
const MOST_LISTED: usize = 10;
/// Notes give way before a heading has fewer features than this.
const FEWEST_LISTED: usize = 3;
const MOST_NOTES: usize = 4;
const MOST_TOPICS: usize = 5;
/// The last columns give way before a name is cut shorter than this.
const NAME_COLUMNS: usize = 30;

/// The features that need attention for one reason, the most pressing first.
struct AttentionGroup<'a> {
    heading: &'static str,
    /// Each with its place in the natural order.
    features: Vec<(usize, &'a Feature<'a>)>,
    /// Its share of the lines, where 2 is usual.
    weight: usize,
}

/// How much one reason holds for a feature. At 0 it does not hold.
type Urgency<'a> = &'a dyn Fn(&Feature) -> usize;

pub fn text(view: &View, width: usize) -> String {
    let (groups, notes) = (groups(view), view.notes().collect::<Vec<_>>());
    let (totals, topics, next) =
        (totals(view, width), topics(view, width), next::text(view, width));
    let screen = |(listed, noted): (usize, usize)| {
        let more = notes.len().checked_sub(noted).filter(|&more| more > 0);
        let more = more.map(|n| format!("`reqgate status --all` has {}.", count(n, "more note")));
        let notes = fit::notes(notes.iter().copied().take(noted).chain(&more), width);
        let features = features(view, &groups, listed, width);
        paragraphs([totals.clone(), features, topics.clone(), notes, next.clone()])
    };
    let roomy = (0..=MOST_NOTES)
        .rev()
        .flat_map(|noted| (FEWEST_LISTED..=MOST_LISTED).rev().map(move |listed| (listed, noted)));
    let mut attempts = roomy.chain([(2, 0), (1, 0)]).map(screen);
    attempts.find(|text| fit::height(text, width) <= SCREEN_LINES).unwrap_or_else(|| screen((0, 0)))
}

fn totals(view: &View, width: usize) -> String {
    let all = view.status.matrix.rows.len();
    if all == 0 {
        return fit::paragraph("There is no criterion to prove.", width);
    }
    let proven = view.count(|row| row.proof == Proof::Proven);
    let features = view.features.iter().filter(|feature| !feature.documents.is_empty()).count();
    let (criteria, features) = (count(all, "criterion"), count(features, "feature"));
    let headline = format!("{proven} of {criteria} proven, in {features}");
    let digits = all.to_string().len();
    let proofs = proof_counts(view.status.matrix.rows.iter()).into_iter();
    let proofs =
        proofs.map(|(proof, n)| format!("  {n:>digits$} {:<8} {}", proof.name(), proof.meaning()));
    let flags = [
        (view.count(|row| row.stale), "stale (changed since the tests were written or run)"),
        (view.count(|row| row.deferred), "deferred"),
        (view.count(|row| row.manual.is_some()), "verified by hand"),
    ];
    let flags = join(flags.iter().filter(|(n, _)| *n > 0).map(|(n, is)| format!("{n} {is}")), ", ");
    let flags = (!flags.is_empty()).then(|| format!("  Of these: {flags}"));
    let lines = proofs.chain(flags).map(|line| fit::elide(&line, width) + "\n");
    fit::paragraph(&headline, width) + &lines.collect::<String>()
}

fn groups<'a>(view: &'a View) -> Vec<AttentionGroup<'a>> {
    let recency = |feature: &Feature| {
        let has_work = !feature.documents.is_empty() || !feature.open_tasks.is_empty();
        view.recency
            .get(feature.name)
            .filter(|_| has_work)
            .map_or(0, |age| view.recency.len() - age)
    };
    let stale_citations = |feature: &Feature| {
        feature.tables.iter().flat_map(|table| &table.standings).filter(|own| own.is_stale).count()
    };
    let reasons: [(_, _, Urgency); 6] = [
        ("Failing", 4, &|feature| feature.count(next::is_failing)),
        ("Stale", 2, &|feature| feature.count(|row| row.stale)),
        ("Changed lately", 2, &recency),
        ("Stale citations, which `reqgate audit` lists", 1, &stale_citations),
        ("Claimed with no test", 2, &|feature| feature.count(next::is_only_claimed)),
        ("Not proven yet", 2, &|feature| feature.count(MatrixRow::is_unproven)),
    ];
    let mut left: Vec<_> = view.features.iter().enumerate().collect();
    let groups = reasons.into_iter().map(|(heading, weight, urgency)| {
        let mut features: Vec<_> = left.extract_if(.., |(_, own)| urgency(own) > 0).collect();
        features.sort_by_cached_key(|(_, own)| Reverse(urgency(own)));
        AttentionGroup { heading, features, weight }
    });
    let mut groups: Vec<_> = groups.collect();
    // Work that has not begun can wait until the rest fits on the screen.
    let pressing: usize = groups.iter().rev().skip(1).map(|group| group.features.len()).sum();
    groups.truncate(groups.len() - usize::from(pressing > MOST_LISTED));
    groups.retain(|group| !group.features.is_empty());
    groups
}

/// The counts of one feature, under their headings, the most telling first.
fn counts(feature: &Feature) -> Vec<(&'static str, usize)> {
    let with = |proof: Proof| (proof.name(), feature.count(|row| row.proof == proof));
    let mut counts = vec![("criteria", feature.rows().count()), with(Proof::Failing)];
    counts.push(("stale", feature.count(|row| row.stale)));
    counts.extend([Proof::Proven, Proof::Cited, Proof::Claimed, Proof::Skipped].map(with));
    counts.push(("open tasks", feature.open_tasks.len()));
    counts
}

/// About `listed` features under each heading, in natural order.
fn features(view: &View, groups: &[AttentionGroup], listed: usize, width: usize) -> String {
    let mut lines: Vec<(String, Vec<(&str, usize)>)> = Vec::new();
    for AttentionGroup { heading, features, weight } in groups {
        let mut shown: Vec<_> = features.iter().take((listed * weight).div_ceil(2)).collect();
        shown.sort_by_key(|(place, _)| *place);
        let heading = match features.len() {
            all if all > shown.len() => {
                format!("{heading} (top {} of {all} features)", shown.len())
            }
            _ => heading.to_string(),
        };
        lines.push((heading, Vec::new()));
        lines.extend(shown.iter().map(|(_, own)| (terminal(own.name).into_owned(), counts(own))));
    }
    let rows = || lines.iter().filter(|(_, counts)| !counts.is_empty());
    // Each column that has a count, with its place among a feature's counts.
    let headings = rows().take(1).flat_map(|(_, first)| first).map(|&(heading, _)| heading);
    let mut columns: Vec<_> = headings.enumerate().collect();
    columns.retain(|&(at, _)| rows().any(|(_, counts)| counts[at].1 > 0));
    let longest = rows().map(|(name, _)| name.width()).max().unwrap_or(0);
    let room = |columns: &[(usize, &str)]| {
        width.saturating_sub(2 + columns.iter().map(|(_, own)| own.len() + 2).sum::<usize>())
    };
    while room(&columns) < longest.min(NAME_COLUMNS) && columns.pop().is_some() {}
    let names = longest.max(NAME_COLUMNS).min(room(&columns));

    let line = |name: &str, cell: &dyn Fn(usize, &str) -> String| {
        let name = fit::elide(name, names);
        let cells = columns.iter().map(|&(at, heading)| {
            format!("  {:>width$}", cell(at, heading), width = heading.len())
        });
        let padding = " ".repeat(names.saturating_sub(name.width()));
        format!("  {name}{padding}{}", cells.collect::<String>()).trim_end().to_owned() + "\n"
    };
    let mut out =
        rows().take(1).map(|_| line("", &|_, heading| heading.into())).collect::<String>();
    for (name, counts) in &lines {
        out += &match counts.is_empty() {
            true => fit::paragraph(name, width),
            false => line(name, &|at, _| match counts[at].1 {
                0 => "-".into(),
                n => n.to_string(),
            }),
        };
    }
    out + &view.how_to_see_more(width)
}

/// A line for each kind of status table that says more than the proofs do.
fn topics(view: &View, width: usize) -> String {
    let mut topics: BTreeMap<&str, (bool, Vec<&StatusTable>)> = BTreeMap::new();
    for feature in &view.features {
        for &table in &feature.tables {
            let (repeats_proofs, tables) = topics.entry(table.topic).or_default();
            *repeats_proofs |= !feature.documents.is_empty() && !table.standings.is_empty();
            tables.push(table);
        }
    }
    let mut lines = Vec::new();
    for (topic, (repeats_proofs, tables)) in topics {
        let standings = || tables.iter().flat_map(|table| &table.standings);
        let mut states: BTreeMap<_, usize> = BTreeMap::new();
        standings()
            .for_each(|own| *states.entry((!own.is_satisfied, &own.state)).or_default() += 1);
        let counts = join(states.iter().map(|((_, state), n)| format!("{n} {state}")), ", ");
        let summary =
            |own: &&StatusTable| format!("{topic} {}: {}", path::stem(&own.name), own.summary);
        match tables.len() {
            _ if repeats_proofs && !standings().any(|own| own.is_satisfied) => {}
            _ if !states.is_empty() => lines.push(format!("{topic}: {counts}")),
            ..=2 => lines.extend(tables.iter().map(summary)),
            many => lines.push(format!("{topic}: {}", count(many, "table"))),
        }
    }
    let heading = (!lines.is_empty()).then(|| "Status tables, in short\n".to_owned());
    let lines = lines.iter().take(MOST_TOPICS);
    let lines = lines.map(|line| fit::elide(&format!("  {}", terminal(line)), width) + "\n");
    heading.into_iter().chain(lines).collect()
}
