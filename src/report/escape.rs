//! Keeping text from a user's files inert, wherever it is shown.

use std::borrow::Cow;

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

/// Markdown that reads as prose: a word stands bare only when nothing can make anything of it, and
/// otherwise goes in a code span. What `text` has between backticks stays together.
pub fn prose(text: &str) -> String {
    let text = terminal(text);
    let mut words = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let opened = rest.trim_start_matches(['(', '"']);
        let quoted = opened
            .strip_prefix('`')
            .and_then(|inner| inner.find('`'))
            .map(|end| rest.len() - opened.len() + end + 2);
        let from = quoted.unwrap_or(0);
        let end = rest[from..].find(' ').map_or(rest.len(), |space| from + space);
        words.push(word(&rest[..end]));
        rest = rest[end..].trim_start();
    }
    words.join(" ")
}

fn word(word: &str) -> String {
    let inner = word.trim_start_matches(['(', '"']);
    let core = inner.trim_end_matches([')', '"', ',', '.', ';', ':', '?']);
    if is_inert(core) {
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
    let harmless = |c: char| c.is_alphanumeric() || "'’-/%,—–→…·“”".contains(c);
    let has = |test: fn(&char) -> bool| word.chars().any(|c| test(&c));
    // `GH-26`, an admin's `PROJ-42` and a commit's hash all become links.
    let links = has(char::is_ascii_digit) && (has(char::is_ascii_alphabetic) || word.len() >= 7);
    word.chars().all(harmless) && !links
}

/// As `prose`, for the inside of an HTML element, where Markdown is not read.
pub fn html(text: &str) -> String {
    let text = terminal(text);
    let words = text.split_whitespace().map(|word| {
        if is_inert(word.trim_start_matches('(').trim_end_matches([')', ',', '.', ';', ':'])) {
            return word.to_owned();
        }
        format!(
            "<code>{}</code>",
            word.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
        )
    });
    crate::text::prose::join(words, " ")
}

/// Markdown made safe for a table cell, where `|` ends the cell even inside a code span.
pub fn cell(markdown: &str) -> String {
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
    fn control_characters_and_workflow_commands_are_defused() {
        assert_eq!(terminal("a\x1b[2J\tb"), "a\u{fffd}[2J b");
        assert_eq!(log("  ::error::x\nsee ##[group]"), "  : :error::x\nsee ## [group]");
    }
}
