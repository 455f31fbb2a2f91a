//! The definitions in one heading, list item or paragraph, in a PRD or any other format.

use super::numbers::past_enumerator;
use super::schemes::STANDARD;
use super::sections::{continues_a_mention, unnumbered};
use crate::model::id::{Definition, IdKind, IdScheme, Mention};
use crate::text::markdown::{Block, Mark, Text, past_shortcode, remarks, strip_separator};
use crate::text::phrases::{asks, is_among, obliges};
use crate::text::source::Span;
use crate::text::vocabulary::strip_word;

/// A line that starts with an ID, as a definition does.
pub struct Opening {
    pub definition: Definition,
    /// Its remarks in parentheses or brackets, and a `MUST` after the ID.
    pub tags: Vec<String>,
    /// A colon or dash follows the ID.
    pub is_separated: bool,
    /// Some text does, besides remarks.
    pub is_titled: bool,
    /// `AC-2 (a)`, which is one part of `AC-2`.
    pub is_part: bool,
    /// It is a line of a table of contents.
    pub is_link: bool,
}

impl Opening {
    pub fn plain(definition: Definition) -> Self {
        let (is_part, is_link) = Default::default();
        Self { definition, tags: Vec::new(), is_separated: true, is_titled: true, is_part, is_link }
    }
}

/// An ID at the start of a line, and what follows it.
struct Start<'a> {
    mention: Mention,
    /// From the ID on.
    line: &'a str,
    /// From the end of the ID on.
    rest: &'a str,
    /// Past the separator too, when there is one.
    wording: Option<&'a str>,
    /// Brackets or the code that follows set the ID apart, as a separator would.
    is_set_apart: bool,
}

impl<'a> Start<'a> {
    /// Symbols, and a word such as `Requirement`, may stand before the ID.
    fn of(scheme: &IdScheme, text: &Text, line: &'a str) -> Option<Self> {
        const LABELS: [&str; 7] =
            ["requirement", "user story", "story", "use case", "feature", "criterion", "requisito"];
        let line = past_remark(text, past_enumerator(line).unwrap_or(line));
        let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
        let labelled =
            || LABELS.iter().find_map(|label| strip_word(line, label)?.strip_prefix(' '));
        let (line, (mention, rest)) = match scheme.leading(text, line) {
            Some(found) => (line, found),
            None => labelled().and_then(|line| Some((line, scheme.leading(text, line)?)))?,
        };
        let is_bracketed = rest.starts_with([']', '】', '」']);
        let rest = rest.trim_start_matches([']', '】', '」']);
        let is_set_apart = is_bracketed || text.opening(rest.trim_start(), &Mark::Code).is_some();
        let is_ours = matches!(mention.id.kind(), IdKind::Criterion | IdKind::Requirement);
        let wording = strip_separator(past_obligation(rest));
        let defines = is_ours && !continues_a_mention(scheme, rest);
        defines.then_some(Self { mention, line, rest, wording, is_set_apart })
    }

    /// Its text runs to `end`, an offset of `text`.
    fn opening(self, text: &Text, end: usize) -> Opening {
        let from = Span::of(self.wording.unwrap_or(self.rest), text).start.min(end);
        let (between, wording) =
            (&text[Span::of(self.rest, text).start.min(from)..from], &text[from..end]);
        // A remark in the middle of a sentence is about that part of it.
        let closing = wording.trim_end_matches(['.', ' ', '\n']);
        let tagged = closing.ends_with([')', ']']) || closing.trim_start().starts_with(['(', '[']);
        let tags = remarks(between).chain(remarks(closing).filter(|_| tagged));
        let obligation = self.rest[..self.rest.len() - past_obligation(self.rest).len()].trim();
        let tags = tags.chain((!obligation.is_empty()).then_some(obligation));
        let tags = tags.map(String::from).collect();
        let is_link = text.marked_in(&self.line[..1]).any(|(linked, mark)| {
            let Mark::Link(to, _) = mark else { return false };
            to.starts_with('#') || linked.len() > self.mention.id.as_str().len()
        });
        let untagged = wording.trim_start();
        let is_remark = untagged.starts_with(['(', '['])
            && untagged.find([')', ']']) == Some(closing.trim_start().len().saturating_sub(1));
        Opening {
            is_separated: self.wording.is_some(),
            is_titled: wording.contains(char::is_alphanumeric) && !is_remark,
            is_part: opens_with_part(self.rest.trim_start_matches([' ', '*'])),
            is_link,
            definition: Definition::new(self.mention, text, wording),
            tags,
        }
    }
}

/// `(a)` or `(iv)`.
fn opens_with_part(text: &str) -> bool {
    let Some((part, _)) = text.strip_prefix('(').and_then(|rest| rest.split_once(')')) else {
        return false;
    };
    part.bytes().all(|byte| byte.is_ascii_lowercase())
        && (part.len() == 1 || super::numbers::is_roman(part))
}

/// What follows the word in brackets that `[P1] **FR-2**: text` or `(New) **FR-2**: text` starts with.
pub fn past_remark<'a>(text: &Text, line: &'a str) -> &'a str {
    let remark = line.strip_prefix(['(', '[']).and_then(|rest| rest.split_once([')', ']']));
    // `[R1] **UTF-8** shall` starts with its ID.
    let is_a_tag = |word: &str| {
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
        word.chars().all(char::is_alphabetic) || matches!(letters, "P" | "US")
    };
    let rest = remark.filter(|(word, _)| is_a_tag(word));
    let is_an_id = |rest: &&str| {
        text.opening(rest, &Mark::Strong).is_some() && super::numbers::prefixed(rest).is_some()
    };
    rest.map(|(_, rest)| rest.trim_start()).filter(is_an_id).unwrap_or(line)
}

/// `FR-1 MUST: text`.
fn past_obligation(rest: &str) -> &str {
    let word =
        rest.trim_start().split(|c: char| !c.is_ascii_uppercase()).next().unwrap_or_default();
    let after = &rest.trim_start()[word.len()..];
    let is_tag = is_among(word, "MUST SHOULD MAY SHALL COULD") && strip_separator(after).is_some();
    if is_tag { after } else { rest }
}

/// What a heading or a first cell defines. It needs no separator, but `FR-1 → Title` only points to it.
pub fn heading(scheme: &IdScheme, text: &Text) -> Option<Opening> {
    let numbered = text.trim_start_matches(|c: char| !c.is_alphabetic() && c != ':');
    let start = Start::of(scheme, text, unnumbered(past_shortcode(numbered).unwrap_or(text)))?;
    let is_pointer =
        start.rest.trim_start().starts_with('→') && !STANDARD.starts_with_id(start.line);
    let is_glued =
        start.rest.starts_with(char::is_alphabetic) && !start.mention.id.as_str().contains('-');
    (!is_pointer && !is_glued).then(|| start.opening(text, text.len()))
}

/// What a list item or paragraph defines: each of its lines that starts with an ID and goes on as a
/// definition does, up to the next such line.
pub fn openings(scheme: &IdScheme, block: &Block) -> Vec<Opening> {
    let text = &block.text;
    let mut starts: Vec<(usize, Start)> = Vec::new();
    let mut above = "";
    for (number, line) in text.lines().enumerate() {
        // After a first line that is prose, an ID starts a line only because the text wrapped there.
        let is_bold = text.opening(line, &Mark::Strong).is_some();
        let is_listed = block.is_paragraph() && (!starts.is_empty() || above.ends_with(':'))
            || past_enumerator(line).is_some();
        let may_open = number == 0 || is_bold || is_listed;
        let defines = |start: &Start| {
            let is_bold = is_bold || text.opening(start.line, &Mark::Strong).is_some();
            match start.wording {
                Some(_) => !is_wrapped(above, start.rest, starts.first().map(|own| own.1.rest)),
                None if runs_on(above) && starts.is_empty() => false,
                None => goes_on_as_a_definition(start, block.is_item() && number == 0, is_bold),
            }
        };
        if may_open && let Some(start) = Start::of(scheme, text, line).filter(defines) {
            starts.push((Span::of(line, text).start, start));
        }
        above = line.trim_end();
    }
    let ends: Vec<_> = starts.iter().skip(1).map(|start| start.0).chain([text.len()]).collect();
    starts.into_iter().zip(ends).map(|((_, start), end)| start.opening(text, end)).collect()
}

fn runs_on(line: &str) -> bool {
    line.ends_with(|c: char| c.is_alphabetic() || c == ',')
}

/// Whether an ID only closes the sentence or the bracket of the line `above`, as `AC2) and …` may.
/// `rest` follows it. A list may be written that way, and then so is its `first` line.
pub fn is_wrapped(above: &str, rest: &str, first: Option<&str>) -> bool {
    let closes = |rest: &str| rest.starts_with(['.', ')']);
    runs_on(above) && closes(rest) && !first.is_some_and(closes)
}

/// With no separator, a sentence of its own must follow: `FR-2 for publishing` only speaks of one.
fn goes_on_as_a_definition(start: &Start, is_item: bool, is_bold: bool) -> bool {
    let mut rest = start.rest.trim_start();
    while let Some((_, after)) =
        rest.strip_prefix(['(', '[']).and_then(|inside| inside.split_once([')', ']']))
    {
        rest = after.trim_start();
    }
    let is_apart = is_bold || start.is_set_apart || start.rest.starts_with(' ');
    let first = rest.split(' ').next().unwrap_or_default();
    match rest.chars().find(|c| c.is_alphanumeric()) {
        None => is_bold,
        Some(_) if is_bold && start.is_set_apart => true,
        Some(_) if is_bold && obliges(rest) && !obliges(first) => true,
        Some(c) if c.is_lowercase() => {
            is_bold && is_item && is_among(first, "the a an when if users") && asks(rest)
        }
        Some(c) if c.is_numeric() => is_bold,
        Some(_) => {
            is_apart
                && (is_item || is_bold || start.is_set_apart || obliges(rest) && !obliges(first))
        }
    }
}

/// The requirements and criteria of the standard scheme. Only the first part of one defines it.
pub fn definitions_in(block: &Block) -> Vec<Definition> {
    let is_first = || ["(a)", "(i)"].iter().any(|marker| block.text.contains(marker));
    let opens_its_whole = block.depth == 0 && is_first();
    let is_later = |found: &Opening| found.is_part && !opens_its_whole;
    let found = openings(&STANDARD, block).into_iter().filter(|found| !is_later(found));
    found.map(|found| found.definition).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_a_letter_or_a_roman_numeral() {
        for (text, is_part) in
            [("(b) x", true), ("(viii) x", true), ("(new) x", false), ("() x", false)]
        {
            assert_eq!(opens_with_part(text), is_part, "{text}");
        }
    }
}
