//! The names of feature folders, and files from older versions.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::kairos::{Feature, KairosFile, place};
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::path;

pub static KAIROS_FOLDER: Rule = Rule {
    name: "kairos-folder",
    severity: Severity::Nit,
    summary: "A feature folder's name is outside the convention, or two folders are for one issue",
    details: "The forms are `PROJ-42_slug`, `issue-42_slug` and `feature_slug`, with the slug in lower case \
              and hyphens. A later run finds the folder by its issue.",
    example: [".kairos/Late Fees/", ".kairos/issue-12_late-fees/"],
    ..Rule::PLAIN
};

pub static KAIROS_LEGACY: Rule = Rule {
    name: "kairos-legacy",
    severity: Severity::Nit,
    summary: "Files or tables are in the form of an older KAIROS",
    details: "JSON artifacts are recognised and not checked. An older risk table is read as it is. Criteria \
              from before they had IDs cannot be cited or tracked. Requirements from before \
              KAIROS 9 have no Slices. Each is said once.",
    example: [".kairos/01-requirements.json", ".kairos/issue-12_late-fees/01-requirements.md"],
    ..Rule::PLAIN
};

pub fn check(features: &[Feature], out: &mut Vec<Finding>) {
    let mut issues = BTreeMap::new();
    let mut with_json = BTreeSet::new();
    for feature in features {
        let (folder, name) = (feature.folder, feature.name());
        let root = if feature.has_own_folder() { path::parent(folder) } else { folder };
        let json = feature.files().find(|(_, file)| matches!(file, KairosFile::Json));
        if let Some((document, _)) = json.filter(|_| with_json.insert(root)) {
            let message =
                format!("{root} holds JSON artifacts of an older KAIROS, which are not checked");
            let help = "reqgate checks the Markdown artifacts of KAIROS 5 and later";
            out.push(KAIROS_LEGACY.at(document.source.top(), message).subject("json").help(help));
        }
        if !feature.has_own_folder() {
            continue;
        }
        // A finding about the folder is shown at the top of one of its files.
        let anchor = feature.requirements().map_or(&**feature.documents[0], |(own, _)| own);
        let mut report = |message: String, subject: &str, help: &str| {
            out.push(KAIROS_FOLDER.at(anchor.source.top(), message).subject(subject).help(help));
        };
        if !is_conventional(name) {
            let help = "name it PROJ-42_slug, issue-42_slug or feature_slug, with the slug in lower case and hyphens";
            report(format!("the folder name {name} is outside the convention"), "name", help);
        }
        if let Some(issue) = place::issue(name)
            && let Some(other) = issues.insert((root, issue), name)
        {
            let help = "keep one folder, and archive the earlier run under its runs/";
            report(format!("{other} and {name} are both for {issue}"), issue, help);
        }
    }
}

fn is_conventional(name: &str) -> bool {
    let Some((prefix, slug)) = name.split_once('_') else { return false };
    let is_lower = |c: char| c.is_alphanumeric() && !c.is_uppercase();
    (prefix == "feature" || place::issue(name).is_some())
        && slug.split('-').all(|word| !word.is_empty() && word.chars().all(is_lower))
}
