//! What a change did to statuses.

use std::collections::BTreeMap;

use super::Transition;
use crate::engine::status::Status;
use crate::index::revisions::Moves;
use crate::model::status::StatusTable;

pub fn transitions(before: &Status, after: &Status, moves: &Moves) -> Vec<Transition> {
    fn path(table: &StatusTable) -> &str {
        table.paths.first().unwrap_or(&table.name)
    }
    let mut by_path: BTreeMap<_, Vec<_>> = BTreeMap::new();
    before.tables().for_each(|old| by_path.entry((path(old), old.topic)).or_default().push(old));
    let mut transitions = Vec::new();
    for table in after.tables() {
        let earlier = moves.earlier(path(table));
        let alike = by_path.get(&(&*earlier, table.topic)).map_or(&[][..], Vec::as_slice);
        // Tables that are drawn from one folder are told apart by name. A moved one may have a new name.
        let is_moved = *earlier != *path(table);
        let old = alike.iter().find(|old| old.name == table.name || is_moved && alike.len() == 1);
        transitions.extend(old.into_iter().flat_map(|old| moved(old, table)));
    }
    transitions
}

fn moved<'a>(old: &'a StatusTable, table: &'a StatusTable) -> impl Iterator<Item = Transition> {
    let earlier: BTreeMap<_, _> =
        old.standings.iter().map(|own| (own.id.as_str(), &own.state)).collect();
    table.standings.iter().filter_map(move |now| {
        let from = *earlier.get(now.id.as_str())?;
        (*from != now.state).then(|| Transition {
            scope: table.name.clone(),
            id: now.id.to_string(),
            description: now.description.clone(),
            from: from.clone(),
            to: now.state.clone(),
        })
    })
}
