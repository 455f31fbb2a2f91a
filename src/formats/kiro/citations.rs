//! What a file cites of its spec. A bare `1.2` is never a citation: versions and tasks look the same.

use super::ids::{Numbers, after_requirement, member};
use crate::model::id::{Citation, IdKind};
use crate::model::reference::Role;
use crate::syntax::lists::{Notation, each_word, stands_alone};
use crate::syntax::page::Page;
use crate::syntax::tasks::{TaskList, numbered_task};
use crate::text::markdown::{Block, Table, Text, fold};
use crate::text::path;
use crate::text::source::{Source, Span};

/// What is left of emphasis that Markdown did not accept.
const MARKUP: [char; 3] = [' ', '_', '*'];

pub fn read(source: &Source, blocks: &[Block]) -> Page {
    let (mut page, owners) = Page::of(TaskList::read(&source.text, blocks, numbered_task));
    for (block, task) in blocks.iter().zip(owners) {
        match block.table() {
            Some(table) => in_table(table, task, &mut page),
            None => in_text(&block.text, task, &mut page),
        }
    }
    for reference in page.references.iter_mut().filter(|own| own.role != Role::Tag) {
        reference.beside = names_near(source, reference.citation.first.span.start);
    }
    let is_task_list = path::is_named(&source.path, "tasks.md");
    page.planning(|reference, _| is_task_list && reference.role == Role::Tag)
}

/// The words on the line at `offset` that have the form of a spec's name.
fn names_near(source: &Source, offset: usize) -> Vec<String> {
    /// How far along a very long line they are looked for, in each direction.
    const NEAR: usize = 1000;
    let line = source.line_at(offset);
    let near = Span::new(line.start.max(offset.saturating_sub(NEAR)), line.end.min(offset + NEAR));
    let words = source.slice(near).split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let names = words.filter(|word| word.contains('-') && word.contains(char::is_lowercase));
    names.map(String::from).collect()
}

fn in_text(text: &Text, task: Option<usize>, page: &mut Page) {
    let (mut structured, mut prose) = (Vec::new(), Vec::new());
    each_word(text, |word| {
        let after = after_requirement(word);
        let value = after.and_then(|after| after.trim_start_matches(MARKUP).strip_prefix(':'));
        let before = text[..text.len() - word.len()].trim_end_matches(MARKUP);
        let validates = before.trim_end_matches(['*', ':']).ends_with("Validates");
        let opens_line = before.is_empty() || before.ends_with(['\n', '(', '|']);
        let is_label = value.is_some()
            && (opens_line || task.is_some() && !word.starts_with(char::is_lowercase));
        let (found, rest) = match value {
            Some(value) => field(text, value.trim_start_matches(MARKUP)),
            None if validates => field(text, word),
            None if after.is_some() || word.starts_with("AC") => Numbers.list(text, member(word)?),
            None => return None,
        };
        // Outside a task, `Requirements: 3.11 or later` is about something else.
        let is_whole = task.is_some() || stands_alone(rest);
        match (is_label || validates) && is_whole {
            true => structured.extend(found),
            false if stands_alone(rest) || value.is_none() => prose.extend(found),
            false => {}
        }
        (rest.len() < word.len()).then_some(rest)
    });
    page.add(text, task, Role::Tag, structured);
    page.add(text, task, Role::Prose, prose);
}

/// The list that is a field's value, passing over the remarks and words among its members.
fn field<'a>(text: &Text, value: &'a str) -> (Vec<Citation>, &'a str) {
    let (mut found, mut rest, mut next) = (Vec::new(), value, Some(value));
    let mut is_in_list = true;
    while let Some(part) = next {
        // After words, a whole number could be anything.
        let first = member(part).filter(|own| {
            own.id.kind() == IdKind::Criterion || is_in_list && stands_alone(own.rest)
        });
        let mut after = part;
        if let Some(first) = first {
            let (list, tail) = Numbers.list(text, first);
            found.extend(list);
            (rest, after) = (tail, tail);
        }
        is_in_list = after.len() < part.len() && after.trim_start().starts_with('(');
        next = after_comma(after);
    }
    (found, rest)
}

/// What follows the next comma of this line that is outside parentheses.
fn after_comma(text: &str) -> Option<&str> {
    /// A remark is short. Past this, the list has ended and a sentence goes on.
    const LONGEST_REMARK: usize = 120;
    let mut depth = 0usize;
    for (at, c) in text.char_indices().take(LONGEST_REMARK) {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            ',' | '、' if depth == 0 => return Some(text[at + c.len_utf8()..].trim_start()),
            '\n' | ':' | '|' if depth == 0 => return None,
            _ => {}
        }
    }
    None
}

/// Whether a header or a row's label says that requirements follow.
fn names_requirements(label: &str) -> bool {
    const LONGEST_LABEL: usize = 40;
    const BESIDE: &str =
        "id|ids|no|coverage|covered|addressed|related|validates|対応|関連|番号|カバレッジ";
    if label.len() > LONGEST_LABEL {
        return false;
    }
    let label = fold(label);
    let bare = BESIDE.split('|').fold(label.as_str(), |text, word| {
        text.trim_start_matches(word).trim_end_matches(word).trim()
    });
    after_requirement(bare).is_some_and(str::is_empty)
}

fn in_table(table: &Table, task: Option<usize>, page: &mut Page) {
    let header = table.header_cells();
    let columns: Vec<_> = header.map(|cell| names_requirements(cell.value())).collect();
    for row in &table.rows {
        let is_labelled = row.cells.len() == 2 && names_requirements(row.value(0));
        for (column, cell) in row.cells.iter().enumerate() {
            let role = match (column, columns.get(column)) {
                (1, _) if is_labelled => Some(Role::Tag),
                (0, Some(true)) => Some(Role::Tag),
                // Beside the name of a tool, a "requirement" may be its version.
                (_, Some(true)) => Some(Role::Prose),
                _ => None,
            };
            match role.map(|role| (role, field(&cell.text, cell.value()).0)) {
                Some((role, found)) if !found.is_empty() => page.add(&cell.text, task, role, found),
                _ => in_text(&cell.text, task, page),
            }
        }
    }
}
