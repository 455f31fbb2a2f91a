//! The two examples of each rule in the manual, put into a project and checked.
//!
//! The files in examples/ give each rule its project:
//!
//! - `=== rule [rule…]` starts a project, and `--- path` a file of it.
//! - `{}` stands for the example, `{1}` for its first line, and `{2..}` for the rest.
//! - `@ a => b` replaces `a` in the example, such as the `…` that stands for other cells.
//! - An example whose lines start with `was:` or `proven:` has that much committed first, and one
//!   with `main:` has it committed on that branch.

use std::path::Path;

use crate::harness::{Project, SOURCE};

fn settings() -> String {
    let files = std::fs::read_dir(Path::new(SOURCE).join("tests/cli/examples")).unwrap();
    files
        .map(|file| format!("\n{}", std::fs::read_to_string(file.unwrap().path()).unwrap()))
        .collect()
}

/// Each rule with its two examples, from the manual as the program prints it.
fn examples() -> Vec<(String, [String; 2])> {
    let manual = Project::plain().run("explain --markdown").stdout;
    let code = |text: &str| {
        text.lines().filter_map(|line| line.strip_prefix("      ")).collect::<Vec<_>>().join("\n")
    };
    let pages = manual.split("\n### ").skip(1).map(|page| {
        let (reported, passes) =
            page.split_once(" Reported:\n").unwrap().1.split_once(" Passes:\n").unwrap();
        (page.lines().next().unwrap().into(), [code(reported), code(passes)])
    });
    pages.collect()
}

/// The example's text in each of its revisions, with that revision's label.
fn stages(example: &str) -> Vec<(&str, String)> {
    let mut stages: Vec<(&str, String)> = Vec::new();
    for line in example.lines() {
        let label = line
            .split_once(':')
            .filter(|(label, _)| ["was", "proven", "now", "main", "branch"].contains(label));
        match (label, stages.last_mut()) {
            (Some((label, text)), _) => stages.push((label, text.trim_start().into())),
            (None, Some(("", text))) => *text += &format!("\n{line}"),
            (None, Some((_, text))) => *text += &format!("\n{}", line.trim_start()),
            (None, None) => stages.push(("", line.into())),
        }
    }
    stages
}

fn write(project: &Project, setting: &str, text: &str) {
    let mut parts = setting.split("\n--- ");
    let replacements =
        parts.next().unwrap().lines().filter_map(|line| line.strip_prefix("@ ")?.split_once(" =>"));
    let text =
        replacements.fold(text.to_owned(), |text, (from, to)| text.replace(from, to.trim_start()));
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    for file in parts {
        let file = file.replace("{}", &text).replace("{1}", first).replace("{2..}", rest);
        let (path, content) = file.split_once('\n').unwrap_or((&file, ""));
        project.write(path, format!("{content}\n"));
    }
}

fn is_reported(rule: &str, setting: &str, example: &str) -> bool {
    let mut project = Project::git_with("");
    let mut arguments = setting.lines().find_map(|line| line.strip_prefix("$ ")).unwrap_or("check");
    for (label, text) in stages(example) {
        if label == "main" {
            write(&project, setting, "");
            project.commit().git("branch other");
        }
        write(&project, setting, &text);
        match label {
            "was" | "proven" => drop(project.commit_on("2026-03-01T00:00:00Z")),
            "main" => drop(project.commit().git("checkout -q other")),
            "branch" => arguments = "check --base main",
            _ => {}
        }
    }
    if arguments == "audit" {
        project.commit();
    }
    if let Some(command) = example.strip_prefix("git ") {
        project.commit().append("prd.md", "More.\n").commit();
        project = project.clone_with("--depth 1");
        if !command.starts_with("clone") {
            project.git(command);
        }
        project.append("prd.md", "- AC-001-2: The cart shows a total.\n");
    }
    project.json(arguments)["findings"]
        .as_array()
        .unwrap()
        .iter()
        .any(|finding| finding["rule"] == rule)
}

#[test]
fn each_rule_reports_its_bad_example_and_passes_its_good_one() {
    let (settings, mut wrong) = (settings(), Vec::new());
    for (rule, [reported, passes]) in examples() {
        let names =
            |setting: &&str| setting.lines().next().unwrap().split(' ').any(|name| name == rule);
        let setting = settings.split("\n=== ").skip(1).find(names);
        let outcome = setting.map(|setting| {
            [&reported, &passes].map(|example| is_reported(&rule, setting, example))
        });
        if outcome != Some([true, false]) {
            wrong.push(format!("{rule}: {outcome:?}"));
        }
    }
    assert!(
        wrong.is_empty(),
        "wanted a project in tests/cli/examples, and Some([true, false]): {wrong:#?}"
    );
}
