//! Keeping text from a user's files inert, wherever it is shown.

use std::borrow::Cow;

use itertools::Itertools;

use crate::syntax::wording::is_unspaced;

/// Moves the cursor, starts an escape sequence, or reorders the text around it.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// One line that a terminal shows as it is.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let visible = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if is_control(c) => '\u{fffd}',
        _ => c,
    };
    text.chars().map(visible).collect()
}

/// Each of these as one such line, with its line end.
pub fn lines<T: AsRef<str>>(lines: impl IntoIterator<Item = T>) -> String {
    lines.into_iter().map(|line| format!("{}\n", terminal(line.as_ref()))).collect()
}

/// Breaks what a GitHub runner would take for a workflow command: `::` at the start of a line, and
/// `##[` anywhere.
pub fn log(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| match line.trim_start().starts_with("::") {
        true => line.replacen("::", ": :", 1),
        false => line.into(),
    });
    lines.collect::<String>().replace("##[", "## [")
}

/// A Markdown code span, the one place where GitHub links and mentions nothing.
pub fn code(text: &str) -> String {
    let text = terminal(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 || text.starts_with(' ') || text.is_empty() { " " } else { "" };
    // Inert in a span, but other tools look for these in the raw text.
    let text = text.replace("<!--", "<\u{200b}!--").replace("</", "<\u{200b}/");
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A letter or a punctuation mark of a script that puts no spaces between its words.
pub fn is_full_width(c: char) -> bool {
    is_unspaced(c) || matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff9f}')
}

/// Markdown that reads as prose: a word stands bare only when nothing can make anything of it, and
/// otherwise goes in a code span. What `text` has between backticks stays together.
pub fn prose(text: &str) -> String {
    let text = terminal(text);
    let mut out = String::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let opened = rest.trim_start_matches(['(', '"']);
        let quoted = opened
            .strip_prefix('`')
            .and_then(|inner| inner.find('`'))
            .map(|end| rest.len() - opened.len() + end + 2);
        let from = quoted.unwrap_or(0);
        let is_gap = |c: char| c.is_whitespace() || is_full_width(c);
        let (own, after) =
            rest.split_at(rest[from..].find(is_gap).map_or(rest.len(), |at| from + at));
        // At the start of a line, these would open a quotation or a list.
        let opens_block = out.is_empty() && (own.starts_with('>') || own == "+");
        out += &if opens_block { code(own) } else { word(own) };
        rest = after.trim_start_matches(is_gap);
        out += &after[..after.len() - rest.len()];
    }
    out
}

fn word(word: &str) -> String {
    let inner = word.trim_start_matches(['(', '"']);
    let core = inner.trim_end_matches([')', '"', ',', '.', ';', ':', '?']);
    if is_inert(core) && !word.to_ascii_lowercase().contains("www.") {
        return word.into();
    }
    // The brackets and quotes that it opens are its own to close, as in `ready()` and `get("a")`.
    let mut open = core.matches('(').count().saturating_sub(core.matches(')').count())
        + core.matches('"').count() % 2;
    let closers = inner[core.len()..].bytes().take_while(|byte| {
        let closes = open > 0 && b")\"".contains(byte) && !core.ends_with('`');
        open -= usize::from(closes);
        closes
    });
    let core = &inner[..core.len() + closers.count()];
    let (before, after) = (&word[..word.len() - inner.len()], &inner[core.len()..]);
    let unquoted = core.strip_prefix('`').and_then(|core| core.strip_suffix('`'));
    format!("{before}{}{after}", code(unquoted.filter(|text| !text.is_empty()).unwrap_or(core)))
}

fn is_inert(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is = |at: Option<usize>, test: fn(&u8) -> bool| {
        at.and_then(|at| bytes.get(at)).is_some_and(test)
    };
    let is_harmless = |(at, &byte): (usize, &u8)| {
        let (before, after) = (at.checked_sub(1), Some(at + 1));
        match byte {
            // `GH-26` and an admin's `PROJ-42` or `TICKET7` become links.
            b'-' => !(is(before, u8::is_ascii_alphabetic) && is(after, u8::is_ascii_digit)),
            b'0'..=b'9' => !is(before, u8::is_ascii_uppercase),
            // `e.g.` and `2.5` are prose, and `cart.md` is a file or a host.
            b'.' => {
                !(is(after, u8::is_ascii_alphabetic) && is(Some(at + 2), u8::is_ascii_alphabetic))
            }
            b':' => {
                is(before, u8::is_ascii_digit)
                    && is(after, u8::is_ascii_digit)
                    && word.matches(':').count() == 1
            }
            b'<' => !is(after, |next| !next.is_ascii_digit() && *next != b'='),
            b'&' => word == "&",
            _ => !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"'/%,;!?+=>".contains(&byte),
        }
    };
    // So does a commit's hash.
    let is_hash = |run: &str| {
        run.len() >= 7
            && run.bytes().all(|byte| byte.is_ascii_hexdigit())
            && run.contains(|c: char| c.is_ascii_digit())
    };
    bytes.iter().enumerate().all(is_harmless)
        && !word.split(|c: char| !c.is_ascii_alphanumeric()).any(is_hash)
}

/// As `prose`, for the inside of an HTML element, where Markdown is not read.
pub fn html(text: &str) -> String {
    let text = terminal(text);
    let words = text.split_whitespace().map(|word| {
        let escaped = word.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let core = word.trim_start_matches('(').trim_end_matches([')', ',', '.', ';', ':']);
        match is_inert(core) && !word.to_ascii_lowercase().contains("www.") {
            true => escaped,
            false => format!("<code>{escaped}</code>"),
        }
    });
    crate::text::prose::join(words, " ")
}

/// A line of a Markdown table. Each cell is Markdown already.
pub fn table_row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    format!("| {} |\n", cells.into_iter().map(|text| cell(text.as_ref())).join(" | "))
}

/// The first two lines of a Markdown table.
pub fn table_header<T: AsRef<str>>(columns: &[T]) -> String {
    format!("{}|{}\n", table_row(columns), "---|".repeat(columns.len()))
}

/// Markdown made safe for a table cell, where `|` ends the cell even inside a code span.
fn cell(markdown: &str) -> String {
    if markdown.is_empty() {
        return "—".into();
    }
    // A backslash that the text already has before a pipe would undo the escape.
    markdown.replace("\\|", "\\\u{200b}|").replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_could_link_or_format_goes_in_a_code_span() {
        assert_eq!(prose("ask @ada (see #12), or GH-7."), "ask `@ada` (see `#12`), or `GH-7`.");
        assert_eq!(prose("run `reqgate check`, then *x*"), "run `reqgate check`, then `*x*`");
        assert_eq!(prose("a `b\nc www.x.org"), "a `` `b `` c `www.x.org`");
        assert_eq!(html("done: 1/2 </b>@x"), "done: 1/2 <code>&lt;/b&gt;@x</code>");
        assert_eq!(
            prose("(call getReadyTasks()), or f(\"a\")."),
            "(call `getReadyTasks()`), or `f(\"a\")`."
        );
        assert_eq!(prose("was \"`a  b()`\""), "was \"`a  b()`\"");
        assert_eq!(cell(&prose("a|b")), "`a\\|b`");
    }

    #[test]
    fn ordinary_and_japanese_text_stays_as_it_is() {
        for text in [
            "Done! It takes < 2.5 s, e.g. 100ms, for 1,000,000 rows & >= 99% of v2 users at 10:30.",
            "会員が「予約」を押したとき、システムは（3件まで）受け付ける。　次へ：確認！",
            "« Déjà vu » — ½ × 3 ≥ 1 °C",
        ] {
            assert_eq!(prose(text), text);
        }
        assert_eq!(
            prose("設定はconfig.tomlに書き、@adaと#12へ。"),
            "設定は`config.toml`に書き、`@ada`と`#12`へ。"
        );
        assert_eq!(prose("`a b`を見る www.例え.jp"), "`a b`を見る `www`.例え`.jp`");
        assert_eq!(prose("> <b> &amp; 1:100:1 abc1234"), "`>` `<b>` `&amp`; `1:100:1` `abc1234`");
    }

    #[test]
    fn control_characters_and_workflow_commands_are_defused() {
        assert_eq!(terminal("a\x1b[2J\tb"), "a\u{fffd}[2J b");
        assert_eq!(log("  ::error::x\nsee ##[group]"), "  : :error::x\nsee ## [group]");
    }
}
