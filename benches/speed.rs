//! Whole-process time and memory, each as a ratio to a yardstick that is measured in the same run.
//!
//!     cargo bench --bench speed -- [FOLDER_OF_PRDS [REPOSITORY...]]
//!
//! Real projects are compared with `rumdl`. Memory is read with GNU `time`. `ONLY=wide,tenfold` picks
//! cases by a part of their names.

mod common;
#[path = "common/generate.rs"]
mod generate;
mod shapes;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use common::Repository;
use fastrand::Rng;

const RUNS: usize = 9;

type Work<'a> = (&'a Repository, &'a str);

/// A repository that has this file in its git directory gives it to each run as input.
const INPUT: &str = ".git/input";
/// One that has this file starts each run with no cache.
const COLD: &str = ".git/cold";

fn prepare(repository: &Repository, command: &mut Command) {
    command.stdin(File::open(repository.root().join(INPUT)).map_or(Stdio::null(), Stdio::from));
    if repository.root().join(COLD).exists() {
        let _ = std::fs::remove_dir_all(repository.root().join(".git/reqgate/cache"));
    }
}

/// Median milliseconds. The two take turns, so that a busy machine slows both.
fn times(pair: [Work; 2]) -> [f64; 2] {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for ((repository, line), samples) in pair.iter().zip(&mut samples) {
            let mut command = repository.command(line);
            prepare(repository, &mut command);
            let start = Instant::now();
            let status = command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .unwrap_or_else(|error| panic!("{line}: {error}"));
            samples.push(start.elapsed().as_secs_f64() * 1000.0);
            assert!(matches!(status.code(), Some(0 | 1)), "{line}: {status}");
        }
    }
    samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[RUNS / 2]
    })
}

/// Peak resident MiB.
fn memory((repository, line): Work) -> f64 {
    let mut command = repository.command("time -f %M");
    prepare(repository, &mut command);
    let output = command
        .arg(common::binary())
        .args(line.split(' ').skip(1))
        .stdout(Stdio::null())
        .output()
        .expect("GNU time");
    String::from_utf8_lossy(&output.stderr).lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}

fn against(name: &str, repository: &Repository, line: &str, yardstick: &str) {
    let [own, other] = times([(repository, line), (repository, yardstick)]);
    println!(
        "| {name} | {own:.1} ms, {:.0} MiB | `{yardstick}`: {other:.1} ms | {:.2} |",
        memory((repository, line)),
        own / other
    );
}

fn tenfold(name: &str, line: &str, size: usize, build: impl Fn(&Repository, usize)) {
    let [small, large] = [size, 10 * size].map(|size| {
        let repository = Repository::new();
        build(&repository, size);
        repository
    });
    let [short, long] = times([(&small, line), (&large, line)]);
    let [less, more] = [&small, &large].map(|repository| memory((repository, line)));
    let ratios = format!("{:.1} in time, {:.1} in memory", long / short, more / less);
    println!(
        "| {} {name} | {long:.1} ms, {more:.0} MiB | {size}: {short:.1} ms, {less:.0} MiB | {ratios} |",
        10 * size
    );
}

fn real_project() {
    const RUMDL: &str = "rumdl check --no-cache --no-config docs";
    let files = common::files_of_argument();
    let has_criteria =
        |path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("- AC-001-1: Given"));
    let Some((prd, original)) =
        files.iter().find(|(name, path)| name.contains("PRD/") && has_criteria(path))
    else {
        return;
    };
    let repository = Repository::new();
    files.iter().for_each(|(name, path)| repository.write(name, std::fs::read(path).unwrap()));
    repository.commit();
    against("`check --no-cache`, real project", &repository, "reqgate check --no-cache", RUMDL);
    repository.write(COLD, "");
    against(
        "`check` there, filling the cache",
        &repository,
        "reqgate check",
        "reqgate check --no-cache",
    );
    std::fs::remove_file(repository.root().join(COLD)).unwrap();
    against("`check` there, warm", &repository, "reqgate check", RUMDL);
    repository.write(
        prd,
        std::fs::read_to_string(original).unwrap().replacen(
            "- AC-001-1: Given",
            "- AC-001-1: Assuming",
            1,
        ),
    );
    repository.git("add -A");
    against(
        "`check --staged` there, one PRD edited, warm",
        &repository,
        "reqgate check --staged",
        RUMDL,
    );
}

/// `status` in a clone of each repository, and the agent's hook once a tested criterion is reworded.
fn whole_repositories() {
    const RUMDL: &str = "rumdl check --no-cache --no-config .";
    for source in std::env::args().skip(1).filter(|own| !own.starts_with('-')).skip(1) {
        let (repository, name) =
            (Repository::new(), Path::new(&source).file_name().unwrap().display().to_string());
        repository.git(&format!("pull -q {source} HEAD"));
        // Git trusts no file that is as new as its index.
        std::thread::sleep(std::time::Duration::from_millis(1100));
        repository.git("status");
        against(&format!("`status` in {name}, warm"), &repository, "reqgate status", RUMDL);

        let status = repository.command("reqgate status --format json").output().unwrap();
        let status: serde_json::Value = serde_json::from_slice(&status.stdout).unwrap();
        let rows = status["matrix"].as_array().unwrap().iter();
        let tested: Vec<_> = rows.filter(|row| row["tests"][0].is_object()).collect();
        let row = tested[tested.len() / 2];
        let path = repository.root().join(row["path"].as_str().unwrap());
        let mut lines: Vec<_> =
            std::fs::read_to_string(&path).unwrap().split('\n').map(String::from).collect();
        lines[row["line"].as_u64().unwrap() as usize - 1] += " promptly";
        std::fs::write(&path, lines.join("\n")).unwrap();
        let payload = serde_json::json!({
            "hook_event_name": "PostToolUse",
            "tool_name": "Edit",
            "tool_input": { "file_path": path },
            "cwd": repository.root(),
        });
        repository.write(INPUT, payload.to_string());
        against(
            &format!("`agent-hook` after an edit in {name}, warm"),
            &repository,
            "reqgate agent-hook",
            RUMDL,
        );
    }
}

fn many_files() {
    let repository = Repository::new();
    (0..50_000).for_each(|n| {
        repository.write(
            &format!("src/a{}/b{}/file-{n}.c", n / 1000, n / 50 % 20),
            format!("{}", n % 100),
        )
    });
    shapes::documents(&repository, 20);
    repository.write("src/a1/b1/file-1050.c", "changed");
    repository.git("add -A");
    against(
        "`check --staged`, 50,000 files, no artifact changed",
        &repository,
        "reqgate check --staged",
        "git diff --cached --name-only",
    );
}

fn long_history() {
    const PRD: &str = "docs/PRD/flat.md";
    let (repository, mut rng, mut criteria) = (Repository::new(), Rng::with_seed(1), Vec::new());
    let mut import =
        repository.command("git fast-import --quiet").stdin(Stdio::piped()).spawn().unwrap();
    import
        .stdin
        .take()
        .unwrap()
        .write_all(generate::history(&mut rng, 10_000, PRD, &mut criteria).as_bytes())
        .unwrap();
    assert!(import.wait().unwrap().success());
    repository.git("repack -adfq");
    repository.git("reset -q --hard");
    criteria.push(generate::criterion(&mut rng));
    repository.write(PRD, generate::flat_prd(&criteria));
    repository.git("add -A");
    let log = format!("git log --format=%H -- {PRD}");
    against(
        "`check --staged`, an ID added, 10,000 commits",
        &repository,
        "reqgate check --staged",
        &log,
    );
}

/// 10,000 commits, each of which changes one file at the root of a tree of 50,000.
fn wide_history() {
    const PRD: &str = "docs/PRD/flat.md";
    let (repository, criteria) = (Repository::new(), shapes::criteria(1, 51));
    let tree = (0..50_000).map(|n| (format!("part-{}/file-{n}.c", n / 100), String::new()));
    let first = tree.chain([("docs/TRD/flat.md".into(), shapes::citing_trd(1))]).collect();
    let commit = |n: usize| {
        let prd =
            n.is_multiple_of(200).then(|| (PRD.into(), generate::flat_prd(&criteria[..=n / 200])));
        prd.into_iter().chain([("counter".into(), n.to_string())]).collect()
    };
    shapes::import(&repository, std::iter::once(first).chain((0..10_000).map(commit)));
    repository.write(PRD, generate::flat_prd(&criteria));
    repository.git("add -A");
    let log = format!("git log --format=%H -- {PRD}");
    against(
        "The same, each at the root of 50,000 files",
        &repository,
        "reqgate check --staged",
        &log,
    );
    against("`audit` there", &repository, "reqgate audit", "git log -p -- docs");
    repository.git("gc -q");
    against(
        "The ID added, after `git gc` wrote a commit graph",
        &repository,
        "reqgate check --staged",
        &log,
    );
}

fn test_files() {
    let repository = Repository::new();
    let criteria = shapes::criteria(1, 50);
    repository.write("docs/PRD/flat.md", generate::flat_prd(&criteria));
    for n in 0..10_000 {
        let cited = if n < 50 { format!("# AC-001-{}\n", n + 1) } else { String::new() };
        let tests =
            (0..10).map(|m| format!("{cited}def test_{m}():\n    assert total({n}) == {m}\n\n"));
        repository.write(&format!("tests/part{}/test_{n}.py", n / 100), tests.collect::<String>());
    }
    repository.commit();
    let search = r"rg -ci \b[a-z]{2,4}[-_][0-9]+ .";
    against("`status`, 10,000 test files, 50 that cite", &repository, "reqgate status", search);
}

/// Documents as large as the limit allows, made of the smallest parts.
fn largest_documents() {
    for (name, path, start, part, end) in [
        ("`{}` entries", "a.sequences.json", "{\"sequences\": [", "{},", "{}]}"),
        ("flow-style YAML", "a.sequences.yaml", "sequences: [", "{a: 1},", "{}]"),
        ("empty table cells", "prd.md", "| a | b |\n|---|---|\n", "|||\n", ""),
        ("list items", "prd.md", "", "- a\n", ""),
        ("one criterion, repeated", "prd.md", "### REQ-001: A\n", "- AC-001-1: Fees grow.\n", ""),
    ] {
        let repository = Repository::new();
        repository
            .write(path, [start, &part.repeat(((16 << 20) - 100) / part.len()), end].concat());
        println!("| 16 MiB of {name} | {:.0} MiB | | |", memory((&repository, "reqgate check")));
    }
}

type Shape = (&'static str, &'static str, usize, fn(&Repository, usize));

const SHAPES: [Shape; 23] = [
    ("documents", "check", 100, shapes::documents),
    ("beads", "check", 10_000, shapes::beads),
    (
        "PRDs, each from its own commit, each with a new criterion",
        "check --staged",
        60,
        shapes::growing_documents,
    ),
    ("PRDs like those, after their folder moved", "check --staged", 60, shapes::moved_documents),
    (
        "criteria in one PRD, all shifted and reworded",
        "check --staged",
        500,
        shapes::shifted_criteria,
    ),
    ("criteria, all cited and replaced", "check", 500, shapes::replaced_criteria),
    ("bold criteria in one paragraph", "check", 1000, shapes::bold_criteria),
    ("collisions", "check --base main", 300, shapes::collisions),
    ("findings, each with a waiver", "check", 500, shapes::waivers),
    ("folders with a `prd.md`, and ambiguous links", "check", 100, shapes::ambiguous_links),
    ("comments on one bead", "check", 2000, shapes::bead_comments),
    ("risks to mitigate, with their ledger rows", "check", 500, shapes::risks),
    ("rewritten ledger rows", "check", 500, shapes::rewritten_rows),
    ("spec-kit features", "check", 100, shapes::specs),
    ("citing tests, with their results", "status --results junit.xml", 1000, shapes::tests),
    (
        "tests in a group that cites every criterion",
        "status --results junit.xml",
        400,
        shapes::group_of_all,
    ),
    ("nested groups", "status --results junit.xml", 1000, shapes::nested_groups),
    (
        "templated titles that share both ends",
        "status --results junit.xml",
        500,
        shapes::templated_titles,
    ),
    ("folders with a `.reqgate.yaml`", "check", 300, shapes::configured_folders),
    ("shifted Kiro features", "audit", 400, shapes::shifted_features),
    (
        "shifted Kiro features, with results",
        "status --results junit.xml",
        400,
        shapes::shifted_features,
    ),
    ("citations on one line", "audit", 2000, shapes::citations_on_one_line),
    ("sequences, half of them running", "sequences a.sequences.json", 10_000, shapes::sequences),
];

fn main() {
    let only = std::env::var("ONLY").unwrap_or_default();
    let is_wanted = |name: &str| only.split(',').any(|part| name.contains(part));
    println!("| Work | reqgate | Yardstick | Ratio |\n|---|---|---|---|");
    for (name, case) in [
        ("real", real_project as fn()),
        ("repositories", whole_repositories),
        ("files", many_files),
        ("history", long_history),
        ("wide", wide_history),
        ("status", test_files),
        ("largest", largest_documents),
    ] {
        if is_wanted(name) {
            case();
        }
    }
    for (name, arguments, size, build) in SHAPES {
        if is_wanted(&format!("tenfold {name}")) {
            tenfold(name, &format!("reqgate {arguments} --no-cache"), size, build);
        }
    }
}
