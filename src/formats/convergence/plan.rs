//! A work plan: the documents that govern it, and its tasks.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::entry::{answers_none, entries, is_not_applicable};
use super::{Record, WrittenLink, written};
use crate::model::id::{Citation, IdKind};
use crate::syntax::annotations::{
    AnnotatedTask as Task, Annotations, listed_value, without_remarks,
};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Block, BlockKind, Markdown, labelled, nested};
use crate::text::source::Source;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// Its PRDs and design documents, which must exist.
    pub governing: Vec<WrittenLink>,
    /// Every document that it names.
    pub mentions: Vec<WrittenLink>,
    pub tasks: Vec<Task>,
}

impl Plan {
    /// `None` for a plan of any other form.
    pub fn read(markdown: &Markdown) -> Option<Self> {
        let section = markdown.section(&["governing documents", "出典ドキュメント"])?;
        let tasks = Some(tasks(&markdown.blocks)).filter(|tasks| !tasks.is_empty())?;
        const CARRIERS: [&str; 6] =
            ["prd", "prds", "design", "design doc", "design docs", "design document"];
        let named = entries(section.blocks, |label| CARRIERS.contains(&label));
        let values = named.iter().flat_map(|entry| entry.parts());
        let values = values.filter(|(_, value)| !is_not_applicable(value) && !answers_none(value));
        // A remark in parentheses may name a document that is gone, or yet to be written.
        let values = values.map(|(text, value)| (text, value.split(" (").next().unwrap_or(value)));

        Some(Self {
            governing: values.flat_map(|(text, value)| WrittenLink::all(text, value)).collect(),
            mentions: WrittenLink::all_in(markdown),
            tasks,
        })
    }

    /// The record of a task too small to have a design document.
    pub fn record(source: &Source, markdown: &Markdown) -> Option<Record> {
        let section = markdown.section(&["governing sources"])?;
        let entries = written::labels(section.blocks);
        let is_small_task =
            entries.len() > 1 && entries.iter().any(|e| e.label == "confirmed outcome");
        is_small_task.then(|| Record::written(source, section, &entries))
    }
}

fn tasks(blocks: &[Block]) -> Vec<Task> {
    let mut tasks = Vec::new();
    let mut described = FxHashMap::default();
    for (index, block) in blocks.iter().enumerate() {
        let BlockKind::Item { checked: Some(ticked) } = block.kind else { continue };
        let Some(mention) = STANDARD.opening(&block.text, IdKind::PlanTask) else { continue };
        let inner = nested(blocks, index);
        // A bare checkbox that repeats a task described above only tracks its progress.
        if *described.entry(mention.id.clone()).or_insert(!inner.is_empty()) && inner.is_empty() {
            continue;
        }
        let own = (0..inner.len()).take_while(|&at| !is_task(&inner[at]));
        let depends = own.flat_map(|at| dependencies(inner, at)).collect();
        let cites = Annotations { depends, ..Default::default() };
        tasks.push(Task { id: mention.id, span: mention.span, ticked, cites });
    }
    tasks
}

fn is_task(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Item { checked: Some(_) })
        && STANDARD.opening(&block.text, IdKind::PlanTask).is_some()
}

/// What the block at `index` says that its task depends on, on its line or in a list below.
fn dependencies(blocks: &[Block], index: usize) -> Vec<Citation> {
    let text = &blocks[index].text;
    let field = labelled(text).filter(|field| {
        matches!(field.label.as_str(), "depends on" | "依存") && !answers_none(field.value)
    });
    let Some(field) = field else { return Vec::new() };
    let below = nested(blocks, index).iter().filter(|_| field.value.is_empty());
    let listed = below.filter_map(|item| Some((&item.text, listed_value(&item.text)?)));
    let cited = |(text, value)| {
        without_remarks(value)
            .flat_map(move |part| STANDARD.citations(text, part, IdKind::PlanTask))
    };
    [(text, field.value)].into_iter().chain(listed).flat_map(cited).collect()
}
