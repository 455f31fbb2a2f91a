//! Files as people save them, and input that is past reading.

use std::process::Stdio;

use serde_json::Value;

use crate::harness::{BEADS, BINARY, Output, PRD, Project, TRD, example};

type Encode = fn(&str) -> Vec<u8>;
type Retype = fn(&str) -> String;

pub const ENCODINGS: [Encode; 5] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| encoding_rs::WINDOWS_1252.encode(&text.replace(['🔴', '✓', '⚠', '→'], "?")).0.into(),
];

const STORE: &str = "ops/lockers.sequences.yaml";

/// What was read and concluded, without the positions and texts that retyping may change.
fn result(project: &Project) -> Vec<String> {
    fn collect(value: &Value, key: &str, out: &mut Vec<String>) {
        const KEYS: [&str; 9] = [
            "rule",
            "ids",
            "id",
            "status",
            "coverage",
            "kind",
            "prd",
            "converged",
            "open_questions",
        ];
        match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, value)| collect(value, key, out))
            }
            Value::Array(items) => items.iter().for_each(|item| collect(item, key, out)),
            _ => out.extend(KEYS.contains(&key).then(|| format!("{key}={value}"))),
        }
    }
    let mut out = Vec::new();
    ["check", "status"].iter().for_each(|command| collect(&project.json(command), "", &mut out));
    out
}

/// Rewrites each file of the example that has one of these endings, and expects the same result.
fn is_harmless(name: &str, endings: &[&str], rewrite: impl Fn(&str) -> Vec<u8>) {
    let project = Project::plain();
    let expected = result(project.copy(&[""]));
    for entry in
        walkdir::WalkDir::new(&project.root).into_iter().map(|entry| entry.unwrap().into_path())
    {
        if endings.iter().any(|ending| entry.to_str().unwrap().ends_with(ending)) {
            std::fs::write(&entry, rewrite(&std::fs::read_to_string(&entry).unwrap())).unwrap();
        }
    }
    let found = result(&project);
    assert!(
        found == expected,
        "{name}: {:?}\n{}",
        found.iter().zip(&expected).find(|(a, b)| a != b),
        project.run("check").stdout
    );
}

fn by_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

/// Leaves the front matter as it is.
fn in_body(text: &str, change: Retype) -> Vec<u8> {
    let body =
        text.strip_prefix("---\n").and_then(|rest| rest.find("\n---\n")).map_or(0, |end| end + 9);
    (text[..body].to_owned() + &change(&text[body..])).into()
}

#[test]
fn encodings_and_line_ends_change_nothing_in_any_format() {
    const ALL: &[&str] = &[".md", ".jsonl", ".json", ".yaml"];
    for (index, encode) in ENCODINGS.iter().enumerate() {
        is_harmless(&format!("encoding {index}"), ALL, |text| encode(&text.replace('\n', "\r\n")));
    }
    is_harmless("trailing spaces", ALL, |text| text.replace('\n', "  \n").into());
    is_harmless("no final newline", ALL, |text| text.trim_end().into());
    is_harmless("lone carriage returns", ALL, |text| text.replace('\n', "\r").into());
    is_harmless("non-breaking spaces", &[".md", ".yaml"], |text| {
        text.replace(": ", ":\u{a0}").replace("- ", "-\u{a0}").into()
    });
}

#[test]
fn typography_changes_nothing_in_markdown() {
    let changes: [(&str, Retype); 8] = [
        ("tabs", |text| text.replace("\n  - ", "\n\t- ").replace(" | ", "\t|\t")),
        ("non-breaking spaces", |text| {
            text.replace(' ', "\u{a0}").replace("\n\u{a0}\u{a0}", "\n  ")
        }),
        ("other dashes", |text| {
            text.replace('—', "–").replace("AC-", "AC\u{2011}").replace("REQ-", "REQ–")
        }),
        ("full-width punctuation", |text| {
            text.replace(": ", "： ")
                .replace(", ", "，")
                .replace(" (", " （")
                .replace(")\n", "）\n")
        }),
        ("upper-case headings", |text| {
            by_line(
                text,
                |line| if line.starts_with("## ") { line.to_uppercase() } else { line.into() },
            )
        }),
        ("numbered headings", |text| {
            text.replace("\n## ", "\n## 2. ").replace("\n### ", "\n### 2.1 ")
        }),
        ("deeper headings", |text| text.replace("\n##", "\n###")),
        ("no outer pipes", |text| {
            by_line(text, |line| {
                line.strip_prefix('|').map_or(line, |row| row.trim_end_matches('|').trim()).into()
            })
        }),
    ];
    for (name, change) in changes {
        is_harmless(name, &[".md"], |text| in_body(text, change));
    }
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let project = Project::git_with("");
    let prd = "docs/PRD/réservations d'été.md";
    project
        .write(prd, example(PRD))
        .write("docs/TRD/à faire.md", example(TRD).replace(PRD, prd))
        .commit();
    project.delete_line(prd, "AC-003-1").stage();
    assert_eq!(project.new_rules("--staged"), ["id-dangling"]);
    project.run("check --staged").says("docs/TRD/à faire.md:14");
}

#[test]
fn each_limit_makes_the_file_unreadable() {
    let project = Project::plain();
    let aliases: String =
        (1..20).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for (path, text, cause) in [
        (PRD, "x".repeat((16 << 20) + 1), "16 MiB"),
        (PRD, "> ".repeat(129), "128"),
        (TRD, "- [ ] TRD-001 All [depends: TRD-002 through TRD-99999]".into(), "10000"),
        (TRD, "- [ ] TRD-001 All [depends: TRD-002 through TRD-9999]\n".repeat(101), "together"),
        ("a.sequences.json", "[".repeat(100_000), "128"),
        (STORE, "[".repeat(100_000), "128"),
        (STORE, format!("a0: &a0 x\n{aliases}"), "aliases"),
        (BEADS, "x".repeat((16 << 20) + 1), "16 MiB"),
    ] {
        project.write(path, text).fires("unreadable-file").says(cause);
        project.remove(path);
    }
    std::fs::File::create(project.root.join(BEADS)).unwrap().set_len((1 << 30) + 1).unwrap();
    project.run("check").exits(1).says("1 GiB");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::traced();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        Output::of(project.command(BINARY).arg("status").stdout(Stdio::from(writer))).exits(0);
    assert_eq!(output.stderr, "");
}
