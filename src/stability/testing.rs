//! Documents for tests.

use crate::model::document::Document;
use crate::model::id::{Definition, Id, IdKind, Mention};
use crate::model::kind::{Ids, Kind};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::Text;
use crate::text::source::{Source, Span};

static KIND: Kind = Kind::new("plain", "document", Ids::Stable, &STANDARD);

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
