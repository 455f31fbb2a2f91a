//! Projects of any size, each in a shape that could make the work grow faster than the input.

use std::io::Write as _;
use std::process::Stdio;

use fastrand::Rng;

use crate::common::Repository;
use crate::generate;

const PRD: &str = "docs/PRD/flat.md";
const FEATURE: &str = ".kairos/issue-1_large";
const CONSTRAINTS: &str = "| ID | Constraint | Category | Source | Status | Updated by | Note |\n|---|---|---|---|---|---|---|\n";

fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

pub fn criteria(seed: u64, count: usize) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| generate::criterion(&mut rng)).collect()
}

/// Commits made by `git fast-import`, each with the files that it writes.
pub fn import(repository: &Repository, commits: impl Iterator<Item = Vec<(String, String)>>) {
    let mut child =
        repository.command("git fast-import --quiet").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = std::io::BufWriter::new(child.stdin.take().unwrap());
    for (n, files) in commits.enumerate() {
        let committer = format!("bench <bench@example.invalid> {} +0000", 1_700_000_000 + 60 * n);
        write!(input, "commit refs/heads/main\ncommitter {committer}\ndata 6\nchange\n").unwrap();
        for (path, text) in files {
            write!(input, "M 644 inline {path}\ndata {}\n{text}\n", text.len()).unwrap();
        }
    }
    drop(input);
    assert!(child.wait().unwrap().success());
    repository.git("reset -q --hard");
}

pub fn documents(repository: &Repository, count: usize) {
    let mut rng = Rng::with_seed(1);
    for name in (0..count / 2).map(|n| format!("doc-{n}")) {
        let (prd, trd) = generate::pair(&mut rng, &name);
        repository.write(&format!("docs/PRD/{name}.md"), prd);
        repository.write(&format!("docs/TRD/{name}.md"), trd);
    }
    repository.commit();
}

pub fn beads(repository: &Repository, count: usize) {
    repository.write(".beads/issues.jsonl", generate::export(&mut Rng::with_seed(1), count));
    documents(repository, 20);
}

fn grow(repository: &Repository, folder: &str, count: usize) {
    for n in 0..count {
        repository
            .write(&format!("{folder}/doc-{n}.md"), generate::flat_prd(&criteria(n as u64, 4)));
    }
    repository.git("add -A");
}

pub fn growing_documents(repository: &Repository, count: usize) {
    let file =
        |n| vec![(format!("docs/PRD/doc-{n}.md"), generate::flat_prd(&criteria(n as u64, 3)))];
    import(repository, (0..count).map(file));
    grow(repository, "docs/PRD", count);
}

pub fn moved_documents(repository: &Repository, count: usize) {
    growing_documents(repository, count);
    repository.git("reset -q --hard");
    repository.git("mv docs/PRD docs/prds");
    repository.commit();
    grow(repository, "docs/prds", count);
}

pub fn shifted_criteria(repository: &Repository, count: usize) {
    let mut criteria = criteria(1, count + 1);
    repository.write(PRD, generate::flat_prd(&criteria[1..]));
    repository.commit();
    for text in &mut criteria {
        *text = text.replace("then the", "then promptly the").replace("Given", "Assuming");
    }
    repository.write(PRD, generate::flat_prd(&criteria));
    repository.git("add -A");
}

/// A TRD with a task for each criterion of the flat PRD.
pub fn citing_trd(count: usize) -> String {
    let task = |n| {
        format!(
            "- [ ] **TRD-{n:03}**: Step [satisfies REQ-001]\n  - Validates PRD ACs: AC-001-{n}\n"
        )
    };
    format!("**PRD Reference:** {PRD}\n\n{}", lines(count, task))
}

pub fn replaced_criteria(repository: &Repository, count: usize) {
    repository.write(PRD, generate::flat_prd(&criteria(1, count)));
    repository.write("docs/TRD/flat.md", citing_trd(count));
    repository.commit();
    repository.write(PRD, generate::flat_prd(&criteria(2, count)).replace('a', "e"));
}

pub fn bold_criteria(repository: &Repository, count: usize) {
    let texts = criteria(1, count);
    let paragraph = lines(count, |n| format!("**AC-001-{n}**: {}\n", texts[n - 1]));
    repository.write(PRD, format!("### REQ-001: Everything\n\n{paragraph}"));
}

pub fn collisions(repository: &Repository, count: usize) {
    repository.write(PRD, generate::flat_prd(&[]));
    repository.commit();
    repository.git("branch topic");
    repository.write(PRD, generate::flat_prd(&criteria(1, count)));
    repository.commit();
    repository.git("checkout -q topic");
    repository.write(PRD, generate::flat_prd(&criteria(2, count)));
    repository.commit();
}

pub fn waivers(repository: &Repository, count: usize) {
    repository.write(PRD, generate::flat_prd(&criteria(1, 1)));
    repository.write("docs/TRD/flat.md", citing_trd(count));
    let waiver = |n| format!("  - {{ rule: id-dangling, ids: [AC-001-{n}], reason: Later }}\n");
    repository.write(".reqgate.yaml", format!("waivers:\n{}", lines(count, waiver)));
}

pub fn ambiguous_links(repository: &Repository, count: usize) {
    for n in 0..count {
        repository
            .write(&format!("specs/part-{n}/prd.md"), format!("# Part {n}\n\n### REQ-001: Work\n"));
        let trd = format!(
            "# Part {n}\n\n**PRD Reference:** prd.md\n\n- [ ] **TRD-001**: Do it [satisfies REQ-001]\n"
        );
        repository.write(&format!("work/part-{n}/trd.md"), trd);
    }
}

pub fn bead_comments(repository: &Repository, count: usize) {
    documents(repository, 2);
    let comment = |n| serde_json::json!({"id": n, "text": format!("req-verified:REQ-{:03} by:TRD-001-TEST", n % 20 + 1)});
    let comments: Vec<_> = (0..count).map(comment).collect();
    let epic = serde_json::json!({"id": "b-1", "title": "[trd:doc-0] All", "issue_type": "epic", "status": "open", "comments": comments});
    repository.write(".beads/issues.jsonl", format!("{epic}\n"));
}

fn ledger(repository: &Repository, count: usize, text: &str) {
    let row = |n| {
        format!(
            "| C{n} | Lock {n} {text} | OTHER | pm-agent | open | — | MUST — from pm-agent R{n} |\n"
        )
    };
    repository.write(
        &format!("{FEATURE}/ledger/constraints.md"),
        format!("{CONSTRAINTS}{}", lines(count, row)),
    );
}

pub fn risks(repository: &Repository, count: usize) {
    let header = "---\nphase: pm-agent\n---\n## Risks\n\n| ID | Description | Impact | Mitigation/Fix | Disposition |\n|---|---|---|---|---|\n";
    let row = |n| format!("| R{n} | Door {n} jams | high | Oil lock {n} | Mitigate now |\n");
    repository
        .write(&format!("{FEATURE}/01-requirements.md"), format!("{header}{}", lines(count, row)));
    ledger(repository, count, "is oiled");
}

pub fn rewritten_rows(repository: &Repository, count: usize) {
    ledger(repository, count, "is oiled weekly");
    repository.commit();
    ledger(repository, count, "is oiled yearly");
}

pub fn specs(repository: &Repository, count: usize) {
    for n in 0..count {
        let texts = criteria(n as u64, 10);
        let spec = lines(10, |m| format!("- **FR-{m:03}**: {}\n", texts[m - 1]));
        let story = "# Feature Specification: Part\n\n### User Story 1 - Use it (Priority: P1)\n\n## Requirements\n\n";
        repository.write(&format!("specs/{n:04}-part/spec.md"), format!("{story}{spec}"));
        let tasks = lines(10, |m| format!("- [ ] T{m:03} [US1] Build FR-{m:03}\n"));
        repository.write(&format!("specs/{n:04}-part/tasks.md"), tasks);
    }
}

/// Tests that each cite a criterion, and the report of their run.
pub fn tests(repository: &Repository, count: usize) {
    const PER_FILE: usize = 50;
    repository.write(PRD, generate::flat_prd(&criteria(1, count)));
    for file in 0..count / PER_FILE {
        let test = |n| {
            format!(
                "def test_step_{n}():\n    \"\"\"AC-001-{}\"\"\"\n    step()\n\n",
                file * PER_FILE + n
            )
        };
        repository.write(&format!("tests/test_part_{file}.py"), lines(PER_FILE, test));
    }
    let case = |n: usize| {
        let (file, step) = ((n - 1) / PER_FILE, (n - 1) % PER_FILE + 1);
        format!("<testcase classname=\"tests.test_part_{file}\" name=\"test_step_{step}\"/>\n")
    };
    repository.write("junit.xml", format!("<testsuite>\n{}</testsuite>\n", lines(count, case)));
}

/// One JavaScript test file for `count` criteria, and a report of cases with these titles.
fn javascript(
    repository: &Repository,
    count: usize,
    text: String,
    title: impl Fn(usize) -> String,
) {
    repository.write(PRD, generate::flat_prd(&criteria(1, count)));
    repository.write("all.test.js", text);
    let case = |n| format!("<testcase classname=\"all.test.js\" name=\"{}\"/>\n", title(n));
    repository.write("junit.xml", format!("<testsuite>\n{}</testsuite>\n", lines(count, case)));
}

pub fn group_of_all(repository: &Repository, count: usize) {
    let group = format!("AC-001-1 through AC-001-{count}");
    let tests = lines(count, |n| format!("it('step {n}', step);\n"));
    let text = format!("describe('{group}', () => {{\n{tests}}});\n");
    javascript(repository, count, text, |n| format!("{group} > step {n}"));
}

pub fn nested_groups(repository: &Repository, count: usize) {
    let groups = lines(count, |n| format!("describe('AC-001-{n}', () => {{\n"));
    let text = format!("{groups}it('step', step);\n{}", "});\n".repeat(count));
    javascript(repository, count, text, |n| format!("step {n}"));
}

pub fn templated_titles(repository: &Repository, count: usize) {
    let text = lines(count, |n| format!("it(`with ${{a}} AC-001-{n} gives ${{b}} back`, step);\n"));
    javascript(repository, count, text, |n| format!("with 1 AC-001-{n} gives 2 back"));
}

pub fn sequences(repository: &Repository, count: usize) {
    let entry = |n| serde_json::json!({"id": format!("RS-{n}"), "load_state": "loaded", "request_count": 9, "released_count": 9});
    let running: Vec<_> = (0..count).step_by(2).map(|n| format!("RS-{n}")).collect();
    let store = serde_json::json!({"sequences": (0..count).map(entry).collect::<Vec<_>>(), "engine": {"running_ids": running}});
    repository.write("a.sequences.json", store.to_string());
}

pub fn configured_folders(repository: &Repository, count: usize) {
    let config =
        "include: [notes.md]\nexclude: [drafts]\nprefixes: [SYS]\nrules: { id-moved: off }\n";
    for n in 0..count {
        repository.write(&format!("part-{n}/.reqgate.yaml"), config);
        repository.write(&format!("part-{n}/prd.md"), generate::flat_prd(&criteria(n as u64, 3)));
    }
    repository.commit();
}

/// Kiro features that each gain a first criterion, and leave a task and a test behind.
pub fn shifted_features(repository: &Repository, count: usize) {
    let spec = |n: usize, first: usize| {
        let texts = criteria(n as u64, 4);
        let items = lines(4 - first, |m| format!("{m}. {}\n", texts[first + m - 1]));
        let text = format!("### Requirement 1: Part\n\n#### Acceptance Criteria\n\n{items}");
        (format!(".kiro/specs/part-{n}/requirements.md"), text)
    };
    let feature = |n| {
        let test =
            format!("# {}\n\n# Requirements 1.1\ndef test_it():\n    step()\n", spec(n, 0).0);
        let task = "- [x] 1. Build it\n  - _Requirements: 1.2_\n".into();
        [
            spec(n, 1),
            (format!(".kiro/specs/part-{n}/tasks.md"), task),
            (format!("tests/test_part_{n}.py"), test),
        ]
    };
    let commits =
        [(1..=count).flat_map(feature).collect(), (1..=count).map(|n| spec(n, 0)).collect()];
    import(repository, commits.into_iter());
    let case = |n| format!("<testcase classname=\"tests.test_part_{n}\" name=\"test_it\"/>\n");
    repository.write("junit.xml", format!("<testsuite>\n{}</testsuite>\n", lines(count, case)));
}

pub fn citations_on_one_line(repository: &Repository, count: usize) {
    let texts = criteria(1, count + 1);
    let task = "- [ ] **TRD-001**: All [satisfies REQ-001]\n  - Validates PRD ACs: AC-001-1";
    let cited = lines(count - 1, |n| format!(", AC-001-{}", n + 1));
    repository.write("docs/TRD/flat.md", format!("**PRD Reference:** {PRD}\n\n{task}{cited}\n"));
    for first in [1, 0] {
        repository.write(PRD, generate::flat_prd(&texts[first..]));
        repository.commit();
    }
}
