//! Findings that only follow from another, and so are not reported.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::config::Config;
use crate::index::revisions::Settings;
use crate::model::finding::{Effect, Finding, Raised};
use crate::model::rule::{Cause, Rule};
use crate::text::path::{self, RepoPath};

/// In a file that a fault makes untrustworthy, only what is newer than that fault is real.
pub fn drop_in_damaged_files(findings: &mut Vec<Raised>) {
    let is_cause = |raised: &Raised| matches!(raised.finding.effect, Some(Effect::OnFile));
    let mut has_new_cause: FxHashMap<RepoPath, bool> = FxHashMap::default();
    for cause in findings.iter().filter(|raised| is_cause(raised)) {
        *has_new_cause.entry(cause.finding.at.path().clone()).or_default() |= cause.is_new;
    }
    findings.retain(|raised| {
        let cause_is_new = has_new_cause.get(raised.finding.at.path());
        cause_is_new.is_none_or(|is_new| is_cause(raised) || (raised.is_new && !is_new))
    });
}

/// Adds the findings that came from history, each in place of any that says the same without it.
pub fn merge(known: &mut Vec<Raised>, found: Vec<Raised>, config: &Config) {
    fn key(Raised { finding, .. }: &Raised) -> (&str, &str, &[String]) {
        (finding.rule.name, finding.at.path(), &finding.ids)
    }
    let is_on = |raised: &&Raised| config.severity_of(&raised.finding).is_some();
    let restated: FxHashSet<_> = found.iter().filter(is_on).map(key).collect();
    known.retain(|raised| !restated.contains(&key(raised)));
    known.extend(found);

    let causes = Causes::among(known, config);
    let mut follows = known.iter().map(|raised| causes.explain(raised)).collect_vec().into_iter();
    known.retain(|_| follows.next() != Some(true));
}

/// A rule, with the file and each ID of a finding.
fn places<'a>(
    rule: &Rule,
    finding: &'a Finding,
) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
    finding.ids.iter().map(|id| (rule.name, &**finding.at.path(), id.as_str()))
}

#[derive(Default)]
struct Causes<'a> {
    /// The rule, file and ID of every finding whose rule is on.
    named: FxHashSet<(&'a str, &'a str, &'a str)>,
    /// The same, of the findings that another says better.
    replaced: FxHashSet<(&'a str, &'a str, &'a str)>,
    /// By the IDs that they affect. Only a finding that blocks may stand for those elsewhere.
    with_effect: FxHashMap<&'a str, Vec<&'a Finding>>,
}

impl<'a> Causes<'a> {
    fn among(findings: &'a [Raised], config: &Config) -> Self {
        let mut causes = Self::default();
        let findings = findings.iter().map(|raised| &raised.finding);
        for finding in findings.filter(|finding| config.severity_of(finding).is_some()) {
            causes.named.extend(places(finding.rule, finding));
            if let Some(Effect::Replaces(rule)) = finding.effect {
                causes.replaced.extend(places(rule, finding));
            }
            let affected = match finding.effect.as_ref().filter(|_| config.blocks(finding)) {
                Some(Effect::LostId { id, .. }) => std::slice::from_ref(id),
                Some(Effect::MovedIds { .. }) => &finding.ids,
                _ => &[],
            };
            affected.iter().for_each(|id| causes.with_effect.entry(id).or_default().push(finding));
        }
        causes
    }

    fn explain(&self, Raised { finding, is_new }: &Raised) -> bool {
        let (path, follows) = (finding.at.path(), finding.rule.follows);
        let shares_id = |cause: &Cause| {
            let Cause::SameId(rule) = cause else { return false };
            places(rule, finding).any(|own| self.named.contains(&own))
        };
        let affects = |cause: &&Finding| match &cause.effect {
            Some(Effect::LostId { within, .. }) => {
                finding.ids.len() == 1 && path::is_within(path, within)
            }
            Some(Effect::MovedIds { within }) => {
                follows.iter().any(|own| matches!(own, Cause::Moving(rule) if *rule == cause.rule))
                    && (path::is_within(path, within)
                        || cause.related.iter().any(|related| related.at.path() == path))
            }
            _ => false,
        };
        let affecting = finding.ids.first().and_then(|id| self.with_effect.get(id.as_str()));
        places(finding.rule, finding).any(|own| self.replaced.contains(&own))
            || follows.iter().any(shares_id)
            || *is_new && affecting.into_iter().flatten().any(affects)
    }
}
