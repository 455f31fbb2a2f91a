//! Which families of IDs are a document's requirements. A list of prefixes is not enough, since many
//! projects use their own words, so the document has to show it.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::candidate::{Candidate, Prominence, Shape, first_number, is_standard};
use super::topic::Topic;
use crate::model::facts::Purpose;
use crate::model::id::{Families, Id, IdKind};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::fold;
use crate::text::phrases::is_among;
use crate::text::prose::quote;

/// These mean a requirement, a rule, a story or a criterion, in English, Portuguese or Spanish.
const KNOWN: &str = "REQ RQ FR NFR AC US UC BR TR SR RF RNF RN HU CU CA";
/// Standards and documents, and then priorities, quarters, versions and questions, as in `P1`.
const NEVER: &str = "ADR RFC CVE CWE GHSA ISO IEC IEEE UTF SHA AES TLS TRD PEP";
const NEVER_BY_THEMSELVES: &str = "P Q V OQ";
/// `TASK-1` or `TC-1` is a requirement only in a document that has other families of the project's own.
const RARELY_REQUIREMENTS: &str = "TASK TC TEST HTTP BUG ISSUE";

fn segments(family: &str) -> impl Iterator<Item = &str> {
    family.split(['-', '.', '_']).map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Whether the ID's family starts with one of these words.
fn opens_with(id: &Id, words: &str) -> bool {
    segments(id.family()).next().is_some_and(|first| is_among(first, words))
}

pub fn is_known(id: &Id) -> bool {
    !opens_with(id, RARELY_REQUIREMENTS) && segments(id.family()).any(|part| is_among(part, KNOWN))
}

/// `R1` and `T-2`, which stand for many things.
pub fn is_short(id: &Id) -> bool {
    id.family().len() == 1
}

/// `LEX-01`, but not `ES6`.
fn is_dashed(id: &Id) -> bool {
    !is_short(id) && id.as_str().contains(['-', '_'])
}

/// Whether some document could have this for a requirement.
pub fn is_possible(id: &Id, families: &Families) -> bool {
    let (word, family) = (id.as_str(), id.family());
    let is_never = || {
        is_among(family, NEVER_BY_THEMSELVES)
            || opens_with(id, NEVER)
            || (STANDARD.kind_of)(word) == Some(IdKind::PlanTask)
            // `PRD-2026-014` names a document.
            || family == "PRD" && first_number(id) > 1000
    };
    !families.ignores(word) && (families.requires(word) || !is_never())
}

pub struct FamilyJudge<'a> {
    pub purpose: Purpose,
    /// In a PRD, `REQ` and `AC` count wherever they stand.
    pub is_prd: bool,
    pub families: &'a Families,
}

impl FamilyJudge<'_> {
    /// For each candidate that is no requirement, why.
    pub fn rejections(&self, candidates: &[Candidate]) -> Vec<Option<String>> {
        let by_family =
            candidates.iter().into_group_map_by_with_hasher(|one| one.id().family(), FxBuildHasher);
        let alone = by_family.iter().filter(|(_, own)| self.counts_by_itself(own));
        let mut accepted: FxHashSet<_> = alone.map(|(name, _)| *name).collect();
        let own_words =
            accepted.iter().flat_map(|name| &by_family[name]).filter(|one| !is_known(one.id()));
        let own_shapes: FxHashSet<_> =
            own_words.filter(|one| is_dashed(one.id())).map(|one| one.shape).collect();
        if !accepted.is_empty() {
            let beside =
                by_family.iter().filter(|(_, own)| self.counts_beside_others(own, &own_shapes));
            accepted.extend(beside.map(|(name, _)| *name));
        }
        // The forms in which each family is written where it counts.
        let counting = candidates.iter().filter(|one| self.counts(one));
        let shapes: FxHashSet<_> = counting.map(|one| (one.id().family(), one.shape)).collect();
        let reject = |one: &Candidate| {
            let (id, family) = (one.id(), one.id().family());
            let against = one.headings.topic.filter(|(topic, _)| topic.is_against());
            let is_sure = is_known(id) || is_dashed(id) || self.counts(one);
            let follows = against.is_none() && shapes.contains(&(family, one.shape));
            match against {
                _ if is_reserved(one) => Some("its number is only reserved".into()),
                _ if self.is_declared(one) => None,
                _ if accepted.contains(family) && (is_sure || follows) => None,
                Some((_, heading)) => Some(format!("it stands under {}", quote(heading))),
                None => Some(format!("nothing shows that {family} numbers requirements here")),
            }
        };
        candidates.iter().map(reject).collect()
    }

    fn is_declared(&self, candidate: &Candidate) -> bool {
        let id = candidate.id();
        let may_define = self.purpose.is_named() || self.purpose == Purpose::Unnamed;
        self.is_prd && is_standard(id) || may_define && self.families.requires(id.as_str())
    }

    /// Whether this line is evidence that its family numbers requirements.
    fn counts(&self, candidate: &Candidate) -> bool {
        let (id, topic) = (candidate.id(), candidate.topic());
        let is_against = topic.is_some_and(Topic::is_against);
        let asks = || candidate.asks();
        match self.purpose {
            _ if self.is_declared(candidate) => true,
            Purpose::Matrix | Purpose::Secondary | Purpose::Record => false,
            _ if candidate.prominence == Prominence::History => false,
            Purpose::Unnamed if topic == Some(Topic::Requirements) => {
                is_known(id)
                    || candidate.obliges
                    || is_dashed(id) && (id.family().contains('-') || asks())
            }
            Purpose::Unnamed => !is_against && is_known(id) && candidate.obliges,
            // A heading such as `Risks` is only a hint, and a line that says `shall` outweighs it.
            _ if is_against => {
                let is_feature =
                    candidate.headings.is_among_requirements && candidate.owner.is_none();
                let is_question = candidate.definition.text.ends_with('?');
                is_known(id)
                    || !is_question
                        && (candidate.obliges && !is_short(id)
                            || is_feature && is_dashed(id) && asks())
            }
            _ if topic.is_some() || is_known(id) || candidate.obliges => true,
            Purpose::Included => true,
            Purpose::Named => is_dashed(id) || asks(),
            Purpose::Filed => is_dashed(id) && asks(),
        }
    }

    /// Whether a family makes a document one of requirements.
    fn counts_by_itself(&self, family: &[&Candidate]) -> bool {
        let counted = self.counted(family);
        let Some(first) = counted.first() else { return false };
        match () {
            _ if family.iter().any(|one| self.is_declared(one)) => true,
            _ if is_known(first) => counted.len() > 1 || self.purpose.is_named(),
            _ if opens_with(first, RARELY_REQUIREMENTS) => false,
            // In a document of requirements, one `SYS-2: The hull shall float` is enough.
            _ if counted.len() == 1 => {
                self.purpose.is_named()
                    && is_dashed(first)
                    && family.iter().any(|one| one.obliges)
                    && is_numbered_here(&counted)
            }
            _ => is_numbered_here(&counted),
        }
    }

    /// Whether a family counts in a document that has others. `GOAL-01` does where it is written in one of
    /// `own_shapes`, the forms that `LEX-01` and the project's other own families have.
    fn counts_beside_others(&self, family: &[&Candidate], own_shapes: &FxHashSet<Shape>) -> bool {
        /// A project that counts on from one release to the next stays below this.
        const MOST_CARRIED_ON: u64 = 100;
        let is_peer = |one: &&Candidate| {
            one.is_item()
                && own_shapes.contains(&one.shape)
                && !one.definition.text.ends_with('?')
                && one.headings.is_among_requirements
                && one.owner.is_none()
                && is_dashed(one.id())
                && first_number(one.id()) < MOST_CARRIED_ON
        };
        let starts_at_one = |id: &Id| {
            is_dashed(id) && first_number(id) == 1 && !is_among(id.family(), RARELY_REQUIREMENTS)
        };
        self.counted(family).iter().any(|id| is_known(id) || starts_at_one(id))
            || self.purpose.is_named() && family.iter().any(is_peer)
    }

    /// Each ID that counts, once and in order. A template's `UC-001: [Title]` does not.
    fn counted<'c>(&self, family: &[&'c Candidate]) -> Vec<&'c Id> {
        let is_filled =
            |one: &Candidate| !one.definition.is_placeholder || one.definition.text.is_empty();
        let counts =
            |one: &Candidate| self.counts(one) && (is_filled(one) || self.is_declared(one));
        let ids = family.iter().filter(|one| counts(one)).map(|one| one.id());
        ids.sorted_unstable().dedup().collect()
    }
}

/// `FR-7: Reserved` only holds a number.
fn is_reserved(candidate: &Candidate) -> bool {
    let text = &candidate.definition.text;
    let name = || fold(&text[..text.floor_char_boundary("reserved for later".len())]);
    candidate.definition.is_placeholder
        && !candidate.is_criterion()
        && (name() == "reserved" || name().starts_with("reserved for"))
}

/// A document numbers from the start of a block, or goes on from an earlier one without gaps.
/// Ticket keys and product names do neither.
fn is_numbered_here(ids: &[&Id]) -> bool {
    const BLOCK: u64 = 100;
    /// The first few may have been removed, or the step may be ten.
    const NEAR_START: u64 = 10;
    let numbers: Vec<_> = ids.iter().map(|id| first_number(id)).collect();
    let lowest = numbers.iter().copied().min().unwrap_or_default();
    let adjoining = numbers.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) <= 1).count();
    let is_dense = 2 * adjoining >= numbers.len();
    match ids.first() {
        // `S3` and `S5` are products.
        Some(first) if !is_dashed(first) => {
            lowest <= 2 || is_dense && is_short(first) && numbers.len() > 2 && lowest < BLOCK
        }
        _ => {
            lowest <= NEAR_START
                || is_dense && (lowest < BLOCK || lowest % BLOCK <= 1)
                || lowest % BLOCK == 0 && lowest < BLOCK * NEAR_START
        }
    }
}
