//! `US1`, `FR-001`, `SC-001` and `T001`.

use crate::model::id::{Id, IdKind, IdScheme, Numbering};
use crate::syntax::lists::{Leading, ReadId};
use crate::syntax::numbers::{Prefixed, number, prefix_of, prefixed};
use crate::text::vocabulary::after_word;

pub static SCHEME: IdScheme = IdScheme { kind_of, numbering: Numbering::Written };

pub static GRAMMAR: ReadId = whole;

/// "User story". Of two that start alike, the longer comes first.
const STORY_WORDS: &str = "user stories|user story|ユーザーストーリー|ユーザストーリー|用户故事|用戶故事|使用者故事|\
                           사용자 스토리|historia de usuario|história de usuário|história do usuário";

fn kind_of(word: &str) -> Option<IdKind> {
    lettered(word).filter(|found| found.rest.is_empty()).map(|found| found.id.kind())
}

pub fn story(number: &str) -> Id {
    let unpadded = number.trim_start_matches('0');
    let number = if unpadded.starts_with(|c: char| c.is_ascii_digit()) { unpadded } else { number };
    Id::new(&format!("US{number}"), IdKind::Requirement)
}

pub fn is_story(id: &Id) -> bool {
    prefix_of(id) == "US"
}

/// Whether spec-kit itself has this family, as against one that a project made up.
pub fn is_standard(id: &Id) -> bool {
    let family = prefix_of(id).split('-').next().unwrap_or_default();
    matches!(family, "US" | "FR" | "NFR" | "SC" | "T")
}

fn lettered(text: &str) -> Option<Leading<'_>> {
    let Prefixed { family, prefix, number, whole, rest } = prefixed(text)?;
    let is_plain = prefix.trim_end_matches('-') == family;
    // Padding tells `A-001` from `UTF-8` and `SHA-256`.
    let is_padded = prefix.ends_with('-') && number.starts_with('0') && !number.contains('.');
    let kind = match family {
        "US" if is_plain => {
            let (id, (token, rest)) = (story(number), text.split_at(prefix.len() + number.len()));
            let written = if id.as_str() == token { token } else { number };
            return Some(Leading { id, written, rest });
        }
        "FR" | "NFR" => IdKind::Requirement,
        "SC" => IdKind::Criterion,
        "T" if is_plain => IdKind::Task,
        "ADR" | "RFC" | "CVE" | "CHK" => return None,
        "Q" | "OQ" if is_padded => IdKind::Question,
        _ if is_padded => IdKind::Requirement,
        _ => return None,
    };
    Some(Leading { id: Id::new(whole, kind), written: whole, rest })
}

fn whole(text: &str) -> Option<Leading<'_>> {
    let worded = || {
        let may_be = text.starts_with(|c: char| matches!(c, 'U' | 'u' | 'H') || !c.is_ascii());
        let after =
            may_be.then(|| STORY_WORDS.split('|').find_map(|word| after_word(text, word)))??;
        let (written, rest) = number(after.trim_start_matches([' ', '#']))?;
        Some(Leading { id: story(written), written, rest })
    };
    lettered(text).or_else(worded)
}
