//! What a task's title says that it produces.

use crate::text::markdown::{fold, undecorated};
use crate::text::phrases::is_among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TaskPurpose {
    Test,
    Documentation,
    Other,
}

const PREPOSITIONS: &str =
    "for of in on with to from across against via using that covering when if after by";
const VERBS: &str = "write add create run update extend implement draft publish";
const TEST_KINDS: &str = "unit integration e2e end smoke regression acceptance load performance contract \
                          property snapshot system manual stress security";
const DOCUMENTS: &str = "readme changelog documentation docs guide runbook";

impl TaskPurpose {
    /// Judges by the head of the title's first phrase: `Unit tests for the parser` is a test, and
    /// `Parser with unit tests` and `Connection test button` are not.
    pub fn of(title: &str) -> Self {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
        // An estimate may come first: `(3h): Write tests`.
        let title = title
            .strip_prefix('(')
            .and_then(|rest| rest.split_once(')'))
            .map_or(title, |(_, rest)| rest);
        let title = undecorated(title);
        let phrase = title.split(['[', '(', ':', '—', '–', ';', '\n']).next().unwrap_or_default();
        let folded =
            fold(&phrase.to_lowercase().replace("end-to-end", "e2e").replace("end to end", "e2e"));
        let all: Vec<_> = folded.split(' ').collect();
        let head = &all[..all.iter().take_while(|word| !is_among(word, PREPOSITIONS)).count()];
        let words = match head {
            [verb, rest @ ..] if is_among(verb, VERBS) => rest,
            _ => head,
        };
        // `Parser and unit tests` builds something too.
        let is_joined = phrase.contains(['+', '&']) || words.contains(&"and");
        let is_kind = |word: &&str| is_among(word, TEST_KINDS);
        let is_test = match words {
            _ if is_joined && !words.first().is_some_and(is_kind) => false,
            ["test"] | ["test", "the" | "a" | "an" | "each" | "all", ..] => true,
            [.., "tests"] | [.., "test", "suite" | "suites" | "cases" | "coverage"] => true,
            [.., kind, "test" | "testing"] => is_kind(kind),
            _ => false,
        };
        let writes = words.len() < head.len() && head[0] != "implement";
        let is_document = match words {
            [.., last, "md"] => last.chars().all(char::is_alphabetic) && words.len() == 2,
            [first, .., "entry" | "section"] | [.., first] => is_among(first, DOCUMENTS),
            [] => false,
        };
        match () {
            _ if is_test => Self::Test,
            _ if all[0] == "document" && all.get(1) == Some(&"the") => Self::Documentation,
            _ if is_document && !is_joined && (writes || words.len() == 1) => Self::Documentation,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_of_the_title_decides() {
        let tests = ": End-to-end integration test [3h]|Jest tests for generator|(3h): Write unit and integration tests|\
                     Performance test: 10 projects|Test the keypad|Regression test suite";
        let documents = "Write README.md|Update command documentation|Update AGENTS.md|Write CHANGELOG breaking-change entry";
        let others = "Parser with unit tests|Add a connection test button|Implement parser and unit tests|Test harness|\
                      Implement connection test|Docs search index|Document upload|";
        for (titles, purpose) in [
            (tests, TaskPurpose::Test),
            (documents, TaskPurpose::Documentation),
            (others, TaskPurpose::Other),
        ] {
            titles
                .split('|')
                .for_each(|title| assert_eq!(TaskPurpose::of(title), purpose, "{title}"));
        }
    }
}
