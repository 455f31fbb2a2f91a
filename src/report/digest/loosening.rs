//! How a change to `.reqgate.yaml` makes the check more lenient. The changed file judges its own
//! pull request, so a reviewer has to be told.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::engine::check::Run;
use crate::engine::config::{Config, Patterns, Section, Waiver};
use crate::engine::load::Loader;
use crate::engine::snapshot::Snapshot;
use crate::error::Result;
use crate::formats;
use crate::git::Workspace;
use crate::model::finding::Finding;
use crate::model::kind::Renumbering;
use crate::text::path;
use crate::text::prose::{list, shorten};

/// The reason is what a reviewer has to judge, so it gets more room than other quotations.
const REASON_CHARS: usize = 300;

pub struct Loosening {
    /// The folder, file or pattern that it is about. Only a configuration above that can cause it.
    pub place: String,
    pub text: String,
}

/// How the checked configuration is looser than that of the first base.
pub fn since_base(run: &Run, workspace: &Workspace) -> Result<Vec<Loosening>> {
    let (before, after) = (run.base_config(workspace)?, &run.subject.config);
    let is_same = before.sources.len() == after.sources.len()
        && (before.sources.iter().zip(&after.sources))
            .all(|(old, new)| old.path == new.path && old.text == new.text);
    Ok(if is_same { Vec::new() } else { between(&before, after) })
}

pub fn between(before: &Config, after: &Config) -> Vec<Loosening> {
    let mut found = Vec::new();
    let mut add = |place: &str, text| found.push(Loosening { place: place.into(), text });
    section(&before.sections.root, &after.sections.root).into_iter().for_each(|text| add("", text));
    let below = before.sections.below.iter().chain(&after.sections.below);
    for folder in below.map(|(folder, _)| folder.as_str()).collect::<BTreeSet<_>>() {
        let at = |folder| section(before.sections.at(folder), after.sections.at(folder));
        let inherited = at(path::parent(folder));
        for text in at(folder).into_iter().filter(|text| !inherited.contains(text)) {
            add(folder, format!("{text} in `{folder}`"));
        }
    }
    for pattern in uncovered(&before.exclude, &after.exclude) {
        add(pattern, format!("Excludes `{pattern}`"));
    }
    for pattern in uncovered(&after.include, &before.include) {
        add(pattern, format!("No longer includes `{pattern}`"));
    }
    for pattern in added(&after.results, &before.results) {
        add(pattern, format!("No longer reads test results from `{pattern}`"));
    }
    for waiver in wider_waivers(before, after) {
        add(waiver.at.path(), describe(waiver));
    }
    found
}

/// The patterns of `these` that may match what `known` does not. A plain path can be tried.
fn uncovered<'a>(known: &'a Patterns, these: &'a Patterns) -> impl Iterator<Item = &'a String> {
    added(&known.written, &these.written).filter(|pattern| {
        pattern.contains(['*', '?', '[', '{', '\\'])
            || !known.matches(pattern.trim_start_matches("./").trim_matches('/'))
    })
}

/// A waiver that only drops some of its IDs, or changes its reason, waives nothing new.
fn wider_waivers<'a>(before: &'a Config, after: &'a Config) -> impl Iterator<Item = &'a Waiver> {
    let key = |own: &'a Waiver, id: Option<&'a String>| {
        (own.rule.name, &own.path.written, &own.wording, id)
    };
    let keys = move |own: &'a Waiver| {
        let ids = own.ids.iter().map(Some).chain(own.ids.is_empty().then_some(None));
        ids.map(move |id| key(own, id))
    };
    let known: FxHashSet<_> = before.waivers.iter().flat_map(keys).collect();
    after.waivers.iter().filter(move |own| {
        !known.contains(&key(own, None)) && !keys(own).all(|key| known.contains(&key))
    })
}

fn section(before: &Section, after: &Section) -> Vec<String> {
    let rules =
        formats::rules().filter_map(|rule| match (before.severity(rule)?, after.severity(rule)) {
            (_, None) => Some(format!("Turns `{}` off", rule.name)),
            (was, Some(now)) => {
                (now > was).then(|| format!("Lowers `{}` from {was} to {now}", rule.name))
            }
        });
    let renumbering = match (before.renumbering, after.renumbering) {
        (None | Some(Renumbering::Forbid), Some(Renumbering::Follow)) => {
            Some("Sets `renumbering: follow`")
        }
        (Some(Renumbering::Forbid), None) => Some("Drops `renumbering: forbid`"),
        _ => None,
    };
    let ignored = added(&before.families.ignored, &after.families.ignored);
    let dropped = added(&after.families.required, &before.families.required);
    rules
        .chain(renumbering.map(String::from))
        .chain(ignored.map(|family| format!("Ignores the prefix `{family}`")))
        .chain(dropped.map(|family| format!("Drops `{family}` from `prefixes`")))
        .collect()
}

fn added<'a>(before: &'a [String], after: &'a [String]) -> impl Iterator<Item = &'a String> {
    let before: FxHashSet<_> = before.iter().collect();
    after.iter().filter(move |pattern| !before.contains(pattern))
}

fn describe(waiver: &Waiver) -> String {
    let ids = match waiver.ids.is_empty() {
        true => String::new(),
        false => format!(" for {}", list(&waiver.ids, 8)),
    };
    let place =
        waiver.path.written.first().map_or("everywhere".into(), |path| format!("in `{path}`"));
    let (verb, extent) =
        if waiver.wording.is_some() { ("Accepts", ", as now worded") } else { ("Waives", "") };
    let reason = shorten(&waiver.reason, REASON_CHARS);
    format!("{verb} `{}`{ids} {place}{extent}: \"{reason}\"", waiver.rule.name)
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
        findings.extend(wider.check()?.into_iter().filter(|found| unread(found.at.path())));
    }
    findings.retain(|finding| {
        before.severity_of(finding).is_some()
            && !before.excludes(finding.at.path())
            && !before.waives(finding)
    });
    Ok(findings)
}
