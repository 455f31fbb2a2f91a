//! Documents and a history for tests, with no repository.

use std::sync::Arc;

use gix::ObjectId;

use crate::error::Result;
use crate::git::Reach;
use crate::index::history::{History, Version, Versions};
use crate::model::document::Document;
use crate::model::id::{Definition, Id, IdKind, Mention};
use crate::model::kind::{Ids, Kind};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::Text;
use crate::text::source::{Source, Span};

static KIND: Kind = Kind::new("plain", "document", Ids::Stable, &STANDARD);

pub const COMMIT: ObjectId = ObjectId::null(gix::hash::Kind::Sha1);

/// Its texts are `AC-1`, `AC-2` and so on.
pub fn document(texts: &[&str]) -> Document {
    let source = Source::excerpt("a.md".into(), 1, &texts.join("\n"));
    let definitions = source.text.lines().zip(1..).map(|(line, number)| {
        let span = Span::of(line, &source.text);
        let mention = Mention { id: Id::new(&format!("AC-{number}"), IdKind::Criterion), span };
        let text = Text::verbatim(line, span.start);
        Definition::new(mention, &text, &text)
    });
    Document::empty(&source, &KIND).defining(definitions)
}

/// The versions of one document, newest first.
pub struct Line<'a>(pub &'a [&'a [&'a str]]);

impl History for Line<'_> {
    fn committed(&self, _: &str, _: &[ObjectId], _: Reach) -> Result<Versions> {
        let version = |texts: &&[&str]| Version {
            commit: COMMIT,
            in_journal: false,
            state: COMMIT,
            parents: Vec::new(),
            scope: Some(crate::index::scope::Scope::of_document(Arc::new(document(texts)))),
        };
        Ok(Versions { versions: self.0.iter().map(version).collect(), gap: None })
    }

    fn versions(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions> {
        self.committed(path, tips, reach)
    }

    fn file_versions(&self, _: &str, _: &[ObjectId]) -> Result<Vec<Version>> {
        Ok(Vec::new())
    }

    fn authored(&self, _: ObjectId) -> Result<i64> {
        Ok(0)
    }

    fn parent(&self, _: ObjectId) -> Option<ObjectId> {
        None
    }

    fn merge_base(&self, _: ObjectId, _: ObjectId) -> Option<ObjectId> {
        None
    }

    fn branch_tips(&self) -> Result<Vec<ObjectId>> {
        Ok(Vec::new())
    }

    fn default_branches(&self) -> Result<Vec<ObjectId>> {
        Ok(Vec::new())
    }

    fn source(&self, _: ObjectId, _: &str, _: &Source) -> Result<Option<Arc<Source>>> {
        Ok(None)
    }

    fn is_shallow(&self) -> bool {
        false
    }
}
