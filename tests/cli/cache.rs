//! The cache makes a run quicker, and changes nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use crate::harness::{BINARY, Output, PRD, Project};

const COMMANDS: [&str; 4] = [
    "check --all --format json",
    "status --format json",
    "diff --format json",
    "audit --format json",
];

/// Every example in one repository, with an uncommitted swap of two IDs.
fn project() -> Project {
    let project = Project::git_with("");
    project.copy_examples().commit();
    project.edit(PRD, "AC-001-1", "AC-001-0").edit(PRD, "AC-001-2", "AC-001-1");
    project.edit(PRD, "AC-001-0", "AC-001-2");
    project
}

fn folder(project: &Project) -> PathBuf {
    project.root.join(".git/reqgate/cache")
}

fn segments(project: &Project) -> Vec<PathBuf> {
    fs::read_dir(folder(project)).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn printed(project: &Project, options: &str) -> Vec<String> {
    let run = |command| format!("{:?}", project.run(&format!("{command} {options}")));
    COMMANDS.map(run).into()
}

fn parsed(project: &Project, arguments: &str) -> Vec<String> {
    let mut command = project.command(BINARY);
    let output = Output::of(command.env("REQGATE_LOG", "1").args(arguments.split(' ')));
    let paths = output.stderr.lines().filter_map(|line| line.strip_prefix("reqgate: parsing "));
    paths.map(String::from).collect()
}

#[test]
fn cold_warm_and_damaged_runs_print_the_same() {
    let project = project();
    let expected = printed(&project, "--no-cache");
    assert!(expected[0].contains("id-renumbered") && segments(&project).is_empty());
    assert_eq!(printed(&project, ""), expected, "cold");
    assert_eq!(printed(&project, ""), expected, "warm");
    let mut rng = fastrand::Rng::with_seed(7);
    for round in 0..9 {
        for segment in segments(&project) {
            let mut bytes = fs::read(&segment).unwrap();
            let length = bytes.len();
            match round % 3 {
                _ if length == 0 => {}
                0 => (0..20).for_each(|_| bytes[rng.usize(..length)] = rng.u8(..)),
                1 => (0..5)
                    .for_each(|_| bytes[rng.usize(length.saturating_sub(600)..length)] ^= 0x10),
                _ => bytes.truncate(rng.usize(..length)),
            }
            fs::write(segment, bytes).unwrap();
        }
        assert_eq!(printed(&project, ""), expected, "round {round}");
    }
}

#[test]
fn a_run_parses_each_blob_at_most_once_and_a_warm_run_none() {
    for command in ["check", "status", "diff"] {
        let project = project();
        for options in [" --no-cache", ""] {
            let mut paths = parsed(&project, &format!("{command}{options}"));
            // It has two blobs: the committed one, and the edited one.
            assert!(paths.extract_if(.., |path| path == PRD).count() <= 2);
            assert!(paths.iter().any(|path| path.ends_with(".py")), "{paths:?}");
            assert_eq!(paths.len(), BTreeSet::from_iter(&paths).len(), "{command}: {paths:?}");
        }
        assert_eq!(parsed(&project, command), [""; 0]);
        assert!(!parsed(&project, &format!("{command} --no-cache")).is_empty());
        project.append(PRD, "\nA last line.\n");
        assert_eq!(parsed(&project, command), [PRD]);
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let project = Project::traced();
    let file = || fs::File::options().write(true).open(project.root.join(PRD)).unwrap();
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_600_000_000);
    file().set_modified(long_ago).unwrap();
    project.stage().silent();
    project.edit(PRD, "AC-001-2", "AC-001-1");
    file().set_modified(long_ago).unwrap();
    assert!(project.new_rules("").contains(&"id-duplicate".into()));
}

#[test]
fn a_checkout_with_other_line_ends_is_not_taken_for_its_blob() {
    let project = project();
    project.commit().run("check --rev HEAD");
    project.git("config core.autocrlf true");
    project.remove("docs").reset();
    // Past the second in which git cannot trust a file's time.
    fs::File::open(project.root.join(".git/index"))
        .unwrap()
        .set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5))
        .unwrap();
    // A fix that took the blob's text for the file's would write its line ends too.
    project.run(&format!("rename {PRD} AC-001-1 AC-001-9")).exits(0);
    assert!(project.read(PRD).contains("AC-001-9") && project.read(PRD).contains("\r\n"));
}

#[test]
fn where_it_cannot_be_written_there_is_none() {
    let project = project();
    let expected = printed(&project, "--no-cache");
    // A limit on the size of files fails a write as a full disk does.
    let limited = format!("trap '' XFSZ; ulimit -f 8; reqgate {}", COMMANDS[0]);
    assert_eq!(
        format!("{:?}", Output::of(project.command("sh").args(["-c", &limited]))),
        expected[0]
    );
    assert_eq!(segments(&project), [] as [PathBuf; 0]);

    fs::set_permissions(folder(&project), fs::Permissions::from_mode(0o555)).unwrap();
    assert_eq!(printed(&project, ""), expected);
    project.remove(".git/reqgate/cache").write(".git/reqgate/cache", "a file in its place");
    assert_eq!(printed(&project, ""), expected);
}

#[test]
fn runs_share_it_at_once_across_worktrees_and_may_be_killed() {
    let project = project();
    let expected = project.run("status --format json --no-cache").stdout;
    let start = || {
        let mut command = project.command(BINARY);
        command.args(["status", "--format", "json"]).stdout(Stdio::piped()).spawn().unwrap()
    };
    for (mut run, wait) in [(); 4].map(|()| start()).into_iter().zip([0, 10, 30, 90]) {
        std::thread::sleep(std::time::Duration::from_millis(wait));
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    for run in [(); 4].map(|()| start()) {
        assert_eq!(Output::from(run.wait_with_output().unwrap()).stdout, expected);
    }
    project.git("worktree add -q ../linked");
    assert_eq!(parsed(&project.beside("linked"), "status"), [""; 0]);
}

#[test]
fn nothing_is_kept_outside_git_or_beside_git_crypt() {
    let plain = Project::plain();
    plain.copy(&[PRD]).run("check").exits(0);
    assert_eq!(parsed(&plain, "check"), [PRD]);
    let project = Project::traced();
    project.write(".git/git-crypt/keys/default", "key").silent();
    assert!(!folder(&project).exists());
}

/// What history showed at one commit is used at the next, unless a commit between them bears on it.
#[test]
fn what_is_kept_of_history_follows_each_commit() {
    const SPEC: &str = ".kiro/specs/ferry/requirements.md";
    const TASKS: &str = ".kiro/specs/ferry/tasks.md";
    let texts = [
        "Tickets are scanned at the gate",
        "The horn sounds in fog",
        "Racks lock early",
        "Dogs ride free",
        "Fares are refunded",
    ];
    let (project, mut rng) = (Project::git_with(""), fastrand::Rng::with_seed(3));
    let (mut criteria, mut has_seen_stale) =
        (texts.map(|text| format!("{text} for 30 people")), false);
    for step in 0..16 {
        match if step < 3 { step } else { rng.usize(..5) } {
            0 => {
                criteria.swap(0, rng.usize(1..5));
            }
            1 => {
                project.write(
                    TASKS,
                    format!("- [x] 1. Build it\n  - _Requirements: 1.{}_\n", rng.usize(1..6)),
                );
            }
            2 => {
                project.write(
                    "tests/test_ferry.py",
                    format!("# {SPEC} Requirements 1.1\ndef test_it():\n    assert sail({step})\n"),
                );
            }
            3 => criteria[0] = criteria[0].replace("30", "530"),
            _ => {
                project.write("notes.txt", step.to_string());
            }
        }
        let items: String =
            criteria.iter().zip(1..).map(|(text, n)| format!("{n}. {text}\n")).collect();
        project.write(
            SPEC,
            format!("### Requirement 1: Boarding\n\n#### Acceptance Criteria\n\n{items}"),
        );
        for _ in 0..2 {
            for command in ["status --format json", "check --format json"] {
                let printed = project.run(command).stdout;
                assert_eq!(printed, project.run(&format!("{command} --no-cache")).stdout, "{step}");
                has_seen_stale |= printed.contains("\"stale\": true");
            }
            project.stage().git("commit -q --allow-empty -m next");
        }
    }
    assert!(has_seen_stale);
}
