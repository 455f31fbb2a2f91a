//! The compact `convergence` object: a JSON or YAML file, front matter, or a fenced block.

use super::{Field, FieldState, Ground, Item, Layer, Readiness, Record, Unresolved};
use crate::text::data::{Node, Syntax, Value};
use crate::text::markdown::{BlockKind, Markdown, is_placeholder};
use crate::text::prose::{one_line, quote};
use crate::text::source::{Source, Span, Unreadable};
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    /// Two scales are in use, and they share no word.
    Band {
        Low = "low",
        Moderate = "moderate",
        High = "high",
        LowReversible = "low-reversible",
        Medium = "medium",
        HighIrreversible = "high-irreversible",
    }
}

vocabulary! {
    Basis { Observed = "observed", Inferred = "inferred" }
}

/// The records in a document's front matter and code blocks. An error is a block that has a record's
/// keys and does not parse.
pub fn embedded(source: &Source, markdown: &Markdown) -> Vec<Result<Record, Unreadable>> {
    let text = &source.text;
    let blocks = markdown.blocks.iter().filter_map(|block| match &block.kind {
        BlockKind::Code { language, content } => match language.as_str() {
            "" => Some((Syntax::Yaml, *content)),
            language => Some((Syntax::named(language)?, *content)),
        },
        _ => None,
    });
    let parts = markdown.front_matter.map(|span| (Syntax::Yaml, span)).into_iter().chain(blocks);
    let likely =
        |span: &Span| ["nonGoals", "readiness"].iter().any(|k| source.slice(*span).contains(k));
    let mut found = Vec::new();
    for (syntax, span) in parts.filter(|(_, span)| likely(span)) {
        // In a list item, the first line's indentation is not part of the block.
        let indented = Span::new(text[..span.start].trim_end_matches(' ').len(), span.end);
        match syntax.parse(text, indented) {
            Ok(root) => found.extend(read(&root).map(Ok)),
            Err(error) if is_meant_as_record(source.slice(span)) => found.push(Err(error)),
            Err(_) => {}
        }
    }
    found
}

/// It has a record's keys, and neither the ellipses of a sketch nor the bars of a schema.
fn is_meant_as_record(block: &str) -> bool {
    let has_key = |key| [":", "\":"].iter().any(|end| block.contains(&format!("{key}{end}")));
    let is_schema = |line: &str| line.contains("ready") && line.contains('|');
    ["outcome", "nonGoals", "readiness"].into_iter().all(has_key)
        && !["...", "…"].iter().any(|ellipsis| block.contains(ellipsis))
        && !block.lines().any(is_schema)
}

/// `None` when `root` holds no record, or only the schema of one.
pub fn read(root: &Node) -> Option<Record> {
    let node = root.get("convergence").into_iter().chain([root]).find(|node| is_record(node))?;
    // Some workflows keep the ratings beside the record, under a name of their own.
    let beside = root.entries().iter().find_map(|(key, value)| {
        (value.is_map() && key.as_str()?.to_lowercase().contains("readiness")).then_some(value)
    });
    let ratings = node.given("readiness").or(beside);
    if is_schema(node, ratings) {
        return None;
    }
    let start = root.entry("convergence").or(node.entries().first()).map(|(key, _)| key.span);
    let mut record = Record::at(start.unwrap_or(node.span));
    record.read_readiness(ratings);
    record.read_outcome(node);
    record.read_requirements(node);
    record.read_non_goals(node);
    record.read_cost(node);
    Some(record)
}

/// `convergence.outcome` alone also occurs in numerical software.
fn is_record(node: &Node) -> bool {
    let (non_goals, readiness) = (node.get("nonGoals"), node.get("readiness"));
    let rates_fields = readiness.is_some_and(|ratings| ratings.get("outcome").is_some());
    let has_outcome = node.get("outcome").is_some_and(|outcome| outcome.as_str().is_some());
    has_outcome && (non_goals.is_some() || readiness.is_some_and(Node::is_map))
        || non_goals.is_some() && rates_fields
}

/// A schema joins the choices of a value with bars.
fn is_schema(node: &Node, ratings: Option<&Node>) -> bool {
    let requirements = node.get("requirements").and_then(Node::as_list).unwrap_or_default();
    let mut choices = (requirements.iter().filter_map(|item| item.get("layer")))
        .chain(node.get("cost").and_then(|cost| cost.get("band")))
        .chain(ratings.into_iter().flat_map(Node::entries).map(|(_, rating)| rating));
    choices.any(|value| value.as_str().is_some_and(|text| text.contains('|')))
}

/// Its text, when it says something.
fn said(node: &Node) -> Option<&str> {
    node.as_str().filter(|text| !is_placeholder(text))
}

impl Record {
    /// Notes that part of a field is absent, unless the field's rating, `weak` or `missing`, says so.
    fn gap(&mut self, field: Field, at: Option<&Node>, subject: &str, message: &str, help: &str) {
        if self.readiness(field).is_none_or(Readiness::is_settled) {
            self.fault(at.map_or(self.span, |node| node.span), subject, message, help);
        }
    }

    /// The word under `key` of `holder`. `what` names it, as in `the layer of "Export"`.
    fn word<T: Vocabulary>(&mut self, holder: &Node, key: &str, what: &str) -> Option<(T, Span)> {
        let node = holder.get(key);
        let word = node.and_then(|node| Some((T::parse(node.as_str()?.trim())?, node.span)));
        if word.is_none() {
            let found = node.map_or("not given".into(), Node::describe);
            self.unknown_word::<T>(node.unwrap_or(holder).span, what, &found);
        }
        word
    }

    /// `None` when it is no list, which is a fault. An absent list is empty.
    fn list<'a>(&mut self, holder: &'a Node, key: &str) -> Option<&'a [Node]> {
        let Some(node) = holder.given(key) else { return Some(&[]) };
        if node.as_list().is_none() {
            let message = format!("{key} is {}, not a list", node.describe());
            self.fault(node.span, key, &message, "write it as a list, even of one entry");
        }
        node.as_list()
    }

    fn read_readiness(&mut self, ratings: Option<&Node>) {
        let Some(ratings) = ratings.filter(|ratings| ratings.is_map()) else {
            let span = ratings.map_or(self.span, |node| node.span);
            let help = "under `readiness`, rate each of outcome, requirements, nonGoals and cost";
            self.fault(span, "readiness", "this record does not rate its fields", help);
            return;
        };
        for &field in Field::ALL {
            let what = format!("the readiness of {field}");
            let Some((readiness, span)) = self.word(ratings, field.word(), &what) else { continue };
            self.fields.insert(field, (FieldState::Rated(readiness), span));
            if readiness == Readiness::WeakButExplicit {
                self.open.push(Unresolved { field: Some(field), item: Item::new("", span) });
            }
        }
    }

    fn read_outcome(&mut self, root: &Node) {
        let node = root.get("outcome");
        self.outcome = node.and_then(said).map(one_line);
        if self.outcome.is_none() {
            let message = match node.and_then(Node::as_str).map(str::trim) {
                None | Some("") => "the outcome is not stated".into(),
                Some(text) => format!("the outcome is the placeholder {}", quote(text)),
            };
            self.gap(Field::Outcome, node, "outcome", &message, "state the one observable result");
        }
    }

    fn read_requirements(&mut self, root: &Node) {
        let help = "give each requirement an `item` and a `layer`";
        if root.given("requirements").is_none() {
            let message = "this record lists no requirements";
            self.gap(Field::Requirements, root.get("requirements"), "requirements", message, help);
        }
        for node in self.list(root, "requirements").unwrap_or_default() {
            let written = node.get("item").unwrap_or(node);
            let Some(text) = said(written) else {
                self.fault(written.span, "item", "this requirement states nothing", help);
                continue;
            };
            let (item, name) = (Item::new(text, written.span), quote(text));
            match self.word(node, "layer", &format!("the layer of {name}")) {
                Some((Layer::DesiredFuture, _)) => self.buildable.push(item),
                Some((Layer::Speculative, span)) => {
                    self.excluded.push((item, Ground::Speculative));
                    let reason = node.get("deferralReason");
                    if reason.and_then(said).is_none() {
                        let span = reason.map_or(span, |reason| reason.span);
                        let message =
                            format!("{name} is speculative, with no reason for deferring it");
                        let help = "say in `deferralReason` why it waits";
                        self.fault(span, &format!("reason {name}"), &message, help);
                    }
                }
                _ => {}
            }
        }
    }

    fn read_non_goals(&mut self, root: &Node) {
        let Some(listed) = self.list(root, "nonGoals") else { return };
        for node in listed {
            // An entry may be a map that also gives a reason.
            let mut values = node.entries().iter().map(|(_, value)| value);
            let node =
                node.get("item").or(values.find(|own| own.as_str().is_some())).unwrap_or(node);
            let help = "name what the user excluded, or remove the entry";
            match said(node) {
                Some(text) => self.excluded.push((Item::new(text, node.span), Ground::NonGoal)),
                None => self.fault(node.span, "non-goal", "this non-goal states nothing", help),
            }
        }
        let agreed = root.get("userAgreedNone").filter(|n| matches!(n.value, Value::Bool(true)));
        let claims_ready = self.readiness(Field::NonGoals).is_none_or(|r| r == Readiness::Ready);
        match agreed {
            None if listed.is_empty() && claims_ready => self.gap(
                Field::NonGoals,
                root.get("nonGoals"),
                "nonGoals",
                "there are no non-goals, and nothing says that the user agreed to none",
                "list the user's exclusions, or set `userAgreedNone: true` once they confirm none",
            ),
            Some(flag) if !listed.is_empty() => {
                let message = "userAgreedNone is true, yet non-goals are listed";
                self.nit(flag.span, "userAgreedNone", message, "set it to false");
            }
            _ => {}
        }
    }

    fn read_cost(&mut self, root: &Node) {
        let help = "give `cost` a `band`, the `evidence` for it, and its `unknowns`";
        let Some(cost) = root.get("cost").filter(|cost| !cost.entries().is_empty()) else {
            let message = "the cost has no band or evidence";
            return self.gap(Field::Cost, root.get("cost"), "cost", message, help);
        };
        let is_estimate = ["estimate", "rationale"].iter().all(|key| cost.given(key).is_some());
        if is_estimate && cost.get("band").is_none() {
            let message = "the cost is in the older form, with no band";
            return self.nit(cost.span, "cost", message, help);
        }
        if cost.given("band").is_none() {
            let help = format!("set `band` to {}", Band::choices());
            self.gap(Field::Cost, Some(cost), "the cost band", "the cost has no band", &help);
        } else {
            self.band = self.word(cost, "band", "the cost band").map(|(band, _)| band);
        }
        self.list(cost, "unknowns");
        let Some(evidence) = self.list(cost, "evidence") else { return };
        let help = "name a fact about the code that the band rests on";
        if evidence.is_empty() {
            let at = cost.get("evidence").unwrap_or(cost);
            self.gap(Field::Cost, Some(at), "evidence", "the cost has no evidence", help);
        }
        for node in evidence {
            let fact = node.get("fact").unwrap_or(node);
            match said(fact) {
                None => self.fault(fact.span, "fact", "this evidence states no fact", help),
                Some(text) if node.get("kind").is_some() => {
                    self.word::<Basis>(node, "kind", &format!("the kind of {}", quote(text)));
                }
                Some(_) => {}
            }
        }
    }
}
