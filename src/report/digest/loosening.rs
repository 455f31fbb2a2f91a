//! How a change to `.reqgate.yaml` makes the check more lenient. The changed file judges its own
//! pull request, so a reviewer has to be told.

use crate::engine::check::Run;
use crate::engine::config::{Config, Waiver};
use crate::engine::load::Loader;
use crate::engine::snapshot::Snapshot;
use crate::error::Result;
use crate::formats;
use crate::model::finding::Finding;
use crate::text::prose::{join, quote};

pub fn between(before: &Config, after: &Config) -> Vec<String> {
    let rules =
        formats::rules().filter_map(|rule| match (before.severity(rule)?, after.severity(rule)) {
            (_, None) => Some(format!("Turns `{}` off", rule.name)),
            (was, Some(now)) => {
                (now > was).then(|| format!("Lowers `{}` from {was} to {now}", rule.name))
            }
        });
    let excluded = added(&before.exclude.written, &after.exclude.written);
    let dropped = added(&after.include.written, &before.include.written);
    let known = |new: &Waiver| {
        before.waivers.iter().any(|old| {
            (old.rule.name, &old.path.written, &old.ids)
                == (new.rule.name, &new.path.written, &new.ids)
        })
    };
    rules
        .chain(excluded.map(|pattern| format!("Excludes `{pattern}`")))
        .chain(dropped.map(|pattern| format!("No longer includes `{pattern}`")))
        .chain(after.waivers.iter().filter(|waiver| !known(waiver)).map(describe))
        .collect()
}

fn added<'a>(before: &'a [String], after: &'a [String]) -> impl Iterator<Item = &'a String> {
    after.iter().filter(|pattern| !before.contains(pattern))
}

fn describe(waiver: &Waiver) -> String {
    let ids = match waiver.ids.is_empty() {
        true => String::new(),
        false => format!(" for {}", join(&waiver.ids, ", ")),
    };
    let place =
        waiver.path.written.first().map_or("everywhere".into(), |path| format!("in `{path}`"));
    format!("Waives `{}`{ids} {place}: {}", waiver.rule.name, quote(&waiver.reason))
}

/// What the earlier configuration would report in the checked files, and the new one does not.
pub fn suppressed(run: &Run, loader: &Loader, before: &Config) -> Result<Vec<Finding>> {
    let after = &run.subject.config;
    let mut findings = run.suppressed.clone();
    if (&before.include.written, &before.exclude.written)
        != (&after.include.written, &after.exclude.written)
    {
        let wider = loader.load(&Snapshot::take(loader.workspace, run.subject.origin, before)?)?;
        let unread = |path: &str| after.excludes(path) || run.head.get(path).is_none();
        findings
            .extend(formats::check(&wider)?.into_iter().filter(|found| unread(found.at.path())));
    }
    findings.retain(|finding| {
        before.severity(finding.rule).is_some()
            && !before.excludes(finding.at.path())
            && !before.waives(finding)
    });
    Ok(findings)
}
