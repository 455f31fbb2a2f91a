//! Reversals and paraphrases of single criteria, and what `check` says of each.

use fastrand::Rng;
use serde_json::Value;

use crate::common::Repository;

/// Each turns round the criteria that have its first word.
const REVERSALS: &[(&str, &str)] = &[
    ("is", "is not"),
    ("are", "are never"),
    ("not", ""),
    ("no", "a"),
    ("with", "without"),
    ("without", "with"),
    ("must", "may"),
    ("can", "cannot"),
    ("before", "after"),
    ("after", "before"),
    ("at least", "at most"),
    ("within", "after"),
    ("all", "some"),
    ("only", ""),
    ("fails", "succeeds"),
    ("exists", "does not exist"),
    ("seconds", "minutes"),
    ("minutes", "hours"),
    ("one", "two"),
    ("3", "30"),
    ("5", "4"),
];
const TRIALS_PER_REVERSAL: usize = 20;

type Edit = (String, String);

const TUNED: &str = include_str!("meanings.txt");
const HELD_OUT: &str = include_str!("meanings-held-out.txt");

/// The edits of a set that have this label.
fn labelled(set: &str, label: &str) -> Vec<Edit> {
    let (mut original, mut edits) = ("", Vec::new());
    for line in set.lines() {
        match line.split_once(' ') {
            Some((own @ ("=" | "!"), edited)) => {
                edits.extend((own == label).then(|| (original.into(), edited.into())))
            }
            _ => original = line,
        }
    }
    edits
}

fn seeded(texts: &[&str], rng: &mut Rng) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (from, to) in REVERSALS {
        let (from, to) = (format!(" {from} "), format!(" {to} "));
        let having = texts.iter().filter(|text| text.contains(&from));
        let chosen = rng.choose_multiple(having, TRIALS_PER_REVERSAL);
        edits.extend(
            chosen.into_iter().map(|text| (text.to_string(), text.replacen(&from, &to, 1))),
        );
    }
    edits
}

/// How many of the edits are called a change of meaning, how many get `id-repurposed`, and how many block.
fn outcomes(edits: &[Edit]) -> [usize; 3] {
    let repository = Repository::new();
    let write = |side: fn(&Edit) -> &String| {
        for (trial, edit) in edits.iter().enumerate() {
            let prd = format!("# PRD\n\n### REQ-001: Subject\n\n- AC-001-1: {}\n", side(edit));
            repository.write(&format!("docs/PRD/trial-{trial}.md"), prd);
        }
    };
    write(|edit| &edit.0);
    repository.commit();
    write(|edit| &edit.1);
    let report = repository.command("reqgate check --base HEAD --format json").output().unwrap();
    let report: Value = serde_json::from_slice(&report.stdout).unwrap();
    let findings = report["findings"].as_array().unwrap();
    let count = |key, value| findings.iter().filter(|finding| finding[key] == value).count();
    [
        count("rule", "id-meaning-changed"),
        count("rule", "id-repurposed"),
        count("severity", "critical"),
    ]
}

/// `texts` are real criteria.
pub fn report(texts: &[&str], rng: &mut Rng) {
    println!(
        "\n| Edit | Trials | `id-meaning-changed` | `id-repurposed` | Blocked |\n|---|---|---|---|---|"
    );
    for (name, edits) in [
        ("Seeded reversal of a real criterion", seeded(texts, rng)),
        ("Reversal, tuning set", labelled(TUNED, "!")),
        ("Paraphrase, tuning set", labelled(TUNED, "=")),
        ("Reversal, held-out set", labelled(HELD_OUT, "!")),
        ("Paraphrase, held-out set", labelled(HELD_OUT, "=")),
    ] {
        let [changed, repurposed, blocked] = outcomes(&edits);
        let share = 100.0 * changed as f64 / edits.len() as f64;
        println!(
            "| {name} | {} | {changed} ({share:.1}%) | {repurposed} | {blocked} |",
            edits.len()
        );
    }
}
