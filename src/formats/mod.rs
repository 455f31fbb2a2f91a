//! A folder for each format, and the one list of them. No format imports another.

pub mod bmad;
mod classify;
pub mod convergence;
pub mod format;
pub mod gsd;
pub mod kairos;
pub mod kiro;
mod numbered;
pub mod one_per_file;
pub mod openspec;
pub mod project;
pub mod requirements;
pub mod review;
pub mod sequence;
pub mod spec_kit;
mod task_table;
pub mod trace;

use std::io::BufRead;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

pub use self::classify::{
    PLACES, classify, folder_of, journalled, linked, owner, skipped, unnamed,
};
use self::format::{Format, Input, Reading};
pub use self::project::Project;
pub use self::trace::exports::{Located, Settings, locate};
pub use self::trace::unlisted_status;
use crate::error::{Error, Result};
use crate::model::document::Document;
use crate::model::id::Id;
use crate::model::kind::Kind;
use crate::model::rule::{Chapter, Rule};
use crate::rules;
use crate::text::path::RepoPath;
use crate::text::prose;
use crate::text::source::Unreadable;

/// A file is offered to them in this order, which is also that of their status tables.
pub static FORMATS: &[&Format] = &[
    &kiro::FORMAT,
    &openspec::FORMAT,
    &spec_kit::FORMAT,
    &bmad::FORMAT,
    &gsd::FORMAT,
    &trace::FORMAT,
    &kairos::FORMAT,
    &convergence::FORMAT,
    &review::FORMAT,
    &sequence::FORMAT,
    &one_per_file::FORMAT,
    &requirements::FORMAT,
];

/// One of the types that `Detail` may hold.
pub trait InDetail: Into<Detail> {
    fn of(detail: &Detail) -> Option<&Self>;
}

macro_rules! details {
    ($($name:ident($held:ty),)+) => {
        /// What only a format's own rules read of a file.
        #[derive(Debug, Default, Serialize, Deserialize)]
        pub enum Detail {
            #[default]
            None,
            $($name(Box<$held>),)+
        }

        $(impl From<$held> for Detail {
            fn from(held: $held) -> Self {
                Self::$name(held.into())
            }
        }

        impl InDetail for $held {
            fn of(detail: &Detail) -> Option<&Self> {
                if let Detail::$name(held) = detail { Some(held) } else { None }
            }
        })+
    };
}

details! {
    Beads(trace::beads::Export),
    BmadPlan(bmad::Plan),
    BmadSprint(bmad::Sprint),
    BmadStory(bmad::Story),
    Design(convergence::Design),
    Kairos(kairos::KairosFile),
    OpenSpec(openspec::Spec),
    Review(review::Review),
    Sequences(sequence::SequenceFile),
    SpecKit(spec_kit::Markers),
    Trd(trace::trd::Trd),
    WorkPlan(convergence::Plan),
}

/// All that was read of one file.
#[derive(Debug)]
pub struct File {
    pub document: Arc<Document>,
    pub detail: Detail,
    /// A document of any format may carry these.
    pub records: Vec<convergence::Record>,
}

impl File {
    pub fn new(document: Document, detail: impl Into<Detail>) -> Self {
        Self { document: document.into(), detail: detail.into(), records: Vec::new() }
    }

    pub fn detail<T: InDetail>(&self) -> Option<&T> {
        T::of(&self.detail)
    }
}

/// In the cache, a document's kind is its place among `kinds()`.
impl Serialize for File {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Document { source, kind, facts, damage, content: _ } = &*self.document;
        let kind = kinds().position(|own| std::ptr::eq(own, *kind));
        let kind = kind.ok_or_else(|| ser::Error::custom("a kind of no format"))?;
        (kind, source, facts, damage, &self.detail, &self.records).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for File {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (kind, source, facts, damage, detail, records) =
            Deserialize::deserialize(deserializer)?;
        let kind = kinds().nth(kind).ok_or_else(|| de::Error::custom("a kind of no format"))?;
        let document = Document { source, content: None, kind, facts, damage }.into();
        Ok(Self { document, detail, records })
    }
}

impl From<Document> for File {
    fn from(document: Document) -> Self {
        Self::new(document, Detail::None)
    }
}

impl Deref for File {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl DerefMut for File {
    fn deref_mut(&mut self) -> &mut Document {
        Arc::make_mut(&mut self.document)
    }
}

/// The reading of the first format that is sure of a file, or else of the last that takes it.
pub fn read(input: &Input) -> Result<Option<Reading>, Unreadable> {
    let (mut found, mut skipped) = (None, None);
    for format in FORMATS {
        match (format.read)(input)? {
            Some(Reading::Sure(file)) => {
                found = Some(file);
                break;
            }
            Some(Reading::Fallback(file)) => found = Some(file),
            Some(Reading::Skipped(reason)) => skipped = skipped.or(Some(reason)),
            None => {}
        }
    }
    let Some(mut file) = found else { return Ok(skipped.map(Reading::Skipped)) };
    convergence::add_records(input, &mut file);
    Ok(Some(Reading::Sure(file)))
}

/// Reads a file of a kind that is streamed.
pub fn stream(kind: &Kind, path: &RepoPath, input: &mut dyn BufRead) -> File {
    if *kind == kairos::KAIROS { kairos::json_era(path) } else { trace::read::export(path, input) }
}

/// Whether `id`, written in this document, means what another file of its scope defines.
pub fn shares(project: &Project, document: &Document, id: &Id) -> bool {
    kairos::shares(document.path(), id) && trace::shares(project, document, id)
}

/// In the order of the rule reference.
pub fn chapters() -> impl Iterator<Item = &'static Chapter> {
    let own = FORMATS.iter().map(|format| &format.chapter);
    rules::CHAPTERS.iter().chain(own).filter(|chapter| !chapter.rules.is_empty())
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    chapters().flat_map(|chapter| chapter.rules.iter().copied())
}

pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    FORMATS.iter().flat_map(|format| format.kinds.iter().copied())
}

pub fn find(name: &str) -> Result<&'static Rule> {
    rules().find(|rule| rule.name == name).ok_or_else(|| {
        let nearest = prose::nearest(name, rules().map(|rule| rule.name)).unwrap_or_default();
        Error::new(format!("unknown rule `{name}`"))
            .help(format_args!("did you mean {nearest}? `reqgate explain` lists them all"))
    })
}
