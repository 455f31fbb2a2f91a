//! Likely tests, for a terminal.

use super::fit;
use crate::engine::suggest::Suggestions;
use crate::report::escape;
use crate::text::prose::{count, list, shorten};

/// Enough of a criterion to judge a test's name by.
const TEXT_CHARS: usize = 300;

pub fn text(found: &Suggestions, width: usize) -> String {
    let paragraph = |text: &str| format!("\n{}", fit::paragraph(text, width));
    let mut out = String::new();
    for own in found.suggestions.chunk_by(|a, b| a.path == b.path) {
        out += &fit::paragraph(&own[0].path, width);
        for one in own.iter().filter(|one| !one.tests.is_empty()) {
            out += &paragraph(&format!("{}: {}", one.id, shorten(&one.text, TEXT_CHARS)));
            let tests = one.tests.iter().map(|test| {
                format!("  {:5.1}  {}:{}  {}", test.score, test.path, test.line, test.name)
            });
            out += &escape::lines(tests.chain([format!("  {}", one.tests[0].link)]));
        }
        let without = list(own.iter().filter(|one| one.tests.is_empty()).map(|one| &one.id), 20);
        if !without.is_empty() {
            out += &paragraph(&format!("No test resembles {without}."));
        }
        out += "\n";
    }
    let likely = found.suggestions.iter().filter(|one| !one.tests.is_empty()).count();
    let summary = match (found.suggestions.len(), likely) {
        (0, _) => "No criterion is waiting for a test.".into(),
        (all, 0) => format!(
            "Found no likely test for {}. Write the tests, and cite each ID with `reqgate link`.",
            count(all, "criterion")
        ),
        (all, likely) => format!(
            "Found likely tests for {likely} of {} with none. They are ranked by their words alone: read a test before you link it.",
            count(all, "criterion")
        ),
    };
    out + &fit::notes(&found.notes, width) + &fit::paragraph(&summary, width)
}
