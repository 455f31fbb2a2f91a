//! Which of two definitions of one ID a citation means, after a merge or a rebase has left both.

use gix::ObjectId;

use super::alignment::Match;
use super::left_behind::EarlierFiles;
use super::similarity::Weights;
use crate::error::Result;
use crate::git::Reach;
use crate::index::Cited;
use crate::index::history::History;
use crate::index::scope::{Item, Scope};

/// Which of the definitions a commit has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Neither,
    This,
    Other,
    Both,
}

/// Those of `citations` that surely mean `item`. A line means the definition that was there when it was
/// written, and a line that a branch adds together with the second definition means that one.
pub fn citations_of<'a>(
    history: &dyn History,
    tips: &[ObjectId],
    scope: &Scope,
    item: Item,
    citations: impl Iterator<Item = &'a Cited>,
) -> Result<Vec<&'a Cited>> {
    let holds = |commit: ObjectId| -> Result<Holds> {
        let past = history.committed(&scope.path, &[commit], Reach::back_to(commit))?;
        Ok(past.newest().map_or(Holds::Neither, |then| which(then, scope, item)))
    };
    let mut commits = tips.to_vec();
    let mut doubling = Vec::new();
    for (version, then) in history.committed(&scope.path, tips, Reach::default())?.scopes() {
        if which(then, scope, item) == Holds::Both {
            commits.extend(version.parents.iter().map(|parent| parent.commit));
            if let [parent] = &version.parents[..] {
                doubling.push((version.commit, parent.commit));
            }
        }
    }
    let (mut these, mut others) = (Vec::new(), Vec::new());
    for commit in commits {
        match holds(commit)? {
            Holds::This => these.push(EarlierFiles::at(history, commit)),
            Holds::Other => others.push(EarlierFiles::at(history, commit)),
            Holds::Neither | Holds::Both => {}
        }
    }
    // Once the default branch has both, a later line may mean either.
    let published =
        Some(history.default_branches()?).filter(|own| !own.is_empty()).unwrap_or(tips.into());
    let mut is_branch_work = these.is_empty() && !others.is_empty();
    for tip in published {
        is_branch_work &= holds(tip)? != Holds::Both;
    }
    for (commit, parent) in doubling {
        if holds(parent)? == Holds::Other {
            these.push(EarlierFiles::at(history, commit));
        }
    }

    let mut found = Vec::new();
    for cited in citations {
        let surest = |revisions: &mut [EarlierFiles]| -> Result<Option<Match>> {
            let matches = revisions.iter_mut().map(|revision| revision.unchanged(&cited.at));
            Ok(matches.collect::<Result<Vec<_>>>()?.into_iter().flatten().min())
        };
        let is_its = is_branch_work || surest(&mut these)? == Some(Match::Certain);
        found.extend((is_its && surest(&mut others)?.is_none()).then_some(cited));
    }
    Ok(found)
}

fn which(then: &Scope, now: &Scope, item: Item) -> Holds {
    let mut held = then.items().filter(|own| own.id() == item.id());
    let (Some(held), None) = (held.next(), held.next()) else {
        return if then.get(item.id()).is_some() { Holds::Both } else { Holds::Neither };
    };
    let profile = |own: Item| Weights::default().profile(own.wording());
    let likeness = |own: Item| profile(own).likeness(&profile(held));
    let mut rivals = now
        .items()
        .filter(|own| own.id() == item.id() && !std::ptr::eq(own.definition, item.definition));
    if rivals.all(|rival| likeness(rival) < likeness(item)) { Holds::This } else { Holds::Other }
}
