//! A plain scan for lines that begin with an ID. It shares no code with the readers, so that it sees
//! what they miss.

use crate::text::source::Span;

/// An ID-shaped word with nothing but marks before it on its line.
pub struct LineStart<'a> {
    pub word: &'a str,
    pub span: Span,
    /// The rest of the line.
    pub rest: &'a str,
    /// A bullet, heading, cell, tag or emphasis sets it off, so it is no wrapped sentence.
    pub is_marked: bool,
    pub cover: Option<Cover>,
    /// The last line above it that starts with `#`.
    pub heading: &'a str,
}

/// What keeps a line from being rendered as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    FrontMatter,
    Code,
    Comment,
    /// With the offset of what opens it.
    OpenCode(usize),
    OpenComment(usize),
    /// One code block holds the whole file.
    WholeFile(usize),
}

enum OpenBlock {
    FrontMatter,
    Fence { mark: u8, length: usize },
    Comment,
}

pub fn line_starts(text: &str) -> Vec<LineStart<'_>> {
    let mut found: Vec<LineStart> = Vec::new();
    // What is open, where, and how many lines had been found by then.
    let mut open: Option<(OpenBlock, usize, usize)> = None;
    let mut heading = "";
    for line in text.lines() {
        let (at, bare) = (Span::of(line, text).start, line.trim_start_matches([' ', '\t', '>']));
        let run = |mark: u8| bare.bytes().take_while(|&byte| byte == mark).count();
        let cover = match &open {
            Some((OpenBlock::FrontMatter, ..)) => Some(Cover::FrontMatter),
            Some((OpenBlock::Fence { .. }, ..)) => Some(Cover::Code),
            Some((OpenBlock::Comment, ..)) => Some(Cover::Comment),
            None => bare.starts_with("<!--").then_some(Cover::Comment),
        };
        if let Some((word, rest, is_marked)) = leading_id(line) {
            found.push(LineStart {
                word,
                span: Span::of(word, text),
                rest,
                is_marked,
                cover,
                heading,
            });
        }
        if cover.is_none() && bare.starts_with('#') {
            heading = bare;
        }
        open = match open {
            Some((OpenBlock::FrontMatter, ..)) if line.trim_end() == "---" => None,
            Some((OpenBlock::Comment, ..)) if line.contains("-->") => None,
            Some((OpenBlock::Fence { mark, length }, start, first))
                if run(mark) >= length && bare[run(mark)..].trim().is_empty() =>
            {
                if text[..start].trim().is_empty() && text[at + line.len()..].trim().is_empty() {
                    found[first..].iter_mut().for_each(|l| l.cover = Some(Cover::WholeFile(start)));
                }
                None
            }
            None => {
                opening(bare, at == 0 && text.contains("\n---")).map(|open| (open, at, found.len()))
            }
            still => still,
        };
    }
    if let Some((open, start, first)) = open {
        let cover = match open {
            OpenBlock::Fence { .. } => Some(Cover::OpenCode(start)),
            OpenBlock::Comment => Some(Cover::OpenComment(start)),
            OpenBlock::FrontMatter => None,
        };
        found[first..].iter_mut().for_each(|line| line.cover = cover);
    }
    found
}

fn opening(line: &str, may_be_front_matter: bool) -> Option<OpenBlock> {
    let line = line.strip_prefix("- ").filter(|rest| rest.starts_with("```")).unwrap_or(line);
    match *line.as_bytes().first()? {
        b'-' => (may_be_front_matter && line.trim_end() == "---").then_some(OpenBlock::FrontMatter),
        b'<' => (line.starts_with("<!--") && !line.contains("-->")).then_some(OpenBlock::Comment),
        mark @ (b'`' | b'~') => {
            let length = line.bytes().take_while(|&byte| byte == mark).count();
            (length >= 3 && !line[length..].contains('`'))
                .then_some(OpenBlock::Fence { mark, length })
        }
        _ => None,
    }
}

/// The ID-shaped word that opens a line, the rest of the line, and whether marks stand before it.
fn leading_id(line: &str) -> Option<(&str, &str, bool)> {
    let mut bare = line.trim_start();
    let unmarked = bare.len();
    while let Some(rest) = past_mark(bare).or_else(|| past_letter(bare)) {
        bare = rest;
    }
    if !bare.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let bytes = bare.as_bytes();
    let continues = |&at: &usize| match bytes.get(at) {
        Some(b'-' | b'.') => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_some_and(u8::is_ascii_alphanumeric),
    };
    let (word, rest) = bare.split_at((0..).take_while(continues).count());
    let number = word.trim_end_matches("-TEST");
    let number =
        number.strip_suffix(|c: char| c.is_ascii_lowercase() && c != 'x').unwrap_or(number);
    let is_id =
        number.ends_with(|c: char| c.is_ascii_digit()) && !number.contains(char::is_lowercase);
    is_id.then_some((word, rest, bare.len() < unmarked))
}

/// What follows the `a.` or `(b)` of a lettered list.
fn past_letter(text: &str) -> Option<&str> {
    let rest =
        text.strip_prefix('(').unwrap_or(text).strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    rest.strip_prefix(". ").or(rest.strip_prefix(") "))
}

/// What follows the bullet, number, box, tag, shortcode or symbol that `text` starts with.
fn past_mark(text: &str) -> Option<&str> {
    /// No tag or shortcode is longer, which keeps a line of `<` linear.
    const LONGEST: usize = 200;
    let enclosed = |close: u8, is_inside: fn(u8) -> bool| {
        let end =
            1 + text.bytes().skip(1).take(LONGEST).take_while(|&byte| is_inside(byte)).count();
        (end > 1 && text.as_bytes().get(end) == Some(&close)).then(|| &text[end + 1..])
    };
    let first = text.chars().next().filter(|c| !c.is_alphabetic())?;
    let whole = match first {
        '<' => enclosed(b'>', |byte| byte != b'>' && byte != b'<'),
        ':' => enclosed(b':', |byte| {
            byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_'
        }),
        '[' => enclosed(b']', |byte| b"xX\\".contains(&byte)),
        '&' => enclosed(b';', |byte| byte.is_ascii_alphanumeric() || byte == b'#'),
        // A quotation or an aside is prose.
        '(' | '"' | '“' => return None,
        _ => None,
    };
    Some(whole.unwrap_or(&text[first.len_utf8()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<(&str, Option<Cover>)> {
        line_starts(text).iter().map(|line| (line.word, line.cover)).collect()
    }

    #[test]
    fn every_mark_is_passed_and_no_word_is() {
        for line in [
            "### 3.1 :tada: AC-1: a",
            "> - \\[x\\] **AC-1**",
            "<tr><td><b>AC-1</b>",
            "| ✅ `AC-1` |",
        ] {
            assert_eq!(words(line), [("AC-1", None)], "{line}");
        }
        assert_eq!(words("See AC-1\n- AC-6.x\n- Phase-1\n(AC-2)"), []);
    }

    #[test]
    fn a_cover_that_never_ends_is_told_from_one_that_does() {
        assert_eq!(words("a\n```\nAC-1\n```\n"), [("AC-1", Some(Cover::Code))]);
        assert_eq!(words("```md\nAC-1\n```\n"), [("AC-1", Some(Cover::WholeFile(0)))]);
        assert_eq!(words("a\n<!--\nAC-1\n"), [("AC-1", Some(Cover::OpenComment(2)))]);
        assert_eq!(
            words("<!--\nAC-1\n-->\nAC-2"),
            [("AC-1", Some(Cover::Comment)), ("AC-2", None)]
        );
    }
}
