//! Parsing source files, once for each blob, and only those whose text passes a quick search.

use std::hash::Hash;
use std::sync::Arc;

use gix::ObjectId;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::log;
use crate::code::{self, SOURCE_BYTES};
use crate::git::fingerprint;
use crate::git::{Cache, ContentKey, File, Git, ReadError};
use crate::model::code::SourceFile;
use crate::text::path::RepoPath;
use crate::text::source::Source;

/// A search of a file's text that says whether it is worth parsing.
pub struct Search<F> {
    /// Searches with equal keys give equal answers, so the cache can keep those.
    key: u128,
    passes: F,
}

impl<F: Fn(&Source) -> bool + Sync> Search<F> {
    pub fn new(key: &impl Hash, passes: F) -> Self {
        Self { key: fingerprint(key), passes }
    }
}

/// The source files that this run has parsed.
#[derive(Default)]
pub struct Sources(Mutex<FxHashMap<(RepoPath, ObjectId), Arc<SourceFile>>>);

impl Sources {
    pub fn parse(
        &self,
        (git, cache): (Option<&Git>, &Cache),
        path: &RepoPath,
        file: &File,
        search: &Search<impl Fn(&Source) -> bool>,
    ) -> Result<Option<Arc<SourceFile>>, ReadError> {
        let name = file.id().map(|id| (path.clone(), id));
        let (verdict, remembered) =
            ((path, search.key), name.as_ref().and_then(|name| self.0.lock().get(name).cloned()));
        let judged = |digest: Option<ContentKey>, source: &Source| {
            let passes = (search.passes)(source);
            cache.put_for(digest, &verdict, &passes);
            passes
        };
        let cached = |digest: Option<ContentKey>| {
            let passes: Option<bool> = cache.get_for(digest, &verdict);
            if passes == Some(false) {
                return Some(None);
            }
            let parsed: Arc<SourceFile> =
                remembered.clone().or_else(|| cache.get_for(digest, path))?;
            Some(passes.unwrap_or_else(|| judged(digest, &parsed.source)).then_some(parsed))
        };
        let read = || -> Result<_, ReadError> {
            let bytes = file.read(git, SOURCE_BYTES)?;
            let digest = cache.digest(git, &bytes);
            if let Some(known) = cached(digest) {
                return Ok(known);
            }
            let source = code::decode(path, bytes).map_err(ReadError::File)?;
            if !judged(digest, &source) {
                return Ok(None);
            }
            log::parsing(path);
            let parsed = code::parse(source).map_err(ReadError::File)?;
            cache.put_for(digest, path, &parsed);
            Ok(Some(Arc::new(parsed)))
        };
        let parsed = cached(cache.digest_of(file)).map_or_else(read, Ok)?;
        self.0.lock().extend(name.zip(parsed.clone()));
        Ok(parsed)
    }
}
