//! `--require-proven` fails closed.

use fastrand::Rng;

use super::*;

const GATE: &str = "status --results r.xml --require-proven";
const FAILS: &str = "<failure/>";
const PASSING: &str = "# FR-001\ndef test_deck():\n    f()\n";

fn case(class: &str, name: &str, inside: &str) -> String {
    format!("<testcase classname='{class}' name='{name}'>{inside}</testcase>")
}

/// One requirement, which a Python test proves, and these files.
fn proven(files: &[(&str, &str)]) -> Project {
    let project = with_requirements(1);
    project.write("tests/test_deck.py", PASSING);
    for (path, text) in files.iter() {
        project.write(path, text);
    }
    project
}

/// The proofs, when that test passes beside these cases.
fn beside(project: &Project, cases: &str) -> String {
    let passes = case("tests.test_deck", "test_deck", "");
    project
        .write("r.xml", format!("<testsuites><testsuite>{passes}</testsuite>{cases}</testsuites>"));
    proofs(project, "--results r.xml", SPEC)
}

/// The proof of a requirement that only this file cites.
fn alone(files: &[(&str, &str)], cases: &str) -> String {
    let project = proven(files);
    beside(project.remove("tests/test_deck.py"), cases)
}

#[test]
fn a_failure_that_is_tied_to_nothing_is_listed_and_fails_the_gate() {
    let project = proven(&[]);
    assert_eq!(beside(&project, &case("elsewhere", "passes", "")), "proven");
    project.run(GATE).exits(0);
    assert_eq!(beside(&project, &case("elsewhere", "sinks", FAILS)), "proven");
    assert_eq!(unmatched(&project, "--results r.xml"), ["sinks"]);
    let output = project.run(GATE).exits(1);
    assert!(output.stderr.contains("\"sinks\" in r.xml") && output.stdout.contains("\"sinks\""));

    assert_eq!(beside(&project, &case("tests.test_deck", "test_made_at_run_time", FAILS)), "cited");
    project.write("spec/deck_spec.rb", "# FR-001\n");
    assert_eq!(
        beside(&project, "<testcase name='a' file='./spec/deck_spec.rb' status='failed'/>"),
        "cited"
    );
    assert_eq!(beside(&project, "<testsuite name='lost' errors='1'/>"), "proven");
    project.run(GATE).exits(1).says("\"lost\"");
}

#[test]
fn a_failure_of_a_test_that_cites_nothing_passes_the_gate() {
    let project = proven(&[
        ("tests/test_horn.py", "class TestA:\n  def test_a(self): f()\nclass TestB(TestA): pass\n"),
        ("web/a.test.js", "describe('horn', () => it.each([1])('sounds %i', f));"),
        ("go.mod", "module ferry\n"),
        ("horn/a_test.go", "package a\nfunc TestA(t *testing.T) { each(t) }\n"),
        ("Cargo.toml", "[package]\nname = \"horn\"\n"),
        ("src/lib.rs", "mod tests { #[test] fn a() { f() } }"),
        ("src/test/java/ATest.java", "class ATest { @Test void a() { f(); } }"),
    ]);
    let failed = [
        ("tests.test_horn.TestB", "test_a"),
        ("", "tests.test_horn"),
        ("horn sounds 1", "horn sounds 1"),
        ("ferry/horn", "TestA/in_a_helper"),
        ("ferry/horn", "TestA"),
        ("horn", "tests::a"),
        ("ATest", "a()"),
    ];
    beside(&project, &failed.map(|(class, name)| case(class, name, FAILS)).concat());
    project.run(GATE).exits(0);
}

#[test]
fn a_failed_test_whose_citation_is_unclear_or_unread_fails_the_gate() {
    let project = proven(&[("tests/test_horn.py", "# FR-001\ndef test_horn():\n    f()\n")]);
    project.write("tests/test_deck.py", format!("# {SPEC}\n\n{PASSING}"));
    project.write("specs/002-cargo/spec.md", project.read(SPEC));
    let gate = format!("{GATE} {SPEC}");
    beside(&project, &case("tests.test_horn", "test_horn", ""));
    project.run(&gate).exits(0);
    beside(&project, &case("tests.test_horn", "test_horn", FAILS));
    project.run(&gate).exits(1).says("The test at tests/test_horn.py:2 failed");

    project.remove("specs/002-cargo");
    for spoiled in [&b"# caf\xc3\xa9 \xff\n"[..], b"# \0\n"] {
        project.write(
            "tests/test_horn.py",
            [spoiled, b"# FR-001\ndef test_horn():\n    f()\n"].concat(),
        );
        assert_ne!(beside(&project, &case("tests.test_horn", "test_horn", FAILS)), "proven");
        project.run(GATE).exits(1).says("tests/test_horn.py");
    }
}

#[test]
fn an_interrupted_run_fails_the_gate() {
    let project = proven(&[]);
    assert_eq!(beside(&project, "<testcase time='0.000'/>"), "cited");
    project.run(GATE).exits(1).says("interrupted");
}

#[test]
fn a_deferred_row_whose_test_fails_fails_the_gate() {
    let project = Project::with(&[".kairos"]);
    project.write("tests/test_fees.py", "# issue-12_late-fees\n\ndef test_ac_5(): f()\n");
    let unproven = |inside| {
        project.write(
            "r.xml",
            format!("<testsuite>{}</testsuite>", case("test_fees", "test_ac_5", inside)),
        );
        matrix(&project, "--results r.xml --unproven").iter().any(|row| row["id"] == "AC-5")
    };
    assert!(unproven(FAILS) && !unproven("<skipped/>"));
}

#[test]
fn a_test_does_not_take_the_pass_of_another() {
    let js = |text, title| alone(&[("a.test.js", text)], &case("a.test.js", title, ""));
    let over = |rows| format!("// FR-001\nfor (const c of {rows}) it(c.name, f);");
    let (empty, imported, written) = (over("[]"), over("load()"), over("[{ name: 'adds' }]"));
    assert_eq!(
        [&empty, &imported, &written].map(|text| js(text, "adds")),
        ["cited", "cited", "proven"]
    );
    let grouped = |before| format!("{before} describe('sums', () => {{\n{} }});", over("rows"));
    let (empty, filled) = (grouped("const rows = [];"), grouped("const rows = []; rows.push(a);"));
    assert_eq!([&empty, &filled].map(|text| js(text, "sums > adds")), ["cited", "proven"]);

    let beside_row =
        |row| format!("it.each([{row}])('adds %i', f);\n// FR-001\nif (slow) it('adds 1', f);");
    let (same, other) = (beside_row(1), beside_row(2));
    assert_eq!([&same, &other].map(|text| js(text, "adds 1")), ["cited", "proven"]);
    assert_eq!(
        alone(&[("a.test.js", &same)], &case("a.test.js", "adds 1", "").repeat(2)),
        "proven"
    );

    let titled =
        [("a.test.js", "// FR-001\nit('Fares cost four', f);"), ("spec/fares_spec.rb", "")];
    for attributes in
        ["classname='spec.fares_spec'", "file='./spec/fares_spec.rb'", "classname='Ferry.Gone'"]
    {
        assert_eq!(
            alone(&titled, &format!("<testcase name='Fares cost four' {attributes}/>")),
            "cited"
        );
    }
    let twice = "def test_it(): f()\n# FR-001\ndef test_it(): f()\n";
    assert_eq!(alone(&[("test_a.py", twice)], &case("test_a", "test_it", "")), "proven");
    let gated = "mod tests {\n// FR-001\n#[cfg(windows)] #[test] fn a() { f() }\n#[cfg(unix)] #[test] fn a() { f() } }";
    assert_eq!(alone(&[("src/lib.rs", gated)], &case("ferry", "tests::a", "")), "cited");
}

#[test]
fn display_names_and_numbered_runs_are_tied_only_where_they_tell() {
    let java = |class: &str, cases: &[(&str, &str, &str)]| {
        let cases: String =
            cases.iter().map(|(class, name, inside)| case(class, name, inside)).collect();
        alone(&[("src/test/java/ferry/FareTest.java", class)], &cases)
    };
    let shown = "@DisplayName(\"The fares\") class FareTest { @Nested @DisplayName(\"in a storm\") class Storm {\n\
                 // FR-001\n@Test @DisplayName(\"refunds (all)\") void refund() { f(); } } }";
    for class in ["in a storm", "The fares in a storm", "ferry.FareTest$Storm"] {
        for name in ["refund", "refunds (all)"] {
            assert_eq!(java(shown, &[(class, name, FAILS)]), "failing", "{class} {name}");
        }
    }
    let two = "class FareTest {\n// FR-001\n@ParameterizedTest void a(int n) { f(); }\n@ParameterizedTest void b(int n) { f(); } }";
    let runs =
        |first, second| [("ferry.FareTest", "[1] 1", first), ("ferry.FareTest", "[1] 1", second)];
    assert_eq!(java(two, &runs("", FAILS)), "proven");
    let random = format!("@TestMethodOrder(Random.class) {two}");
    assert_eq!(java(&random, &runs("", FAILS)), "cited");
    assert_eq!(java(&random, &runs("", "")), "proven");
    assert_eq!(java(two, &runs("", "")[..1]), "cited");
    let valued = random
        .replace("void a", "@ValueSource(ints = 7) void a")
        .replace("void b", "@CsvSource(\"x, 1\") void b");
    let runs = [("ferry.FareTest", "[1] s=x, n=1", ""), ("ferry.FareTest", "[1] 7", FAILS)];
    assert_eq!(java(&valued, &runs), "failing");
}

/// The proof, when the package that holds these tests has these cases.
fn go(text: &str, cases: &[(&str, &str)]) -> String {
    let cases: String = cases.iter().map(|(name, inside)| case("ferry", name, inside)).collect();
    let text = format!("package a\n{text}\nfunc TestB(t *T) {{ f() }}");
    alone(&[("go.mod", "module ferry\n"), ("a_test.go", &text)], &cases)
}

#[test]
fn a_go_subtest_is_found_under_the_numbers_that_go_gives_to_repeats() {
    let text = "func TestA(t *T) { for range 2 { t.Run(\"bug #12\", func(t *T) {\n\
                // FR-001\nt.Run(\"b\", f) }) } }";
    for failed in ["bug_#12/b#01", "bug_#12#01/b", "bug_#12#01/b#01", "bug_#12#01/b/inner"] {
        let cases =
            [("TestA/bug_#12/b", ""), (&format!("TestA/{failed}"), FAILS), ("TestA", FAILS)];
        assert_eq!(go(text, &cases), "failing", "{failed}");
    }
}

#[test]
fn a_go_test_that_fails_by_itself_or_in_one_of_two_counts_is_not_proven() {
    let parent = "func TestA(t *T) { t.Run(\"FR-001\", f); t.Run(\"other\", f) }";
    assert_eq!(go(parent, &[("TestA", FAILS), ("TestA/FR-001", "")]), "cited");
    assert_eq!(
        go(parent, &[("TestA", FAILS), ("TestA/other", FAILS), ("TestA/FR-001", "")]),
        "proven"
    );
    let suite = "// FR-001\nfunc (s *S) TestC() { f() }\nfunc TestA(t *T) { suite.Run(t, &S{}) }";
    assert_eq!(go(suite, &[("TestA", FAILS), ("TestA/TestC", "")]), "failing");
    let plain = "// FR-001\nfunc TestA(t *T) { f() }";
    assert_eq!(
        go(plain, &[("TestA", FAILS), ("TestA", ""), ("TestB", ""), ("TestB", "")]),
        "failing"
    );
    assert_eq!(go(plain, &[("TestA", FAILS), ("TestA (re-run 1)", "")]), "proven");
}

#[test]
fn rows_that_share_tests_each_get_all_of_theirs() {
    let project = with_requirements(3);
    let text = "describe('FR-001 through FR-003', () => {\n  it('a', f);\n  it('b', f);\n});\nit('FR-003 c', f);\n";
    let cases = [("FR-001 through FR-003 > b", ""), ("FR-003 c", FAILS)];
    let cases = cases.map(|(name, inside)| case("a.test.js", name, inside)).concat();
    assert_eq!(beside(project.write("a.test.js", text), &cases), "proven proven failing");
    let rows = matrix(&project, "--results r.xml");
    assert_eq!(
        rows.iter().map(|row| row["tests"].as_array().unwrap().len()).collect::<Vec<_>>(),
        [2, 2, 3]
    );
}

#[test]
fn a_hollow_test_is_skipped_unless_it_fails() {
    let project = proven(&[]);
    project.edit("tests/test_deck.py", "f()", "assert True");
    assert_eq!(beside(&project, ""), "skipped");
    assert_eq!(matrix(&project, "--results r.xml")[0]["tests"][0]["message"], "hollow");
    assert_eq!(beside(&project, &case("tests.test_deck", "test_deck", "<error/>")), "failing");
}

#[test]
fn a_document_that_may_hide_a_criterion_fails_the_gate() {
    const HORN: &str = "- **FR-002**: The horn MUST sound.\n";
    let project = proven(&[]);
    beside(&project, "");
    let whole = project.read(SPEC);
    for opener in ["```\n", "<!--\n"] {
        project.write(SPEC, format!("{whole}\n{opener}{HORN}"));
        project.run(GATE).exits(1).says("specs/001-ferry/spec.md:7 may hide a criterion");
    }
    project.write(SPEC, format!("{whole}\n```\n{HORN}\n```sh\nmake\n```\n")).run(GATE).exits(1);
    project.write(SPEC, format!("{whole}{}", HORN.replace("002", "001"))).run(GATE).exits(1);
    project
        .write(SPEC, format!("{whole}\n```\n{HORN}```\n\n```\n"))
        .write("docs/a.md", "```\n\0")
        .run(GATE)
        .exits(1);
    project.write(SPEC, format!("{whole}\n```\n{HORN}```\n")).run(GATE).exits(0);

    let srs = "# Cargo\n\n## Requirements\n\n- REQ-001: The hold shall be dry.\n- REQ-002: The hold shall be lit.\n";
    for spoiled in
        [format!("{srs}\0").replace("REQ", "SYS"), srs.replace("- REQ-001", "```\n- REQ-001")]
    {
        project.write("docs/cargo.md", spoiled).run(GATE).exits(1).says("docs/cargo.md");
    }
    project.write(".reqgate.yaml", "exclude: [docs/cargo.md]\n").run(GATE).exits(0);

    let kiro = "# Requirements\n\n### Requirement 1: Fares\n\n#### Acceptance Criteria\n\n\
                1. WHEN an adult boards THEN the gate SHALL charge\n\n```\n2. WHEN it storms THEN the office SHALL refund\n";
    project.write(".kiro/specs/fares/requirements.md", kiro);
    project.run(GATE).exits(1).says("requirements.md:9 may hide a criterion");
}

#[test]
fn other_xml_beside_the_reports_is_passed_over_unless_it_is_named() {
    let project = proven(&[]);
    beside(&project, "");
    project
        .rename("r.xml", "out/r.xml")
        .write("out/testng-results.xml", "<testng-results><suite/></testng-results>");
    for given in ["out", "out/*.xml"] {
        project
            .run(&format!("status --require-proven --results {given}"))
            .exits(0)
            .says("out/testng-results.xml");
    }
    project
        .run("status --results out --results out/testng-results.xml")
        .exits(2)
        .says("not JUnit XML");
    project.remove("out/r.xml").run("status --results out").exits(2).says("matches no report");
}

#[test]
fn a_report_is_read_in_the_encoding_that_it_declares_and_despite_a_bad_byte() {
    let project = with_requirements(1);
    project.write("a.test.js", "it('FR-001 café', f);");
    let xml = |encoding| {
        format!(
            "<?xml version='1.0' encoding='{encoding}'?><testsuite><testcase name='FR-001 café'><system-out>OUT</system-out></testcase></testsuite>"
        )
    };
    let (before, after) =
        xml("UTF-8").split_once("OUT").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    for bytes in [
        xml("ISO-8859-1").chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", xml("UTF-8")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        xml("UTF-16").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        xml("UTF-16").into_bytes(),
        [before.as_bytes(), b"\xff\0\x1b", after.as_bytes()].concat(),
    ] {
        assert_eq!(proofs(project.write("r.xml", bytes), "--results r.xml", SPEC), "proven");
    }
}

/// A class, a name, and whether it fails.
type Case = (String, String, bool);

/// The source files of a project whose tests cite at random, and its cases.
fn random_project(rng: &mut Rng) -> (Vec<(String, String)>, Vec<Case>) {
    let (mut files, mut cases) =
        (vec![("go.mod".to_owned(), "module ferry\n".to_owned())], Vec::new());
    for n in 0..6 {
        let id = if n < 3 { n + 1 } else { rng.usize(0..=3) };
        let cites = if id > 0 { format!("FR-00{id}") } else { "nothing".into() };
        // Few names, so that some are shared.
        let name = rng.usize(0..4);
        let (path, text, class, title) = match rng.usize(0..5) {
            0 => (
                format!("tests/test_{n}.py"),
                format!("# {cites}\ndef test_{name}(): f()\n"),
                format!("tests.test_{n}"),
                format!("test_{name}"),
            ),
            1 => {
                files.push((
                    format!("tests/base_{n}.py"),
                    format!("class Base{n}:\n  # {cites}\n  def test_a(self): f()\n"),
                ));
                (
                    format!("tests/test_{n}.py"),
                    format!("class TestA(Base{n}): pass\n"),
                    format!("tests.test_{n}.TestA"),
                    "test_a".into(),
                )
            }
            2 => (
                format!("web/{n}.test.js"),
                format!("// {cites}\nit('sails {name}', f);\n"),
                String::new(),
                format!("sails {name}"),
            ),
            3 => (
                format!("deck/{n}_test.go"),
                format!("package a\n// {cites}\nfunc TestA{n}(t *T) {{ f() }}\n"),
                "ferry/deck".into(),
                format!("TestA{n}"),
            ),
            _ => (
                format!("test/A{n}Test.java"),
                format!(
                    "@DisplayName(\"Deck {name}\") class A{n}Test {{\n// {cites}\n@Test void a() {{ f(); }} }}"
                ),
                format!("Deck {name}"),
                "a".into(),
            ),
        };
        files.push((path, format!("{text}\n")));
        cases.push((class, title, rng.usize(0..8) == 0));
    }
    (files, cases)
}

#[test]
fn failing_a_case_or_spoiling_a_file_never_makes_anything_better() {
    const SEEDS: u64 = 12;
    let mut passed = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (project, (files, cases)) = (with_requirements(3), random_project(rng));
        for (path, text) in files.iter() {
            project.write(path, text);
        }
        let report = |failed: Option<usize>| {
            let case = |(at, (class, name, fails)): (usize, &Case)| {
                case(class, name, if *fails || failed == Some(at) { FAILS } else { "" })
            };
            format!(
                "<testsuite>{}</testsuite>",
                cases.iter().enumerate().map(case).collect::<String>()
            )
        };
        // Whether the gate passes, and the proven rows.
        let judge = |report: &[u8]| {
            let output = project.write("r.xml", report).run(&format!("{GATE} --format json"));
            let status = if output.code == 2 { Value::Null } else { output.json() };
            let rows = status["matrix"].as_array().cloned().unwrap_or_default();
            let proven: Vec<_> = rows
                .iter()
                .filter(|row| row["proof"] == "proven")
                .map(|row| row["id"].clone())
                .collect();
            (output.code == 0, proven)
        };
        let (passes, proven) = judge(report(None).as_bytes());
        passed += usize::from(passes);
        let check = |what: &str, report: &[u8]| {
            let (then_passes, then_proven) = judge(report);
            assert!(passes || !then_passes, "seed {seed}: {what} opened the gate");
            assert!(
                then_proven.iter().all(|id| proven.contains(id)),
                "seed {seed}: {what} proved {then_proven:?}"
            );
            then_passes
        };
        for at in 0..cases.len() {
            let still_passes = check(&format!("failing case {at}"), report(Some(at)).as_bytes());
            assert!(
                at >= 3 || !still_passes,
                "seed {seed}: case {at} cites, and its failure was lost"
            );
        }
        let spoil = |text: &str, rng: &mut Rng| {
            let (before, after) = text.as_bytes().split_at(rng.usize(0..text.len()));
            // Without the last line, a stray byte would be taken for Windows-1252.
            [before, &[[0, 0xff][rng.usize(0..2)]], after, "\n\u{a0}".as_bytes()].concat()
        };
        for (path, text) in files.iter().cloned().chain([(SPEC.into(), project.read(SPEC))]) {
            project.write(&path, spoil(&text, rng));
            check(&format!("spoiling {path}"), report(None).as_bytes());
            project.write(&path, text);
        }
        check("spoiling the report", &spoil(&report(None), rng));
    }
    assert!((1..SEEDS as usize).contains(&passed), "the seeds should give both verdicts");
}

#[test]
fn a_go_failure_beside_a_pass_is_a_rerun_only_where_nothing_else_is_repeated() {
    let tests = "package a\n// FR-001\nfunc TestA(t *testing.T) { f() }\nfunc TestB(t *testing.T) { f() }\nfunc TestC(t *testing.T) { f() }\n";
    let files = [("go.mod", "module ferry\n"), ("a_test.go", tests)];
    let cases = |passed: &[&str]| {
        let passes = passed.iter().map(|name| case("ferry", name, ""));
        case("ferry", "TestA", FAILS) + &passes.collect::<String>()
    };
    assert_eq!(alone(&files, &cases(&["TestA", "TestB", "TestC"])), "proven");
    assert_eq!(alone(&files, &cases(&["TestB", "TestA", "TestC", "TestB"])), "failing");

    let namesake = "package a_test\nfunc TestA(t *testing.T) { f() }\n";
    let project = proven(&[files[0], files[1], ("b_test.go", namesake)]);
    assert_eq!(beside(&project, &cases(&["TestA", "TestB"])), "cited");
}

#[test]
fn a_failed_case_may_cite_what_its_test_does_not() {
    let inherits = "class Base:\n  def test_a(self): f()\nclass TestSub(Base):\n  \"FR-001\"\n  def test_b(self): f()\n";
    let marked = "import pytest\npytestmark = pytest.mark.covers('FR-001')\ndef test_a(): f()\n";
    let table = "@pytest.mark.parametrize('n', ROWS)\ndef test_a(n): f()\n";
    for (text, class, name, proof) in [
        (table, "tests.test_horn", "test_a[FR-001]", "cited"),
        (table, "tests.test_horn", "test_a[FR-404]", "proven"),
        (inherits, "tests.test_horn.TestSub", "test_a", "cited"),
        (marked, "tests.test_horn", "test_a", "failing"),
        (
            "def test_a():\n    f()\n    # FR-001\ndef test_b(): f()\n",
            "tests.test_horn",
            "test_a",
            "failing",
        ),
    ] {
        let project = proven(&[("tests/test_horn.py", text)]);
        assert_eq!(beside(&project, &case(class, name, FAILS)), proof, "{text}");
        project.run(GATE).exits(i32::from(proof != "proven"));
    }
}

#[test]
fn a_failed_test_that_a_link_only_may_mean_fails_the_gate() {
    let plain = "def test_horn(): f()\n";
    let task = (TASKS, "- [x] T001 Test FR-001 in `test_horn`\n");
    let mistyped = format!("# specs/001-fery/spec.md FR-001\n{plain}");
    for files in [
        &[("tests/test_horn.py", &*mistyped)][..],
        &[("tests/test_horn.py", plain), ("tests/test_bell.py", plain), task],
    ] {
        let project = proven(files);
        beside(&project, &case("tests.test_horn", "test_horn", ""));
        project.run(GATE).exits(0);
        beside(&project, &case("tests.test_horn", "test_horn", FAILS));
        project.run(GATE).exits(1).says("The test at tests/test_horn.py");
    }
}

#[test]
fn a_run_that_ends_on_a_failure_before_a_linked_test_may_have_stopped() {
    let project =
        proven(&[("tests/test_horn.py", "def test_a(): f()\n# FR-001\ndef test_b(): f()\n")]);
    let failed = case("tests.test_horn", "test_a", FAILS);
    beside(&project, &failed);
    project.run(GATE).exits(1).says("may have stopped early");
    beside(&project, &(failed.clone() + &case("tests.test_horn", "test_b", "")));
    project.run(GATE).exits(0);
    // The run went past a test that was not selected.
    project.write("tests/test_horn.py", "# FR-001\ndef test_b(): f()\ndef test_a(): f()\n");
    beside(&project, &failed);
    project.run(GATE).exits(0);
}

#[test]
fn a_row_is_known_by_the_id_that_pytest_makes_of_it() {
    let rows = |ids: &[&str]| {
        let rows: Vec<_> = ids.iter().map(|id| format!("pytest.param(1, id='{id}')")).collect();
        format!("@pytest.mark.parametrize('n', [{}])\ndef test_a(n): f()\n", rows.join(", "))
    };
    let run = |id: &str, inside| case("tests.test_horn", &format!("test_a[{id}]"), inside);
    let escaped = [("tests/test_horn.py", &*rows(&["FR-001 größe"]))];
    assert_eq!(alone(&escaped, &run(r"FR-001 gr\xf6\xdfe", "")), "proven");
    let twice = [("tests/test_horn.py", &*rows(&["FR-001", "FR-001"]))];
    assert_eq!(alone(&twice, &(run("FR-001_0", "") + &run("FR-001_1", ""))), "proven");
    assert_eq!(alone(&twice, &(run("FR-001_0", "") + &run("FR-001_1", FAILS))), "failing");
}

#[test]
fn a_requirement_is_read_behind_a_remark_and_a_repeated_task_hides_none() {
    let project = proven(&[(TASKS, "- [ ] T001 Build the deck\n- [ ] T001 Paint the horn\n")]);
    beside(&project, "");
    project.run(GATE).exits(0);
    project.append(
        SPEC,
        "- [P1] **FR-002**: Horns MUST sound.\n- (New) **FR-003**: Bells MUST ring.\n",
    );
    assert_eq!(beside(&project, ""), "proven none none");
}

#[test]
fn a_title_is_what_its_expression_gives_at_run_time() {
    for (title, name) in [
        (r"'say \'a\'\tnow'", "say &apos;a&apos;&#9;now"),
        (r"'caf\u00e9 \u{1F600} \x41 opens'", "café 😀 A opens"),
        ("Cart", "Cart"),
    ] {
        let text = format!(
            "// FR-001\ndescribe({title}, () => it('a', f));\ndescribe(Deck, () => it('a', f));"
        );
        let cases =
            case("a.test.js", &format!("{name} > a"), "") + &case("a.test.js", "Deck > a", FAILS);
        assert_eq!(alone(&[("a.test.js", &text)], &cases), "proven", "{title}");
    }
    let raw = "func TestA(t *T) {\n// FR-001\nt.Run(`reads \\d`, f) }";
    assert_eq!(go(raw, &[(r"TestA/reads_\d", "")]), "proven");
}

#[test]
fn namesakes_share_a_skip_and_an_ignored_one_takes_no_pass() {
    const SKIPPED: &str = "<skipped/>";
    let twice = [("a.test.js", "// FR-001\nit('a', f);\nit('a', g);")];
    assert_eq!(alone(&twice, &case("a.test.js", "a", SKIPPED).repeat(2)), "skipped");
    for (other, inside) in [("", ""), ("#[ignore]", SKIPPED)] {
        let text = format!(
            "// FR-001\n#[cfg(windows)] #[ignore] #[test] fn a() {{ f() }}\n\
             #[cfg(unix)] {other} #[test] fn a() {{ f() }}"
        );
        assert_eq!(alone(&[("src/lib.rs", &text)], &case("ferry", "a", inside)), "skipped");
    }
}

#[test]
fn a_failure_that_a_suite_only_counts_casts_doubt_on_its_tests() {
    let js = ("a.test.js", "describe('g', () => {\n// FR-001\nit('a', f); });");
    let java =
        ("test/ferry/FareTest.java", "class FareTest {\n// FR-001\n@Test void a() { f(); } }");
    for (file, suite, class, name) in [
        (js, "g", "test", "a"),
        (js, "a.test.js", "a.test.js", "g > a"),
        (java, "ferry.FareTest", "ferry.FareTest", "a"),
    ] {
        for (errors, proof) in [(0, "proven"), (1, "cited")] {
            let passes = case(class, name, "");
            let cases = format!("<testsuite name='{suite}' errors='{errors}'>{passes}</testsuite>");
            assert_eq!(alone(&[file], &cases), proof, "{suite}");
        }
    }
}

#[test]
fn a_pytest_mark_that_always_holds_turns_a_pass_into_a_skip() {
    let row = "parametrize('n', [pytest.param(1, id='予約 😀', marks=[pytest.mark.covers('FR-001'), MARK])])";
    for (mark, proof) in [
        ("xfail(True, reason='a')", "skipped"),
        ("xfail(SLOW, reason='a')", "proven"),
        ("skipif(True, reason='a')", "skipped"),
        ("skipif(SLOW, reason='a')", "proven"),
    ] {
        let (cited, label) = ("\n  # FR-001", format!("pytest.mark.{mark}"));
        for head in [
            format!("@{label}\nclass TestA:{cited}"),
            format!("class TestA:\n  pytestmark = [{label}]{cited}"),
            format!("class TestA:\n  @pytest.mark.{}", row.replace("MARK", &label)),
        ] {
            let text = format!("{head}\n  def test_a(self, n): f()\n");
            let passes = case("test_a.TestA", r"test_a[\u4e88\u7d04 \U0001f600]", "");
            assert_eq!(alone(&[("test_a.py", &text)], &passes), proof, "{text}");
        }
    }
}

#[test]
fn a_case_that_fits_several_tests_goes_to_the_closest_or_casts_doubt_on_each() {
    let js = "// FR-001\nit.each(r)('adds %s', f);\n// FR-002\nit.each(r)('%s adds', f);\nit.each(r)('adds %s twice', f);";
    let java = |base: &str, own: &str| {
        format!(
            "class Base {{\n// FR-001\n@ParameterizedTest{base} void a(int n) {{ f(); }} }}\n\
             class ATest extends Base {{\n// FR-002\n@ParameterizedTest{own} void b(int n) {{ f(); }} }}"
        )
    };
    let (plain, named) =
        (java("", ""), java("(name = \"{0} knots\")", "(name = \"at {0} knots\")"));
    let crowded = format!("{}// FR-001\nit('a', f);", "it('a', f);\n".repeat(70));
    for (path, text, passed, failed, expected, is_listed) in [
        ("a.test.js", js, "adds 1", "adds 1 twice", "proven cited", false),
        ("a.test.js", js, "adds 1", "adds adds", "cited cited", true),
        ("a.test.js", &crowded, "a", "a", "cited none", true),
        ("ATest.java", &named, "1 knots", "at 2 knots", "proven failing", false),
        ("ATest.java", &plain, "[1] 1", "[1] 2", "cited cited", true),
    ] {
        let (project, class) = (with_requirements(2), path.trim_end_matches(".java"));
        let cases = case(class, passed, "") + &case(class, failed, FAILS);
        project.write(path, text).write("r.xml", format!("<testsuite>{cases}</testsuite>"));
        assert_eq!(proofs(&project, "--results r.xml", SPEC), expected, "{failed}");
        assert_eq!(unmatched(&project, "--results r.xml") == [failed], is_listed, "{failed}");
    }
}

#[test]
fn of_two_packages_with_one_module_name_a_report_speaks_for_the_nearer() {
    let project = with_requirements(2);
    project.write("a/tests/test_deck.py", PASSING);
    project.write("b/tests/test_deck.py", PASSING.replace("001", "002"));
    for (report, inside, expected, listed) in [
        ("r.xml", "", "cited cited", 0),
        ("a/r.xml", "", "proven cited", 0),
        ("a/r.xml", FAILS, "failing cited", 1),
    ] {
        let (cases, options) =
            (case("tests.test_deck", "test_deck", inside), format!("--results {report}"));
        project.write(report, format!("<testsuite>{cases}</testsuite>"));
        assert_eq!(proofs(&project, &options, SPEC), expected, "{report}");
        assert_eq!(unmatched(&project, &options).len(), listed, "{report}");
    }
}

#[test]
fn a_failure_that_may_reach_beyond_its_own_file_fails_the_gate() {
    let project = proven(&[
        ("a.test.js", "it('sounds the horn', f);"),
        ("a_test.go", "package a\nfunc TestA(t *T) { suite.Run(t, new(shared.S)) }"),
    ]);
    for (class, name) in [
        ("a.test.js", "\"after all\" hook in \"{root}\""),
        ("gone.test.js", "sounds the horn"),
        ("ferry", "TestA"),
        ("ferry", "TestA/TestShared"),
    ] {
        beside(&project, &case(class, name, FAILS));
        assert_eq!(unmatched(&project, "--results r.xml"), [name]);
    }
}

#[test]
fn a_declared_binary_a_junit_3_method_and_an_order_lead_to_the_test() {
    let manifest = "[package]\nname = \"ferry\"\n[[bin]]\nname = \"gate\"\npath = \"tools/g.rs\"\n";
    let rust = [("Cargo.toml", manifest), ("tools/g.rs", "// FR-001\n#[test] fn a() { f() }")];
    assert_eq!(alone(&rust, &case("ferry::bin/gate", "a", "")), "proven");
    let old = "class ATest extends TestCase {\n// FR-001\npublic void testA() { f(); } }";
    assert_eq!(alone(&[("ATest.java", old)], &case("ATest", "testA", "")), "proven");
    let ordered = "@TestMethodOrder(OrderAnnotation.class) class ATest {\n// FR-001\n\
                   @Order(2) @ParameterizedTest void a(int n) { f(); }\n\
                   @Order(1) @ParameterizedTest void b(int n) { f(); } }";
    let runs = case("ATest", "[1] 1", "") + &case("ATest", "[1] 1", FAILS);
    assert_eq!(alone(&[("ATest.java", ordered)], &runs), "failing");
}

#[test]
fn a_failed_subtest_explains_the_failure_that_node_counts_for_its_parent() {
    let text = "test('p', (t) => t.test('a', f));\ntest('q', (t) => t.test('FR-001', f));";
    let suite = |name, inner, inside| {
        format!("<testsuite name='{name}'>{}</testsuite>", case("test", inner, inside))
    };
    let cases = suite("p", "a", FAILS) + &suite("q", "FR-001", "");
    for (failures, proof) in [(2, "proven"), (3, "cited")] {
        assert_eq!(
            alone(&[("a.test.js", text)], &format!("{cases}<!-- fail {failures} -->")),
            proof
        );
    }
}

#[test]
fn a_typed_table_and_the_comments_of_sql_and_lisp_are_read() {
    let typed = "const rows = ['adds'] as const;\n// FR-001\nfor (const c of rows) it(c, f);";
    for (path, text, proof) in [
        ("a.test.ts", typed, "proven"),
        ("tests/a.sql", "-- FR-001\n", "cited"),
        ("tests/a.clj", ";; FR-001\n", "cited"),
    ] {
        assert_eq!(alone(&[(path, text)], &case("a.test.ts", "adds", "")), proof, "{path}");
    }
}
