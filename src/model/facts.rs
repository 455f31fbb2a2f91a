//! What one file says. It depends on that file's bytes, its path and the settings, and on no other file.

use serde::{Deserialize, Serialize};

use super::id::{Definition, Id, IdKind, Mention};
use super::kind::Reason;
use super::reference::Reference;
use super::task::Task;
use crate::text::markdown::Table;
use crate::text::source::Span;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Facts {
    /// Its first top-level heading.
    pub title: String,
    /// The ID that its header gives it, such as `PRD-2026-014`.
    pub document_id: Option<String>,
    /// Its place in a scope that takes up a folder. Without one, it is a scope by itself.
    pub part: Option<Part>,
    /// What its path and title say that it is, where its IDs may be of any scheme.
    pub purpose: Option<Purpose>,

    /// What it defines that must keep its meaning.
    pub definitions: Vec<Definition>,
    /// Every ID that it defines. One comes twice only where that is a duplicate.
    pub ids: Vec<Mention>,
    /// The lines that start with an ID and do not define it.
    pub lookalikes: Vec<Lookalike>,
    /// The series of its IDs that its author may number otherwise than they were read.
    pub doubtful_series: Vec<String>,
    /// The texts of the criteria that lack an ID.
    pub unnumbered: Vec<String>,
    /// The IDs whose rows are damaged, and so are not compared with other revisions.
    pub damaged_ids: Vec<Id>,

    pub references: Vec<Reference>,
    pub tasks: Vec<Task>,
    pub mappings: Vec<Mapping>,
    /// The rows of a table of tests that tell of another kind of check, such as an inspection.
    pub other_checks: Vec<Span>,
    /// The other documents that are read for its sake.
    pub links: Vec<Link>,
    /// Each word that looks like the path of a document or a source file, once.
    pub paths: Vec<String>,

    pub ragged_rows: Vec<RaggedRow>,
    /// The lines that open merge conflicts.
    pub conflicts: Vec<Span>,
    /// The parts that could not be read.
    pub unread: Vec<Unread>,
    /// The file by itself shows why each line that starts with an ID does or does not define it.
    pub are_lines_explained: bool,
    /// It follows no format, and is read only for the IDs that others cite.
    pub is_reference: bool,
    /// It restates requirements that another document defines.
    pub is_copy: bool,
    /// It carries a record that the rules of another format apply to.
    pub carries_record: bool,
}

/// One file of a scope that takes up a folder.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Part {
    pub folder: String,
    /// Other names that the folder has had, or is known by.
    pub aliases: Vec<String>,
    /// The kinds of ID that the scope takes from it.
    pub defines: Vec<IdKind>,
    /// Where a file is one requirement, the scope takes only that ID. The file's others, such as its
    /// `AC-1`, are a scope by themselves.
    pub own_id: Option<Id>,
    /// For a copy from the past, its place among such copies, oldest first. It adds to the scope
    /// only the IDs that no later file has.
    pub archived: Option<u32>,
    /// The folder only keeps files together, and guards no ID.
    pub is_loose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// `include` names it.
    Included,
    /// Its file name says requirements.
    Named,
    /// Its folder or its title does.
    Filed,
    Unnamed,
    /// A traceability matrix.
    Matrix,
    /// A plan, a report or the like, which only speaks of requirements.
    Secondary,
    /// It tells of the past, or is an example, so it does not even cite.
    Record,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Link {
    /// As written.
    pub path: String,
    pub reason: Reason,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unread {
    pub span: Span,
    /// Tells it from the document's other such parts, in any revision.
    pub subject: String,
    pub message: String,
    pub help: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lookalike {
    pub mention: Mention,
    /// What follows the ID. `None` in a traceability table, where the line is a citation.
    pub text: Option<String>,
    /// Such as `it stands under "Risks"`.
    pub reason: String,
}

/// A table row, list item or task that names tests, which it links to the IDs that it holds. Or a task
/// that names files.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mapping {
    pub span: Span,
    /// The whole of the task that it is or belongs to, whose IDs count if it has none itself.
    pub task: Option<Span>,
    pub tests: Vec<TestName>,
    /// As written. They also tell tests of one name apart.
    pub files: Vec<String>,
    /// It is ticked, or says that its tests pass, and does not speak of removing or running them.
    pub says_written: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TestName {
    pub span: Span,
    /// Its file, classes or groups, as far as they are written, and last its own name.
    pub parts: Vec<String>,
    /// Only a test is called so, unlike `parse_header` or a quoted phrase.
    pub is_certain: bool,
}

/// A row that has more or fewer cells than its header, in a table where that matters.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RaggedRow {
    pub span: Span,
    pub first_cell: String,
    pub cells: usize,
    pub header: Span,
    pub columns: usize,
}

impl Unread {
    pub fn new(span: Span, subject: &str, message: impl Into<String>, help: &str) -> Self {
        Self { span, subject: subject.into(), message: message.into(), help: help.into() }
    }
}

impl Purpose {
    /// Whether it is known to be a document of requirements before any is found in it.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Included | Self::Named | Self::Filed)
    }
}

impl RaggedRow {
    pub fn all_in<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Vec<Self> {
        let mut ragged = Vec::new();
        for table in tables {
            let Some(header) = &table.header else { continue };
            let columns = header.cells.len();
            for row in table.rows.iter().filter(|row| row.cells.len() != columns) {
                let (first_cell, cells) = (row.value(0).into(), row.cells.len());
                ragged.push(Self {
                    span: row.span,
                    first_cell,
                    cells,
                    header: header.span,
                    columns,
                });
            }
        }
        ragged
    }
}
