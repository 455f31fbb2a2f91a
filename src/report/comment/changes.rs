//! The IDs that a change touched, in Markdown.

use super::page::{Block, Page};
use super::rows::{self, CELL_CHARS, TEXT_CHARS, text};
use crate::report::changes::words::Style;
use crate::report::changes::{IdChange, IdEvent};
use crate::report::escape::{cell, code, prose};
use crate::stability::ChangeKind;
use crate::text::prose::{count, join, list};
use crate::text::vocabulary::Vocabulary;

/// More of the harmless changes than this start folded.
const AT_A_GLANCE: usize = 10;

const WENT: Option<[&str; 2]> = Some(["<del>", "</del>"]);
const CAME: Option<[&str; 2]> = Some(["<ins><b>", "</b></ins>"]);

pub struct Changes<'a> {
    pub all: &'a [IdChange],
    pub web: Option<&'a str>,
    /// How many citations of one ID are named.
    pub most_citers: usize,
}

impl Changes<'_> {
    fn of(&self, kind: ChangeKind) -> impl Iterator<Item = &IdChange> {
        self.all.iter().filter(move |change| change.kind() == kind)
    }

    fn citers(&self, change: &IdChange) -> String {
        let citers = change.cited_by.iter().map(|citer| {
            let place = rows::place(&citer.path, citer.line, None, None);
            format!("{} at {place}", prose(&rows::cut(&citer.by, CELL_CHARS)))
        });
        list(citers, self.most_citers)
    }

    /// The sections that are never folded.
    pub fn add_notable(&self, page: &mut Page, share: usize) {
        page.section(
            "Changed meaning",
            [self.in_full("changed meaning", self.of(ChangeKind::Changed))],
            share,
        );
        page.section("Removed", [self.removed()], share);
        let rewritten = self.of(ChangeKind::Reworded).filter(|change| change.rewritten);
        page.section("Reworded heavily", [self.in_full("heavy rewording", rewritten)], share);
    }

    fn in_full<'c>(
        &self,
        noun: &'static str,
        changes: impl Iterator<Item = &'c IdChange>,
    ) -> Block {
        let item = |change: &IdChange| {
            let place = rows::place(&change.path, change.line, change.commit.as_deref(), self.web);
            let mut lines =
                vec![format!("{} at {place}: {}", name(change), text(&change.summary()))];
            if let Some(runs) = change.runs() {
                lines.push(format!(
                    "*Was:* {}",
                    Style { escape: prose, old: WENT, new: None }.write(&runs)
                ));
                lines.push(format!(
                    "*Now:* {}",
                    Style { escape: prose, old: None, new: CAME }.write(&runs)
                ));
            }
            lines.push(match change.cited_by.is_empty() {
                true => "*Nothing cites it.*".into(),
                false => format!("*Cited by:* {}", self.citers(change)),
            });
            lines.extend(change.proof.as_ref().map(|proof| format!("*Proof:* {}", text(proof))));
            format!("- {}\n", lines.join("<br>"))
        };
        Block::new("\n", noun, changes.map(item))
    }

    /// A table for each document, so that its path is said once.
    fn tables<'c>(
        &self,
        changes: Vec<&'c IdChange>,
        columns: &[&str],
        row: impl Fn(&'c IdChange) -> Vec<String>,
    ) -> Vec<String> {
        let mut lines = Vec::new();
        for document in changes.chunk_by(|a, b| a.path == b.path) {
            let rows: Vec<_> = document.iter().map(|change| row(change)).collect();
            let used: Vec<_> = (0..columns.len())
                .filter(|&at| rows.iter().any(|row| !row[at].is_empty()))
                .collect();
            let mut header = Some(format!(
                "\nIn {}:\n\n| {} |\n|{}\n",
                code(&rows::cut(&document[0].path, TEXT_CHARS)),
                join(used.iter().map(|&at| columns[at]), " | "),
                "---|".repeat(used.len())
            ));
            lines.extend(rows.iter().map(|row| {
                let cells = join(used.iter().map(|&at| cell(&row[at])), " | ");
                format!("{}| {cells} |\n", header.take().unwrap_or_default())
            }));
        }
        lines
    }

    fn removed(&self) -> Block {
        let row = |change: &IdChange| vec![name(change), text(&change.text), self.citers(change)];
        let rows = self.tables(
            self.of(ChangeKind::Removed).collect(),
            &["ID", "Was", "Still cited by"],
            row,
        );
        Block::new("", "removed ID", rows)
    }

    /// Those that were added, reworded and moved.
    pub fn others(&self) -> Block {
        let is_other =
            |change: &&IdChange| !change.is_notable() && change.event != IdEvent::Removed;
        let others: Vec<_> = self.all.iter().filter(is_other).collect();
        let totals = IdEvent::ALL.iter().filter_map(|&event| {
            let n = others.iter().filter(|change| change.event == event).count();
            (n > 0).then(|| format!("{} {event}", count(n, "ID")))
        });
        let (title, is_open) = (join(totals, ", "), others.len() <= AT_A_GLANCE);
        let row = |change: &IdChange| {
            let style = Style { escape: prose, old: WENT, new: CAME };
            let wording =
                change.runs().map_or_else(|| text(&change.text), |runs| style.write(&runs));
            let proof = change.proof.as_deref().map(text).unwrap_or_default();
            let citers =
                change.cited_by.iter().map(|citer| prose(&rows::cut(&citer.by, CELL_CHARS)));
            vec![
                name(change),
                change.event.to_string(),
                wording,
                list(citers, self.most_citers),
                proof,
            ]
        };
        let rows = self.tables(others, &["ID", "Change", "Text", "Cited by", "Proof"], row);
        Block::new("", "ID change", rows).folded(&title, is_open)
    }
}

fn name(change: &IdChange) -> String {
    let shown = |id: &str| code(&rows::cut(id, CELL_CHARS));
    match &change.old_id {
        Some(old) => format!("{} (was {})", shown(&change.id), shown(old)),
        None => shown(&change.id),
    }
}
