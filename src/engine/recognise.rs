//! Which format a document follows, where its path does not settle that.

use std::sync::Arc;

use crate::engine::role::Role;
use crate::formats::convergence::{self, Design, Plan, Record, compact};
use crate::formats::review::Review;
use crate::formats::sequence;
use crate::formats::trace::prd::Prd;
use crate::formats::trace::trd::Trd;
use crate::model::document::{Body, Kind};
use crate::text::data::Syntax;
use crate::text::markdown::Markdown;
use crate::text::source::{Source, Span, Unreadable};

pub struct Content {
    pub kind: Kind,
    pub body: Body,
    pub records: Vec<Record>,
    pub broken_records: Vec<Unreadable>,
}

impl Content {
    pub fn new(kind: Kind, body: Body) -> Self {
        Self { kind, body, records: Vec::new(), broken_records: Vec::new() }
    }

    fn with(mut self, records: impl IntoIterator<Item = Record>) -> Self {
        self.records.extend(records);
        self
    }

    fn defines_something(&self) -> bool {
        match &self.body {
            Body::Prd(prd) => !prd.requirements.is_empty(),
            Body::Trd(trd) => !trd.tasks.is_empty(),
            Body::Design(design) => !design.criteria.is_empty(),
            _ => true,
        }
    }
}

pub fn markdown(source: &Arc<Source>, markdown: &Markdown, role: Role) -> Option<Content> {
    let text = &source.text;
    let reference = || Content::new(Kind::Design, Body::Design(Design::reference(markdown)));
    if role == Role::Reference {
        return Some(reference()).filter(Content::defines_something);
    }
    let embedded = compact::embedded(source, markdown);
    let prd = || {
        Content::new(Kind::Prd, Body::Prd(Prd::read(text, markdown)))
            .with(convergence::prd::record(source, markdown))
    };
    let trd = || Content::new(Kind::Trd, Body::Trd(Trd::read(text, markdown)));
    let review = || Some(Content::new(Kind::Review, Body::Review(Review::read(markdown)?)));
    let design = || Content::new(Kind::Design, Body::Design(Design::read(markdown)));
    let plan = |plan| Content::new(Kind::Plan, Body::Plan(plan));
    let traced = || {
        let defining = Content::defines_something;
        Some(trd()).filter(defining).or_else(|| Some(prd()).filter(defining))
    };
    let by_format = || {
        (Design::record(source, markdown).map(|record| design().with([record])))
            .or_else(|| Plan::read(markdown).map(plan))
            .or_else(|| Some(plan(Plan::default()).with([Plan::record(source, markdown)?])))
            .or_else(review)
            .or_else(|| convergence::prd::record(source, markdown).map(|_| prd()))
            .or_else(|| (!embedded.is_empty() && Design::has_form(markdown)).then(design))
    };
    let carrier =
        || (!embedded.is_empty()).then(|| Content::new(Kind::Convergence, Body::Convergence));
    let content = match role {
        Role::Prd | Role::Trd => {
            let named = if role == Role::Prd { prd() } else { trd() };
            // `cart-prd-review.md` is named after what it reviews.
            let is_bare = !named.defines_something() && named.records.is_empty();
            is_bare
                .then(review)
                .flatten()
                .unwrap_or_else(|| named.with(Design::record(source, markdown)))
        }
        Role::Possible => by_format().or_else(carrier)?,
        Role::Included => traced().or_else(by_format).or_else(carrier)?,
        Role::Source => traced().or_else(by_format).unwrap_or_else(prd),
        Role::Carrier => by_format()
            .or_else(|| convergence::prd::is_titled(markdown).then(prd))
            .unwrap_or_else(reference),
        _ => return None,
    };
    Some(Content { broken_records: embedded.broken, ..content.with(embedded.records) })
}

/// Whether a JSON or YAML file may be ours, judged before it is parsed.
pub fn may_be_ours(text: &str, role: Role) -> bool {
    match role {
        Role::PossibleStore => text.contains("load_state"),
        Role::Included => ["load_state", "nonGoals", "readiness"].iter().any(|k| text.contains(k)),
        _ => matches!(role, Role::Convergence | Role::Store | Role::SequenceReport),
    }
}

pub fn data(source: &Arc<Source>, role: Role) -> Result<Option<Content>, Unreadable> {
    let text = &source.text;
    let guess = if text.trim_start().starts_with('{') { Syntax::Json } else { Syntax::Yaml };
    let root =
        Syntax::named(&source.path).unwrap_or(guess).parse(text, Span::new(0, text.len()))?;
    let sequences = |file| Content::new(Kind::Sequences, Body::Sequences(file));
    let store = || sequences(sequence::File::store(source, &root));
    let record = || {
        Some(
            Content::new(Kind::Convergence, Body::Convergence)
                .with([compact::read(source, &root)?]),
        )
    };
    Ok(match role {
        Role::Store => Some(store()),
        Role::SequenceReport => Some(sequences(sequence::File::saved(source, &root))),
        Role::PossibleStore => sequence::is_store(&root).then(store),
        Role::Included => sequence::is_store(&root).then(store).or_else(record),
        _ => record(),
    })
}
