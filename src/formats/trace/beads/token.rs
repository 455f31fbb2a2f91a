//! The `key:value` lines in which agents record a verdict in a bead's comments.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::id::{Id, IdKind};
use crate::syntax::schemes::STANDARD;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BeadToken {
    pub time: Option<Timestamp>,
    pub event: Attestation,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attestation {
    /// `status:closed` with a passing verdict, on a task.
    Passed(Attested),
    /// `req-verified:`, on the epic.
    Verified(Attested),
    /// A rejection, a failure or a reset, which voids what came before.
    Withdrawn,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attested {
    pub requirements: Vec<Id>,
    pub criteria: Vec<Id>,
    /// Who gave the verdict: `qa:NAME` in team mode, `reviewer:NAME` in single-agent mode.
    pub signer: Option<String>,
    /// The task that a `req-verified:` token names in `by:`.
    pub by: Option<Id>,
}

impl Attested {
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.requirements.iter().chain(&self.criteria)
    }
}

impl BeadToken {
    pub fn proof(&self) -> Option<&Attested> {
        match &self.event {
            Attestation::Passed(proof) | Attestation::Verified(proof) => Some(proof),
            Attestation::Withdrawn => None,
        }
    }
}

impl Attestation {
    /// Only a line that starts with a token is read, because prose may quote one.
    pub fn read(line: &str) -> Option<Self> {
        let line = line.trim_start();
        if !["status:", "req-verified:", "verdict:"].iter().any(|key| line.starts_with(key)) {
            return None;
        }
        // A reason or a note is free prose, and runs to the end of the line.
        let words = line.split_whitespace();
        let words: Vec<_> =
            words.take_while(|w| !w.starts_with("reason:") && !w.starts_with("notes:")).collect();
        let find = |key: &str| {
            words.iter().position(|word| word.split_once(':').is_some_and(|(k, _)| k == key))
        };
        let value = |key: &str| find(key).map(|at| &words[at][key.len() + 1..]);
        let ids = |key: &str, kind: IdKind| -> Vec<Id> {
            let Some(at) = find(key) else { return Vec::new() };
            let more = words[at + 1..].iter().copied().take_while(|word| !word.contains(':'));
            let listed = value(key).into_iter().chain(more).flat_map(|word| word.split(','));
            let listed = listed.filter(|word| !word.is_empty());
            let ids = listed.map_while(|word| STANDARD.parse_any_case(word.trim_end_matches('.')));
            ids.filter(|id| id.kind() == kind).collect()
        };
        let proof = |key, by: Option<&str>| Attested {
            requirements: ids(key, IdKind::Requirement),
            criteria: ids("ac-proven", IdKind::Criterion),
            signer: find("qa").or(find("reviewer")).map(|at| words[at].into()),
            by: by.and_then(|word| STANDARD.parse_any_case(word)),
        };
        let verdict = value("verdict").map(str::to_ascii_lowercase);
        match (value("status"), verdict.as_deref()) {
            (_, Some("rejected" | "failed")) | (Some("open"), _) => Some(Self::Withdrawn),
            _ if line.starts_with("req-verified:") => {
                Some(Self::Verified(proof("req-verified", value("by"))))
            }
            (Some("closed"), Some("passed" | "approved")) => {
                Some(Self::Passed(proof("req-satisfied", None)))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_may_have_spaces_after_their_commas() {
        let line = "req-verified:REQ-001,REQ-002 by:trd-001-test qa:a ac-proven:AC-001-1, AC-001-2";
        let Some(Attestation::Verified(proof)) = Attestation::read(line) else {
            panic!("not read")
        };
        assert_eq!((proof.requirements.len(), proof.criteria.len()), (2, 2));
        assert_eq!(proof.by, STANDARD.parse("TRD-001-TEST"));
    }

    #[test]
    fn prose_and_interim_approvals_are_no_verdict() {
        assert_eq!(Attestation::read("The lead wrote status:closed verdict:passed"), None);
        assert_eq!(Attestation::read("status:in_qa reviewer:a verdict:approved"), None);
        assert_eq!(Attestation::read("status:closed lead:a reason:no verdict:passed needed"), None);
        assert_eq!(
            Attestation::read("status:in_progress qa:a verdict:rejected"),
            Some(Attestation::Withdrawn)
        );
    }
}
