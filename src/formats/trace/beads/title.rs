//! The prefix by which a bead's title ties it to a TRD.

use crate::model::id::{Id, IdKind};
use crate::syntax::schemes::STANDARD;

/// What the damaged prefixes that have no slug, such as `[trd-001]`, are grouped under.
pub const SLUGLESS: &str = "trd-…";

#[derive(Debug, PartialEq, Eq)]
pub enum BeadTitle {
    /// `[trd:SLUG]`
    Root(String),
    /// `[trd:SLUG:task:TRD-001]`
    Task(String, Id),
    /// A story, or a task that no TRD line defines.
    Part(String),
    /// With the start of the prefix, by which beads with the same damage are grouped.
    Damaged(String),
}

fn task(word: &str) -> Option<Id> {
    STANDARD.parse_any_case(word).filter(|id| id.kind() == IdKind::Task)
}

impl BeadTitle {
    pub fn is_ours(title: &str) -> bool {
        let start = title.trim_start().get(..5);
        start.is_some_and(|start| ["[trd:", "[trd-"].iter().any(|p| start.eq_ignore_ascii_case(p)))
    }

    /// The task that a prefix ends with, whatever is wrong with the rest of it.
    pub fn task_in(title: &str) -> Option<Id> {
        task(title.trim_start().split([']', ' ']).next()?.rsplit([':', '[']).next()?)
    }

    pub fn read(title: &str) -> Option<Self> {
        if !Self::is_ours(title) {
            return None;
        }
        let lower = title.trim_start().to_lowercase();
        let prefix = lower[1..].split([']', ' ']).next()?;
        let closed = lower[1 + prefix.len()..].starts_with(']');
        let parts: Vec<_> = prefix.split(':').collect();
        Some(match *parts.as_slice() {
            [word] => task(word).map(|_| Self::Damaged(SLUGLESS.into()))?,
            [_, slug, ..] if !closed || slug.is_empty() => Self::Damaged(format!("trd:{slug}")),
            [_, slug] => Self::Root(slug.into()),
            [_, slug, "task", word] if let Some(id) = task(word) => Self::Task(slug.into(), id),
            [_, slug, word] if task(word).is_some() => Self::Damaged(format!("trd:{slug}:…")),
            [_, slug, ..] => Self::Part(slug.into()),
            [] => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_are_told_apart() {
        let task = STANDARD.parse("TRD-001-TEST").unwrap();
        for (title, expected) in [
            ("[trd:cart] Build it", Some(BeadTitle::Root("cart".into()))),
            ("[trd:cart:task:trd-001-test] Test", Some(BeadTitle::Task("cart".into(), task))),
            ("[trd:cart:phase:1] First", Some(BeadTitle::Part("cart".into()))),
            ("[trd:cartask:TRD-001] Lost", Some(BeadTitle::Damaged("trd:cartask:…".into()))),
            ("[trd-001] No slug", Some(BeadTitle::Damaged("trd-…".into()))),
            ("[trd-review] Other", None),
            ("Fix [trd:cart] parsing", None),
        ] {
            assert_eq!(BeadTitle::read(title), expected, "{title}");
        }
    }
}
