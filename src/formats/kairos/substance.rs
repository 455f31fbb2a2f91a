//! What a ledger row says, apart from how it is written and from the IDs that it cites.

use super::{Feature, Ledger, LedgerRow};
use crate::model::id::Id;
use crate::syntax::schemes::STANDARD;
use crate::text::vocabulary::is_any;

/// Punctuation that changes what a row demands.
const SIGNS: &str = "<>≤≥=≠%+#$€£¥";
/// After one of these, a ledger's ID is a citation.
const CITING_WORDS: [&str; 7] = ["see", "per", "cf", "blocks", "supersedes", "answers", "from"];

pub struct Substance<'a> {
    /// Its letters, numbers and signs.
    text: String,
    /// The words that may or may not be IDs: `Q3` is a question or a quarter, `S3` a slice or a store.
    names: Vec<CitedId<'a>>,
}

struct CitedId<'a> {
    id: Id,
    /// The text of the ledger row that has this ID in the same revision.
    row: Option<&'a str>,
}

impl<'a> Substance<'a> {
    pub fn of(row: &LedgerRow, feature: &Feature<'a>) -> Self {
        let (mut text, mut names) = (String::new(), Vec::new());
        let (mut cites, mut open_brackets) = (false, 0usize);
        for word in row.definition.text.split_whitespace() {
            let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
            open_brackets += word.matches(['(', '[']).count();
            match STANDARD.parse(bare) {
                // `AC-3` is never anything but a citation.
                _ if ["AC", "UC-", "REQ-"].iter().any(|prefix| bare.starts_with(prefix))
                    && STANDARD.starts_with_id(bare) => {}
                Some(id) => {
                    let named = Ledger::of(&id).and_then(|home| feature.ledger(home)?.row(&id));
                    let row = named.map(|named| named.definition.text.as_str());
                    if row.is_none() || !(cites || open_brackets > 0) {
                        names.push(CitedId { id, row });
                    }
                }
                None => {
                    text.extend(significant(word));
                    cites = is_any(bare, &CITING_WORDS);
                }
            }
            open_brackets = open_brackets.saturating_sub(word.matches([')', ']']).count());
        }
        Self { text, names }
    }

    /// A name may differ only where it follows a row that was given another ID.
    pub fn is_same(&self, other: &Substance) -> bool {
        let agree = |(own, other): (&CitedId, &CitedId)| {
            own.id == other.id || own.row.is_some() && own.row == other.row
        };
        self.text == other.text
            && self.names.len() == other.names.len()
            && self.names.iter().zip(&other.names).all(agree)
    }
}

/// A word's letters, numbers and signs, in lower case.
fn significant(word: &str) -> impl Iterator<Item = char> {
    let kept = word.char_indices().filter(|&(at, c)| {
        let before_digit = || word[at + 1..].starts_with(|next: char| next.is_ascii_digit());
        let in_number = (c == '.' || c == '-' && at == 0) && before_digit();
        c.is_alphanumeric() || in_number || SIGNS.contains(c)
    });
    kept.flat_map(|(_, c)| c.to_lowercase())
}
