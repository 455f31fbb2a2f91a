//! Citations in code, test results, and the matrix.

mod citations;
mod documents;
mod pages;
mod results;
mod stale;

use std::path::Path;

use serde_json::Value;

use crate::harness::{Project, SOURCE};

const TICKETS: &str = "docs/PRD/tickets.md";
const BOARDING: &str = "docs/PRD/boarding.md";
const FARES: &str = "api/tests/test_fares.py";
const BOARD: &str = "web/board.test.mjs";

/// The example with two PRDs that share their IDs, tests in two languages, and real reports.
fn ferry() -> Project {
    let (project, example) = (Project::git_with(""), Path::new(SOURCE).join("examples/ferry"));
    for entry in walkdir::WalkDir::new(&example).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(&example).unwrap().to_str().unwrap();
            project.write(path, std::fs::read(entry.path()).unwrap());
        }
    }
    project.commit();
    project
}

/// Only the tickets PRD, whose IDs are then unique.
fn tickets() -> Project {
    let project = ferry();
    project
        .remove(BOARDING)
        .remove("api")
        .remove("web")
        .remove("reports")
        .remove(".reqgate.yaml")
        .commit();
    project
}

fn matrix(project: &Project, options: &str) -> Vec<Value> {
    project.json(&format!("status {options}"))["matrix"].as_array().unwrap().clone()
}

/// The proof of each row of a document.
fn proofs(project: &Project, options: &str, path: &str) -> String {
    let rows = matrix(project, options).into_iter().filter(|row| row["path"] == path);
    let shown = |row: Value| {
        format!(
            "{}{}",
            row["proof"].as_str().unwrap(),
            if row["stale"] == true { "(stale)" } else { "" }
        )
    };
    rows.map(shown).collect::<Vec<_>>().join(" ")
}
