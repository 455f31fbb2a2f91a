//! Whole-process time and memory, each as a ratio to a yardstick that is measured in the same run.
//!
//!     cargo bench --bench speed -- [FOLDER_OF_A_REAL_PROJECT]
//!
//! The real project is compared with `rumdl`. Memory is read with GNU `time`.

mod common;
#[path = "common/generate.rs"]
mod generate;

use std::io::Write;
use std::process::Stdio;
use std::time::Instant;

use common::Repository;
use fastrand::Rng;

const RUNS: usize = 15;

type Work<'a> = (&'a Repository, &'a str);

/// Median milliseconds. The two take turns, so that a busy machine slows both.
fn times(pair: [Work; 2]) -> [f64; 2] {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for ((repository, line), samples) in pair.iter().zip(&mut samples) {
            let mut command = repository.command(line);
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
    against("`check`, real project", &repository, "reqgate check", RUMDL);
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
        "`check --staged` there, one PRD changed",
        &repository,
        "reqgate check --staged",
        RUMDL,
    );
}

fn documents(repository: &Repository, count: usize) {
    let mut rng = Rng::with_seed(1);
    for name in (0..count / 2).map(|n| format!("doc-{n}")) {
        let (prd, trd) = generate::pair(&mut rng, &name);
        repository.write(&format!("docs/PRD/{name}.md"), prd);
        repository.write(&format!("docs/TRD/{name}.md"), trd);
    }
    repository.commit();
}

fn many_files() {
    let repository = Repository::new();
    (0..50_000).for_each(|n| {
        repository.write(
            &format!("src/a{}/b{}/file-{n}.c", n / 1000, n / 50 % 20),
            format!("{}", n % 100),
        )
    });
    documents(&repository, 20);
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

fn shifted_criteria(repository: &Repository, count: usize) {
    let mut rng = Rng::with_seed(1);
    let mut criteria: Vec<_> = (0..count).map(|_| generate::criterion(&mut rng)).collect();
    repository.write("docs/PRD/flat.md", generate::flat_prd(&criteria));
    repository.commit();
    criteria.iter_mut().for_each(|text| {
        *text = text.replace("then the", "then promptly the").replace("Given", "Assuming")
    });
    criteria.insert(0, generate::criterion(&mut rng));
    repository.write("docs/PRD/flat.md", generate::flat_prd(&criteria));
    repository.git("add -A");
}

fn sequences(repository: &Repository, count: usize) {
    let entry = |n| serde_json::json!({"id": format!("RS-{n}"), "load_state": "loaded", "request_count": 9, "released_count": 9});
    let running: Vec<_> = (0..count).step_by(2).map(|n| format!("RS-{n}")).collect();
    let store = serde_json::json!({"sequences": (0..count).map(entry).collect::<Vec<_>>(), "engine": {"running_ids": running}});
    repository.write("a.sequences.json", store.to_string());
}

fn main() {
    println!("| Work | reqgate | Yardstick | Ratio |\n|---|---|---|---|");
    real_project();
    many_files();
    long_history();
    tenfold("documents", "reqgate check", 100, documents);
    tenfold("beads", "reqgate check", 10_000, |repository, count| {
        repository.write(".beads/issues.jsonl", generate::export(&mut Rng::with_seed(1), count));
        documents(repository, 20);
    });
    tenfold(
        "criteria in one PRD, all shifted and reworded",
        "reqgate check --staged",
        500,
        shifted_criteria,
    );
    tenfold(
        "sequences, half of them running",
        "reqgate sequences a.sequences.json",
        10_000,
        sequences,
    );
}
