//! The lists and tables of a comment.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthChar;

use super::page::RowBlock;
use crate::engine::status::features::FeatureNames;
use crate::model::matrix::Proof;
use crate::model::rule::Severity;
use crate::report::changes::{Affected, affected};
use crate::report::digest::{ProofChange, SavedFinding, Transition};
use crate::report::escape::{self, code, prose, table_header, table_row};
use crate::report::sheet::Sheet;
use crate::stability::meaning::rule::ID_MEANING_CHANGED;
use crate::text::path;
use crate::text::prose::{list, shorten};

/// So that no one row can fill the page.
const TEXT_COLUMNS: usize = 500;
const CELL_COLUMNS: usize = 160;
const BRIEF_CELL_COLUMNS: usize = 90;
/// A shorter word is left out rather than cut.
const LONG_WORD: usize = 16;

/// A longer list is folded, or said in short.
pub const AT_A_GLANCE: usize = 8;

#[derive(Clone, Copy)]
pub struct RowStyle<'a> {
    pub names: &'a FeatureNames,
    /// The repository's page, without which nothing is linked.
    pub web: Option<&'a str>,
    /// For the comment, as against the job summary.
    pub is_brief: bool,
}

/// At most `most` columns. Spaces stay as they are, since a file's name may have two in a row, and
/// a command is left out rather than cut, since half of one may still run.
fn cut(text: &str, most: usize) -> String {
    let text = text.trim();
    let mut used = 0;
    let is_over = |(_, c): &(usize, char)| {
        used += c.width().unwrap_or(1).max(1);
        used > most
    };
    let Some((end, _)) = text.char_indices().find(is_over) else { return text.into() };
    let end = text[..end].rfind(' ').filter(|space| end - space < LONG_WORD).unwrap_or(end);
    let kept = &text[..end];
    let opened = kept.rfind('`').filter(|&at| at > 0 && kept.matches('`').count() % 2 == 1);
    format!("{} …", kept[..opened.unwrap_or(end)].trim_end())
}

pub fn text(text: &str) -> String {
    prose(&cut(text, TEXT_COLUMNS))
}

/// A feature's name, an ID or a rule.
pub fn name(name: &str) -> String {
    code(&cut(name, CELL_COLUMNS))
}

/// `path:line`, linked where a commit has that line. `plain=1`, because a rendered Markdown file has no
/// lines to point at.
pub fn place(file: &str, line: usize, commit: Option<&str>, web: Option<&str>) -> String {
    let place = code(&format!("{}:{line}", cut(file, TEXT_COLUMNS)));
    let commit = commit.and_then(|commit| gix::ObjectId::from_hex(commit.as_bytes()).ok());
    let stays_inside = file.split('/').all(|part| !matches!(part, "" | "." | ".."));
    match web.zip(commit).filter(|_| stays_inside && file.len() <= TEXT_COLUMNS) {
        Some((web, commit)) => {
            format!("[{place}]({web}/blob/{commit}/{}?plain=1#L{line})", path::percent_encode(file))
        }
        None => place,
    }
}

impl RowStyle<'_> {
    pub fn finding(self, entry: &SavedFinding, with_help: bool) -> String {
        let severity = entry.weight.severity;
        let sign = match severity {
            Severity::Critical => "🔴",
            Severity::Major => "🟠",
            Severity::Nit => "🔵",
        };
        // A change of meaning has its own section, which says more than its help can.
        let help =
            entry.help.as_ref().filter(|_| with_help && entry.rule != ID_MEANING_CHANGED.name);
        let place = place(&entry.path, entry.line, entry.commit.as_deref(), self.web);
        let headline = format!("- {sign} **{severity}** {} at {place}", name(&entry.rule));
        let mut lines = vec![headline, text(&entry.message)];
        lines.extend(help.map(|help| format!("*Help:* {}", text(help))));
        lines.extend(entry.waiver_hint.iter().map(|hint| format!("*Or,* {}", text(hint))));
        lines.join("<br>") + "\n"
    }

    /// A user's text as Markdown, cut to fit a table's cell.
    pub fn cell(self, text: &str) -> String {
        prose(&cut(text, if self.is_brief { BRIEF_CELL_COLUMNS } else { CELL_COLUMNS }))
    }

    /// Each row of a table of plain texts, the first with the header before it.
    fn lines<'r>(
        self,
        columns: &[String],
        rows: impl Iterator<Item = &'r Vec<String>>,
    ) -> Vec<String> {
        let cells = |texts: &[String]| texts.iter().map(|text| self.cell(text)).collect_vec();
        let mut header = format!("\n{}", table_header(&cells(columns)));
        rows.map(|row| std::mem::take(&mut header) + &table_row(cells(row))).collect()
    }

    /// A table for each feature, so that its name is said once. A row is a document's path, and cells
    /// in Markdown. A column with nothing in it is left out.
    pub fn tables(self, columns: &[&str], rows: Vec<(&str, Vec<String>)>) -> Vec<String> {
        let mut lines = Vec::new();
        for rows in rows.chunk_by(|a, b| a.0 == b.0) {
            let is_used = |&at: &usize| rows.iter().any(|(_, cells)| !cells[at].is_empty());
            let used: Vec<_> = (0..columns.len()).filter(is_used).collect();
            let feature =
                name(if self.is_brief { self.names.or_path(rows[0].0) } else { rows[0].0 });
            let header = table_header(&used.iter().map(|&at| columns[at]).collect_vec());
            let mut header = format!("\nIn {feature}:\n\n{header}");
            for (_, cells) in rows {
                let row = table_row(used.iter().map(|&at| &cells[at]));
                lines.push(std::mem::take(&mut header) + &row);
            }
        }
        lines
    }

    /// A row is an ID, its outcome, a remark and its feature. In a comment, a long table becomes a
    /// list, with a line for the IDs of one feature that have the same outcome.
    fn outcomes(self, noun: &'static str, columns: [&str; 4], rows: Vec<Vec<String>>) -> RowBlock {
        if !self.is_brief || rows.len() <= AT_A_GLANCE {
            return RowBlock::new("", noun, self.lines(&columns.map(String::from), rows.iter()));
        }
        let alike = rows.iter().map(|row| ((&row[3], &row[1]), name(&row[0]))).into_group_map();
        let lines = rows.iter().map(|row| (&row[3], &row[1])).unique().map(|(feature, outcome)| {
            let ids = list(&alike[&(feature, outcome)], AT_A_GLANCE);
            format!("- **{}** in {}: {ids}\n", self.cell(outcome), name(feature))
        });
        RowBlock::new("\n", noun, lines)
    }

    pub fn transitions(self, transitions: &[Transition]) -> RowBlock {
        let rows = transitions.iter().map(|moved| {
            let status = format!("{} → {}", moved.from, moved.to);
            vec![moved.id.clone(), status, moved.description.clone(), moved.scope.clone()]
        });
        self.outcomes("status change", ["ID", "Status", "Description", "In"], rows.collect())
    }

    /// What fails comes first.
    pub fn proofs(self, proofs: &[ProofChange]) -> RowBlock {
        let row = |ProofChange { path, id, proof, why }: &ProofChange| {
            vec![id.clone(), proof.clone(), why.clone(), self.names.or_path(path).into()]
        };
        let mut rows: Vec<_> = proofs.iter().map(row).collect();
        rows.sort_by_key(|row| !row[1].contains(Proof::Failing.name()));
        self.outcomes("proof", ["ID", "Proof", "Why", "In"], rows)
    }

    /// `is_only_news` says that no ID changed, so a short list starts unfolded.
    pub fn affected(self, all: &[Affected], is_only_news: bool) -> RowBlock {
        let row = |own: &Affected| {
            let files = own.files.iter().map(|file| name(path::file_name(file)));
            let files = list(files, if self.is_brief { 2 } else { usize::MAX });
            vec![name(&own.id), self.cell(&own.text), self.cell(&own.proof), files]
        };
        let rows = all.iter().map(|own| (&*own.path, row(own))).collect();
        let rows = self.tables(&["ID", "Text", "Proof", "Changed"], rows);
        RowBlock::new("", "affected requirement", rows)
            .folded(&affected::headline(all), is_only_news && all.len() <= AT_A_GLANCE)
    }

    /// A long table will be cut in a comment, so there the rows of the `changed` IDs come first.
    pub fn table(self, sheet: &Sheet, may_open: bool, changed: &FxHashSet<&String>) -> RowBlock {
        let html = |text: &str| escape::html(&shorten(text, CELL_COLUMNS));
        let (topic, name) = (html(&sheet.topic), html(self.names.or_path(&sheet.name)));
        let title = format!("<b>{topic}: {name}</b> — {}", html(&sheet.summary));
        let is_long = sheet.grids.iter().any(|grid| grid.rows.len() > 2 * AT_A_GLANCE);
        let grids = sheet.grids.iter().flat_map(|grid| {
            let mut rows: Vec<_> = grid.rows.iter().collect();
            if self.is_brief && is_long {
                rows.sort_by_key(|row| !row.first().is_some_and(|id| changed.contains(id)));
            }
            self.lines(&grid.columns, rows.into_iter())
        });
        let notes = sheet.notes.iter().map(|note| format!("\nNote: {}\n", text(note)));
        let mut rows: Vec<_> = grids.chain(notes).collect();
        if rows.is_empty() {
            rows.push("\nIt has no rows.\n".into());
        }
        RowBlock::new("", "status row", rows).folded(&title, may_open && !is_long)
    }
}
