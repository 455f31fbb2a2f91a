//! Words that tell upkeep from behaviour. Upkeep is work on how a program is written, built, tested or
//! documented, which leaves what it does as it was.

use super::markdown::fold;
use super::phrases::{has_word, is_among};

/// Whether a task, a criterion or a name speaks of documentation or of linting.
pub fn speaks_of_docs(text: &str) -> bool {
    has_word(text, "readme changelog documentation documented docs adr lint linter")
        || ["ドキュメント", "文档"].iter().any(|word| text.contains(word))
}

/// Whether the name of a feature or of a family of IDs says that it is upkeep. Some words say so alone, as
/// `refactor` does. A verb such as `remove` does only with a part of the code as its object:
/// `remove-dead-code`, not `remove-item`.
pub fn names_upkeep(name: &str) -> bool {
    const ALONE: &str = "ci research spike refactor refactoring reorganize cleanup migrate migration upgrade \
                         scaffold scaffolding infrastructure tooling unify consolidate release deployment \
                         monorepo infra doc test tests testing";
    const REWORKS: &str =
        "remove eliminate split extract move rename trim simplify harmonize clean fix";
    const PARTS: &str = "code codebase package packages module modules wrapper types imports \
                         dependencies duplication workarounds";
    const STARTS: &str = "setup init initialize initialization bootstrap";
    const WHOLES: &str = "project repo repository dev development";
    let name = fold(name);
    let mut from_verb = name.split(' ').skip_while(|word| !is_among(word, REWORKS));
    speaks_of_docs(&name)
        || has_word(&name, ALONE)
        || from_verb.any(|word| is_among(word, PARTS))
        || has_word(&name, STARTS) && (has_word(&name, WHOLES) || !name.contains(' '))
}

/// Whether a criterion is about the source code or its tests, and is checked by reading or running them:
/// `Given parser.py, when inspected, then …`. A vehicle can be inspected too, so that word needs a name
/// from the code beside it.
pub fn speaks_of_source(criterion: &str) -> bool {
    const ALONE: &str = "test tests codebase refactor refactored refactoring grep ci";
    const LOOKS: &str =
        "inspect inspected inspecting examine examined examining reviewed reviewing";
    let is_from_code =
        |word: &str| word.trim_matches(|c: char| !c.is_alphabetic()).contains(['_', '/', '.']);
    has_word(criterion, ALONE)
        || has_word(criterion, LOOKS) && criterion.split(' ').any(is_from_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_is_upkeep_only_with_a_part_of_the_code() {
        for name in
            ["19-5-remove-dead-code", "split-parser-package", "001-project-setup", "ci-cache"]
        {
            assert!(names_upkeep(name), "{name}");
        }
        for name in ["remove-item", "filter-module-remove-field", "account-setup", "project-list"] {
            assert!(!names_upkeep(name), "{name}");
        }
    }

    #[test]
    fn only_code_is_checked_by_reading_it() {
        assert!(speaks_of_source("Given app/fares.py, when inspected, then it has no globals"));
        assert!(speaks_of_source("No caller is left in the codebase"));
        assert!(!speaks_of_source("When a ticket is inspected, its date shows."));
    }
}
