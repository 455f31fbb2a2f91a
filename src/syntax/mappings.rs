//! The rows, items and tasks of a document that name tests, and the tasks that name files.

use super::paths;
use crate::model::facts::{Mapping, TestName};
use crate::text::markdown::{self, Block, BlockKind, Mark, Markdown, Table, Text};
use crate::text::phrases::{says_by_hand, says_passed, speaks_of_other_work};
use crate::text::source::Span;

/// A shorter quotation is a value or a label, and no test's title.
const TITLE_WORDS: usize = 3;
const LONGEST_NAME: usize = 300;

/// `is_source` says whether a word is the path of a source file.
pub fn read(markdown: &Markdown, is_source: fn(&str) -> bool) -> Vec<Mapping> {
    let mut found = Vec::new();
    // The task at each depth, without the tasks under it.
    let mut tasks: Vec<Option<Span>> = Vec::new();
    for (index, block) in markdown.blocks.iter().enumerate() {
        match &block.kind {
            BlockKind::Table(table) => {
                let is_about_tests = has_a_column_of_tests(table);
                for row in &table.rows {
                    let texts = || row.cells.iter().map(|cell| &cell.text);
                    let own = mapping(texts(), row.span, is_about_tests, is_source);
                    if !own.tests.is_empty() {
                        // A tick in another column may only say that the test's file exists.
                        let is_pending = |text: &Text| markdown::fold(text) == "pending";
                        let says_written =
                            texts().any(|text| says_passed(text)) && !texts().any(is_pending);
                        found.push(Mapping { says_written, ..own });
                    }
                }
            }
            &BlockKind::Item { checked } => {
                tasks.resize(block.depth, None);
                let outer = tasks.last().copied().flatten();
                let end = || {
                    let mut inner = markdown::nested(&markdown.blocks, index).iter();
                    let subtask =
                        inner.find(|own| matches!(own.kind, BlockKind::Item { checked: Some(_) }));
                    subtask.map_or(block.span.end, |own| own.span.start)
                };
                tasks.push(checked.map(|_| Span::new(block.span.start, end())));
                let (text, task) = (&block.text, tasks[block.depth].or(outer));
                let mut own = mapping([text].into_iter(), text.span(), false, is_source);
                if !own.tests.is_empty() || task.is_some() && !own.files.is_empty() {
                    own.says_written = checked == Some(true) && !speaks_of_other_work(text);
                    found.push(Mapping { task, ..own });
                }
            }
            _ => {}
        }
    }
    found
}

/// The rows whose column of tests, or of verification, tells of a check by hand or of a command that
/// runs no tests.
pub fn other_checks(markdown: &Markdown) -> Vec<Span> {
    let says_how = |header: &str| has_test_word(header) || markdown::fold(header).contains("verif");
    let is_command = |code: &str| code.contains(" --") || code.contains(" run ");
    let is_other = |text: &Text| {
        says_by_hand(text) || !has_test_word(text) && text.marked_as(Mark::Code).any(is_command)
    };
    let mut found = Vec::new();
    for table in markdown.tables() {
        for (column, _) in table.header_cells().enumerate().filter(|own| says_how(&own.1.text)) {
            let rows = table.rows.iter();
            let others = rows.filter(|row| row.cell(column).is_some_and(|own| is_other(&own.text)));
            found.extend(others.map(|row| row.span));
        }
    }
    found
}

fn has_a_column_of_tests(table: &Table) -> bool {
    table.header_cells().any(|cell| has_test_word(&cell.text))
}

/// In a table of tests, the cells that open with a bare number under a heading that `is_label` of IDs.
/// Each comes with the text from that number on.
pub fn numbered_cells(
    block: &Block,
    is_label: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&Text, &str)> {
    let table = block.table().filter(|table| has_a_column_of_tests(table));
    let column = table.and_then(|table| table.header_cells().position(|cell| is_label(&cell.text)));
    block
        .rows()
        .filter_map(move |row| row.cell(column))
        .map(|cell| (&cell.text, cell.text.trim_start_matches('#')))
        .filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn has_test_word(text: &str) -> bool {
    text.contains("est") && (text.contains("test") || text.contains("Test"))
        || text.contains("TEST")
        || !text.is_ascii() && ["テスト", "测试"].iter().any(|word| text.contains(word))
}

fn mapping<'a>(
    texts: impl Iterator<Item = &'a Text> + Clone,
    span: Span,
    is_about_tests: bool,
    is_source: fn(&str) -> bool,
) -> Mapping {
    let is_about_tests = is_about_tests || texts.clone().any(|text| has_test_word(text));
    let tests =
        texts.clone().filter(|_| is_about_tests).flat_map(|text| names(text, is_source)).collect();
    let words = texts.flat_map(|text| paths::files(text));
    let files = words.filter(|word| is_source(word) || word.contains('/')).map(String::from);
    Mapping { span, task: None, tests, files: files.collect(), says_written: false }
}

/// `test_scan`, `TestScan` or `testScan`.
fn is_named_as_a_test(name: &str) -> bool {
    let rest = name.strip_prefix("test").or(name.strip_prefix("Test")).unwrap_or_default();
    rest.len() > 1 && rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase())
}

fn names(text: &Text, is_source: fn(&str) -> bool) -> Vec<TestName> {
    let code: Vec<_> = text.marked_as(Mark::Code).collect();
    let whole_spans: rustc_hash::FxHashSet<_> = code.iter().map(|part| part.as_ptr()).collect();
    let (mut found, names_a_file) = (Vec::new(), paths::files(text).any(is_source));
    let mut add = |written: &str, parts: Vec<&str>, is_certain| {
        if written.len() <= LONGEST_NAME && !text.is_struck(written) {
            let parts = parts.into_iter().map(String::from).collect();
            found.push(TestName { span: text.span_of(written), parts, is_certain });
        }
    };
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && !"_:./-*{<…".contains(c)) {
        if word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) {
            continue;
        }
        let word = word.trim_matches([':', '.', '/', '-']);
        let parts: Vec<_> = match word {
            _ if word.contains("::") => word.split("::").collect(),
            _ if is_source(word) => continue,
            // Go's `TestLock/expired`.
            _ if word.starts_with("Test") => word.split(['/', '.']).collect(),
            _ => word.split('.').collect(),
        };
        let own = parts[parts.len() - 1];
        // `test_scan_*` and `test_{name}` are patterns, and `test_data.json` is a file.
        let is_name = !own.is_empty()
            && !own.ends_with('_')
            && own.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_certain = is_named_as_a_test(own)
            || word.starts_with("Test") && word.contains('/') && is_named_as_a_test(parts[0]);
        let opens_code = whole_spans.contains(&word.as_ptr());
        let is_possible =
            word.contains("::") || opens_code && own.split('_').count() >= TITLE_WORDS;
        if is_name && (is_certain || is_possible) {
            // `TestPyPI` in running text is a product.
            let is_set_off = word.contains(['_', ':']) || opens_code || names_a_file;
            add(word, parts, is_certain && is_set_off);
        }
    }
    let quotes = [['"', '"'], ['“', '”'], ['「', '」']];
    let quoted = quotes.into_iter().flat_map(|marks| text.split(marks).skip(1).step_by(2));
    let single = text.split(" '").skip(1).filter_map(|rest| Some(rest.split_once('\'')?.0));
    let titles = quoted.chain(single).chain(code);
    for title in titles.filter(|title| title.split(' ').count() >= TITLE_WORDS) {
        add(title, title.split(" > ").collect(), false);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::prose::join;

    fn named(source: &str) -> String {
        let found = read(&Markdown::parse(source).unwrap(), |word| word.ends_with(".py"));
        join(found.iter().flat_map(|own| &own.tests).map(|test| test.parts.join("|")), ", ")
    }

    #[test]
    fn a_test_is_named_as_its_runner_would_name_it() {
        assert_eq!(
            named("- Add test_scan() and `pytest tests/a.py::TestB::test_c[x] -x`."),
            "test_scan, tests/a.py|TestB|test_c, pytest tests/a.py::TestB::test_c[x] -x"
        );
        assert_eq!(
            named("- TestLock/expired, FareTest.testFree"),
            "TestLock|expired, FareTest|testFree"
        );
        assert_eq!(
            named("| AC | Test |\n|-|-|\n| 1 | \"fares > is free\", `keeps_the_lock` |"),
            "keeps_the_lock, fares|is free"
        );
    }

    #[test]
    fn files_patterns_and_ordinary_words_are_not() {
        assert_eq!(
            named(
                "- Test tests/test_scan.py, test_data.json, test_res_*, `test_{name}`, testing, ~~test_old~~"
            ),
            ""
        );
        assert_eq!(
            named("- Call `parse_the_header` and print \"all is well\"\n\ntest_in_a_paragraph"),
            ""
        );
    }
}
