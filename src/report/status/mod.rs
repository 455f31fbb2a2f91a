//! What `status` shows: one screen for a project of any size, or all about the features chosen.

mod detail;
mod next;
mod overview;

use rustc_hash::FxHashMap;

use super::escape;
use super::sheets::{self, fit};
use crate::engine::proof::NO_RESULTS;
use crate::engine::status::Status;
use crate::engine::status::features::Feature;
use crate::model::matrix::{MatrixRow, Proof, tally};

const SCREEN_LINES: usize = 40;
/// Output to a pipe or a file may still be read on a terminal of this width.
const USUAL_COLUMNS: usize = 80;

/// What is shown of each feature.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parts {
    All,
    Tables,
    Unproven,
}

pub struct View<'a> {
    pub status: &'a Status,
    pub features: Vec<Feature<'a>>,
    /// What the user asked for. `None` is as much as fits on one screen.
    pub parts: Option<Parts>,
    /// The user named what to show.
    pub is_named: bool,
    /// The features that changed lately, numbered from the latest, which is 0.
    pub recency: FxHashMap<&'a str, usize>,
    /// The options of this run that a suggested command needs too, each after a space.
    pub options: String,
}

impl View<'_> {
    /// For a terminal that is `width` columns wide, which is `usize::MAX` where there is none.
    pub fn text(&self, width: usize) -> String {
        if let Some(parts) = self.parts {
            return self.in_detail(parts, width);
        }
        let columns = if width == usize::MAX { USUAL_COLUMNS } else { width };
        let may_fit = self.features.len() < SCREEN_LINES;
        [Parts::All, Parts::Tables]
            .into_iter()
            .filter(|&parts| may_fit && (parts == Parts::All || self.tables_tell_enough()))
            .map(|parts| self.in_detail(parts, width))
            .find(|text| fit::height(text, columns) <= SCREEN_LINES)
            .unwrap_or_else(|| overview::text(self, columns))
    }

    pub fn markdown(&self) -> String {
        let mut out = self.total().map(|total| format!("**{total}**\n\n")).unwrap_or_default();
        out += &sheets::markdown(&detail::sheets(self, self.parts.unwrap_or(Parts::All)));
        for note in self.status.all_notes() {
            out += &format!("\nNote: {}\n", escape::prose(note));
        }
        out
    }

    /// The status tables alone must not hide a failure, a stale proof, or most of the project.
    fn tables_tell_enough(&self) -> bool {
        let without = self.features.iter().filter(|feature| feature.tables.is_empty()).count();
        without * 2 <= self.features.len()
            && self.count(|row| next::is_failing(row) || row.stale) == 0
    }

    fn total(&self) -> Option<String> {
        let rows = &self.status.matrix.rows;
        (!rows.is_empty()).then(|| format!("Criteria: {}", tally(rows)))
    }

    fn in_detail(&self, parts: Parts, width: usize) -> String {
        paragraphs([
            self.total().map(|total| fit::paragraph(&total, width)).unwrap_or_default(),
            sheets::text(&detail::sheets(self, parts), width),
            if parts == Parts::Tables { self.how_to_see_more(width) } else { String::new() },
            fit::notes(self.notes(), width),
            next::text(self, width),
        ])
    }

    fn how_to_see_more(&self, width: usize) -> String {
        let text = match self.features.len() {
            ..=1 => "`reqgate status --all` shows every criterion and open task.",
            _ => "`reqgate status NAME` shows a feature in full, and `--all` every one.",
        };
        fit::paragraph(text, width)
    }

    /// Without the note that there are no test results, since the suggested command says that.
    fn notes(&self) -> impl Iterator<Item = &String> {
        self.status.all_notes().filter(|note| *note != NO_RESULTS)
    }

    fn count(&self, test: impl Fn(&MatrixRow) -> bool) -> usize {
        self.status.matrix.rows.iter().filter(|row| test(row)).count()
    }
}

/// How many rows have each proof, for the proofs that some have.
pub fn proof_counts<'a>(rows: impl Iterator<Item = &'a MatrixRow> + Clone) -> Vec<(Proof, usize)> {
    let with = |proof| (proof, rows.clone().filter(|row| row.proof == proof).count());
    Proof::ALL.into_iter().map(with).filter(|&(_, n)| n > 0).collect()
}

/// With a blank line between those that are not empty.
fn paragraphs(sections: impl IntoIterator<Item = String>) -> String {
    crate::text::prose::join(sections.into_iter().filter(|section| !section.is_empty()), "\n")
}
