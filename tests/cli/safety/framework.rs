//! `check --staged` as the pre-commit framework runs it outside a commit.

use crate::harness::{BINARY, Output, Project, TRD};

fn under_framework(project: &Project) -> Output {
    Output::of(
        project.command(BINARY).args(["check", "--staged", "--quiet"]).env("PRE_COMMIT", "1"),
    )
}

#[test]
fn all_files_means_the_files_on_disk() {
    let project = Project::traced();
    under_framework(&project).exits(0);
    project.edit(TRD, "satisfies REQ-003", "satisfies REQ-009");
    under_framework(&project).exits(1).says("id-dangling");
    project.commit().write("code.c", "").stage();
    under_framework(&project).exits(1).says("id-dangling");
    project.run("check --staged").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_plain_run_still_judges_only_what_is_staged() {
    let project = Project::traced();
    project
        .edit(TRD, "satisfies REQ-003", "satisfies REQ-009")
        .commit()
        .write("code.c", "")
        .stage();
    project.write("../pre-commit", "PRE_COMMIT=1 reqgate check --staged\nexit $?\n");
    for (arguments, code) in
        [("run", 0), ("run -v reqgate", 0), ("run -a", 1), ("run --files a.md", 1)]
    {
        Output::of(project.command("sh").arg("../pre-commit").args(arguments.split(' ')))
            .exits(code);
    }
}
