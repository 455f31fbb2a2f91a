//! The same edits to the same criteria, as each spec-driven format writes them.

use fastrand::Rng;
use serde_json::Value;

use crate::common::Repository;
use crate::reword;

const TRIALS: usize = 60;
const CRITERIA: usize = 5;

/// A format's files for one trial: the criteria by number, and a task that cites the first.
type Layout = fn(usize, &[String]) -> Vec<(String, String)>;

fn numbered(texts: &[String], line: fn(usize, &str) -> String) -> String {
    texts.iter().enumerate().map(|(index, text)| line(index + 1, text)).collect()
}

const FORMATS: [(&str, Layout); 4] = [
    ("Kiro", |trial, texts| {
        let (folder, list) = (
            format!(".kiro/specs/trial-{trial}-x"),
            numbered(texts, |n, text| format!("{n}. {text}\n")),
        );
        let spec = format!(
            "## Requirements\n\n### Requirement 1: Subject\n\n#### Acceptance Criteria\n\n{list}"
        );
        let tasks = "- [ ] 1. Build it\n  - _Requirements: 1.1_\n".into();
        vec![(format!("{folder}/requirements.md"), spec), (format!("{folder}/tasks.md"), tasks)]
    }),
    ("spec-kit", |trial, texts| {
        let (folder, list) = (
            format!("specs/001-trial-{trial}-x"),
            numbered(texts, |n, text| format!("- **FR-00{n}**: {text}\n")),
        );
        let spec =
            format!("# Feature Specification: Subject\n\n### Functional Requirements\n\n{list}");
        let tasks = "- [ ] T001 Build it (FR-001)\n".into();
        vec![(format!("{folder}/spec.md"), spec), (format!("{folder}/tasks.md"), tasks)]
    }),
    ("BMAD", |trial, texts| {
        let list = numbered(texts, |n, text| format!("{n}. {text}\n"));
        let story = format!(
            "# Story 1.{trial}: Subject\n\nStatus: review\n\n## Acceptance Criteria\n\n{list}\n\
             ## Tasks / Subtasks\n\n- [x] Task 1: Build it (AC: #1)\n"
        );
        vec![(format!("_bmad-output/implementation-artifacts/1-{trial}-trial-{trial}-x.md"), story)]
    }),
    ("OpenSpec", |trial, texts| {
        let list = numbered(texts, |n, text| format!("### Requirement: Part {n}\n\n{text}\n\n"));
        vec![(
            format!("openspec/specs/trial-{trial}-x/spec.md"),
            format!("# Subject\n\n## Requirements\n\n{list}"),
        )]
    }),
];

/// An edit is given the criteria, and one of another document.
type Edit = fn(&mut Vec<String>, String, &mut Rng);

const EDITS: [(&str, Edit); 6] = [
    ("Swap of a cited criterion", |texts, _, _| texts.swap(0, 2)),
    ("Shift of a cited criterion", |texts, foreign, _| texts.insert(0, foreign)),
    ("Replacement of a cited criterion", |texts, foreign, _| texts[0] = foreign),
    ("Shift of uncited criteria", |texts, foreign, _| texts.insert(1, foreign)),
    ("Rewording, 15% of words", |texts, _, rng| {
        texts.iter_mut().for_each(|text| *text = reword(text, 0.15, rng))
    }),
    ("Append", |texts, foreign, _| texts.push(foreign)),
];

/// `texts` are real criteria, in the order of their documents.
pub fn report(texts: &[&str], rng: &mut Rng) {
    let starts: Vec<_> = (0..TRIALS).map(|_| rng.usize(..texts.len() - CRITERIA)).collect();
    let own = |start: usize| {
        texts[start..start + CRITERIA].iter().map(|text| text.to_string()).collect::<Vec<_>>()
    };
    let mut rows = EDITS.map(|(name, _)| format!("| {name} |"));
    for (_, layout) in FORMATS {
        let repository = Repository::new();
        let write = |trial, texts: &[String]| {
            layout(trial, texts).iter().for_each(|(path, text)| repository.write(path, text))
        };
        (1..).zip(&starts).for_each(|(trial, &start)| write(trial, &own(start)));
        repository.commit();
        for ((_, edit), row) in EDITS.iter().zip(&mut rows) {
            for (trial, &start) in (1..).zip(&starts) {
                let mut edited = own(start);
                edit(&mut edited, texts[(start + texts.len() / 2) % texts.len()].into(), rng);
                write(trial, &edited);
            }
            let report =
                repository.command("reqgate check --base HEAD --format json").output().unwrap();
            let report: Value = serde_json::from_slice(&report.stdout).unwrap();
            let findings = report["findings"].as_array().unwrap().iter();
            let blocking = findings
                .filter(|finding| finding["counted"] == true && finding["severity"] != "nit");
            let trial = |finding: &Value| {
                Some(
                    finding["path"].as_str()?.split_once("trial-")?.1.split_once('-')?.0.to_owned(),
                )
            };
            *row += &format!(
                " {} |",
                blocking.filter_map(trial).collect::<std::collections::BTreeSet<_>>().len()
            );
        }
    }
    let names = FORMATS.map(|(name, _)| name).join(" | ");
    println!(
        "\n| Blocked, of {TRIALS} | {names} |\n|---|{}\n{}",
        "---|".repeat(FORMATS.len()),
        rows.join("\n")
    );
}
