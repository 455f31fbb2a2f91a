use super::*;
use crate::model::code::{Owner, TestKind};
use crate::syntax::code_words as words;
use crate::syntax::key::KnownForms;
use crate::text::prose::join;

/// Each citation, and the tests that it belongs to with their marks.
fn cited(path: &str, text: &str) -> Vec<String> {
    let file = parse(decode(&path.into(), text.into()).unwrap()).unwrap();
    let (text, vocabulary) = (&file.source.text, KnownForms::of("AC-1"));
    let mut found = Vec::new();
    for prose in &file.prose {
        let name = |test: usize| match file.tests[test].mark {
            Some(mark) => format!("{} ({mark:?})", file.full_name(test)),
            None => file.full_name(test),
        };
        let owner = match &prose.owner {
            Owner::Tests(tests) => join(
                tests.clone().filter(|&t| file.tests[t].kind == TestKind::Test).map(name),
                ", ",
            ),
            other => format!("{other:?}"),
        };
        let words = words::find(text, &text[prose.span.range()], prose.form, &vocabulary);
        found.extend(words.iter().map(|words| format!("{}: {owner}", words.first.key.plain)));
    }
    found
}

#[test]
fn python_cites_in_names_docstrings_comments_and_marks() {
    let text = r#""""AC-1"""
import pytest

# AC-2
@pytest.mark.parametrize("id", ["AC-90"])
@pytest.mark.covers("AC-3")
def test_ac_4(record_property):
    "AC-5"
    record_property("id", "AC-6")
    def test_inner(): pass
    assert x, "AC-91"  # AC-7

@pytest.mark.xfail(reason="AC-92")
class TestCart:
    """AC-8"""
    # AC-9
    def test_a(self): pass
    def helper(self):
        """AC-10"""
    @pytest.mark.skip
    async def test_b(self): pass

# ==== AC-11 ====

@pytest.mark.xfail(ON_WINDOWS)
def test_c(): pass
def test_d():
    pytest.skip("later")

# ==== the rest ====

def test_e(): pass
"#;
    let own = (2..=7).map(|n| format!("AC-{n}: test_ac_4"));
    let rest = [
        "AC-8: TestCart > test_a (ExpectedFailure), TestCart > test_b (Skipped)",
        "AC-9: TestCart > test_a (ExpectedFailure)",
        "AC-10: TestFile",
        "AC-11: test_c, test_d (Skipped)",
    ];
    let expected: Vec<_> =
        ["AC-1: TestFile".into()].into_iter().chain(own).chain(rest.map(String::from)).collect();
    assert_eq!(cited("tests/test_a.py", text), expected);
    assert_eq!(cited("db.py", "def test_ac_1():\n    'AC-2'\n"), ["AC-2: Production"]);
}

#[test]
fn javascript_cites_in_titles_and_comments() {
    let text = r#"// AC-1

describe.each([1])("AC-2 $n", () => {
  // AC-13
  let cart;
  // AC-3
  for (const n of [1]) it(`takes ${n}`, async () => { expect(/a/.test("AC-90")) });
  it.skipIf(ci)("a " + n, () => {}); // AC-4
  // AC-5
  beforeEach(() => {});
});
test.failing("AC-6", () => {});
test("AC-7", { todo: true }, () => {});
it("AC-8");
test("b", async (t) => {
  test.skip(slow, "AC-91");
  await t.test("AC-9", () => {});
});
// it("AC-10", () => {});
it("c", () => {});
// TODO: AC-11
it("d", () => {});
// AC-12

it("e", () => {});
"#;
    let expected = [
        "AC-1: TestFile",
        "AC-2: AC-2 … > takes …, AC-2 … > a …",
        "AC-13: AC-2 … > takes …, AC-2 … > a …",
        "AC-3: AC-2 … > takes …",
        "AC-4: AC-2 … > a …",
        "AC-5: TestFile",
        "AC-6: AC-6 (ExpectedFailure)",
        "AC-7: AC-7 (Todo)",
        "AC-8: AC-8 (Todo)",
        "AC-9: b > AC-9",
        "AC-10: TestFile",
        "AC-11: TestFile",
        "AC-12: TestFile",
    ];
    for path in ["a.test.js", "a.test.ts", "a.test.tsx"] {
        assert_eq!(cited(path, text), expected, "{path}");
    }
}

#[test]
fn go_subtests_and_table_rows_are_tests() {
    let text = r#"package a
// AC-1
func TestA(t *testing.T) {
	rows := []row{
		{name: "AC-2 one", id: "AC-90"},
		// AC-3
		{name: "two"},
	}
	for _, r := range rows { t.Run(r.name, func(t *testing.T) {}) }
}
func TestAC4(t *testing.T) {
	if short { t.Skip() }
	t.Run(fmt.Sprintf("AC-5 %d%%", n), func(t *testing.T) { t.Skip("AC-91") })
}
"#;
    let expected = [
        "AC-1: TestA, TestA > AC-2 one, TestA > two",
        "AC-2: TestA > AC-2 one",
        "AC-3: TestA > two",
        "AC-4: TestAC4, TestAC4 > AC-5 …% (Skipped)",
        "AC-5: TestAC4 > AC-5 …% (Skipped)",
    ];
    assert_eq!(cited("a_test.go", text), expected);
}

#[test]
fn rust_keeps_production_code_and_tests_apart_in_one_file() {
    let text = r#"//! AC-1
/// AC-2
mod cart {
    fn ac_90() { "AC-91"; }
    #[cfg(test)]
    mod tests {
        use super::*;
        // AC-3
        fn helper() {}
        /// AC-4
        #[tokio::test]
        // AC-5
        #[ignore = "AC-92"]
        async fn ac_6() {}
    }
}
"#;
    let test = |n| format!("AC-{n}: cart > tests > ac_6 (Ignored)");
    let others = ["AC-1: Production", "AC-2: Production", "AC-3: TestFile"].map(String::from);
    assert_eq!(cited("src/lib.rs", text), [others, [4, 5, 6].map(test)].concat());
}

#[test]
fn java_cites_in_display_names_and_nested_classes() {
    let text = r#"class CartTest {
    /** AC-1 */
    @Nested @Disabled("AC-90") class Empty {
        @Test @DisplayName("AC-2") void a() {}
    }
    @ParameterizedTest @ValueSource(strings = "AC-91") void testAc3(String id) {}
    // AC-4
    private void helper() {}
}
"#;
    let expected = [
        "AC-1: CartTest > Empty > a (Skipped)",
        "AC-2: CartTest > Empty > a (Skipped)",
        "AC-3: CartTest > testAc3",
        "AC-4: TestFile",
    ];
    assert_eq!(cited("CartTest.java", text), expected);
}

#[test]
fn other_languages_give_their_comments() {
    assert_eq!(cited("spec/a_spec.rb", "# AC-1\nputs 'AC-2'\n"), ["AC-1: TestFile"]);
    assert_eq!(cited("A.kt", "val a = \"AC-2\" // AC-1\n"), ["AC-1: Production"]);
}

#[test]
fn broken_and_deep_files_give_what_they_can() {
    assert_eq!(cited("test_a.py", "def (((\n# AC-1\n"), ["AC-1: TestFile"]);
    let deep =
        format!("// AC-1\n\n{}{}", "describe('a', () => {\n".repeat(3000), "})\n".repeat(3000));
    assert_eq!(cited("a.test.js", &deep), ["AC-1: TestFile"]);
    assert!(decode(&"a.js".into(), "a;".repeat(5000).into()).unwrap_err().contains("minified"));
    assert!(decode(&"a.js".into(), b"\x7fELF\0".to_vec()).unwrap_err().contains("NUL"));
}

fn parsed(path: &str, text: &str) -> SourceFile {
    parse(decode(&path.into(), text.into()).unwrap()).unwrap()
}

/// Puts each body in place of `BODY`. The last test of the file is the one that is judged.
#[track_caller]
fn hollow(path: &str, frame: &str, hollow: &[&str], real: &[&str]) {
    for (bodies, expected) in [(hollow, true), (real, false)] {
        for body in bodies {
            let file = parsed(path, &frame.replace("BODY", body));
            assert_eq!(file.tests.last().unwrap().is_hollow, expected, "{body}");
        }
    }
}

#[test]
fn a_python_test_is_hollow_when_it_can_check_nothing() {
    hollow(
        "test_a.py",
        "def test_a(self):\n    BODY\n",
        &[
            "pass",
            "...",
            "'''Later.'''",
            "assert True  # soon",
            "assert 1 + 1 == 2, 'sum'",
            "return",
            "return\n    assert pay()",
            "x = 1",
            "self.assertTrue(True)",
            "self.assertEqual('a', 'a')",
        ],
        &[
            "import cart",
            "from cart import total",
            "with pytest.raises(KeyError): {}['a']",
            "await ready",
            "Cart()",
            "cart.total",
            "assert LIMIT == 3",
            "assert self.ok",
            "self.assertValid('a')",
            "self.equal(1, 1)",
            "assert f'{cart}'",
            "cart.total = 1",
            "raise NotImplementedError",
        ],
    );
    let decorated = "@BODY\ndef test_a(): pass\n";
    hollow("test_a.py", decorated, &["pytest.mark.slow"], &["scenario('a.feature', 'Pays')"]);
}

#[test]
fn a_javascript_test_is_hollow_when_it_can_check_nothing() {
    let each = |bodies: &[&str]| bodies.iter().map(|b| format!("async () => {{ {b} }}")).collect();
    let (inert, real): (Vec<_>, Vec<_>) = (
        each(&[
            "",
            "/* later */",
            "expect(true).toBe(true);",
            "expect(1).not.toEqual(2)",
            "expect(true).to.be.true",
            "assert(true)",
            "assert.strictEqual(1, 1)",
            "const a = 1;",
        ]),
        each(&[
            "new Cart()",
            "await ready",
            "await import('./a')",
            "require('./a')",
            "require('./a').ok(1)",
            "expect('a').toBeValid()",
            "expect(LIMIT).toBe(3)",
            "expect(t).toBe(1)",
            "cart.should.be.ok",
            "<Cart />",
            "throw 1",
            "expect(`${a}`).toBe('')",
        ]),
    );
    let inert: Vec<_> = inert.iter().map(String::as_str).chain(["() => true"]).collect();
    let real: Vec<_> = real.iter().map(String::as_str).chain(["check", "wrap(() => {})"]).collect();
    for path in ["a.test.js", "a.test.tsx"] {
        hollow(path, "it('a', BODY);", &inert, &real);
    }
    let parent = parsed("a.test.js", "test('a', (t) => t.test('b', () => {}));");
    assert_eq!(parent.tests.iter().map(|test| test.is_hollow).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_go_rust_or_java_test_is_hollow_when_it_can_check_nothing() {
    hollow(
        "a_test.go",
        "package a\nfunc TestA(t *testing.T) {\nBODY\n}\n",
        &[
            "",
            "// later",
            "assert.True(t, true)",
            "require.Equal(t, 1, 1)",
            "t.Run(\"a\", func(t *testing.T) {})",
        ],
        &[
            "var _ Cart = (*cart)(nil)",
            "check(t)",
            "assert.True(t, ok)",
            "t.Run(\"a\", check)",
            "<-done",
        ],
    );
    hollow("a_test.go", "package a\nfunc BODY() {\n// Output:\n}\n", &[], &["ExampleA"]);
    hollow(
        "src/a.rs",
        "#[test]\nBODY",
        &[
            "fn a() {}",
            "fn a() { assert!(true); }",
            "fn a() { assert_eq!(2 + 2, 4) }",
            "fn a() -> R { Ok(()) }",
        ],
        &[
            "#[should_panic] fn a() { [1][2]; }",
            "#[should_panic] fn a() {}",
            "fn a() { assert!(OK) }",
            "fn a() { let _: A = B; }",
            "fn a() { check!(\"a\") }",
            "fn a() { Cart {}; }",
            "fn a() { use a::B; }",
        ],
    );
    hollow(
        "ATest.java",
        "class ATest { BODY }",
        &[
            "@Test void a() {}",
            "@Test void a() { assertTrue(true); }",
            "@Test void a() { Assertions.assertEquals(1, 1); }",
            "@Test void a() { assertThat(true).isTrue(); }",
        ],
        &[
            "@Test void a() { new Cart(); }",
            "@Test void a() { assertValid(\"a\"); }",
            "@Test(expected = E.class) void a() {}",
            "@Test @Sql(\"a.sql\") void a() {}",
            "@SpringBootTest class B { @Test void loads() {} }",
        ],
    );
}

#[test]
fn a_fingerprint_survives_moving_and_reformatting_and_keeps_ids_apart() {
    let last = |path, text: &str| parsed(path, text).tests.last().unwrap().fingerprint;
    let python =
        "# FR-001: holds 30\n# people\ndef test_fr_001_full():\n    assert seats('a', 1) == 30\n";
    let first = last("test_a.py", python);
    let moved = "class TestDeck:\n  # FR-001: holds\n  # 30 people\n  def test_fr_001_full(self):\n    \
                 assert (\n      seats(\"a\", 1,)\n      == 30\n    )\n";
    assert_eq!(last("tests/test_b.py", moved), first);
    let differences = |from, to| {
        let then = last("test_a.py", &python.replace(from, to));
        (then.code != first.code, then.words != first.words, then.ids != first.ids)
    };
    assert_eq!(differences("FR-001", "REQ-F-12"), (false, false, true));
    assert_eq!(differences("fr_001", "fr_002"), (false, false, true));
    assert_eq!(differences("holds 30", "holds 50"), (false, true, false));
    assert_eq!(differences("FR-001", "FR-001, FR-002"), (false, true, true));
    assert_eq!(differences("== 30", ">= 30"), (true, false, false));

    let kiro = |ids| last("a.test.js", &format!("// Requirements {ids}\nit('a', () => f(1))"));
    assert_eq!(kiro("1.1, 1.2").words, kiro("1.2, 2.10").words);
    let row = |body| {
        let rows = "for _, r := range []row{{name: \"a\"}} { t.Run(r.name, func(t *T) { BODY }) }";
        last("a_test.go", &format!("func TestA(t *T) {{ {} }}", rows.replace("BODY", body))).code
    };
    assert_ne!(row("f(1)"), row("f(2)"));
}
