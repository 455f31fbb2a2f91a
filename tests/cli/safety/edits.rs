//! `rename` and `--fix` beside other processes, and when they are cut short.

use std::fs;
use std::process::{Child, Stdio};

use crate::harness::{BINARY, Output, PRD, Project, TRD, example};
use crate::kairos::{CONSTRAINTS, feature};

fn spawn(project: &Project, arguments: &str) -> Child {
    let mut command = project.command(BINARY);
    command
        .args(arguments.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn finish(run: Child) -> Output {
    run.wait_with_output().unwrap().into()
}

fn untracked(project: &Project) -> String {
    project.git("ls-files --others")
}

#[test]
fn renames_at_once_take_turns_and_all_are_made() {
    let project = Project::traced();
    let pairs = [("AC-002-1", "AC-002-7"), ("AC-002-2", "AC-002-8"), ("AC-003-1", "AC-003-9")];
    for _ in 0..5 {
        let runs = pairs.map(|(old, new)| spawn(&project, &format!("rename {PRD} {old} {new}")));
        for run in runs {
            finish(run).exits(0);
        }
        for text in [PRD, TRD].map(|path| project.read(path)) {
            assert!(
                pairs.iter().all(|(old, new)| text.contains(new) && !text.contains(old)),
                "{text}"
            );
        }
        assert_eq!(untracked(&project), "");
        project.reset();
    }
}

#[test]
fn what_an_editor_saves_during_a_fix_is_never_lost() {
    let project = feature();
    let faulty = example(CONSTRAINTS).replace("PRIVACY", "Privacy");
    for round in 0..12 {
        let mut run = spawn(project.write(CONSTRAINTS, &faulty), "check --fix");
        // It saves as soon as the draft is there, which is the worst moment.
        let folder = project.root.join(CONSTRAINTS).with_file_name("");
        while fs::read_dir(&folder).unwrap().count() == 3 && run.try_wait().unwrap().is_none() {}
        std::thread::sleep(std::time::Duration::from_micros(100 * round));
        project.write("saving", format!("{faulty}\nSaved.\n")).rename("saving", CONSTRAINTS);
        let output = finish(run);
        assert!(project.read(CONSTRAINTS).contains("Saved."), "{output:?}");
        assert!(
            output.code != 2 || output.stderr.contains("changed after it was read"),
            "{output:?}"
        );
        assert_eq!(untracked(&project), "");
    }
}

#[test]
fn a_second_run_finishes_a_rename_that_was_killed() {
    let project = Project::with(&[PRD]);
    let trds: Vec<_> = (0..120).map(|n| format!("docs/TRD/part-{n:03}.md")).collect();
    for path in &trds {
        project.write(path, example(TRD));
    }
    project.commit();
    let rename = format!("rename {PRD} AC-002-1 AC-002-7");
    let has_drafts = || fs::read_dir(project.root.join("docs/PRD")).unwrap().count() > 1;
    let has_begun = || project.read(PRD).contains("AC-002-7");
    for moment in [&has_drafts as &dyn Fn() -> bool, &has_begun] {
        let mut run = spawn(&project, &rename);
        while !moment() && run.try_wait().unwrap().is_none() {}
        run.kill().unwrap();
        run.wait().unwrap();
        // On a busy machine the kill may come too late.
        if project.root.join(".git/.reqgate-edit").exists() {
            project.run(&rename).exits(0);
        }
        assert!(has_begun() && trds.iter().all(|path| project.read(path).contains("AC-002-7")));
        assert_eq!(untracked(&project), "");
        project.reset();
    }
}

#[test]
fn a_fix_that_was_killed_is_abandoned_once_its_cause_is_undone() {
    let project = Project::with(&[PRD]);
    let trds: Vec<_> = (0..120).map(|n| format!("docs/TRD/part-{n:03}.md")).collect();
    for path in &trds {
        project.write(path, example(TRD));
    }
    project.write(".reqgate.yaml", "renumbering: follow\n").commit();
    for undo in ["reset -q --hard".into(), format!("checkout {PRD}")] {
        let mut run = spawn(crate::follow::shift(&project), "check --fix");
        while project.read(&trds[0]) == example(TRD) && run.try_wait().unwrap().is_none() {}
        run.kill().unwrap();
        run.wait().unwrap();
        project.git(&undo);
        let edited = project.git("diff --name-only");
        project.run("check --fix");
        assert_eq!((project.git("diff --name-only"), untracked(&project)), (edited, String::new()));
        project.reset();
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_written_leaves_every_file_as_it_was() {
    let project = Project::traced();
    project.append(TRD, &"\nMore words.\n".repeat(2000)).commit();
    // To the program, a limit on the size of files is a full disk.
    let script = format!("trap '' XFSZ; ulimit -f 16; reqgate rename {PRD} AC-002-1 AC-002-7");
    Output::of(project.command("sh").args(["-c", &script]))
        .exits(2)
        .says(&format!("cannot write {TRD}"));
    assert_eq!(project.git("status --porcelain"), "");
    project.run(&format!("rename {PRD} AC-002-1 AC-002-7")).exits(0);
}

#[test]
fn in_a_workflow_a_patch_applies_and_is_no_command() {
    let project = feature();
    let text = format!(
        "\u{feff}{}",
        example(CONSTRAINTS).replacen("\n\n", "\n", 1).replace("what is owed", "##[error]")
    );
    project.write(CONSTRAINTS, &text).commit().edit(CONSTRAINTS, "PRIVACY", "Privacy");
    let patch =
        Output::of(project.command(BINARY).args(["check", "--diff"]).env("GITHUB_ACTIONS", "true"))
            .stdout;
    let token = patch.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    assert!(patch.ends_with(&format!("\n::{token}::\n")));
    project.write("../fix.patch", &patch).git("apply ../fix.patch");
    assert_eq!(project.read(CONSTRAINTS), text);
}
