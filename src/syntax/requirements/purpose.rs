//! What a file's path and title say that it is.

use super::topic::{Topic, speaks_of_requirements};
use crate::model::facts::Purpose;
use crate::text::markdown::fold;
use crate::text::path;
use crate::text::phrases::is_among;

const MATRICES: &str = "traceability matrix rtm rastreabilidade trazabilidad matriz";
const RECORDS: &str = "changelog changes history news releases template templates example adr rfc";
const SECONDARY: &str = "plan tasks todo audit review report test tests verification validation summary \
                         roadmap checklist findings coverage research context log";
/// In a folder of requirements, these name a feature as often as not.
const SUBJECTS: &str = "plan tasks todo audit report log history changes releases research context \
                        templates validation";
const RECORD_FOLDERS: &str = "templates adr adrs rfcs decisions changelog changelogs node_modules";
const SECONDARY_FOLDERS: &str = "plans tasks phases reviews reports audits checklists";

pub fn of_path(file: &str) -> Purpose {
    let name = fold(path::stem(file));
    let words = || name.split(' ').filter(|word| word.contains(char::is_alphabetic));
    let in_folder =
        |names| path::folders(file).any(|folder| is_among(&folder.to_lowercase(), names));
    let is_filed = || path::folders(file).any(|folder| speaks_of_requirements(&fold(folder)));
    // `PRD-audit-log` and `UC-3-review` are named after their subject.
    let leads = words().next().is_some_and(|first| is_among(first, "prd srs req uc us fr"));
    // In `audit-requirements` the last word says what the file is.
    let after = name.split(' ').rev().take_while(|word| !speaks_of_requirements(word));
    let after: Vec<_> = after.filter(|word| word.contains(char::is_alphabetic)).collect();
    let is_named = speaks_of_requirements(&name);
    let has = |names| {
        let telling = if is_named { &after[..after.len().min(1)] } else { &after };
        telling.iter().any(|word| {
            is_among(word, names) && !(is_among(word, SUBJECTS) && !is_named && is_filed())
        })
    };
    match () {
        _ if in_folder(RECORD_FOLDERS) => Purpose::Record,
        _ if words().any(|word| is_among(word, MATRICES))
            && (has(MATRICES) || name.starts_with("matriz")) =>
        {
            Purpose::Matrix
        }
        _ if leads => Purpose::Named,
        _ if has(RECORDS) => Purpose::Record,
        _ if has(SECONDARY) => Purpose::Secondary,
        _ if is_named => Purpose::Named,
        _ if in_folder(SECONDARY_FOLDERS) => Purpose::Secondary,
        _ if is_filed() => Purpose::Filed,
        _ => Purpose::Unnamed,
    }
}

pub fn of(file: &str, title: &str) -> Purpose {
    let by_path = of_path(file);
    let title = fold(title);
    let is_titled = || match Topic::of(&title) {
        _ if title.starts_with("prd ") || title.contains("requirements document") => true,
        _ if title.split(' ').next_back().is_some_and(|last| is_among(last, SECONDARY)) => false,
        topic => topic == Some(Topic::Requirements),
    };
    match by_path {
        Purpose::Unnamed | Purpose::Filed if title.contains("traceability matrix") => {
            Purpose::Matrix
        }
        Purpose::Unnamed if is_titled() => Purpose::Filed,
        Purpose::Secondary if title.starts_with("prd ") || title.ends_with(" requirements") => {
            Purpose::Filed
        }
        _ => by_path,
    }
}

/// Whether a workflow that is read by its own rules keeps this file.
pub fn is_in_a_workflow(file: &str) -> bool {
    const FOLDERS: &str =
        ".kiro .specify .spec-workflow openspec _bmad _bmad-output .bmad .bmad-core";
    path::folders(file).any(|folder| is_among(folder, FOLDERS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_telling_word_of_a_name_decides() {
        for (file, purpose) in [
            (".planning/v1.0-REQUIREMENTS.md", Purpose::Named),
            ("docs/audit-requirements.md", Purpose::Named),
            ("docs/SRS-review-tool.md", Purpose::Named),
            ("docs/要件定義.md", Purpose::Named),
            ("docs/requirements/audit-log.md", Purpose::Filed),
            ("docs/design.md", Purpose::Unnamed),
            ("docs/requirements-traceability-matrix.md", Purpose::Matrix),
            ("docs/requirements-review-2.md", Purpose::Secondary),
            ("docs/requirements/test-plan.md", Purpose::Secondary),
            (".planning/phases/01/notes.md", Purpose::Secondary),
            ("CHANGELOG.md", Purpose::Record),
            ("docs/adr/0001-requirements.md", Purpose::Record),
        ] {
            assert_eq!(of_path(file), purpose, "{file}");
        }
    }
}
