//! Streaming the cases out of a report. Runners share no schema, and their totals are often wrong,
//! so every `testcase` is read, at any depth. A total can only cast doubt.

use std::io::BufRead;
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashSet;

use crate::model::results::{Case, EXPECTED_FAILURE, Suite, TestOutcome, TestReport, TestResult};
use crate::text::phrases::is_among;
use crate::text::{limits, prose};

pub const REPORT_BYTES: u64 = 1 << 30;
const MOST_CASES: usize = 2_000_000;
/// One tag or one run of text is held in memory at a time.
const PIECE_BYTES: u64 = 64 << 20;
const MESSAGE_CHARS: usize = 300;

/// What a `status` or `result` attribute may say, in lower case and without separators. Any other
/// word may be a failure, and is taken for one.
const PASSED: &str = "run pass passed success successful succeeded ok completed fixed flaky";
const SKIPPED: &str = "skip skipped notrun notexecuted disabled ignore ignored pending todo excluded \
    suppressed untested inconclusive incomplete undefined xfail xfailed";

/// Why a report cannot be used.
#[derive(Debug)]
pub struct BadReport {
    /// How far into the file it shows.
    pub offset: u64,
    pub cause: String,
    /// It is XML of some other kind, and holds no `testcase`.
    pub is_foreign: bool,
}

/// An open element.
#[derive(Default)]
struct XmlElement {
    /// The nearest suite, and the nearest file that one names.
    suite: Option<Arc<Suite>>,
    file: Arc<str>,
    /// Where its cases start, and how many before them had failed.
    first: usize,
    failed_before: usize,
    /// Its totals count a failure, or it holds one outside any case.
    claims_failure: bool,
    /// pytest's count of the tests that it finished.
    finished: Option<usize>,
}

#[derive(Default)]
struct ReportReader {
    report: TestReport,
    /// The case being read, and the depth of its element.
    open: Option<(Case, usize)>,
    elements: Vec<XmlElement>,
    /// The cases that failed, if only on a first attempt.
    failed: usize,
    /// Node counts a todo that fails as no failure.
    failed_todos: usize,
    is_todo: bool,
    is_pytest: bool,
    has_root: bool,
}

pub fn read(input: impl BufRead) -> Result<TestReport, BadReport> {
    let mut reader = Reader::from_reader(input.take(PIECE_BYTES));
    reader.config_mut().allow_dangling_amp = true;
    let (mut cases, mut buffer) = (ReportReader::default(), Vec::new());
    loop {
        buffer.clear();
        reader.get_mut().set_limit(PIECE_BYTES);
        let offset = reader.buffer_position();
        let damaged = |cause| BadReport { offset, cause, is_foreign: false };
        let event = reader.read_event_into(&mut buffer);
        let step = match event {
            _ if reader.get_ref().limit() == 0 => {
                Err(format!("one of its texts is too long: {}", limits::too_large(PIECE_BYTES)))
            }
            Ok(Event::Start(tag) | Event::Empty(tag))
                if cases.elements.is_empty() && !is_suite(&tag) =>
            {
                let root = prose::shorten(name_of(&tag), 40);
                let cause = format!("it is not JUnit XML: its root is <{root}>, not <testsuites>");
                let is_foreign = !cases.has_root && root != "testcase" && lacks_cases(reader);
                return Err(BadReport { offset, cause, is_foreign });
            }
            Ok(Event::Start(tag)) => cases.enter(&tag),
            Ok(Event::Empty(tag)) => cases.enter(&tag).and_then(|()| cases.leave()),
            Ok(Event::End(_)) => cases.leave(),
            Ok(Event::Comment(text)) if cases.elements.len() == 1 => {
                let count =
                    ["fail ", "cancelled "].iter().find_map(|s| text.trim().strip_prefix(s));
                let count = count.and_then(|count| count.parse().ok()).unwrap_or_default();
                cases.report.failed_parents = cases.report.failed_parents.saturating_add(count);
                Ok(())
            }
            Ok(Event::DocType(text)) if text.contains("<!ENTITY") => {
                Err("it declares entities, which are never expanded".into())
            }
            Ok(Event::Text(text)) if !cases.has_root && !text.trim().is_empty() => {
                Err("it is not XML".into())
            }
            Ok(Event::Eof) => return cases.finish().map_err(damaged),
            Ok(_) => Ok(()),
            Err(quick_xml::Error::Syntax(error)) => {
                Err(format!("it is cut off or damaged: {error}"))
            }
            Err(quick_xml::Error::Io(error)) => Err(format!("it cannot be read: {error}")),
            Err(error) => Err(format!("it is not well-formed XML: {error}")),
        };
        step.map_err(damaged)?;
    }
}

fn name_of<'a>(tag: &'a BytesStart) -> &'a str {
    tag.local_name().into_inner()
}

fn is_suite(tag: &BytesStart) -> bool {
    matches!(name_of(tag), "testsuites" | "testsuite")
}

/// Whether the rest of a document is whole and has no case, so that passing it over loses nothing.
fn lacks_cases(mut reader: Reader<std::io::Take<impl BufRead>>) -> bool {
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        reader.get_mut().set_limit(PIECE_BYTES);
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) if name_of(&tag) == "testcase" => {
                return false;
            }
            Ok(Event::Eof) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

/// The values of these attributes, empty where there is none.
fn attributes<const N: usize>(tag: &BytesStart, names: [&str; N]) -> Result<[String; N], String> {
    let damaged = |error: &dyn std::fmt::Display| format!("it is not well-formed XML: {error}");
    let mut values = [const { String::new() }; N];
    // The check for repeated attributes is quadratic.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| damaged(&error))?;
        if let Some(at) = names.iter().position(|name| *name == attribute.key.0) {
            values[at] = match attribute.normalized_value(XmlVersion::Implicit1_0) {
                Ok(value) => value.into_owned(),
                // A failure's message quotes output, with characters that XML forbids.
                Err(_) if names[at] == "message" => attribute.value.to_string(),
                Err(error) => return Err(damaged(&error)),
            };
        }
    }
    Ok(values)
}

fn status(word: &str) -> TestResult {
    let plain = word.to_ascii_lowercase().replace([' ', '_', '-'], "");
    let outcome = match &*plain {
        word if word.is_empty() || is_among(word, PASSED) => TestOutcome::Passed,
        word if is_among(word, SKIPPED) => TestOutcome::Skipped,
        _ => TestOutcome::Failed,
    };
    TestResult { outcome, flaky: plain == "flaky", message: None }
}

impl ReportReader {
    fn enter(&mut self, tag: &BytesStart) -> Result<(), String> {
        let (name, depth) = (name_of(tag), self.elements.len());
        if depth >= limits::NESTING {
            return Err(limits::too_deep());
        }
        self.has_root = true;
        let around = self.elements.last().map(|around| (around.suite.clone(), around.file.clone()));
        let (suite, file) = around.unwrap_or_default();
        let (first, failed_before) = (self.report.cases.len(), self.failed);
        let mut element = XmlElement { suite, file, first, failed_before, ..XmlElement::default() };
        match (name, &mut self.open) {
            ("testsuites" | "testsuite", None) => {
                let [own, file, tests, failures, errors] =
                    attributes(tag, ["name", "file", "tests", "failures", "errors"])?;
                let is_some = |count: &String| count.parse::<u64>().is_ok_and(|count| count > 0);
                element.claims_failure = is_some(&failures) || is_some(&errors);
                self.is_pytest |= own == "pytest tests";
                if name == "testsuite" {
                    element.finished =
                        tests.parse().ok().filter(|_| self.is_pytest || own == "pytest");
                    element.suite =
                        Some(Arc::new(Suite { name: own, parent: element.suite.take() }));
                }
                if !file.is_empty() {
                    element.file = file.into();
                }
            }
            ("testcase", None) => {
                let [name, classname, file, one, other] =
                    attributes(tag, ["name", "classname", "file", "status", "result"])?;
                let file = if file.is_empty() { element.file.clone() } else { file.into() };
                let (one, other) = (status(&one), status(&other));
                let is_worse = other.outcome == TestOutcome::Failed
                    || one.outcome == TestOutcome::Passed && other.outcome != one.outcome;
                let result = if is_worse { other } else { one };
                let suite = element.suite.clone();
                self.open =
                    Some((Case { name, classname, file, suite, result, is_implied: false }, depth));
                self.is_todo = false;
            }
            ("testcase", Some(_)) => {
                return Err("it is not JUnit XML: one case holds another".into());
            }
            ("failure" | "error", None) => {
                self.elements.last_mut().into_iter().for_each(|suite| suite.claims_failure = true)
            }
            ("property", Some((case, _))) => {
                // Playwright reports an expected failure as a pass with this property.
                let [name] = attributes(tag, ["name"])?;
                if name == "fail" && case.result.outcome == TestOutcome::Passed {
                    case.result.outcome = TestOutcome::Skipped;
                    case.result.message = Some(EXPECTED_FAILURE.into());
                }
            }
            (_, Some((case, own))) if depth == *own + 1 => {
                self.is_todo |= name == "skipped";
                note(&mut case.result, name, tag)?
            }
            _ => {}
        }
        self.elements.push(element);
        Ok(())
    }

    fn leave(&mut self) -> Result<(), String> {
        let element = self.elements.pop().unwrap_or_default();
        if let Some((case, _)) = self.open.take_if(|(_, depth)| *depth == self.elements.len()) {
            self.failed_todos += usize::from(case.has_failed() && self.is_todo);
            self.add(case);
        } else {
            self.close_suite(element);
        }
        match self.report.cases.len() > MOST_CASES {
            true => Err(format!("it has more than the limit of {MOST_CASES} test cases")),
            false => Ok(()),
        }
    }

    fn add(&mut self, case: Case) {
        self.failed += usize::from(case.has_failed() || case.result.flaky);
        self.report.cases.push(case);
    }

    fn close_suite(&mut self, element: XmlElement) {
        if let Some(finished) = element.finished {
            self.report.is_interrupted |=
                void_unfinished(&mut self.report.cases[element.first..], finished);
        }
        if element.claims_failure && self.failed == element.failed_before {
            let own = element.suite.as_deref();
            self.add(Case {
                name: own.map_or("testsuites", |suite| &suite.name).into(),
                classname: String::new(),
                suite: own.and_then(|suite| suite.parent.clone()),
                file: element.file,
                result: TestResult::failed("its suite counts a failure that no case shows"),
                is_implied: true,
            });
        }
    }

    fn finish(mut self) -> Result<TestReport, String> {
        if !self.has_root {
            return Err("it is empty".into());
        }
        if !self.elements.is_empty() {
            return Err("it is cut off before its closing tag".into());
        }
        let report = &mut self.report;
        let failed = report.cases.iter().filter(|case| case.has_failed()).count();
        report.failed_parents = report.failed_parents.saturating_sub(failed - self.failed_todos);
        report.is_interrupted |= void_unfinished(&mut report.cases, usize::MAX);
        Ok(self.report)
    }
}

/// pytest writes an attempt that failed as a pass, and counts on a later case to correct that. When it
/// is stopped first, it leaves a case with no name, or counts fewer tests than it lists.
fn void_unfinished(cases: &mut [Case], finished: usize) -> bool {
    let is_named = |case: &Case| !case.name.is_empty() || !case.classname.is_empty();
    let names = || cases.iter().map(|case| (&case.classname, &case.name));
    let is_interrupted = cases.last().is_some_and(|case| !is_named(case) && !case.has_failed())
        || finished < cases.len() && finished < names().collect::<FxHashSet<_>>().len();
    let last = cases.iter_mut().rfind(|case| is_named(case)).filter(|_| is_interrupted);
    if let Some(last) = last.filter(|last| last.result.outcome == TestOutcome::Passed) {
        last.result = TestResult::not_run("the run was interrupted");
    }
    is_interrupted
}

/// Takes in a child element of a case.
fn note(result: &mut TestResult, name: &str, tag: &BytesStart) -> Result<(), String> {
    result.flaky |= matches!(name, "flakyFailure" | "flakyError" | "rerun");
    result.outcome = match name {
        _ if result.outcome == TestOutcome::Failed && result.message.is_some() => return Ok(()),
        "failure" | "error" | "rerunFailure" | "rerunError" => TestOutcome::Failed,
        "skipped" if result.outcome != TestOutcome::Failed => TestOutcome::Skipped,
        _ => return Ok(()),
    };
    let [message] = attributes(tag, ["message"])?;
    result.message = Some(prose::shorten(&message, MESSAGE_CHARS)).filter(|m| !m.is_empty());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_decide_a_result_and_totals_do_not() {
        let xml = "\u{feff}<?xml version='1.0'?><testsuites failures='0'><testcase name='a &amp; b'/>
            <testsuite name='x' file='f.js'><testsuite name='y'>
              <testcase name='b'><error message='no'/><skipped/></testcase>
              <testcase name='c'><flakyFailure><failure/></flakyFailure></testcase>
              <testcase name='d'><skipped/><system-out><![CDATA[<failure/>]]></system-out></testcase>
            </testsuite></testsuite></testsuites>";
        let cases = read(xml.as_bytes()).unwrap().cases;
        let seen: Vec<_> =
            cases.iter().map(|c| (&*c.name, c.result.outcome, c.result.flaky)).collect();
        let expected = [
            ("a & b", TestOutcome::Passed, false),
            ("b", TestOutcome::Failed, false),
            ("c", TestOutcome::Passed, true),
            ("d", TestOutcome::Skipped, false),
        ];
        assert_eq!(seen, expected);
        assert_eq!(cases[1].suites().map(|suite| &suite.name).collect::<Vec<_>>(), ["y", "x"]);
        assert_eq!(&*cases[1].file, "f.js");
    }

    #[test]
    fn a_status_is_read_in_any_spelling_and_an_unknown_one_is_no_pass() {
        for (outcome, written) in [
            (TestOutcome::Passed, "status='run' result='completed'|status='PASSED'|status=''"),
            (
                TestOutcome::Skipped,
                "status='Skipped'|status='ignored'|status='NOT_RUN'|status='run' result='skipped'",
            ),
            (
                TestOutcome::Failed,
                "status='error'|status='failure'|status='FAILED'|status='timedOut'|result='Failed'",
            ),
        ] {
            for attributes in written.split('|') {
                let xml = format!("<testsuite><testcase name='a' {attributes}/></testsuite>");
                assert_eq!(read(xml.as_bytes()).unwrap().cases[0].result.outcome, outcome, "{xml}");
            }
        }
    }

    #[test]
    fn cases_share_what_their_suite_says() {
        let xml = format!(
            "<testsuite file='{}'><testcase name='a'/><testcase name='b'/></testsuite>",
            "a/".repeat(2000)
        );
        let cases = read(xml.as_bytes()).unwrap().cases;
        assert!(Arc::ptr_eq(&cases[0].file, &cases[1].file));
    }

    #[test]
    fn a_report_that_is_not_whole_says_why() {
        let deep = "<testsuite>".repeat(200);
        for (xml, cause) in [
            (" \n", "empty"),
            ("{\"tests\": 1}", "not XML"),
            ("<coverage/>", "root is <coverage>"),
            ("<testsuites><testcase name='a'/>", "cut off"),
            ("<testsuites><testcase na", "cut off"),
            ("<testsuites></testsuite>", "well-formed"),
            ("<!DOCTYPE a [<!ENTITY b 'c'>]><testsuites/>", "entities"),
            ("<testsuite><testcase name='&b;'/></testsuite>", "well-formed"),
            (&deep, "nests deeper"),
        ] {
            let fault = read(xml.as_bytes()).unwrap_err();
            assert!(fault.cause.contains(cause), "{xml}: {}", fault.cause);
        }
    }
}
