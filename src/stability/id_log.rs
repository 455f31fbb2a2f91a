//! What history says about one file's IDs, for `next-id`, `history` and `rename`.

use std::collections::BTreeSet;

use gix::ObjectId;

use super::pairing::Comparison;
use crate::error::Result;
use crate::git::Reach;
use crate::index::history::{Gap, History, Versions};
use crate::index::scope::{Item, Scope};
use crate::model::id::{Id, IdKind};
use crate::text::path;
use crate::text::prose::quote;

pub struct IdLog {
    past: Versions,
}

pub struct LogEntry {
    /// The commit, and whether it is the journal's. `None` for the work tree.
    pub commit: Option<(ObjectId, bool)>,
    pub what: String,
}

impl IdLog {
    /// Of the history that leads to `tips`. `path` is the scope's there.
    pub fn read(history: &dyn History, path: &str, tips: &[ObjectId]) -> Result<Self> {
        Ok(Self { past: history.versions(path, tips, Reach::WHOLE)? })
    }

    /// Adds every other branch, where the scope may still have one of its older paths.
    pub fn with_branches(mut self, history: &dyn History, path: &str) -> Result<Self> {
        let tips = history.branch_tips()?;
        let past = self.past.scopes().into_iter().map(|(_, scope)| scope.path.to_string());
        let paths: BTreeSet<_> = past.chain([path.into()]).collect();
        for path in paths {
            self.past.extend(history.committed(&path, &tips, Reach::WHOLE)?);
        }
        Ok(self)
    }

    /// What is missing from it, and how to get that.
    pub fn warning(&self) -> Option<String> {
        self.past.gap.map(Gap::describe).map(|(cause, help)| {
            format!("warning: older history is unknown, because {cause}: {help}")
        })
    }

    /// Every ID that the scope has or ever had. Rows of a risk table count for `file` only.
    pub fn ids(&self, head: &Scope, file: &str) -> Vec<Id> {
        let past = self.past.scopes();
        let documents =
            past.iter().map(|(_, scope)| *scope).chain([head]).flat_map(|scope| &scope.documents);
        let ids = documents.flat_map(|document| {
            let own = path::file_name(document.path()) == path::file_name(file);
            let ids = document.ids.iter().map(|mention| mention.id.clone());
            ids.filter(move |id| own || id.kind() != IdKind::Row)
        });
        ids.collect()
    }

    /// Oldest first.
    pub fn events(&self, head: &Scope, id: &Id) -> Vec<LogEntry> {
        let past = self.past.scopes().into_iter().rev();
        let states = past.map(|(own, scope)| (Some((own.commit, own.in_journal)), scope));
        let (mut events, mut previous) = (Vec::new(), None::<&Scope>);
        for (commit, scope) in states.chain([(None, head)]) {
            let mut add = |what| events.push(LogEntry { commit, what });
            if let Some(previous) = previous
                && previous.path != scope.path
                && scope.ids().any(|own| own == id)
            {
                add(format!("{} moved to {}", previous.path, &scope.path));
            }
            let before = previous.map(|previous| previous.live(previous)).unwrap_or_default();
            let comparison = Comparison::new(before, scope.live(scope));
            let Comparison { old, new, pairing, .. } = &comparison;
            let is_it = |item: &Item| item.id() == id;
            // The old text leaves before the new one arrives.
            let left = comparison.moved().filter(|(was, _)| is_it(was));
            left.for_each(|(_, is)| add(format!("moved to {}", is.id())));
            let removed = pairing.removed.iter().map(|&o| old[o]);
            removed.filter(is_it).for_each(|_| add("removed".into()));
            for (was, is) in comparison.moved().filter(|(_, is)| is_it(is)) {
                add(format!("moved here from {}: {}", was.id(), quote(is.text())));
            }
            let added = comparison.added().map(|item| ("added", item));
            let edited = pairing.edited.iter().map(|&(_, n)| ("reworded", new[n]));
            for (what, item) in added.chain(edited).filter(|(_, item)| is_it(item)) {
                add(format!("{what}: {}", quote(item.text())));
            }
            previous = Some(scope);
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::history::Version;
    use crate::stability::testing::document;

    #[test]
    fn an_id_is_followed_from_its_birth_to_its_move() {
        let (grow, cap) = ("Late fees grow daily", "The total stops at the price");
        let scope = |texts: &[&str]| Scope::of_document(document(texts).into());
        let commit = ObjectId::null(gix::hash::Kind::Sha1);
        let versions = ["Late fees grow weekly", grow].map(|text| Version {
            commit,
            in_journal: false,
            state: commit,
            parents: Vec::new(),
            scope: Some(scope(&[text])),
        });
        let log = IdLog { past: Versions { versions: versions.into(), gap: None } };
        let head = scope(&[cap, "Late fees grow weekly"]);
        let events = log.events(&head, &Id::new("AC-1", IdKind::Criterion));
        let said: Vec<_> = events.iter().filter_map(|event| event.what.split(':').next()).collect();
        assert_eq!(said, ["added", "reworded", "moved to AC-2", "added"]);
    }
}
