//! A citation as one document writes it, before anything is known of the document that it means.

use serde::{Deserialize, Serialize};

use super::id::Citation;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reference {
    pub citation: Citation,
    pub role: Role,
    pub by: Author,
    /// What recognises its author in another revision, where the author's name does not.
    pub anchor: Option<String>,
    /// The words or paths right next to it that may name the feature whose ID it is.
    pub feature: Vec<String>,
    /// The words further off that may name another feature, which would put its meaning in doubt.
    pub beside: Vec<String>,
    /// Its author builds what it names, and does not only speak of it.
    pub is_planned: bool,
    /// False where a file's name repeats the ID, since a fix does not rename files.
    pub is_editable: bool,
}

/// Where a citation stands. That decides where its ID is looked for, and what follows when it is not there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// A tag or a `Requirements:` line, about its own feature. A missing ID blocks.
    Tag,
    /// Prose about its own feature. A missing ID is a nit.
    Prose,
    /// Prose that says that something was moved or removed. A missing ID is not cited at all.
    Note,
    /// It is about its own feature, and its format's rules say whether the ID must exist.
    Field,
    /// A cell of a traceability table, about any document nearby. A missing ID blocks.
    Cell,
    /// Prose about any document nearby. A missing ID passes.
    Text,
}

/// What a message says is citing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Author {
    File,
    /// One of the document's tasks, by its place among them.
    Task(usize),
    /// Such as `TRD-004` or `the mapping`.
    Named(String),
}

impl Reference {
    pub fn new(citation: impl Into<Citation>, role: Role, by: Author) -> Self {
        Self {
            citation: citation.into(),
            role,
            by,
            anchor: None,
            feature: Vec::new(),
            beside: Vec::new(),
            is_planned: false,
            is_editable: true,
        }
    }

    pub fn field(citation: impl Into<Citation>, by: impl ToString) -> Self {
        Self::new(citation, Role::Field, Author::Named(by.to_string()))
    }

    pub fn task(&self) -> Option<usize> {
        if let Author::Task(task) = self.by { Some(task) } else { None }
    }
}
