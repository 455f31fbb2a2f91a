//! Which format a file belongs to, judged by its path alone.

use super::format::{Format, OwnFolder};
use super::{FORMATS, convergence, numbered};
use crate::model::kind::{Classification, Reason};
use crate::text::path;
use crate::text::phrases::is_among;
use crate::text::vocabulary::is_any;

/// Where `classify` looks, for the message when it finds nothing.
pub const PLACES: &str = "Markdown with numbered requirements, or named or filed under prd, trd, design, \
                          plans or reviews; .kairos/, .beads/, .kiro/, .planning/, specs/, openspec/ and BMAD's \
                          folders; *convergence* files and *.sequences files";

pub fn classify(path: &str) -> Option<Classification> {
    strongest(path).filter(|_| set_aside(path).is_none())
}

/// Why a file that a format would take is not read.
pub fn skipped(path: &str) -> Option<&'static str> {
    set_aside(path)
        .filter(|_| strongest(path).is_some_and(|class| class.reason < Reason::Mentioned))
}

fn strongest(path: &str) -> Option<Classification> {
    if let Some((format, _)) = owner(path) {
        return (format.classify)(path);
    }
    // Requirements in any scheme yield to each format that has a word in the path.
    let rank = |class: &Classification| match *class.kind == numbered::REQUIREMENTS {
        true => class.reason.max(Reason::Possible),
        false => class.reason,
    };
    FORMATS.iter().filter_map(|format| (format.classify)(path)).min_by_key(rank)
}

fn set_aside(path: &str) -> Option<&'static str> {
    let (stem, is_markdown) = (path::stem(path), path::is_markdown(path));
    if is_among_prompts(path) || is_markdown && is_any(stem, &["SKILL", "AGENTS"]) {
        return Some("its path says that it is a prompt");
    }
    let is_template = is_markdown && stem.to_ascii_lowercase().ends_with("-template");
    is_template.then_some("its name says that it is a template")
}

/// An agent's prompts are kept in such folders. But `agents` names a package or a feature as well,
/// which shows in a folder of documents above or below it.
fn is_among_prompts(path: &str) -> bool {
    const PROMPTS: [&str; 4] = ["agents", "skills", "commands", "prompts"];
    const DOCUMENTS: &str = "docs doc prd prds trd trds requirements specs kitty-specs openspec \
                             _bmad-output .planning .kairos .beads .kiro";
    let folders: Vec<_> = path::parent(path).split('/').collect();
    // BMAD installs its prompts in these, and may be told to write its artifacts there too.
    if folders.iter().any(|folder| is_any(folder, &["_bmad", ".bmad-core"])) {
        return !folders.iter().any(|folder| folder.ends_with("-artifacts"));
    }
    let Some(at) = folders.iter().rposition(|folder| is_any(folder, &PROMPTS)) else {
        return false;
    };
    let holds_documents = |folder: &&str| is_among(&folder.to_ascii_lowercase(), DOCUMENTS);
    // `.claude/skills`, and all that a skill brings with it.
    let belongs_to_a_tool = at > 0 && folders[at - 1].starts_with('.');
    // `docs/commands/create-prd.md` is the manual of a prompt.
    let is_a_feature =
        folders[..at].iter().any(|own| holds_documents(own) && !is_any(own, &["docs", "doc"]));
    // `agents/billing/PRD.md` is of a program that is called an agent.
    let is_a_program = is_any(folders[at], &["agents"])
        && at + 1 < folders.len()
        && is_any(path::stem(path), &["prd", "trd", "srs", "requirements"]);
    belongs_to_a_tool
        || !is_a_program && !is_a_feature && !folders[at..].iter().any(holds_documents)
}

/// The classification of a file whose path does not say what it is.
pub fn unnamed(reason: Reason) -> Classification {
    numbered::PRD.because(reason)
}

/// The classification of a file that another names for this reason.
pub fn linked(reason: Reason) -> Classification {
    if reason == Reason::Source { unnamed(reason) } else { convergence::DESIGN.because(reason) }
}

fn own_folders() -> impl Iterator<Item = (&'static Format, OwnFolder)> {
    FORMATS.iter().filter_map(|format| Some((*format, format.folder?)))
}

/// The format in whose own folder `path` lies.
pub fn owner(path: &str) -> Option<(&'static Format, OwnFolder)> {
    let owners = own_folders().filter(|(_, own)| path::folders(path).any(|name| name == own.name));
    owners.max_by_key(|(_, own)| own.is_journalled)
}

/// The folder that is read even where git ignores it.
pub fn journalled() -> Option<OwnFolder> {
    own_folders().map(|(_, own)| own).find(|own| own.is_journalled)
}

/// The folder whose scope this file belongs to, where its path tells.
pub fn folder_of(path: &str) -> Option<String> {
    (strongest(path)?.kind.part)(path).map(|part| part.folder)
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
            ("docs/prdx.md", Some(("requirements", Reason::Unnamed))),
            ("docs/SRS.md", Some(("requirements", Reason::Likely))),
            ("packages/agents/docs/PRD/cart.md", named("prd")),
            ("docs/PRD/commands/undo.md", named("prd")),
            (".tools/skills/plan/docs/prd.md", None),
            ("packages/cli/prompts/create-trd.md", None),
            ("docs/PRD/prd-template.md", None),
            (".tools/commands/create-prd.md", None),
            (".beads/interactions.jsonl", None),
        ] {
            assert_eq!(
                classify(path).map(|class| (class.kind.name, class.reason)),
                expected,
                "{path}"
            );
        }
    }
}
