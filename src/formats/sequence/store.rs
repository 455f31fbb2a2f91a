//! A store and its engine, validated against each other.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fields::{Fields, Placed, gives_up};
use super::rules::{SEQUENCE_ENGINE, SEQUENCE_STORE};
use super::{Execution, LoadState};
use crate::model::finding::Finding;
use crate::text::data::Node;
use crate::text::prose::{count, shorten};
use crate::text::source::{Source, Span};

#[derive(Debug, Serialize, Deserialize)]
pub struct Store {
    pub slots: Vec<Slot>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Slot {
    pub id: String,
    /// Where its ID is written.
    pub span: Span,
    pub state: LoadState,
    pub requests: u64,
    /// Never above `requests`.
    pub released: u64,
    pub running: bool,
    pub declared: Option<Placed<Execution>>,
}

impl Slot {
    pub fn status(&self) -> Execution {
        Execution::derive(self.state, self.running, self.requests, self.released)
    }

    /// Its declared status, when that is not the derived one.
    pub fn drift(&self) -> Option<Placed<Execution>> {
        self.declared.filter(|(declared, _)| *declared != self.status())
    }
}

/// Each slot's state, where that could be read.
type States<'a> = FxHashMap<&'a str, Option<Placed<LoadState>>>;

impl Store {
    pub fn read(source: &Arc<Source>, root: &Node) -> Result<Self, Vec<Finding>> {
        let listed = root.get("sequences");
        let Some(entries) = listed.and_then(Node::as_list) else {
            let message = match root.get("entries") {
                Some(_) => "this is no store: check a saved report with `sequences --verify`",
                None => "this store has no list of sequences",
            };
            let help = "list the slots under `sequences`; an empty store has `sequences: []`";
            let at = source.at_or_top(listed.map(|node| node.span));
            return Err(vec![SEQUENCE_STORE.at(at, message).subject("sequences").help(help)]);
        };
        let (mut faults, mut slots) = (Vec::new(), Vec::with_capacity(entries.len()));
        let (mut seen, mut states) = (FxHashMap::default(), States::default());
        for entry in entries {
            if gives_up(source, &SEQUENCE_STORE, entry, &mut faults) {
                return Err(faults);
            }
            let opened = Fields::open(source, &SEQUENCE_STORE, entry, &mut seen, &mut faults);
            let Some(mut fields) = opened else { continue };
            let state = fields.word("load_state");
            if let Some(id) = fields.id {
                states.entry(id).or_insert(state);
            }
            let span = entry.get("id").unwrap_or(entry).span;
            slots.extend(slot(&mut fields, span, state.map(|(state, _)| state)));
        }
        let running = running(source, root, &states, &mut faults);
        if !faults.is_empty() {
            return Err(faults);
        }
        slots.iter_mut().for_each(|slot| slot.running = running.contains_key(slot.id.as_str()));
        Ok(Self { slots })
    }
}

fn slot(fields: &mut Fields, span: Span, state: Option<LoadState>) -> Option<Slot> {
    let (requests, released) = (fields.count("request_count"), fields.count("released_count"));
    let declared = fields.has("declared_status").then(|| fields.word("declared_status")).flatten();
    check_counts(fields, state, requests, released);
    let (id, state, (requests, _), (released, _)) = (fields.id?, state?, requests?, released?);
    Some(Slot { id: id.into(), span, state, requests, released, running: false, declared })
}

/// Whether the counts can be those of a slot in this state. A fault is added when they cannot.
pub(super) fn check_counts(
    fields: &mut Fields,
    state: Option<LoadState>,
    requests: Option<Placed<u64>>,
    released: Option<Placed<u64>>,
) -> bool {
    let requests_of = |n: u64| count(n as usize, "request");
    let body = match (state, requests) {
        (Some(LoadState::Empty), Some((n @ 1.., span))) => {
            Some((span, format!("is empty, yet holds {}", requests_of(n))))
        }
        (Some(LoadState::Loaded), Some((0, span))) => {
            Some((span, "is loaded, yet holds no request".to_owned()))
        }
        _ => None,
    };
    let progress = match (state, requests, released) {
        (Some(state), _, Some((n @ 1.., span))) if state != LoadState::Loaded => {
            Some((span, format!("is {state}, yet has released {}", requests_of(n))))
        }
        (_, Some((held, _)), Some((n, span))) if n > held && body.is_none() => {
            Some((span, format!("has released {}, and holds only {held}", requests_of(n))))
        }
        _ => None,
    };
    if let Some((span, problem)) = &body {
        let help = "correct the count or the load_state: an empty slot holds no request, and a \
                    loaded one holds at least one";
        fields.fault(*span, "body", problem, help);
    }
    if let Some((span, problem)) = &progress {
        let help = "only a loaded slot releases requests, and no more than its request_count";
        fields.fault(*span, "progress", problem, help);
    }
    body.is_none() && progress.is_none()
}

fn running<'a>(
    source: &Arc<Source>,
    root: &'a Node,
    states: &States,
    faults: &mut Vec<Finding>,
) -> FxHashMap<&'a str, Span> {
    let mut running = FxHashMap::default();
    let engine = root.get("engine");
    let listed = engine.and_then(|engine| engine.get("running_ids"));
    let Some(ids) = listed.and_then(Node::as_list) else {
        let at = source.at_or_top(listed.or(engine).map(|node| node.span));
        let message = "engine.running_ids is not given as a list, so a running sequence would \
                       pass for an aborted one";
        let help = "list the running sequences; when none runs, write `running_ids: []`";
        faults.push(SEQUENCE_ENGINE.at(at, message).subject("running_ids").help(help));
        return running;
    };
    for node in ids {
        if gives_up(source, &SEQUENCE_ENGINE, node, faults) {
            break;
        }
        let fault = |message: String| SEQUENCE_ENGINE.at(source.at(node.span), message);
        let id = node.as_scalar().map(str::trim);
        let Some(id) = id.filter(|id| node.as_str().is_some() && !id.is_empty()) else {
            let finding = fault(format!("a running id is {}", node.describe()));
            faults.push(finding.subject("id").help("give the id of a loaded slot, as a string"));
            continue;
        };
        let name = || shorten(id, 80);
        let finding = match (running.insert(id, node.span), states.get(id)) {
            (Some(first), _) => fault(format!("the engine lists {} twice", name()))
                .subject("repeated")
                .related(source.at(first), "already listed here")
                .help("list it once"),
            (None, None) => fault(format!("the engine runs {}, which the store lacks", name()))
                .subject("unknown")
                .help("correct the id, or add its slot to `sequences`"),
            (None, Some(&Some((state, span)))) if state != LoadState::Loaded => {
                fault(format!("the engine runs {}, whose slot is {state}", name()))
                    .subject("not loaded")
                    .related(source.at(span), "not loaded")
                    .help("only a loaded slot can run: correct its load_state, or remove this id")
            }
            _ => continue,
        };
        faults.push(finding.id(id));
    }
    running
}
