//! The IDs that a change touched, in Markdown.

use itertools::Itertools;

use super::page::RoomShare::Notable;
use super::page::{CommentPage, RowBlock};
use super::rows::{self, AT_A_GLANCE, RowStyle, text};
use crate::report::changes::words::Style;
use crate::report::changes::{CitingPlace, IdChange, IdEvent};
use crate::report::escape::prose;
use crate::stability::ChangeKind;
use crate::text::path;
use crate::text::prose::{count, join, list};
use crate::text::vocabulary::Vocabulary;

/// In a comment, so that the citations of one ID stay within a line.
const MOST_CITERS: usize = 3;

const WENT: Option<[&str; 2]> = Some(["<del>", "</del>"]);
const CAME: Option<[&str; 2]> = Some(["<ins><b>", "</b></ins>"]);

pub struct Changes<'a> {
    pub all: &'a [IdChange],
    pub layout: RowStyle<'a>,
}

impl Changes<'_> {
    fn of(&self, kind: ChangeKind) -> impl Iterator<Item = &IdChange> {
        self.all.iter().filter(move |change| change.kind() == kind)
    }

    fn listed(&self, citers: impl Iterator<Item = String>) -> String {
        let most = if self.layout.is_brief { MOST_CITERS } else { usize::MAX };
        list(citers.unique(), most)
    }

    /// The task or test, where it is not just some line of its file.
    fn who(&self, citer: &CitingPlace) -> Option<String> {
        (citer.by != path::file_name(&citer.path)).then(|| self.layout.cell(&citer.by))
    }

    fn citers(&self, change: &IdChange) -> String {
        self.listed(change.cited_by.iter().map(|citer| {
            let place = rows::place(&citer.path, citer.line, None, None);
            self.who(citer).map_or(place.clone(), |who| format!("{who} at {place}"))
        }))
    }

    /// Without their places. Every feature has a `tasks.md`, so another's is named with its feature.
    fn citers_in_short(&self, change: &IdChange) -> String {
        let names = self.layout.names;
        self.listed(change.cited_by.iter().map(|citer| {
            let who = self.who(citer).unwrap_or_else(|| rows::name(&citer.by));
            match names.of(&citer.path).filter(|&other| Some(other) != names.of(&change.path)) {
                Some(feature) => format!("{who} of {}", rows::name(feature)),
                None => who,
            }
        }))
    }

    /// The sections that are never folded.
    pub fn add_notable(&self, page: &mut CommentPage) {
        let changed = self.in_full("changed meaning", self.of(ChangeKind::Changed));
        page.add("Changed meaning", Notable, [changed]);
        page.add("Removed", Notable, [self.removed()]);
        let rewritten = self.of(ChangeKind::Reworded).filter(|change| change.rewritten);
        page.add("Reworded heavily", Notable, [self.in_full("heavy rewording", rewritten)]);
    }

    fn in_full<'c>(
        &self,
        noun: &'static str,
        changes: impl Iterator<Item = &'c IdChange>,
    ) -> RowBlock {
        let item = |change: &IdChange| {
            let place =
                rows::place(&change.path, change.line, change.commit.as_deref(), self.layout.web);
            let mut lines =
                vec![format!("{} at {place}: {}", name(change), text(&change.summary()))];
            if let Some(runs) = change.runs() {
                let side = |old, new| Style { escape: prose, old, new }.write(&runs);
                lines.push(format!("*Was:* {}", side(WENT, None)));
                lines.push(format!("*Now:* {}", side(None, CAME)));
            }
            lines.push(match change.cited_by.is_empty() {
                true => "*Nothing cites it.*".into(),
                false => format!("*Cited by:* {}", self.citers(change)),
            });
            lines.extend(change.proof.as_ref().map(|proof| format!("*Proof:* {}", text(proof))));
            format!("- {}\n", lines.join("<br>"))
        };
        RowBlock::new("\n", noun, changes.map(item))
    }

    fn wording(&self, change: &IdChange) -> String {
        if self.layout.is_brief { self.layout.cell(&change.text) } else { text(&change.text) }
    }

    fn removed(&self) -> RowBlock {
        let rows = self.of(ChangeKind::Removed).map(|change| {
            (&*change.path, vec![name(change), self.wording(change), self.citers(change)])
        });
        let rows = self.layout.tables(&["ID", "Was", "Still cited by"], rows.collect());
        RowBlock::new("", "removed ID", rows)
    }

    /// Those that were added, reworded and moved.
    pub fn others(&self) -> RowBlock {
        let is_other =
            |change: &&IdChange| !change.is_notable() && change.event != IdEvent::Removed;
        let others: Vec<_> = self.all.iter().filter(is_other).collect();
        let totals = IdEvent::ALL.iter().filter_map(|&event| {
            let n = others.iter().filter(|change| change.event == event).count();
            (n > 0).then(|| format!("{} {event}", count(n, "ID")))
        });
        let (title, is_open) = (join(totals, ", "), others.len() <= AT_A_GLANCE);
        let is_mixed = others.windows(2).any(|two| two[0].event != two[1].event);
        let row = |change: &IdChange| {
            let style = Style { escape: prose, old: WENT, new: CAME };
            let wording =
                change.runs().map_or_else(|| self.wording(change), |runs| style.write(&runs));
            let event = if is_mixed { change.event.to_string() } else { String::new() };
            let proof = change.proof.as_deref().unwrap_or_default();
            let (citers, proof) = match self.layout.is_brief && change.event == IdEvent::Added {
                // What cites a new ID is as new, and the word for its proof says enough of that.
                true => (String::new(), proof.split(" (").next().unwrap_or(proof)),
                false => (self.citers_in_short(change), proof),
            };
            vec![name(change), event, wording, citers, text(proof)]
        };
        let rows = others.iter().map(|change| (&*change.path, row(change))).collect();
        let rows = self.layout.tables(&["ID", "Change", "Text", "Cited by", "Proof"], rows);
        RowBlock::new("", "ID change", rows).folded(&title, is_open)
    }
}

fn name(change: &IdChange) -> String {
    let was = change.old_id.iter().map(|old| format!("was {}", rows::name(old)));
    let next = change.successor.iter().map(|next| format!("superseded by {}", rows::name(next)));
    match join(change.target.iter().map(|_| "proposed".into()).chain(was).chain(next), "; ") {
        remarks if remarks.is_empty() => rows::name(&change.id),
        remarks => format!("{} ({remarks})", rows::name(&change.id)),
    }
}
