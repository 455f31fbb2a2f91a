//! Which export is read.

use crate::harness::{BEADS, PRD, Project, TRD, example};

fn first_status(project: &Project, options: &str) -> String {
    project.json(&format!("status {options}"))["requirements"][0]["rows"][0]["status"]
        .as_str()
        .unwrap()
        .into()
}

fn reopened() -> String {
    example(BEADS).replace("\"status\":\"closed\"", "\"status\":\"open\"")
}

#[test]
fn a_schema_line_is_a_header() {
    let project = Project::traced();
    let header = "{\"_schema\":\"beads-jsonl/1\",\"_sort\":\"stable-v1\"}\n";
    project.write(BEADS, format!("{header}{}", example(BEADS))).silent();
    assert_eq!(first_status(&project, ""), "SATISFIED");
    project.append(BEADS, "{\"_sort\":\"stable-v1\"}\n").fires("bead-malformed");
}

#[test]
fn the_export_that_bd_is_configured_to_write_is_the_only_one() {
    let project = Project::traced();
    for config in
        ["export.path: beads.jsonl\n", "# bd\nexport:\n  auto: true\n  path: \"beads.jsonl\"\n"]
    {
        project.reset().write(".beads/config.yaml", config);
        assert_eq!(first_status(&project, ""), "UNKNOWN");
        project.write(".beads/beads.jsonl", reopened()).stage();
        assert_eq!(first_status(&project, ""), "PENDING");
        assert_eq!(first_status(&project, "--staged"), "PENDING");
    }
    project.write(".beads/config.yaml", "# export.path: beads.jsonl\n");
    assert_eq!(first_status(&project, ""), "SATISFIED");
}

#[test]
fn a_redirect_is_followed_though_ignored_absolute_or_commented() {
    let project = Project::with(&[PRD, TRD]);
    project
        .write(".gitignore", "/.beads/\n")
        .write("shared/.beads/issues.jsonl", example(BEADS))
        .commit();
    let main = project.beside("main");
    main.write(BEADS, reopened() + "cut off\n");
    let absolute =
        |project: &Project, folder: &str| project.root.join(folder).display().to_string();
    for (target, status) in [
        ("# Shared.\n\nshared/.beads\r\n".into(), "SATISFIED"),
        (absolute(&project, "shared/.beads"), "SATISFIED"),
        ("../main/.beads\n".into(), "PENDING"),
        (absolute(&main, ".beads"), "PENDING"),
    ] {
        project.write(".beads/redirect", &target).silent();
        for options in ["", "--staged"] {
            assert_eq!(first_status(&project, options), status, "{target} {options}");
        }
    }
    assert_eq!(first_status(&project, "--rev HEAD"), "UNKNOWN");
}

#[test]
fn no_setting_leads_to_any_other_file_outside() {
    let project = Project::traced();
    project
        .write("../private.jsonl", example(BEADS))
        .write(".beads/config.yaml", "export.path: ../../private.jsonl");
    assert_eq!(first_status(&project, ""), "UNKNOWN");
}
