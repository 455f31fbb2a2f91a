//! The front matter of artifacts and of `run.md`.

use std::sync::Arc;

use crate::formats::kairos::phase::{FrontField, LAYERED_FIELDS, RUN_FIELDS, ValueShape, need};
use crate::formats::kairos::risks::Impact;
use crate::formats::kairos::{Artifact, Feature, FrontMatter, KairosFile, Phase};
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::data::Node;
use crate::text::prose::{choices, join};
use crate::text::source::Source;
use crate::text::vocabulary::Vocabulary;

pub static KAIROS_FRONTMATTER: Rule = Rule {
    name: "kairos-frontmatter",
    severity: Severity::Major,
    summary: "Front matter is missing or invalid, lacks a required field, or has a value outside its vocabulary",
    details: "The orchestrator branches on these fields, and letter case matters: `READY` and `ready` \
              belong to different phases. Unknown keys pass. Nested fields, and those that only newer \
              versions of KAIROS write, are optional.",
    example: ["phase: pm-agent\nstatus: done", "phase: pm-agent\nstatus: ready"],
    ..Rule::PLAIN
};

pub fn check(feature: &Feature, out: &mut Vec<Finding>) {
    for (document, file) in feature.files() {
        let source = &document.source;
        match file {
            KairosFile::Artifact(found) if found.archived.is_none() => artifact(source, found, out),
            KairosFile::Run(front) => out.extend(faults(source, front, RUN_FIELDS)),
            _ => {}
        }
    }
}

fn artifact(source: &Arc<Source>, artifact: &Artifact, out: &mut Vec<Finding>) {
    let (front, phase) = (&artifact.front, artifact.phase);
    let layered = phase == Phase::Implementation
        && front.word("phase").map_or(front.word("status") == Some("COMPLETE"), |word| word == "3");
    let mut wanted = if layered { LAYERED_FIELDS.into() } else { phase.fields() };
    if let Some(agent) = phase.agent() {
        wanted.insert(0, need("phase", ValueShape::Word(if layered { "3" } else { agent })));
    }
    out.extend(faults(source, front, &wanted));
}

fn faults(source: &Arc<Source>, front: &FrontMatter, fields: &[FrontField]) -> Vec<Finding> {
    let required = join(fields.iter().filter(|own| own.required).map(|own| own.name), ", ");
    match front {
        FrontMatter::Fields(_) => fields.iter().filter_map(|f| fault(source, front, *f)).collect(),
        FrontMatter::Absent if required.is_empty() => Vec::new(),
        FrontMatter::Absent => {
            let help = format!("open the file with {required} between two `---` lines");
            vec![KAIROS_FRONTMATTER.at(source.top(), "the front matter is missing").help(help)]
        }
        FrontMatter::Invalid(error) => {
            let message = format!("the front matter cannot be read: {}", error.cause);
            let help =
                "write it as YAML, and quote a value that holds `: ` or starts with punctuation";
            vec![KAIROS_FRONTMATTER.at(source.at(error.span), message).help(help)]
        }
    }
}

fn fault(source: &Arc<Source>, front: &FrontMatter, field: FrontField) -> Option<Finding> {
    let FrontField { name, shape, required } = field;
    match front.get(name) {
        None if required => Some(
            KAIROS_FRONTMATTER
                .at(source.top(), format!("the front matter lacks `{name}`"))
                .subject(name)
                .help(format!("add `{name}:` with {}", describe(shape))),
        ),
        Some(node) if required || !(node.is_null() || node.as_str() == Some("-")) => {
            let node = misfit(node, shape)?;
            let message = format!("`{name}` cannot be {}", node.describe());
            let finding = KAIROS_FRONTMATTER.at(source.at(node.span), message);
            Some(finding.subject(name).help(format!("write {}", describe(shape))))
        }
        _ => None,
    }
}

fn describe(shape: ValueShape) -> String {
    match shape {
        ValueShape::Any => "its value".into(),
        ValueShape::Word(word) => word.into(),
        ValueShape::OneOf(values) => choices(values),
        ValueShape::ListOf(values) => format!("a list of {}", choices(values)),
        ValueShape::YesNo => "yes or no".into(),
        ValueShape::Count => "a whole number".into(),
        ValueShape::Tally => "whole numbers, each after a colon and a space, as in { critical: 0, high: 1, medium: 2, low: 0 }".into(),
    }
}

/// The part of `node` that does not fit.
fn misfit(node: &Node, shape: ValueShape) -> Option<&Node> {
    let outside =
        |node: &Node, values: &[&str]| !node.as_scalar().is_some_and(|word| values.contains(&word));
    match shape {
        ValueShape::Any => None,
        ValueShape::Word(word) => outside(node, &[word]).then_some(node),
        ValueShape::OneOf(values) => outside(node, values).then_some(node),
        ValueShape::ListOf(values) => node.items().iter().find(|item| outside(item, values)),
        ValueShape::YesNo => outside(node, &["yes", "no", "true", "false"]).then_some(node),
        ValueShape::Count => node.as_count().is_none().then_some(node),
        ValueShape::Tally if !node.is_map() => Some(node),
        ValueShape::Tally => {
            let keys = Impact::ALL.iter().map(|impact| impact.word()).chain(["total"]);
            let mut counts = keys.filter_map(|key| node.get(key));
            run_together(node).or_else(|| counts.find(|count| count.as_count().is_none()))
        }
    }
}

/// In `{high:1}` YAML sees one key, for want of a space.
pub fn run_together(tally: &Node) -> Option<&Node> {
    let mut keys = tally.entries().iter().map(|(key, _)| key);
    keys.find(|key| key.as_str().is_some_and(|key| key.contains(':')))
}
