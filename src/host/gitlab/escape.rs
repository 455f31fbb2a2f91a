//! What GitLab acts on and GitHub does not: quick actions, and many more kinds of reference.
//!
//! This reads the finished Markdown, so it holds however that is laid out.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use crate::report::escape::code;

/// Each starts a reference when something follows it, with or without a project before it.
const SIGILS: [char; 9] = ['@', '#', '!', '$', '&', '~', '%', '^', '['];
/// The fewest digits that GitLab takes for a commit.
const SHORTEST_HASH: usize = 7;
/// GitLab links nothing inside these.
const SHELTERS: [&str; 3] = ["code", "pre", "a"];
const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub fn note(body: &str) -> String {
    // GitLab deletes these before it looks for commands.
    let body = body.replace('\r', "");
    let mut escaped = String::with_capacity(body.len());
    let mut done = 0;
    for (word, syntax) in exposed_words(&body) {
        escaped += &body[done..word.start];
        done = word.end;
        let word = &body[word];
        if syntax == Markup::Html {
            escaped += &format!("<code>{word}</code>");
            continue;
        }
        // Two code spans that touch would read as one longer fence.
        escaped.extend(escaped.ends_with('`').then_some(ZERO_WIDTH_SPACE));
        escaped += &code(word);
        escaped.extend(body[done..].starts_with('`').then_some(ZERO_WIDTH_SPACE));
    }
    escaped += &body[done..];
    // Which blocks are searched for commands differs by version, so no line at all may start one.
    let lines =
        escaped.split_inclusive('\n').map(|line| match line.trim_start().starts_with('/') {
            true => line.replacen('/', &format!("{ZERO_WIDTH_SPACE}/"), 1),
            false => line.into(),
        });
    lines.collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Markup {
    Markdown,
    Html,
}

/// The words that GitLab could act on and that stand outside code and links, in order.
fn exposed_words(body: &str) -> Vec<(Range<usize>, Markup)> {
    let mut scan = Scan { body, shelters: 0, words: Vec::new() };
    let events = Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter();
    for (event, range) in TextMergeWithOffset::new(events) {
        match event {
            Event::Start(Tag::Link { .. } | Tag::CodeBlock(_)) => scan.shelters += 1,
            Event::End(TagEnd::Link | TagEnd::CodeBlock) => scan.leave_shelter(),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => scan.html(range),
            Event::Text(_) => {
                // The backslash of an escape lies before the range, and would undo a backtick.
                let start = range.start - usize::from(body[..range.start].ends_with('\\'));
                scan.text(start..range.end, Markup::Markdown);
            }
            _ => {}
        }
    }
    scan.words
}

struct Scan<'a> {
    body: &'a str,
    /// How many shelters are open.
    shelters: usize,
    words: Vec<(Range<usize>, Markup)>,
}

impl Scan<'_> {
    fn leave_shelter(&mut self) {
        self.shelters = self.shelters.saturating_sub(1);
    }

    fn html(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let rest = &self.body[start..end];
            let Some(inside) = rest.strip_prefix('<') else {
                let length = rest.find('<').unwrap_or(rest.len());
                self.text(start..start + length, Markup::Html);
                start += length;
                continue;
            };
            let name = inside.trim_start_matches('/').split([' ', '>']).next().unwrap_or_default();
            match (SHELTERS.contains(&name), inside.starts_with('/')) {
                (true, false) => self.shelters += 1,
                (true, true) => self.leave_shelter(),
                (false, _) => {}
            }
            start += rest.find('>').map_or(rest.len(), |close| close + 1);
        }
    }

    fn text(&mut self, Range { mut start, end }: Range<usize>, syntax: Markup) {
        if self.shelters > 0 {
            return;
        }
        for piece in self.body[start..end].split_inclusive(char::is_whitespace) {
            let opened = piece.trim_start_matches('(');
            let word = opened.trim_end().trim_end_matches([')', ',', '.']);
            let from = start + piece.len() - opened.len();
            if is_active(word) {
                self.words.push((from..from + word.len(), syntax));
            }
            start += piece.len();
        }
    }
}

fn is_active(word: &str) -> bool {
    let followed = word.trim_end_matches(|c| SIGILS.contains(&c) || ":;?".contains(c));
    let is_hash = |run: &str| {
        run.len() >= SHORTEST_HASH && run.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    // `GL-1`, or the key of an issue in an outside tracker.
    let is_key = word.as_bytes().windows(3).any(|three| {
        three[0].is_ascii_alphabetic() && three[1] == b'-' && three[2].is_ascii_digit()
    });
    followed.contains(SIGILS)
        || is_key
        || word.split(|c: char| !c.is_alphanumeric()).any(is_hash)
        || ["*iteration:", "://", "www."].iter().any(|form| word.contains(form))
        || (word.contains('/') && word.contains('>'))
        || (word.starts_with('/') && word.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::note;

    #[test]
    fn every_kind_of_reference_goes_in_a_code_span() {
        let words = "@all #1 GL-1 !1 $1 &1 ~bug %v1 a/b%next ^alert#1 *iteration:9 [issue:1] [[Page]] \
                     group/project> deadbeef https://git.example/a/b/-/issues/1";
        for word in words.split(' ') {
            assert_eq!(note(&format!("See ({word}).\n")), format!("See (`{word}`).\n"));
        }
        assert_eq!(note("`a`%b \\#1"), "`a`\u{200b}`%b` `\\#1`");
        assert_eq!(note("\\#1"), "`\\#1`");
    }

    #[test]
    fn html_is_sheltered_in_html() {
        assert_eq!(
            note("<details><summary><b>%next</b> <code>@a</code> ~b</summary>\n"),
            "<details><summary><b><code>%next</code></b> <code>@a</code> <code>~b</code></summary>\n"
        );
    }

    #[test]
    fn what_is_inert_stays_as_it_is() {
        let body = "<!-- reqgate:comment v1 -->\n## Done!\n\n**50%** of 1/4, `@a` and / or \
                    [`a.md:1`](https://git.example/a#L1)<br><code>#1</code>\n\n| A |\n|---|\n| `a\\|b` |\n";
        assert_eq!(note(body), body);
    }

    #[test]
    fn no_line_starts_with_a_slash() {
        for body in
            ["/close", "a\n\r/merge", "<!-- a -->\n/close", "~~~\n/close\n~~~", "`a\n/close`"]
        {
            let note = note(body);
            assert!(note.lines().all(|line| !line.trim_start().starts_with('/')), "{note}");
        }
    }
}
