//! Comments and the titles of tests, found without a grammar.

use crate::model::code::Form;
use crate::text::phrases::is_among;
use crate::text::source::Span;

pub struct CommentSyntax {
    line: &'static [&'static str],
    block: &'static [(&'static str, &'static str)],
}

const C_BLOCK: (&str, &str) = ("/*", "*/");

pub static SLASHES: CommentSyntax = CommentSyntax { line: &["//"], block: &[C_BLOCK] };
pub static PHP: CommentSyntax = CommentSyntax { line: &["//", "# "], block: &[C_BLOCK] };
pub static MARKUP: CommentSyntax =
    CommentSyntax { line: &["//"], block: &[C_BLOCK, ("<!--", "-->")] };
pub static HASH: CommentSyntax = CommentSyntax { line: &["#"], block: &[("<#", "#>")] };
pub static DASHES: CommentSyntax =
    CommentSyntax { line: &["--"], block: &[("--[[", "]]"), ("{-", "-}"), C_BLOCK] };
pub static SEMICOLON: CommentSyntax = CommentSyntax { line: &[";"], block: &[] };
pub static PERCENT: CommentSyntax = CommentSyntax { line: &["%"], block: &[] };
/// Tags and titles are prose too.
pub static GHERKIN: CommentSyntax =
    CommentSyntax { line: &["#", "@", "Feature:", "Scenario"], block: &[] };

/// The length of the string that starts `rest`. A quote that its line does not close is none: it is
/// an apostrophe, a lifetime or a prime.
fn string_len(rest: &[u8]) -> Option<usize> {
    let quote = *rest.first().filter(|quote| b"\"'`".contains(quote))?;
    if rest.starts_with(&[quote; 3]) {
        let end = memchr::memmem::find(&rest[3..], &[quote; 3]);
        return Some(end.map_or(rest.len(), |end| end + 6));
    }
    let mut at = 1;
    loop {
        match *rest.get(at)? {
            b'\\' => at += 2,
            b'\n' => return None,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// Splits off the name, perhaps with dots in it, that starts `text`.
fn split_word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    text.split_at(end.unwrap_or(text.len()))
}

/// The titles and names that the lines of a test file declare, such as RSpec's `it "boards"`, C#'s
/// `void Boards()` and its `DisplayName`. Any other string may be data.
pub fn titles(text: &str) -> impl Iterator<Item = (Span, Form)> {
    /// A title follows one of these at the start of a line.
    const OPENERS: &str = "it describe context specify scenario feature test testwidgets test_that \
                           test_case section group should rspec.describe";
    /// A name follows one of these.
    const KEYWORDS: &str = "void task fun func function def class";
    let quoted = move |rest: &str| {
        let rest = rest.trim_start_matches([' ', '(', '=']);
        Some((Span::of(&rest[..string_len(rest.as_bytes())?], text), Form::Text))
    };
    // Every ID has a digit.
    let lines = text.lines().filter(|line| line.contains(|c: char| c.is_ascii_digit()));
    lines.map(str::trim_start).filter_map(move |line| {
        if let Some((_, shown)) =
            line.split_once("DisplayName").filter(|_| line.starts_with(['[', '@']))
        {
            return quoted(shown);
        }
        let (mut word, mut rest) = split_word(line.trim_start_matches('@'));
        if is_among(&word.to_ascii_lowercase(), OPENERS) {
            return quoted(rest);
        }
        loop {
            let is_keyword = is_among(&word.to_ascii_lowercase(), KEYWORDS);
            let next = rest.strip_prefix(' ').filter(|_| !word.is_empty())?.trim_start();
            (word, rest) = split_word(next);
            if is_keyword {
                return quoted(next).or(Some((Span::of(word, text), Form::Name)));
            }
        }
    })
}

impl CommentSyntax {
    /// What starts a comment of one line.
    pub fn opener(&self) -> &'static str {
        self.line[0]
    }

    fn len_at(&self, rest: &[u8]) -> Option<usize> {
        let opens = |open: &str| rest.starts_with(open.as_bytes());
        if let Some((open, close)) = self.block.iter().find(|(open, _)| opens(open)) {
            let end = memchr::memmem::find(&rest[open.len()..], close.as_bytes());
            return Some(end.map_or(rest.len(), |end| open.len() + end + close.len()));
        }
        let is_line = self.line.iter().any(|open| opens(open));
        is_line.then(|| memchr::memchr(b'\n', rest).unwrap_or(rest.len()))
    }

    pub fn find(&self, text: &str) -> Vec<Span> {
        let (bytes, mut at, mut found) = (text.as_bytes(), 0, Vec::new());
        while at < bytes.len() {
            // `\"`, `$#` and `https://` open nothing.
            let is_inert = at > 0 && matches!(bytes[at - 1], b'\\' | b'$' | b':');
            if let Some(len) = self.len_at(&bytes[at..]).filter(|_| !is_inert) {
                found.push(Span::new(at, at + len));
                at += len;
            } else if at > 0 && bytes[at - 1] == b'\\' {
                at += 1;
            } else {
                at += string_len(&bytes[at..]).unwrap_or(1);
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(comments: &CommentSyntax, text: &'a str) -> Vec<&'a str> {
        comments.find(text).into_iter().map(|span| &text[span.range()]).collect()
    }

    #[test]
    fn a_declaration_gives_its_title_and_other_strings_are_data() {
        let text = "  it 'A-1 holds' do\n[Fact(DisplayName = \"B-2\")]\npublic async Task C_3() {\n\
                    fun `D-4 holds`() {\nparse(\"E-5\")\nlet id = \"F-6\"\nit.run(7)";
        let found: Vec<_> = titles(text).map(|(span, _)| &text[span.range()]).collect();
        assert_eq!(found, ["'A-1 holds'", "\"B-2\"", "C_3", "`D-4 holds`"]);
    }

    #[test]
    fn a_marker_inside_a_string_opens_no_comment() {
        let text =
            "a(\"// no\", '\\'') // yes\nb = \"\"\"\n// no\n\"\"\" /* two\nlines */ it's\n// last";
        assert_eq!(found(&SLASHES, text), ["// yes", "/* two\nlines */", "// last"]);
        assert_eq!(found(&HASH, "echo $# \"#{a}\" # é"), ["# é"]);
    }
}
