//! Task lists: each box, how far it has come, and the blocks that belong to it.

use super::numbers::number;
use crate::model::task::{Progress, Task};
use crate::text::markdown::{Block, Mark, undecorated};
use crate::text::prose::{quote, shorten};
use crate::text::vocabulary::strip_word;

/// Enough of a title to find the task by.
const TITLE_IN_NAME: usize = 40;

/// The start of a list item, as the source has it.
pub struct ListMarker<'a> {
    /// The digits of an ordered item.
    pub number: Option<&'a str>,
    pub bullet: &'a str,
    pub progress: Option<Progress>,
    pub is_optional: bool,
}

impl<'a> ListMarker<'a> {
    /// Markdown drops an item's number, and knows neither `[-]` nor `[ ]*`.
    pub fn of(source: &'a str, block: &Block) -> Option<Self> {
        let item = source.get(block.span.range()).filter(|_| block.is_item())?;
        let item = item.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let (digits, rest) = item.split_at(super::numbers::digits(item));
        let (bullet, rest) = rest.split_at_checked(1)?;
        let (progress, rest) = leading_box(rest.trim_start_matches([' ', '\t'])).unzip();
        let starred = rest.and_then(|rest| rest.trim_start_matches('\\').strip_prefix('*'));
        Some(Self {
            number: Some(digits).filter(|digits| !digits.is_empty()),
            bullet,
            progress,
            is_optional: starred.is_some_and(|rest| !rest.starts_with('*')),
        })
    }
}

fn leading_box(text: &str) -> Option<(Progress, &str)> {
    let mut inside = text.strip_prefix('[')?.chars();
    let progress = match inside.next()? {
        ' ' => Progress::Open,
        'x' | 'X' | '✓' | '✔' | '✅' => Progress::Done,
        '-' | '~' | '/' | '>' => Progress::Started,
        _ => return None,
    };
    let rest = inside.as_str().strip_prefix(']').filter(|rest| !rest.starts_with('('))?;
    Some((progress, rest))
}

/// A block's text without a box that Markdown left in it.
pub fn unboxed(text: &str) -> &str {
    leading_box(text).map_or(text, |(_, rest)| rest.trim_start_matches(['*', '\\', ' ']))
}

/// The `2` of `Task 2: Store the cart`.
pub fn numbered_task(title: &str) -> Option<&str> {
    number(strip_word(title, "task")?.trim_start()).map(|(number, _)| number)
}

#[derive(Debug, Default)]
pub struct TaskList {
    pub tasks: Vec<Task>,
    /// For each block, the innermost task that it is part of.
    pub owners: Vec<Option<usize>>,
}

impl TaskList {
    /// `named` gives the ID that a task's text starts with. A heading that has one is a task too, and is
    /// done when the boxes under it are.
    pub fn read(source: &str, blocks: &[Block], named: fn(&str) -> Option<&str>) -> Self {
        let mut list = Self::default();
        let mut heading: Option<(usize, usize)> = None;
        let mut items: Vec<(usize, usize)> = Vec::new();
        let mut headings = Vec::new();
        for block in blocks {
            while items.pop_if(|(depth, _)| *depth >= block.depth).is_some() {}
            let (title, index) = (undecorated(unboxed(&block.text)), list.tasks.len());
            if let Some(level) = block.heading_level() {
                heading = heading.filter(|(own, _)| *own < level);
                if let Some(name) = named(title) {
                    let is_done = ["✅", "[x]", "[X]"].iter().any(|tick| block.text.contains(tick));
                    list.tasks.push(Task {
                        name: name.into(),
                        span: block.text.span(),
                        progress: if is_done { Progress::Done } else { Progress::Open },
                        is_optional: false,
                        parent: None,
                    });
                    heading = Some((level, index));
                    headings.push(index);
                }
            }
            let owner = items.last().or(heading.as_ref()).map(|(_, task)| *task);
            let marker = ListMarker::of(source, block);
            let Some((progress, marker)) = marker.and_then(|own| Some((own.progress?, own))) else {
                list.owners.push(owner);
                continue;
            };
            let first_line = unboxed(&block.text).lines().next().unwrap_or_default();
            let name = named(title).or(number(title).map(|(number, _)| number));
            list.tasks.push(Task {
                name: name.map_or_else(|| quote(&shorten(first_line, TITLE_IN_NAME)), String::from),
                span: block.text.span_of(first_line),
                progress,
                is_optional: marker.is_optional
                    || block.text.opening(title, &Mark::Struck).is_some()
                    || owner.is_some_and(|parent| list.tasks[parent].is_optional),
                parent: owner,
            });
            items.push((block.depth, index));
            list.owners.push(Some(index));
        }
        list.sum_up(&headings);
        list
    }

    /// A task has begun once one of its parts has.
    fn sum_up(&mut self, headings: &[usize]) {
        let mut has_open_part = vec![false; self.tasks.len()];
        for index in (0..self.tasks.len()).rev() {
            let task = &mut self.tasks[index];
            let is_heading = headings.binary_search(&index).is_ok();
            if is_heading && task.progress == Progress::Started && !has_open_part[index] {
                task.progress = Progress::Done;
            }
            let (progress, Some(parent)) = (task.progress, task.parent) else { continue };
            has_open_part[parent] |= progress != Progress::Done && !task.is_optional;
            if progress != Progress::Open && self.tasks[parent].progress == Progress::Open {
                self.tasks[parent].progress = Progress::Started;
            }
        }
    }
}

/// Whether the end of this text is in a list item whose box, or whose nearest parent's, is not ticked.
pub fn is_under_open_box(text: &str) -> bool {
    let mut depth = usize::MAX;
    for line in text.rsplit('\n').filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        let item = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*+.)".contains(c));
        if let Some((progress, _)) = leading_box(item).filter(|_| indent < depth) {
            return progress != Progress::Done;
        }
        depth = depth.min(indent);
        if depth == 0 {
            break;
        }
    }
    false
}
