//! Guarded IDs that a move or an edit has put where they are no longer read.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::listing;
use crate::error::Result;
use crate::git::{Origin, Workspace};
use crate::index::revisions::Context;
use crate::index::scope::{Item, Scope};
use crate::model::finding::Raised;
use crate::rules::files::NOTHING_PARSED;
use crate::rules::removed;
use crate::text::markdown::fold;
use crate::text::prose::{count, list};
use crate::text::source::Source;
use crate::text::{limits, path};

const PROSE: [&str; 8] = ["md", "markdown", "mdx", "txt", "text", "rst", "adoc", "bak"];
/// So many of a scope's definitions are looked for, which is enough to know its text again.
const SAMPLE: usize = 16;

pub fn check(cx: &Context, workspace: &Workspace, origin: Origin) -> Result<Vec<Raised>> {
    let Some(base) = cx.bases.first() else { return Ok(Vec::new()) };
    let kept: BTreeSet<_> =
        cx.index.scopes.iter().map(|scope| base.moves.earlier(&scope.path)).collect();
    let is_gone = |scope: &&Scope| !scope.is_empty() && !kept.contains(&*scope.path);
    let mut gone: Vec<_> = base.index.scopes.iter().filter(is_gone).collect();
    if !gone.is_empty() {
        // A document that was split, or had a copy, is still guarded there.
        let guarded = cx.index.scopes.iter().flat_map(Scope::items);
        let guarded: FxHashSet<_> = guarded.map(|item| (item.id(), item.text())).collect();
        gone.retain(|scope| {
            let kept = scope.items().filter(|item| guarded.contains(&(item.id(), item.text())));
            2 * kept.count() <= scope.items().len()
        });
    }
    if gone.is_empty() {
        return Ok(Vec::new());
    }
    let is_prose =
        |path: &str| path::has_extension(path, &PROSE) || !path::file_name(path).contains('.');
    let mut old = FxHashSet::<path::RepoPath>::default();
    if let Some((git, commit)) = workspace.git().zip(base.commit) {
        let origin = Origin::Tree(git.commit(commit)?.tree);
        old.extend(listing::matching(workspace, origin, &is_prose)?.into_iter().map(|own| own.0));
        old.retain(|path| base.index.get(path).is_none());
    }
    let is_wanted = |path: &str| {
        let is_ruled_out = cx.index.get(path).is_some_and(|own| {
            let was_bare = base.document(path).is_some_and(|old| old.ids.is_empty());
            !own.ids.is_empty() || !own.is_readable() || was_bare && base.holds(own)
        });
        is_prose(path) && !old.contains(path) && !is_ruled_out && !cx.settings.excludes(path)
    };
    let mut found = Vec::new();
    for (path, file) in BTreeMap::from_iter(listing::matching(workspace, origin, &is_wanted)?) {
        let read = file.text(workspace.git(), limits::DOCUMENT_BYTES);
        let Ok(Some((text, encoding))) = read else { continue };
        let source = Source::new(path, text, encoding);
        let Some(index) = held_in(&source.text, &gone) else {
            let scope = base.index.scope(&source.path);
            let unread = scope.map(|scope| removed::no_longer_read(&source, scope, None));
            let finding = removed::out_of_sight(&source, unread.unwrap_or_default().iter());
            found.extend(finding.map(Raised::new));
            continue;
        };
        let scope = gone.remove(index);
        let place =
            if *source.path == *scope.path { "here".into() } else { format!("in {}", &scope.path) };
        let message = format!(
            "this file is not read, so {} that it had {place} went out of sight: {}",
            count(scope.items().len(), "guarded ID"),
            list(scope.ids(), 4)
        );
        let help = "undo that, or list it under `include` in .reqgate.yaml; `reqgate files` says what is read";
        let finding = NOTHING_PARSED.at(source.top(), message).ids(scope.ids());
        found.push(Raised::new(finding.subject("out of sight").help(help)));
    }
    Ok(found)
}

/// The first scope that has most of its definitions in this text. Each is known by its ID and by most
/// of its runs of words, since an ID such as `1.1` and any one word may be in any document.
fn held_in(text: &str, scopes: &[&Scope]) -> Option<usize> {
    const RUN: usize = 3;
    let folded = LazyCell::new(|| fold(text));
    let is_worded = |item: &Item| {
        let own = fold(item.text());
        let words: Vec<_> = own.split(' ').collect();
        let runs = words.windows(RUN.min(words.len()));
        2 * runs.clone().filter(|run| folded.contains(&run.join(" "))).count() >= runs.len()
    };
    let is_named = |item: &Item| text.contains(item.document.source.slice(item.definition.span));
    scopes.iter().position(|scope| {
        let sample = scope.items().take(SAMPLE);
        2 * sample.clone().filter(is_named).filter(is_worded).count() > sample.len()
    })
}
