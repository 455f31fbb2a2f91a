//! The status that a story gives itself, the one in `sprint-status.yaml`, and whether they agree.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::format::{PAGE, STORY_FILE};
use super::ids::{STORY, epic_numbered};
use super::place;
use super::story::Story;
use crate::formats::File;
use crate::formats::format::Input;
use crate::model::document::Document;
use crate::model::facts::{Facts, Unread};
use crate::model::finding::Finding;
use crate::model::id::{Definition, Id, Mention};
use crate::model::reference::{Author, Reference, Role};
use crate::model::rule::{Rule, Severity};
use crate::model::task::Claim;
use crate::syntax::page::Page;
use crate::text::markdown::fold;
use crate::text::prose::{count, quote, shorten};
use crate::text::source::Span;
use crate::text::vocabulary::strip_word;

/// A status is a word or three. What follows is a remark.
const LONGEST_STATUS: usize = 24;

pub static STORY_STATUS: Rule = Rule {
    name: "story-status",
    severity: Severity::Nit,
    summary: "A BMAD story, its boxes and `sprint-status.yaml` disagree",
    details: "The story is done while a task is open, or not begun while every task is ticked, or the \
              sprint has it at another stage. Words for one stage agree, such as `Ready for Review` and \
              `review`, and a word that is not known is not judged.",
    example: ["Status: done", "Status: in-progress"],
    reads: Some(|document| std::ptr::eq(document.kind, &STORY_FILE)),
    ..Rule::PLAIN
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    NotBegun,
    InProgress,
    Review,
    Done,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Declared {
    pub text: String,
    span: Span,
    stage: Option<Stage>,
}

impl Declared {
    pub fn new(text: &str, span: Span) -> Self {
        const STAGES: [(Stage, &str); 4] = [
            (Stage::Review, "review|in review|ready for review|code review|needs review"),
            (Stage::Done, "done|complete|completed|ready for done"),
            (Stage::InProgress, "in progress|inprogress"),
            (Stage::NotBegun, "backlog|draft|drafted|ready for dev|ready for development|todo"),
        ];
        let folded = fold(text);
        let is_it = |(_, words): &(Stage, &str)| {
            words.split('|').any(|word| strip_word(&folded, word).is_some())
        };
        let stage = STAGES.into_iter().find(is_it).map(|(stage, _)| stage);
        Self { text: shorten(text, LONGEST_STATUS), span, stage }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SprintEntry {
    /// The name of the story's file, without its extension.
    pub key: String,
    pub story: Id,
    pub declared: Declared,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sprint(pub Vec<SprintEntry>);

/// A story's status in a sprint, with the file that has it.
pub type InSprint<'a> = (&'a Document, &'a Declared);

/// `None` when it has no `development_status`.
pub fn read_sprint(input: &Input) -> Option<File> {
    const KEY: &str = "development_status";
    let source = Some(input.source).filter(|source| source.text.contains(KEY))?;
    let data = match input.data() {
        Ok(data) => data,
        // Agents write it by hand, and nothing that blocks rests on it.
        Err(error) => {
            let message = format!("no story's status was read from this file: {}", error.cause);
            let unread = vec![Unread::new(error.span, "sprint", message, "make it valid YAML")];
            return Some(Document::new(source, &PAGE, Facts { unread, ..Facts::default() }).into());
        }
    };
    let (mut entries, mut page) = (Vec::new(), Page::default());
    for (key, value) in data.get(KEY)?.entries() {
        let status = value.as_str().or_else(|| value.get("status")?.as_str());
        let Some((name, status)) = key.as_scalar().zip(status) else { continue };
        let Some(number) = place::story_number(name) else { continue };
        let (story, declared) = (Id::new(&number, STORY), Declared::new(status, value.span));
        let mention = Mention { id: story.clone(), span: key.span };
        let reference = Reference::new(mention, Role::Field, Author::File);
        page.references.push(Reference { is_editable: false, ..reference });
        entries.push(SprintEntry { key: name.into(), story, declared });
    }
    Some(File::new(Document::new(source, &PAGE, page.facts(Vec::new())), Sprint(entries)))
}

/// A story that is done, by its own word or by the sprint's, claims each of its criteria.
pub fn claims(document: &Document, story: &Story, sprint: Option<InSprint>) -> Vec<Claim> {
    let own = story.declared.as_ref().map(|declared| (document, declared));
    let mut statuses = own.into_iter().chain(sprint);
    let Some((file, done)) = statuses.find(|(_, status)| status.stage == Some(Stage::Done)) else {
        return Vec::new();
    };
    let by = format!("story {}", story.id);
    let claim =
        |own: &Definition| Claim::new(document.path(), &own.id, file.source.at(done.span), &by);
    document.definitions.iter().filter(|own| !own.is_placeholder).map(claim).collect()
}

/// The stories that are in review or done, and their epics. The next round of planning writes over
/// `epics.md`, and their files stay.
pub fn built<'a>(stories: impl Iterator<Item = &'a Story>) -> FxHashSet<Id> {
    let is_built = |own: &Declared| matches!(own.stage, Some(Stage::Review | Stage::Done));
    let built = stories.filter(|story| story.declared.as_ref().is_some_and(is_built));
    built.flat_map(|story| [story.id.clone(), epic_numbered(story.id.series())]).collect()
}

pub fn disagreements(document: &Document, story: &Story, sprint: Option<InSprint>) -> Vec<Finding> {
    let Some(own) = story.declared.as_ref().filter(|own| own.stage.is_some()) else {
        return Vec::new();
    };
    let finding = |subject, but: String| {
        let message = format!("story {} says {}, but {but}", story.id, quote(&own.text));
        STORY_STATUS.at(document.source.at(own.span), message).id(&story.id).subject(subject)
    };
    let tasks = story.tasks(document);
    let open: Vec<_> = tasks.iter().filter(|task| !task.is_done() && !task.is_optional).collect();
    let by_boxes = match (own.stage, open.first()) {
        (Some(Stage::Done), Some(first)) => Some(
            finding("boxes", format!("has {} open", count(open.len(), "task")))
                .related(document.source.at(first.span), "not ticked")
                .help("tick what was done, and strike out what was dropped"),
        ),
        (Some(Stage::NotBegun), None) if !tasks.is_empty() => Some(
            finding("boxes", "every task is ticked".into()).help("bring its status up to date"),
        ),
        _ => None,
    };
    let differing = sprint.filter(|(_, other)| other.stage.is_some() && other.stage != own.stage);
    let by_sprint = differing.map(|(file, other)| {
        finding("sprint", format!("the sprint has it as {}", quote(&other.text)))
            .related(file.source.at(other.span), "its status in the sprint")
            .help("bring the one that is behind up to date")
    });
    by_boxes.into_iter().chain(by_sprint).collect()
}
