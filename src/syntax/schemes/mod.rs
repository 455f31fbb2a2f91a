//! The schemes whose IDs are single tokens, and finding those tokens in running text.

mod open;
mod standard;

pub use open::OPEN;
pub use standard::STANDARD;

use super::lists::{Leading, Notation, each_word, token};
use crate::model::id::{Citation, Id, IdKind, IdScheme, Mention};
use crate::text::markdown::Text;

/// Splits off the token that starts `text`, unless it is a pattern such as `AC-003-*`.
fn id_token(text: &str) -> (&str, &str) {
    let (token, rest) = token(text);
    if rest.starts_with("-*") || rest.starts_with(".*") { ("", text) } else { (token, rest) }
}

impl Notation for IdScheme {
    fn read<'a>(&self, text: &'a str) -> Option<Leading<'a>> {
        /// An ID has few hyphens, so the middle of `AC-1-1-AC-1-3` is among the first ones.
        const HYPHENS_TRIED: usize = 4;
        let (token, _) =
            id_token(text.starts_with(|c: char| c.is_ascii_uppercase()).then_some(text)?);
        let up_to = |end: usize| {
            let (written, rest) = text.split_at(end);
            Some(Leading { id: self.parse(written)?, written, rest })
        };
        // `C1-C8` is one token, and starts with an ID.
        up_to(token.len()).or_else(|| {
            token.match_indices('-').take(HYPHENS_TRIED).find_map(|(at, _)| {
                up_to(at).filter(|first| Some(first.id.kind()) == (self.kind_of)(&token[at + 1..]))
            })
        })
    }
}

impl IdScheme {
    /// Offers `take` each ID in `part`. It returns what it leaves unread.
    fn each_id<'a>(&self, part: &'a str, mut take: impl FnMut(Leading<'a>) -> &'a str) {
        each_word(part, |word| {
            let found = self.read(word)?;
            // `LEX-0*` stands for several IDs, and `*LEX-01*` for one.
            let is_pattern = found.rest.starts_with('*')
                && !found.rest.starts_with("**")
                && !part[..part.len() - word.len()].ends_with('*');
            (!is_pattern).then(|| take(found))
        });
    }

    /// Every ID that is written out in `part`, a slice of `text`.
    pub fn mentions(&self, text: &Text, part: &str) -> Vec<Mention> {
        let mut mentions = Vec::new();
        self.each_id(part, |found| {
            mentions.push(found.mention(text));
            found.rest
        });
        mentions
    }

    /// The ID that `part` starts with, and what follows it.
    pub fn leading<'a>(&self, text: &Text, part: &'a str) -> Option<(Mention, &'a str)> {
        let (word, rest) = id_token(part.trim_start());
        Some((Mention { id: self.parse(word)?, span: text.span_of(word) }, rest))
    }

    /// The ID of this kind that opens a cell or a block.
    pub fn opening(&self, text: &Text, kind: IdKind) -> Option<Mention> {
        Some(self.leading(text, text)?.0).filter(|mention| mention.id.kind() == kind)
    }

    /// The ID that `text` starts with.
    pub fn first(&self, text: &str) -> Option<Id> {
        self.parse(id_token(text).0)
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        let mut occurs = false;
        self.each_id(text, |_| {
            occurs = true;
            ""
        });
        occurs
    }

    pub fn starts_with_id(&self, text: &str) -> bool {
        (self.kind_of)(id_token(text).0).is_some()
    }

    /// The IDs and ranges of one kind in `part`, a slice of `text`.
    pub fn citations(&self, text: &Text, part: &str, kind: IdKind) -> Vec<Citation> {
        self.citations_of(text, part, |id| id.kind() == kind)
    }

    /// The same, of the IDs that are wanted.
    pub fn citations_of(
        &self,
        text: &Text,
        part: &str,
        is_wanted: impl Fn(&Id) -> bool,
    ) -> Vec<Citation> {
        let mut citations = Vec::new();
        self.each_id(part, |first| {
            let (list, rest) = self.list(text, first);
            citations.extend(list.into_iter().filter(|cited| is_wanted(&cited.first.id)));
            rest
        });
        citations
    }
}
