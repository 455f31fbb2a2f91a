//! The PRDs of a project, by each name that a TRD may call them.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::link::{PrdLink, PrdMention};
use crate::model::document::Document;
use crate::text::markdown::fold;
use crate::text::path::{self, RepoPath};

/// Among more PRDs than this, only those that share a rare word with the TRD are compared with it.
const MOST_COMPARED: usize = 16;
/// How many of the PRDs that were not taken a finding names.
const OTHERS_NAMED: usize = 3;

/// Each list is in the order of paths.
#[derive(Default)]
pub struct PrdCatalogue<'a> {
    titles: FxHashMap<&'a RepoPath, &'a str>,
    by_file_name: FxHashMap<String, Vec<&'a RepoPath>>,
    by_document_id: FxHashMap<String, Vec<&'a RepoPath>>,
    by_name_prefix: FxHashMap<String, Vec<&'a RepoPath>>,
    by_word: OnceCell<FxHashMap<String, Vec<&'a RepoPath>>>,
}

impl<'a> PrdCatalogue<'a> {
    /// They are added in the order of their paths.
    pub fn add(&mut self, prd: &'a Document) {
        let path = prd.path();
        self.titles.insert(path, &prd.title);
        self.by_file_name.entry(path::file_name(path).to_lowercase()).or_default().push(path);
        let in_title = prd.title.split([' ', ':']).find(|word| word.starts_with("PRD-"));
        if let Some(id) = prd.document_id.as_deref().or(in_title) {
            self.by_document_id.entry(id.to_lowercase()).or_default().push(path);
        }
        let stem = path::stem(path).to_lowercase();
        let ends = stem.match_indices(['-', '_', ' ', '.']).map(|(at, _)| at).chain([stem.len()]);
        for end in ends {
            self.by_name_prefix.entry(stem[..end].to_owned()).or_default().push(path);
        }
    }

    pub fn resolve(&self, from: &Document, references: &[PrdMention]) -> PrdLink {
        let with_path = || references.iter().filter_map(|r| Some((r, r.path.as_ref()?.0.as_str())));
        for (_, written) in with_path() {
            let readings = path::readings(from.path(), written).into_iter().map(RepoPath::from);
            if let Some(found) = readings.into_iter().find(|path| self.titles.contains_key(path)) {
                return PrdLink::Found(found);
            }
        }
        for (reference, written) in with_path() {
            let name = path::readings("", path::file_name(written)).concat().to_lowercase();
            match self.nearest(from, reference, self.by_file_name.get(&name)) {
                Some(PrdLink::Found(prd)) if written.contains('/') => {
                    return PrdLink::Moved { prd, reference: reference.clone() };
                }
                Some(link) => return link,
                None => {}
            }
        }
        let by_id = references.iter().find_map(|reference| {
            let id = reference.document_id.as_ref()?.to_lowercase();
            let claimants = self.by_document_id.get(&id).or_else(|| self.by_name_prefix.get(&id));
            self.nearest(from, reference, claimants)
        });
        let broken = || references.first().cloned().map_or(PrdLink::Absent, PrdLink::Broken);
        by_id.unwrap_or_else(broken)
    }

    /// Of several PRDs, those of the TRD's own subproject win; then the likest name and title.
    fn nearest(
        &self,
        from: &Document,
        reference: &PrdMention,
        among: Option<&Vec<&'a RepoPath>>,
    ) -> Option<PrdLink> {
        let among = among?;
        // In the order of paths, the nearest stand on either side of where the TRD would.
        let (before, after) = among.split_at(among.partition_point(|path| ***path < **from.path()));
        let shared = |path: &&RepoPath| path::shared_depth(from.path(), path);
        let depth = before.last().into_iter().chain(after.first()).map(shared).max()?;
        let start = before.partition_point(|path| shared(path) < depth);
        let near =
            &among[start..before.len() + after.partition_point(|path| shared(path) == depth)];
        if let [prd] = near {
            return Some(PrdLink::Found((*prd).clone()));
        }
        let own = fold(&format!("{} {}", path::stem(from.path()), from.title));
        let name_and_title =
            |path: &RepoPath| format!("{} {}", path::stem(path), self.titles[path]);
        let likeness = |path| strsim::sorensen_dice(&own, &fold(&name_and_title(path)));
        let compared =
            self.worth_comparing(&own, near).into_iter().map(|path| (likeness(path), path));
        let (_, prd) = compared.min_by(|one, other| other.0.total_cmp(&one.0))?;
        let others = near.iter().filter(|other| **other != prd).take(OTHERS_NAMED);
        Some(PrdLink::Ambiguous {
            prd: prd.clone(),
            others: others.map(|&other| other.clone()).collect(),
            fitting: near.len(),
            reference: reference.clone(),
        })
    }

    fn worth_comparing(&self, words: &str, near: &[&'a RepoPath]) -> BTreeSet<&'a RepoPath> {
        if near.len() <= MOST_COMPARED {
            return near.iter().copied().collect();
        }
        let by_word = self.by_word.get_or_init(|| {
            let mut by_word: FxHashMap<String, Vec<_>> = FxHashMap::default();
            for (&path, title) in &self.titles {
                for word in fold(&format!("{path} {title}")).split(' ').collect::<BTreeSet<_>>() {
                    by_word.entry(word.into()).or_default().push(path);
                }
            }
            by_word
        });
        let by_each_word = words.split(' ').filter_map(|word| by_word.get(word));
        let rare = by_each_word.filter(|found| found.len() <= MOST_COMPARED);
        let sharing = rare.flatten().filter(|path| near.binary_search(path).is_ok());
        sharing.chain(near.first()).copied().collect()
    }
}
