//! Requirements in every form and scheme that people write.

mod citations;
mod decorated;
mod forms;
mod guarded;
mod one_per_file;
mod schemes;

use serde_json::Value;

use crate::harness::Project;

/// The IDs that `check` reads in a file, one space apart. `None` when it is no document.
fn read_in(report: &Value, path: &str) -> Option<String> {
    let documents = report["documents"].as_array().unwrap();
    let ids =
        documents.iter().find(|document| document["path"] == path)?["ids"].as_array().unwrap();
    Some(ids.iter().map(|id| id.as_str().unwrap()).collect::<Vec<_>>().join(" "))
}

/// A project of this one file reads these IDs in it, and has no finding.
#[track_caller]
fn reads(path: &str, text: &str, expected: &str) {
    let report = Project::plain().write(path, text).json("check");
    assert_eq!(read_in(&report, path).unwrap_or_default(), expected, "{path}: {text}");
    assert_eq!(report["findings"], serde_json::json!([]), "{text}");
}

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::git_with("");
    files.iter().fold(&project, |project, (path, text)| project.write(path, text)).commit();
    project
}

/// Exchanges the first `one` and the first `other`.
#[track_caller]
fn swap<'a>(project: &'a Project, path: &str, one: &str, other: &str) -> &'a Project {
    project.edit(path, one, "\u{1}").edit(path, other, one).edit(path, "\u{1}", other)
}
