//! What the citations did in a change that moved IDs, which decides how to put the IDs back.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::index::Cited;
use crate::index::scope::Item;
use crate::model::id::{Id, IdScheme};
use crate::text::markdown::Text;
use crate::text::source::{Source, Span};

/// How far an ID's mentions went with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Followed {
    Nowhere,
    InItsFile,
    Everywhere,
}

pub struct CitationChanges<'a> {
    /// No citation was added, edited or removed.
    pub untouched: bool,
    /// For each old ID that other files cited, how many more of those citations changed than stayed.
    elsewhere: BTreeMap<&'a Id, isize>,
    /// The sum of `elsewhere`.
    overall: isize,
    in_its_file: bool,
}

impl<'a> CitationChanges<'a> {
    /// Each of `moves` is an item as it was, and as it is.
    pub fn of(
        scheme: &IdScheme,
        before: &'a [Cited],
        now: &[Cited],
        moves: &[(Item<'a>, Item<'a>)],
    ) -> Self {
        let keys = |all| Iterator::map(all, key).collect::<BTreeSet<_>>();
        let keys_now = keys(now.iter());
        let moved: BTreeMap<_, _> =
            moves.iter().map(|(from, to)| (from.id(), (*from, *to))).collect();
        let mut elsewhere = BTreeMap::new();
        for cited in before.iter().filter(|cited| cited.is_editable) {
            let vote = if keys_now.contains(&key(cited)) { -1 } else { 1 };
            for (&id, (from, _)) in moved.range::<&Id, _>(cited.citation.lookup_range()) {
                if *from.document.path() != *cited.at.path() {
                    *elsewhere.entry(id).or_default() += vote;
                }
            }
        }
        let in_its_file = moves.first().is_some_and(|(from, to)| {
            lines_followed(scheme, &from.document.source, &to.document.source, &moved)
        });
        let untouched = !in_its_file && keys(before.iter()) == keys_now;
        Self { untouched, overall: elsewhere.values().sum(), elsewhere, in_its_file }
    }

    /// An ID that nothing else cited is taken to have fared as most of the others did.
    pub fn followed(&self, old: &Id) -> Followed {
        match self.elsewhere.get(old).copied().unwrap_or(self.overall) {
            1.. => Followed::Everywhere,
            _ if self.in_its_file => Followed::InItsFile,
            _ => Followed::Nowhere,
        }
    }
}

/// Identifies a citation by its citer and its IDs, so that moving its line changes nothing.
fn key(cited: &Cited) -> (&str, Vec<&Id>) {
    (&cited.anchor, cited.citation.ends().map(|end| &end.id).collect())
}

/// Whether more of the lines that mentioned the moved IDs now stand renumbered than stand as they were.
fn lines_followed(
    scheme: &IdScheme,
    before: &Source,
    now: &Source,
    moved: &BTreeMap<&Id, (Item, Item)>,
) -> bool {
    let lines: FxHashSet<_> = now.text.lines().collect();
    let defining: FxHashSet<_> =
        moved.values().map(|(from, _)| before.line_at(from.definition.span.start).start).collect();
    let mut votes = 0;
    let is_defining = |line: &str| defining.contains(&Span::of(line, &before.text).start);
    for line in before.text.lines().filter(|line| !is_defining(line)) {
        let text = Text::verbatim(line, 0);
        let (mut renumbered, mut copied) = (String::new(), 0);
        for mention in scheme.mentions(&text, &text) {
            if let Some(((_, to), gap)) =
                moved.get(&mention.id).zip(line.get(copied..mention.span.start))
            {
                renumbered.extend([gap, to.id().as_str()]);
                copied = mention.span.end;
            }
        }
        renumbered.extend(line.get(copied..));
        if copied > 0 {
            votes +=
                i32::from(lines.contains(renumbered.as_str())) - i32::from(lines.contains(line));
        }
    }
    votes > 0
}
