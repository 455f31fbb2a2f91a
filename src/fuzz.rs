//! What must hold for any bytes at all. The property tests and the target in .fuzz/ both call this.

use std::sync::Arc;

use crate::engine::parse::Opened;
use crate::engine::status::Status;
use crate::formats::{File, Project};
use crate::report::sheet::Sheet;
use crate::text::markdown::Markdown;
use crate::text::source::Span;
use crate::{code, formats};

#[track_caller]
fn assert_inside(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is not whole characters of the file");
}

/// Reads the bytes as each of these files, applies the rules, and renders what they find.
fn check_as(paths: &[&str], bytes: &[u8]) {
    let read = |&path: &&str| {
        let class = formats::classify(path)?;
        match class.kind.is_streamed {
            true => Some(formats::stream(class.kind, &path.into(), &mut &*bytes).into()),
            false => parsed(path, bytes),
        }
    };
    check(paths.iter().filter_map(read));
}

fn parsed(path: &str, bytes: &[u8]) -> Option<Arc<File>> {
    let (class, path) = (formats::classify(path)?, path.into());
    Opened::decode(&path, bytes.into()).parse(&path, class, &Default::default()).file()
}

fn project(files: impl IntoIterator<Item = Arc<File>>) -> Project {
    let files = files.into_iter().map(|file| (file.path().clone(), file)).collect();
    Project::new(files, Vec::new(), Default::default(), Default::default())
}

fn check(files: impl Iterator<Item = Arc<File>>) {
    let project = project(files);
    for document in project.documents() {
        let cited = document.references.iter().flat_map(|own| own.citation.ends());
        let spans = document.ids.iter().chain(cited).map(|mention| mention.span);
        spans.for_each(|span| assert_inside(&document.source.text, span));
    }
    let config = crate::engine::config::Config::default();
    let policy = crate::engine::policy::Policy { config: &config, all: true, strict: false };
    let findings = project.check().expect("every rule is listed");
    crate::report::diff::unified(&crate::engine::fix::Plan::for_findings(findings.iter()));
    findings.iter().for_each(|finding| assert_inside(&finding.at.source.text, finding.at.span));
    let findings = findings.into_iter().filter_map(|finding| policy.judge(finding, true)).collect();
    let report = crate::engine::check::Report { findings, ..Default::default() };
    assert!(!crate::report::text::full(&report, false).contains('\x1b'));
    let status = Status::of(&project, None).expect("no history is read");
    crate::report::markdown::report(&report, &Sheet::all(&status));
}

pub fn markdown(bytes: &[u8]) {
    if let Ok((text, _)) = crate::text::source::decode(bytes.into()) {
        for block in Markdown::parse(&text).iter().flat_map(|markdown| &markdown.blocks) {
            assert_inside(&text, block.span);
            block.texts().for_each(|inline| assert_inside(&text, inline.span()));
        }
    }
    let files = [
        "prd.md",
        "trd.md",
        "design.md",
        "SRS.md",
        "traceability.md",
        ".kiro/specs/a/requirements.md",
        ".kiro/specs/a/tasks.md",
        "specs/001-a/spec.md",
        "specs/001-a/tasks.md",
        "openspec/specs/a/spec.md",
        "openspec/changes/b/specs/a/spec.md",
        "_bmad-output/epics.md",
        "docs/stories/1.1.story.md",
        ".kairos/feature_a/01-requirements.md",
        ".kairos/feature_a/runs/run-1/01-requirements.md",
        ".kairos/feature_a/05-test-verification.md",
        ".kairos/feature_a/ledger/constraints.md",
        ".kairos/feature_a/ledger/decisions.md",
    ];
    check_as(&files, bytes);
}

pub fn beads(bytes: &[u8]) {
    check_as(&[".beads/issues.jsonl"], bytes);
    check([formats::trace::read::listing(&"<stdin>".into(), &mut &*bytes).into()].into_iter());
}

pub fn data(bytes: &[u8]) {
    drop(crate::engine::config::Config::parse(bytes.into()));
    let files =
        ["a.sequences.yaml", "a.sequences.json", "a.sequence-report.json", "convergence.yaml"];
    check_as(&files, bytes);
}

/// Reads the bytes as a test file of each language, beside a document whose IDs it may cite.
pub fn source(bytes: &[u8]) {
    let prd = b"### REQ-001: Fares\n\n- AC-001-1: A child rides free.\n- AC-001-2: A car pays.\n";
    let project = project(parsed("prd.md", prd));
    let catalogue = crate::index::catalogue::Catalogue::new(&project, &[]);
    for path in [
        "test_a.py",
        "a.test.js",
        "a.test.tsx",
        "a_test.go",
        "tests/a.rs",
        "ATest.java",
        "a_test.c",
    ] {
        let Ok(file) = code::decode(&path.into(), bytes.into()).and_then(code::parse) else {
            continue;
        };
        let spans = file
            .prose
            .iter()
            .map(|prose| prose.span)
            .chain(file.tests.iter().map(|test| test.extent));
        spans.for_each(|span| assert_inside(&file.source.text, span));
        catalogue.settle(&catalogue.draft(file.clone().into()), |_| &[], |_, _| false);
    }
}

pub fn junit(bytes: &[u8]) {
    if let Ok(report) = code::junit::read(bytes) {
        assert!(report.cases.len() <= bytes.len() / "<testcase/>".len());
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{Config, RngSeed};

    const PIECES: &[&str] = &[
        "\n",
        "\r\n",
        "\n\n",
        "|",
        "\\|",
        "---",
        "```",
        "`",
        "**",
        "~~",
        "- ",
        "> ",
        "## ",
        "[",
        "]",
        "(",
        ")",
        "{",
        "}",
        ":",
        "\"",
        "&a ",
        "*a",
        "<!--",
        "-->",
        "&amp;",
        "\t",
        "\u{a0}",
        "\u{3000}",
        "é",
        "—",
        "–",
        "：",
        "🔴",
        "\u{fe0f}",
        "İ",
        "\x1b",
        "²",
        "AC-1",
        "AC-001-2",
        " to ",
        "REQ-",
        "FR-1",
        "\n<li>",
        "\n<table><tr><td>",
        "</ul>",
        "\n<details>\n",
        "\n    - ",
        "TRD-002",
        "C1",
        "see Q",
        "<<<<<<< a\n",
        "\"\"\"",
        "/*",
        "// AC-001-1/2",
        "it(`${",
        "<failure>",
        "<![CDATA[",
        "_Requirements: 1.1-",
    ];

    /// A file of the example with pieces spliced in and stretches cut out.
    fn damaged(endings: &'static [&str]) -> impl Strategy<Value = Vec<u8>> {
        let examples = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"))
            .sort_by_file_name();
        let paths = examples.into_iter().map(|entry| entry.unwrap().into_path());
        let paths = paths
            .filter(|path| endings.iter().any(|ending| path.to_str().unwrap().ends_with(ending)));
        let texts: Vec<_> = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
        let splices = prop::collection::vec((any::<Index>(), 0..12usize, select(PIECES)), 0..24);
        (select(texts), splices).prop_map(|(mut text, splices)| {
            for (at, cut, piece) in splices {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                text.replace_range(start..text.ceil_char_boundary(start + cut), piece);
            }
            text.into_bytes()
        })
    }

    fn any_input(endings: &'static [&str]) -> impl Strategy<Value = Vec<u8>> {
        let pieces = prop::collection::vec(select(PIECES), 0..40)
            .prop_map(|pieces| pieces.concat().into_bytes());
        prop_oneof![3 => damaged(endings), 2 => pieces, 1 => prop::collection::vec(any::<u8>(), 0..64)]
    }

    /// `PROPTEST_CASES` asks for a longer search.
    fn cases() -> u32 {
        std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(400)
    }

    proptest! {
        #![proptest_config(Config { cases: cases(), rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_markdown_panics_or_strays_from_its_file(bytes in any_input(&[".md"])) {
            super::markdown(&bytes);
        }

        #[test]
        fn no_source_file_panics_or_strays_from_itself(bytes in any_input(&[".py", ".mjs"])) {
            super::source(&bytes);
        }

        #[test]
        fn no_test_report_panics(bytes in any_input(&[".xml"])) {
            super::junit(&bytes);
        }

        #[test]
        fn no_export_panics_or_strays_from_its_file(bytes in any_input(&[".jsonl"])) {
            super::beads(&bytes);
        }

        #[test]
        fn no_data_panics_or_strays_from_its_file(bytes in any_input(&[".yaml", ".json", ".jsonl"])) {
            super::data(&bytes);
        }
    }
}
