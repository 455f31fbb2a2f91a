//! Which format a file belongs to, judged by its path alone.

use super::FORMATS;
use crate::model::claim::{Claim, Reason};
use crate::model::format::{Format, OwnFolder};
use crate::text::path;
use crate::text::vocabulary::is_any;

/// Where `claim` looks, for the message when it finds nothing.
pub const PLACES: &str = ".kairos/, .beads/, Markdown named or filed under prd, trd, design, plans or \
                          reviews, *convergence* files and *.sequences files";

pub fn claim(path: &str) -> Option<Claim> {
    strongest(path).filter(|_| set_aside(path).is_none())
}

/// Why a file that a format would claim is not read.
pub fn skipped(path: &str) -> Option<&'static str> {
    set_aside(path)
        .filter(|_| strongest(path).is_some_and(|claim| claim.reason < Reason::Mentioned))
}

fn strongest(path: &str) -> Option<Claim> {
    match owner(path) {
        Some((format, _)) => format.claim(path),
        None => {
            FORMATS.iter().filter_map(|format| format.claim(path)).min_by_key(|claim| claim.reason)
        }
    }
}

fn set_aside(path: &str) -> Option<&'static str> {
    let (stem, is_markdown) = (path::stem(path), path::is_markdown(path));
    if path::folders(path).any(|folder| is_any(folder, &["agents", "skills", "commands"]))
        || is_markdown && is_any(stem, &["SKILL", "AGENTS"])
    {
        return Some("its path says that it is a prompt");
    }
    let is_template = is_markdown && stem.to_ascii_lowercase().ends_with("-template");
    is_template.then_some("its name says that it is a template")
}

/// The claim on a file whose path does not say what it is.
pub fn unnamed(reason: Reason) -> Claim {
    super::trace::PRD.claim(reason)
}

fn own_folders() -> impl Iterator<Item = (&'static dyn Format, OwnFolder)> {
    FORMATS.iter().filter_map(|format| Some((*format, format.about().folder?)))
}

/// The format in whose own folder `path` lies.
pub fn owner(path: &str) -> Option<(&'static dyn Format, OwnFolder)> {
    let owners = own_folders().filter(|(_, own)| path::folders(path).any(|name| name == own.name));
    owners.max_by_key(|(_, own)| own.is_journalled)
}

/// The folder that is read even where git ignores it.
pub fn journalled() -> Option<OwnFolder> {
    own_folders().map(|(_, own)| own).find(|own| own.is_journalled)
}

/// The folder whose scope this file belongs to.
pub fn folder_of(path: &str) -> Option<&str> {
    owner(path)?.0.folder_of(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_wins_over_the_name() {
        let named = |kind| Some((kind, Reason::Named));
        for (path, expected) in [
            ("docs/TRD/TRD-2026-020-prd-annotator.md", named("trd")),
            ("docs/prds/completed/cart.MD", named("prd")),
            ("notes/cart_trd.md", named("trd")),
            ("docs/cart-design.md", Some(("design", Reason::Possible))),
            ("ops/bus.sequences.yml", named("sequences")),
            ("docs/prdx.md", None),
            ("docs/PRD/prd-template.md", None),
            (".tools/commands/create-prd.md", None),
            (".beads/interactions.jsonl", None),
        ] {
            assert_eq!(
                claim(path).map(|claim| (claim.kind.name, claim.reason)),
                expected,
                "{path}"
            );
        }
    }
}
