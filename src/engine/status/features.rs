//! A project as its people speak of it: features with short names, in place of paths.

use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Status;
use crate::engine::code::authors::{SWEEP, documents_of};
use crate::error::{Error, Result};
use crate::formats::{PLACES, Project};
use crate::git::{Cache, Git};
use crate::model::matrix::MatrixRow;
use crate::model::status::{OpenTask, StatusTable};
use crate::text::{path, prose};

/// Workflows give these names to a file in every feature's folder, so they name no feature.
const FIXED_FILES: [&str; 2] = ["spec.md", "tasks.md"];
/// How many names an error offers.
const OFFERED: usize = 8;
/// The search for what changed lately ends after this many commits, or with this many features.
const RECENT_COMMITS: usize = 20;
const RECENT_FEATURES: usize = 3;

/// The name of the feature that each document or folder belongs to.
#[derive(Default, Serialize, Deserialize)]
pub struct FeatureNames(BTreeMap<String, String>);

#[derive(Default)]
pub struct Feature<'a> {
    pub name: &'a str,
    /// The rows of each of its documents.
    pub documents: Vec<&'a [MatrixRow]>,
    pub tables: Vec<&'a StatusTable>,
    pub open_tasks: Vec<&'a OpenTask>,
}

/// A path, and then each folder above it.
pub fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |own| Some(own.rsplit_once('/')?.0))
}

impl FeatureNames {
    /// A feature is a folder where its workflow gives it one, and otherwise a document. A plan goes
    /// with the document that it is for. The name is the shortest end of the path that no other has.
    pub fn new(status: &Status) -> Self {
        let own_folders = status.tables().filter_map(|table| {
            table.paths.first().filter(|first| path::file_name(first) == table.name)
        });
        let own_folders: FxHashSet<_> = own_folders.map(String::as_str).collect();
        let place = |file| {
            let folder = path::parent(file);
            match FIXED_FILES.iter().any(|fixed| path::is_named(file, fixed)) {
                true if !folder.is_empty() => folder,
                _ => with_folders(file).find(|own| own_folders.contains(own)).unwrap_or(file),
            }
        };
        let defining = status.matrix.documents().map(|rows| place(&rows[0].path));
        let defining: FxHashSet<_> = defining.collect();
        let mut features: BTreeMap<&str, &str> = defining.iter().map(|&own| (own, own)).collect();
        for table in status.tables() {
            let places = || table.paths.iter().map(|own| place(own));
            if let Some(feature) = places().find(|own| defining.contains(own)).or(places().next()) {
                let feature = features.get(feature).copied().unwrap_or(feature);
                places().for_each(|own| _ = features.entry(own).or_insert(feature));
            }
        }
        for own in status.open_tasks.iter().map(|task| place(&task.path)) {
            features.entry(own).or_insert(own);
        }
        let short = shortest_ends(features.values().copied().collect());
        Self(features.into_iter().map(|(own, place)| (own.into(), short[place].into())).collect())
    }

    pub fn of(&self, file: &str) -> Option<&str> {
        with_folders(file).find_map(|own| self.0.get(own)).map(String::as_str)
    }

    /// The feature's name, or the path of a file that belongs to none.
    pub fn or_path<'a>(&'a self, file: &'a str) -> &'a str {
        self.of(file).unwrap_or(file)
    }

    /// In natural order.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        in_order(self.0.values().map(String::as_str)).into_iter()
    }

    /// The one feature whose name has `part` in it, or else whose path has.
    pub fn find(&self, part: &str) -> Result<&str> {
        let wanted = part.to_lowercase();
        let having = |text: fn(&'_ str, &'_ str) -> String| {
            let found = self.0.iter().filter(|(own, name)| has_part(&text(own, name), &wanted));
            in_order(found.map(|(_, name)| name.as_str()))
        };
        let mut found = having(|_, name| name.to_lowercase());
        if found.is_empty() {
            found = having(|own, _| own.to_lowercase());
        }
        // Story 1.4 is in the file `1-4-cart.md`.
        if found.is_empty() {
            found = having(|_, name| name.replace('-', "."));
        }
        match found[..] {
            [one] => Ok(one),
            [] => Err(self.unknown(part)),
            _ => Err(Error::new(format!("{part} fits {} features", found.len()))
                .help(format_args!("name one of {}", prose::list(&found, OFFERED)))),
        }
    }

    fn unknown(&self, part: &str) -> Error {
        let error = Error::new(format!("no feature here has {part} in its name or path"));
        let Some(nearest) = prose::nearest(part, self.all()) else {
            return error.help(format_args!("there are none. reqgate reads {PLACES}"));
        };
        let distance = strsim::osa_distance(&part.to_lowercase(), &nearest.to_lowercase());
        match distance * 2 <= nearest.chars().count() {
            true => error.help(format_args!("did you mean {nearest}?")),
            false => error.help(format_args!(
                "the features are {}; `reqgate status --all` shows them",
                prose::list(self.all(), OFFERED)
            )),
        }
    }

    /// In natural order.
    pub fn features<'a>(&'a self, status: &'a Status) -> Vec<Feature<'a>> {
        let mut by_name: FxHashMap<&str, Feature> = FxHashMap::default();
        for rows in status.matrix.documents() {
            by_name.entry(self.or_path(&rows[0].path)).or_default().documents.push(rows);
        }
        for table in status.tables() {
            let name = table.paths.first().map_or(&*table.name, |first| self.or_path(first));
            by_name.entry(name).or_default().tables.push(table);
        }
        for task in &status.open_tasks {
            by_name.entry(self.or_path(&task.path)).or_default().open_tasks.push(task);
        }
        let names = in_order(by_name.keys().copied()).into_iter();
        names.filter_map(|name| Some(Feature { name, ..by_name.remove(name)? })).collect()
    }

    /// The features of the `uncommitted` files, and of the last commits up to `tip`, latest first.
    pub fn lately_changed(
        &self,
        uncommitted: &[String],
        (git, cache): (&Git, &Cache),
        tip: ObjectId,
    ) -> Vec<&str> {
        let owners = |files: &[String]| in_order(files.iter().filter_map(|file| self.of(file)));
        let mut found = owners(uncommitted);
        let mut commit = git.try_commit(tip).ok().flatten();
        for _ in 0..RECENT_COMMITS {
            // This only sorts a list, so history that is not here just ends the search.
            let Some(own) = commit.filter(|_| found.len() < RECENT_FEATURES) else { break };
            commit = own.parents.first().and_then(|&parent| git.try_commit(parent).ok()?);
            let written = commit.as_ref().and_then(|_| documents_of(git, cache, own.id).ok());
            let mut touched = owners(&written.unwrap_or_default());
            if touched.len() <= SWEEP {
                touched.retain(|name| !found.contains(name));
                found.extend(touched);
            }
        }
        found
    }
}

impl<'a> Feature<'a> {
    pub fn rows(&self) -> impl Iterator<Item = &'a MatrixRow> + Clone {
        self.documents.iter().copied().flatten()
    }

    pub fn count(&self, test: impl Fn(&MatrixRow) -> bool) -> usize {
        self.rows().filter(|row| test(row)).count()
    }
}

/// The documents that were added, edited or removed.
pub fn changed_documents(base: &Project, head: &Project) -> Vec<String> {
    let edited = head.documents().filter(|document| {
        !base.get(document.path()).is_some_and(|old| old.has_same_content(document))
    });
    let removed = base.documents().filter(|document| head.get(document.path()).is_none());
    edited.chain(removed).map(|document| document.path().to_string()).collect()
}

/// `docs/PRD/cart.md` is `cart`, or `PRD/cart` beside another of that name.
fn shortest_ends(places: BTreeSet<&str>) -> FxHashMap<&str, &str> {
    fn ends(place: &str) -> impl Iterator<Item = &str> {
        let is_file = path::is_markdown(place) || path::is_data(place);
        let bare = place.rsplit_once('.').filter(|_| is_file).map_or(place, |(bare, _)| bare);
        let starts = bare.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        starts.map(move |start| &bare[start..])
    }
    let uses = places.iter().flat_map(|place| ends(place)).map(str::to_lowercase).counts();
    // A command would take a name that starts with `-` for an option.
    let is_name = |end: &&str| uses[&end.to_lowercase()] == 1 && !end.starts_with('-');
    places.into_iter().map(|place| (place, ends(place).find(is_name).unwrap_or(place))).collect()
}

/// A number is matched whole, so `1` is no part of `issue-12`, and `14` is one of `014-cart`.
fn has_part(text: &str, part: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(part).any(|(at, _)| {
        let (before, after) = (text[..at].trim_end_matches('0'), &text[at + part.len()..]);
        !(part.starts_with(is_digit) && before.ends_with(is_digit)
            || part.ends_with(is_digit) && after.starts_with(is_digit))
    })
}

/// Each name once, with `2-cart` before `10-pay`.
fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_by_cached_key(|&name| {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let padded = runs.flat_map(|run| {
            let zeros = if run[0].is_ascii_digit() { 20usize.saturating_sub(run.len()) } else { 0 };
            std::iter::repeat_n(b'0', zeros).chain(run.iter().map(u8::to_ascii_lowercase))
        });
        (padded.collect::<Vec<_>>(), name)
    });
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_as_short_as_it_can_be_without_meaning_another() {
        let places = ["docs/PRD/cart.md", "docs/old/Cart.md", "specs/v1.2-pay", "docs/-x.md"];
        let short = shortest_ends(places.into());
        assert_eq!(
            places.map(|place| short[place]),
            ["PRD/cart", "old/Cart", "v1.2-pay", "docs/-x"]
        );
    }

    #[test]
    fn numbers_are_matched_and_sorted_whole() {
        assert!(has_part("014-cart", "14") && has_part("1-1-cart", "1-1"));
        assert!(
            !has_part("11-1-cart", "1-1") && !has_part("1-10", "1-1") && !has_part("101", "1-")
        );
        assert_eq!(in_order(["b", "10-a", "A", "2-a", "b"].into_iter()), ["2-a", "10-a", "A", "b"]);
    }
}
