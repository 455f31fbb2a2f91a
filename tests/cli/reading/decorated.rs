//! Whatever editors and formatters do to a document, each of its IDs is read or is named as unread.

use fastrand::Rng;

use super::read_in;
use crate::harness::{PRD, Project, TRD, example};

const CASES: usize = 150;

const SRS: &str = "# Shed\n\n## Functional requirements\n\n### FR-1: Doors\n\n- FR-1.1: Doors open at six, and stay open until the last member has left\n\
                   - FR-1.2: Keys turn to the left\n\n## Quality requirements\n\n| ID | Requirement |\n|---|---|\n| NFR-1 | Pages load at once |\n\
                   | NFR-2 | Backups run nightly |\n";

fn each_line(block: &str, change: impl Fn(&str) -> String) -> String {
    block.lines().map(change).collect::<Vec<_>>().join("\n")
}

/// Rewrites the first ID of a line.
fn around_id(line: &str, change: impl Fn(&str) -> String) -> String {
    let start =
        ["REQ-", "AC-", "TRD-", "NFR-", "FR-"].iter().filter_map(|family| line.find(family)).min();
    let Some(start) = start else { return line.into() };
    let length = line[start..]
        .bytes()
        .take_while(|b| b.is_ascii_alphanumeric() || b"-.".contains(b))
        .count();
    [&line[..start], &change(&line[start..start + length]), &line[start + length..]].concat()
}

fn wrapped(line: &str, width: usize) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in line.split_inclusive(' ') {
        if column + word.len() > width && !line.starts_with(['#', '|']) {
            (text, column) = (text.trim_end().to_owned() + "\n  ", 2);
        }
        (text, column) = (text + word, column + word.len());
    }
    text
}

/// One change to the lines of a block.
fn retype(block: &str, random: &mut Rng) -> String {
    let width = random.usize(30..80);
    let choice = random.u8(..12);
    each_line(block, |line| match choice {
        0 => wrapped(line, width),
        1 => line.replacen("- ", "* ", 1),
        2 if line.starts_with("- ") => line.replacen("- ", "1. ", 1),
        3 => line.replace('[', "\\[").replace(']', "\\]"),
        4 => around_id(line, |id| format!("`{id}`")),
        5 => around_id(line, |id| format!("<b>{id}</b>")),
        6 => around_id(line, |id| format!(":tada: {id}")),
        7 => around_id(line, |id| format!("✅ _{id}_")),
        8 => around_id(line, |id| format!("<a id=\"x\"></a>{id}")),
        9 => line.replacen(": ", " — ", 1),
        10 if let Some(item) = line.strip_prefix("- ") => format!("<li>{item}</li>"),
        11 if let Some(title) = line.strip_prefix("### ") => format!("<h3>{title}</h3>"),
        _ => line.into(),
    })
}

/// One change to a block as a whole.
fn enclose(block: &str, random: &mut Rng) -> String {
    match random.u8(..40) {
        0..4 => each_line(block, |line| format!("    {line}")),
        4..6 => each_line(block, |line| format!("\t{line}")),
        6..9 => each_line(block, |line| format!("> {line}")),
        9..13 => format!("<details><summary>More</summary>\n{block}\n</details>"),
        13..15 => format!("<div align=\"left\">\n\n{block}\n\n</div>"),
        15..17 => format!("!!! note\n{}", each_line(block, |line| format!("    {line}"))),
        17..19 => format!("::: tip\n{block}\n:::"),
        19 => format!("<!-- later\n{block}"),
        _ => block.into(),
    }
}

#[test]
fn each_id_is_read_or_named() {
    let project = Project::plain();
    let originals = [(PRD, example(PRD)), (TRD, example(TRD)), ("docs/SRS.md", SRS.to_owned())];
    let mut random = Rng::with_seed(11);
    let mut cases = Vec::new();
    for (path, text) in originals {
        let ids = read_in(&project.write(path, &text).json("check"), path).unwrap();
        assert!(ids.split(' ').count() > 4);
        for case in 0..CASES {
            let change = |block: &str| enclose(&retype(block.trim_end(), &mut random), &mut random);
            let blocks: Vec<_> = text.split("\n\n").map(change).collect();
            cases.push((format!("{case}/{path}"), blocks.join("\n\n") + "\n", ids.clone()));
        }
        project.remove(path);
    }
    let report = cases
        .iter()
        .fold(&project, |project, (path, text, _)| project.write(path, text))
        .json("check");
    let (mut read_count, mut all) = (0, 0);
    for (path, text, ids) in &cases {
        let read = read_in(&report, path).unwrap_or_default();
        let findings = report["findings"].as_array().unwrap().iter();
        let unread = findings
            .filter(|finding| finding["path"] == **path && finding["rule"] == "nothing-parsed");
        let named: Vec<_> = unread.flat_map(|finding| finding["ids"].as_array().unwrap()).collect();
        for id in ids.split(' ') {
            let is_read = read.split(' ').any(|own| own == id);
            assert!(
                is_read || named.iter().any(|own| *own == id),
                "{id} is lost in {path}:\n{text}"
            );
            (read_count, all) = (read_count + usize::from(is_read), all + 1);
        }
    }
    assert!(4 * read_count > 3 * all, "only {read_count} of {all} were read");
}
