//! The ID that a whole file has: in its front matter, its title or its name.

use crate::formats::format::Input;
use crate::formats::numbered::{self, REQUIREMENTS};
use crate::model::document::Document;
use crate::model::facts::{Part, Purpose};
use crate::model::id::{Definition, Families, Id, IdKind, Mention};
use crate::model::kind::Reason;
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::lists::Notation;
use crate::syntax::requirements::family::{is_known, is_possible, is_short};
use crate::syntax::requirements::purpose;
use crate::syntax::schemes::OPEN;
use crate::syntax::{front_matter, openings};
use crate::text::markdown::{Block, Markdown, Text};
use crate::text::path;
use crate::text::phrases::{self, is_among, names_bookkeeping, says_superseded};
use crate::text::source::Span;

/// What the folders above a file say that it is.
fn folder_purpose(file: &str) -> Purpose {
    purpose::of_path(&path::child(path::parent(file), "x.md"))
}

/// The `REQ-009` of `REQ-009-export.md` or `req-009_export.md`.
fn id_in_name(file: &str) -> Option<Id> {
    let stem = path::stem(file);
    let mut ends = stem.match_indices(['-', '_', ' ']).map(|(at, _)| at).chain([stem.len()]);
    ends.find_map(|end| OPEN.parse_any_case(&stem[..end]))
}

/// Whether a file's name alone makes it a requirement, since its folder is one of requirements.
pub fn is_named_so(file: &str, families: &Families) -> bool {
    let is_filed = || folder_purpose(file) == Purpose::Filed && !purpose::is_in_a_workflow(file);
    path::is_markdown(file)
        && id_in_name(file).is_some_and(|id| may_number(&id, families) && is_filed())
}

fn may_number(id: &Id, families: &Families) -> bool {
    /// `PRD-003` numbers a document, and `SPRINT-3` a period.
    const OTHERS: &str =
        "PRD SRS BRD SPEC PHASE SPRINT PART CHAPTER SECTION WEEK DRAFT REV VERSION";
    let is_own_word = !is_short(id) && id.as_str().contains('-') && !is_among(id.family(), OTHERS);
    is_possible(id, families) && (is_known(id) || families.requires(id.as_str()) || is_own_word)
}

/// `None` unless the file is one requirement.
pub fn read(input: &Input) -> Option<Document> {
    let Input { source, class, families, markdown } = *input;
    let markdown =
        markdown.filter(|_| *class.kind == REQUIREMENTS || class.reason == Reason::Included)?;
    let (file, fields) = (&*source.path, front_matter::values(&source.text, markdown));
    let field = |names| fields.iter().find(|(key, _)| is_among(key, names)).map(|(_, text)| text);
    let in_field = field("id uid").and_then(|text| OPEN.leading(text, text));
    let in_field = in_field.filter(|(_, rest)| rest.is_empty()).map(|(mention, _)| mention);
    let title = markdown.title().or(field("title"));
    let titled = title.and_then(|title| openings::heading(&OPEN, title)).map(|own| own.definition);
    let in_title = titled.as_ref().map(Definition::mention);
    let in_name = id_in_name(file);
    let is_stated = in_field.is_some()
        || in_title.as_ref().is_some_and(|own| Some(&own.id) == in_name.as_ref());
    let unwritten = in_name.map(|id| Mention { id, span: Span::empty(0) });
    let mention =
        in_field.or(in_title).or(unwritten).filter(|own| may_number(&own.id, families))?;
    let is_one = match folder_purpose(file) {
        Purpose::Filed => true,
        Purpose::Unnamed => {
            is_stated && (is_known(&mention.id) || families.requires(mention.id.as_str()))
        }
        _ => false,
    };
    if !is_one || path::parent(file).is_empty() {
        return None;
    }

    let document = numbered::read(input, markdown, &REQUIREMENTS);
    // Under `Related` or `Depends on`, a line that starts with another requirement's ID only cites it.
    let is_links = |name: &str| name.split(' ').next().is_some_and(names_bookkeeping);
    let links: Vec<_> = markdown.sections(is_links).map(|own| own.span()).collect();
    let is_link = |own: &Definition| {
        own.id.family() == mention.id.family()
            && links.iter().any(|link| link.contains(own.span.start))
    };
    let is_title = |own: &Definition| titled.as_ref().is_some_and(|title| title.span == own.span);
    let only_cites = |own: &Definition| own.id != mention.id && (is_link(own) || is_title(own));
    let (cited, mut definitions): (Vec<_>, Vec<_>) =
        document.definitions.iter().cloned().partition(only_cites);
    if definitions.iter().all(|own| own.id != mention.id) {
        let text =
            titled.map(|own| own.text).or(title.map(|title| title.to_string())).unwrap_or_default();
        let mut whole = Definition::new(mention.clone(), &Text::default(), &text);
        let defines =
            |block: &&Block| definitions.iter().any(|own| block.span.contains(own.span.start));
        let body = markdown.blocks.iter().take_while(|block| !defines(block));
        body.filter(|block| !block.is_heading()).for_each(|block| whole.describe(&block.text));
        for criterion in definitions.iter_mut().filter(|own| own.id.kind() == IdKind::Criterion) {
            criterion.parent.get_or_insert_with(|| mention.id.clone());
        }
        definitions.insert(0, whole);
    }
    if let Some(note) = supersession(&fields, markdown) {
        definitions.iter_mut().filter(|own| own.id == mention.id).for_each(|own| own.retire(&note));
    }
    let mut document = document.defining(definitions);
    let in_fields = fields.iter().flat_map(|(_, text)| OPEN.all_in(text));
    let in_fields =
        in_fields.filter(|own| document.ids.iter().all(|defined| defined.span != own.first.span));
    let citations = cited.iter().map(|own| own.mention().into()).chain(in_fields);
    let references: Vec<_> =
        citations.map(|own| Reference::new(own, Role::Text, Author::File)).collect();
    document.references.extend(references);
    document.purpose = document.purpose.filter(|own| own.is_named()).or(Some(Purpose::Filed));
    let folder = path::parent(file).into();
    document.part = Some(Part { folder, own_id: Some(mention.id), ..Part::default() });
    Some(document)
}

/// What the front matter, or a line above the first section, says of the file being superseded.
fn supersession(fields: &[(String, Text)], markdown: &Markdown) -> Option<String> {
    let field = |name| fields.iter().find(|(key, _)| key == name).map(|(_, text)| &**text);
    let successor = field("superseded by").filter(|id| OPEN.first(id).is_some());
    let opening =
        markdown.blocks.iter().take_while(|own| own.heading_level().is_none_or(|level| level == 1));
    let mut lines = opening.flat_map(|block| block.text.lines());
    let status = field("status").filter(|own| says_superseded(own));
    let said = status.or_else(|| lines.find_map(phrases::supersession));
    successor.map(|id| format!("superseded by {id}")).or(said.map(String::from))
}
