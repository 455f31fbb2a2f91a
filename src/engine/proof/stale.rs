//! Whether a test is older than the meaning of what it cites.
//!
//! Dates play no part, since a rebase rewrites them. A test is stale when it already read as it does
//! now, in whichever file, at a commit where the ID meant something else.

use gix::ObjectId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::past::{Likeness, PastTests};
use crate::error::Result;
use crate::git::{Git, Reach, remembered};
use crate::index::history::{Gap, Timeline, Version};
use crate::index::scope::{Item, Scope};
use crate::model::code::SourceFile;
use crate::model::id::Id;
use crate::stability::meaning;
use crate::stability::pairing::Comparison;
use crate::text::path;

/// What a criterion has said before.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EarlierTexts {
    /// How like its present self a test must have been, to have cited these texts.
    likeness: Likeness,
    /// Newest first.
    texts: Vec<FormerMeaning>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct FormerMeaning {
    /// It meant something else.
    has_changed: bool,
    /// The last that had it.
    #[serde(with = "crate::git::stored_id")]
    commit: ObjectId,
}

impl EarlierTexts {
    /// Whether the oldest text beside which the test already read as it does now meant something else.
    pub fn meant_otherwise(
        &self,
        past: &mut PastTests,
        file: &SourceFile,
        test: usize,
    ) -> Result<bool> {
        let (path, fingerprint) = (&file.source.path, file.tests[test].fingerprint);
        let mut meant_otherwise = false;
        for &FormerMeaning { has_changed, commit } in &self.texts {
            if !past.anywhere(commit, path, self.likeness, fingerprint)? {
                break;
            }
            meant_otherwise = has_changed;
        }
        Ok(meant_otherwise)
    }
}

/// The versions of a scope, from the present one backward.
struct ScopeVersions<'a> {
    versions: Vec<FxHashMap<&'a Id, Item<'a>>>,
    scopes: Vec<&'a Scope>,
    /// For a version, the items of the one before it that it has under other IDs, by those.
    renamed: FxHashMap<usize, FxHashMap<&'a Id, Item<'a>>>,
}

impl<'a> ScopeVersions<'a> {
    fn earlier_self(&mut self, version: usize, item: Item<'a>) -> Option<Item<'a>> {
        let (new, old) = (self.scopes[version], self.scopes[version + 1]);
        let renamed = self.renamed.entry(version).or_insert_with(|| {
            let Comparison { old, new, pairing, .. } = Comparison::between(old, new);
            pairing.moved.iter().map(|&(from, to)| (new[to].id(), old[from])).collect()
        });
        renamed.get(item.id()).copied()
    }

    /// Each earlier text of an item, newest first, with the last version that had it. An ID that was
    /// once absent may have had a text before that.
    fn texts(&mut self, mut item: Item<'a>, follows_renames: bool) -> Vec<(Item<'a>, usize)> {
        let (mut texts, mut is_present) = (Vec::new(), true);
        for version in 1..self.versions.len() {
            let same_id = self.versions[version].get(item.id()).copied();
            let may_be_renamed =
                follows_renames && is_present && same_id.is_none_or(|old| !old.says_as(item));
            let old =
                may_be_renamed.then(|| self.earlier_self(version - 1, item)).flatten().or(same_id);
            let old = old.filter(|old| !old.definition.is_placeholder);
            texts.extend(old.filter(|old| !old.says_as(item)).map(|old| (old, version)));
            (item, is_present) = (old.unwrap_or(item), old.is_some());
        }
        texts
    }
}

/// For each item, its earlier texts if any of them meant something else. Then why some are unseen.
pub fn earlier_texts(
    git: &Git,
    timeline: &Timeline,
    scope: &Scope,
    items: &[Item],
) -> Result<(Vec<Vec<EarlierTexts>>, Option<Gap>)> {
    let ids: Vec<_> = items.iter().map(|item| (item.id(), item.definition.span)).collect();
    let earlier = timeline.moves.earlier(&scope.path);
    let matters = |file: &str| path::is_within(file, &earlier);
    let name = ("earlier texts", scope.inputs(), ids);
    let (tip, (mut found, gap)) = timeline.remembered(matters, &name, || {
        let tip = timeline.tips.first().map(ToString::to_string);
        Ok((tip, read(git, timeline, scope, items)?))
    })?;
    // The answer may be that for an earlier tip. The commits since then have the text that it had.
    for text in found.iter_mut().flatten().flat_map(|own| &mut own.texts) {
        if Some(text.commit.to_string()) == tip {
            text.commit = timeline.tips[0];
        }
    }
    Ok((found, gap))
}

fn read(
    git: &Git,
    timeline: &Timeline,
    scope: &Scope,
    items: &[Item],
) -> Result<(Vec<Vec<EarlierTexts>>, Option<Gap>)> {
    let Timeline { history, tips, moves } = timeline;
    let past = history.committed(&moves.earlier(&scope.path), tips, Reach::default())?;
    let versions = past.scopes();
    let scopes: Vec<_> = [scope].into_iter().chain(versions.iter().map(|&(_, old)| old)).collect();
    let by_id = scopes.iter().map(|scope| scope.items().map(|item| (item.id(), item)).collect());
    let mut lineage =
        ScopeVersions { versions: by_id.collect(), scopes, renamed: FxHashMap::default() };
    let (mut found, mut last_commits) = (vec![Vec::new(); items.len()], FxHashMap::default());
    // A test that is as it was cites the ID that it cited then, whatever has become of that ID's text.
    // One whose IDs were renamed follows the text.
    for (follows_renames, likeness) in [(false, Likeness::Exact), (true, Likeness::ApartFromIds)] {
        for (&item, found) in items.iter().zip(&mut found) {
            let mut texts = Vec::new();
            for (old, version) in lineage.texts(item, follows_renames) {
                let since = versions[..version].iter().map(|&(own, _)| own);
                let commit =
                    *remembered(&mut last_commits, version, || last_commit(git, tips, since))?;
                texts.push(FormerMeaning { has_changed: meaning::has_changed(old, item), commit });
            }
            if texts.iter().any(|text| text.has_changed) {
                found.push(EarlierTexts { likeness, texts });
            }
        }
    }
    Ok((found, past.gap))
}

/// The last commit that had the oldest of these versions: a tip, or a parent of a newer version.
fn last_commit<'v>(
    git: &Git,
    tips: &[ObjectId],
    mut versions: impl DoubleEndedIterator<Item = &'v Version>,
) -> Result<ObjectId> {
    let Some(old) = versions.next_back() else { return Ok(tips[0]) };
    let holds = |commit| {
        let mut documents = old.scope.iter().flat_map(|scope| &scope.documents);
        documents.all(|own| git.blob_at(commit, own.path()).is_ok_and(|blob| blob == own.content))
    };
    for newer in versions.rev() {
        let parents = git.commit(newer.commit)?.parents;
        if let Some(parent) = parents.into_iter().find(|&parent| holds(parent)) {
            return Ok(parent);
        }
    }
    Ok(tips.iter().copied().find(|&tip| holds(tip)).unwrap_or(old.commit))
}
