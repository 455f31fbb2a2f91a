//! Reading the typed fields of an entry, in a store and in a saved report alike.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::text::data::Node;
use crate::text::prose::shorten;
use crate::text::source::{Source, Span};
use crate::text::vocabulary::Vocabulary;

/// A value, and where it is written.
pub type Placed<T> = (T, Span);

/// A file with more faults than this is wrong throughout, and each further finding only costs memory.
const MOST_FAULTS: usize = 1000;

/// Whether to stop reading at this node, which the last fault then says.
pub fn gives_up(
    source: &Arc<Source>,
    rule: &'static Rule,
    node: &Node,
    faults: &mut Vec<Finding>,
) -> bool {
    let is_past = faults.len() >= MOST_FAULTS;
    faults.extend(is_past.then(|| {
        let message = format!("after {MOST_FAULTS} faults, the entries from here on were not read");
        rule.at(source.at(node.span), message).subject("the rest").help("fix those above first")
    }));
    is_past
}

/// One entry. Each field that cannot be read adds a fault and yields `None`.
pub struct Fields<'a, 'f> {
    source: &'a Arc<Source>,
    rule: &'static Rule,
    node: &'a Node,
    pub id: Option<&'a str>,
    faults: &'f mut Vec<Finding>,
}

impl<'a, 'f> Fields<'a, 'f> {
    /// Reads the entry's ID, which must not be in `seen`. `None` when the entry is no map.
    pub fn open(
        source: &'a Arc<Source>,
        rule: &'static Rule,
        node: &'a Node,
        seen: &mut FxHashMap<&'a str, Span>,
        faults: &'f mut Vec<Finding>,
    ) -> Option<Self> {
        let mut fields = Self { source, rule, node, id: None, faults };
        if !node.is_map() {
            let problem = format!("is {}, not a map", node.describe());
            fields.fault(node.span, "entry", &problem, "write it as a map that starts with `id`");
            return None;
        }
        let help = "name the sequence with a string, such as \"RS-1\"";
        let Some(written) = fields.required("id", help) else { return Some(fields) };
        // An ID of the wrong type still names the entry, so what cites it is no second fault.
        fields.id = written.as_scalar().map(str::trim).filter(|id| !id.is_empty());
        if fields.id.is_none() || written.as_str().is_none() {
            let problem = format!("needs a non-empty string as its id, not {}", written.describe());
            fields.fault(written.span, "id", &problem, help);
        }
        let Some(id) = fields.id else { return Some(fields) };
        if let Some(&first) = seen.get(id) {
            let message = format!("{} is listed twice", shorten(id, 80));
            let finding = rule.at(source.at(written.span), message).id(id).subject("repeated");
            let finding = finding.related(source.at(first), "first listed here");
            fields.faults.push(finding.help("remove one entry, or give it another id"));
        } else {
            seen.insert(id, written.span);
        }
        Some(fields)
    }

    /// `problem` continues a sentence that starts with the entry's name.
    pub fn fault(&mut self, span: Span, subject: &str, problem: &str, help: &str) {
        let name = shorten(self.id.unwrap_or("this entry"), 80);
        let finding = self.rule.at(self.source.at(span), format!("{name} {problem}"));
        self.faults.push(finding.ids(self.id).subject(subject).help(help));
    }

    fn required(&mut self, key: &str, help: &str) -> Option<&'a Node> {
        let found = self.node.get(key);
        if found.is_none() {
            self.fault(self.node.span, key, &format!("has no {key}"), help);
        }
        found
    }

    pub fn has(&self, key: &str) -> bool {
        self.node.given(key).is_some()
    }

    pub fn count(&mut self, key: &str) -> Option<Placed<u64>> {
        let help = "give a whole number, 0 or more, without quotes";
        let node = self.required(key, help)?;
        if node.as_count().is_none() {
            self.fault(node.span, key, &format!("has a {key} that is {}", node.describe()), help);
        }
        Some((node.as_count()?, node.span))
    }

    pub fn word<T: Vocabulary>(&mut self, key: &str) -> Option<Placed<T>> {
        let node = self.node.get(key);
        let word = node.and_then(|node| Some((T::parse(node.as_str()?.trim())?, node.span)));
        if word.is_none() {
            let help = format!("use {}", T::choices());
            let node = self.required(key, &help)?;
            self.fault(node.span, key, &format!("has a {key} that is {}", node.describe()), &help);
        }
        word
    }
}
