//! What each line of a file belongs to: the test that a comment stands above, or the task that a
//! `_Requirements: 1.2_` stands under. Only the layout is read, so this serves any language.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::syntax::tasks::unboxed;
use crate::text::markdown::undecorated;
use crate::text::source::Span;

/// Where one line stands.
#[derive(Default, Clone, Copy)]
pub struct LineOwner<'a> {
    /// The name of the test or function, the title of the task, or the heading.
    pub name: &'a str,
    /// A hash of that name and of the names around it, such as its class's.
    pub path: u64,
    /// A hash of the letters of the code that it holds. Zero where there is none.
    pub body: u64,
    /// The line says for itself what it is about, as a task or `it("…")` does.
    pub is_self_named: bool,
}

/// How the lines nest, by their places among the lines.
#[derive(Default, Clone, Copy)]
struct Nesting {
    parent: Option<usize>,
    is_self_named: bool,
    /// Its name is enough to know it by, whatever its parent is: a task is the same under any heading.
    is_root: bool,
}

/// `lines` are the slices of `text` that hold a word.
pub fn of<'a>(text: &str, lines: &[&'a str], is_markdown: bool) -> Vec<LineOwner<'a>> {
    let nesting = if is_markdown { in_markdown(lines) } else { in_code(text, lines) };
    let name = |line: usize| if is_markdown { title(lines[line]) } else { declared(lines[line]) };
    let (mut paths, mut bodies) = (vec![0; lines.len()], vec![0; lines.len()]);
    for (line, Nesting { parent, is_root, .. }) in nesting.iter().enumerate() {
        // A comment, whose parent follows it, owns nothing.
        let parent = parent.filter(|&above| above < line && !is_root);
        let own = hash_of(name(line), char::is_alphanumeric);
        paths[line] = FxBuildHasher.hash_one((parent.map(|above| paths[above]), own));
    }
    for (line, own) in nesting.iter().enumerate().rev().filter(|_| !is_markdown) {
        if let Some(parent) = own.parent.filter(|_| !is_annotation(lines[line])) {
            let code = hash_of(lines[line], char::is_alphabetic);
            bodies[parent] = FxBuildHasher.hash_one((bodies[parent], bodies[line], code));
        }
    }
    let owner = |(line, &Nesting { parent, is_self_named, .. }): (usize, &Nesting)| {
        let path = parent.map_or(0, |parent| paths[parent]);
        match parent {
            // Its name may hold the very ID that was updated, so only the letters count.
            _ if is_self_named && !is_markdown => {
                let path = FxBuildHasher.hash_one((path, hash_of(name(line), char::is_alphabetic)));
                LineOwner { name: name(line), path, body: bodies[line], is_self_named }
            }
            Some(parent) => {
                LineOwner { name: name(parent), path, body: bodies[parent], is_self_named }
            }
            None => LineOwner { is_self_named, ..LineOwner::default() },
        }
    };
    nesting.iter().enumerate().map(owner).collect()
}

/// A hash of those characters of `text` that count.
pub fn hash_of(text: &str, counts: fn(char) -> bool) -> u64 {
    text.chars().filter(|c| counts(*c)).fold(1, |hash, c| FxBuildHasher.hash_one((hash, c)))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// A line belongs to the item that it is indented under, or else to the task or heading above it.
fn in_markdown(lines: &[&str]) -> Vec<Nesting> {
    /// Deeper than any heading.
    const BODY: usize = 7;
    let mut open: Vec<(usize, usize)> = Vec::new();
    let nest = |(index, line): (usize, &&str)| {
        let level = line.bytes().take_while(|&byte| byte == b'#').count();
        let start = line.trim_start_matches(|c: char| !c.is_alphabetic());
        let is_task = line[..line.len() - start.len()].contains("[ ]")
            || start.starts_with("x]")
            || start.starts_with("X]");
        let depth = if level > 0 { level } else { BODY + 2 * indent(line) + usize::from(!is_task) };
        while open.pop_if(|(above, _)| *above >= depth).is_some() {}
        // A label such as `**Validates: …**` closes the paragraph above it.
        let is_label = line.starts_with(['*', '_']) && !line.starts_with("* ");
        let parent =
            if is_label { index.checked_sub(1) } else { open.last().map(|(_, above)| *above) };
        let is_in_task = open.last().is_some_and(|(above, _)| *above >= BODY);
        // Everything stands under the document's title, so that tells nothing.
        open.extend((level != 1).then_some((depth, index)));
        let is_self_named = level == 0 && !is_label && !is_in_task;
        Nesting { parent, is_self_named, is_root: is_self_named || is_label }
    };
    lines.iter().enumerate().map(nest).collect()
}

/// Without the `2.1`, `T004` or `Task 2:` that it starts with, since those are renumbered freely.
fn title(line: &str) -> &str {
    let is_numbered = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && !word.contains(char::is_lowercase)
    };
    let rest = undecorated(unboxed(line.trim_start_matches(['-', '*', '+', ' ', '\t'])));
    let mut words = rest.splitn(3, ' ');
    match (words.next(), words.next(), words.next()) {
        (Some(first), Some(second), _) if is_numbered(first) => {
            &line[Span::of(second, line).start..]
        }
        (_, Some(second), Some(title)) if is_numbered(second) && second.ends_with(':') => title,
        _ => rest,
    }
}

/// A comment, a decorator or an attribute.
fn is_annotation(line: &str) -> bool {
    let marks = ["#", "//", "/*", "*", "--", ";", "@", "["];
    marks.iter().any(|mark| line.trim_start().starts_with(mark))
}

/// A line belongs to the one that it is indented under, but a comment to the declaration below it.
fn in_code(text: &str, lines: &[&str]) -> Vec<Nesting> {
    // The stars of a block comment are set in by one.
    let depth = |line: &str| indent(line).saturating_sub(line.trim_start().starts_with('*').into());
    let mut nesting = vec![Nesting::default(); lines.len()];
    let (mut open, mut waiting): (Vec<usize>, Vec<usize>) = Default::default();
    for (index, &line) in lines.iter().enumerate() {
        // The arguments of a decorator stay with it.
        if let Some(&decorator) = waiting.last()
            && ["@", "[", "#["].iter().any(|mark| lines[decorator].trim_start().starts_with(mark))
            && depth(lines[decorator]) < depth(line)
        {
            nesting[index].parent = nesting[decorator].parent;
            waiting.insert(waiting.len() - 1, index);
            continue;
        }
        let enclosing = open.partition_point(|&above| depth(lines[above]) < depth(line));
        nesting[index].parent = open[..enclosing].last().copied();
        if is_annotation(line) {
            waiting.push(index);
            continue;
        }
        let declares = lines.get(index + 1).is_some_and(|next| depth(next) > depth(line))
            || line.trim_end().trim_end_matches([';', ')', ',']).ends_with(['{', '}'])
            || line.contains("=>")
            || line.trim_start().starts_with("def ");
        nesting[index].is_self_named = declares;
        let is_apart = |above: usize| {
            let gap =
                Span::new(Span::of(lines[above], text).end, Span::of(lines[above + 1], text).start);
            text[gap.range()].lines().skip(1).any(|between| between.trim().is_empty())
        };
        for above in waiting.drain(..).rev() {
            // At the top of a file, what a blank line sets apart is its header.
            if !declares || open.is_empty() && is_apart(above) {
                break;
            }
            if nesting[above].parent == nesting[index].parent {
                nesting[above].parent = Some(index);
            }
        }
        open.truncate(enclosing);
        open.push(index);
    }
    nesting
}

/// The `test_scan` of `def test_scan(tmp_path):`, or the title of `it("scans", …)`.
fn declared(line: &str) -> &str {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut calls = line.match_indices('(').map(|(at, _)| (&line[..at], &line[at + 1..]));
    let Some((before, after)) = calls.find(|(before, _)| before.ends_with(is_name)) else {
        return line;
    };
    let title =
        ['"', '\'', '`'].iter().find_map(|&quote| after.strip_prefix(quote)?.split(quote).next());
    title.unwrap_or(&before[before.trim_end_matches(is_name).len()..])
}
