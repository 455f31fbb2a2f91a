//! A text as the words that carry its meaning.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::schemes::STANDARD;
use crate::text::phrases::is_among;
use crate::text::prose::is_alphanumeric;

/// A stem, a number, or two characters of a script that has no spaces.
pub type Word = u64;

/// The function words of a few languages. They tell a translation from a replacement.
const LANGUAGES: [&str; 7] = [
    "the a an of to and or in on at by for from with is are be it its that this when then given shall must \
     should will if as each any all has have was were been into than their they does do can may so",
    "il lo la gli le un una di del della che e è per con quando deve se non nel nella alla sono viene",
    "el la los las un una de del que y en por para con cuando debe deberá si se es al su",
    "le la les un une de des du que et en pour avec quand lorsque doit si est dans au sur",
    "der die das ein eine einen und oder mit für von zu wenn muss soll ist wird den dem im auf",
    "o os as um uma de do da que e em para com quando deve se não no na ao é",
    "de het een van en of met voor wanneer als moet is wordt dat op te niet",
];

const NUMBER_WORDS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const NUMBERS: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"];
const UNITS: &str =
    "m millisecond second minute hour day week month year byte kb mb gb kib mib gib";
const NEGATIONS: [&str; 9] =
    ["not", "no", "never", "cannot", "without", "none", "nor", "neither", "t"];
/// The stems of the words that any requirement may have.
const STOCK: [&str; 11] =
    ["run", "user", "system", "comman", "call", "invok", "start", "comple", "use", "exist", "s"];

#[derive(Debug, Default, Clone)]
pub struct Wording {
    /// In order. Equal for texts that differ only in case, punctuation, wrapping and the IDs they cite.
    pub sequence: Vec<Word>,
    /// Sorted, each once, and without function words.
    pub content: Vec<Word>,
    /// Sorted. Its numbers, units, comparisons and negations: change one, and the text asks for something else.
    pub facts: Vec<Word>,
    /// The words that unrelated criteria share too: who acts, as in `the payment service shall`, and
    /// the stock terms of any requirement.
    pub stock: Vec<Word>,
    pub language: Language,
    after_number: bool,
}

/// Evidence of what language a text is in.
#[derive(Debug, Default, Clone, Copy)]
pub struct Language {
    function_words: [usize; LANGUAGES.len()],
    latin: usize,
    other_script: usize,
}

fn hash(word: impl std::hash::Hash) -> Word {
    FxBuildHasher.hash_one(word)
}

/// For each function word, the set of its languages.
static FUNCTION_WORDS: LazyLock<FxHashMap<&str, u8>> = LazyLock::new(|| {
    let mut words = FxHashMap::default();
    for (language, list) in LANGUAGES.iter().enumerate() {
        list.split(' ').for_each(|word| *words.entry(word).or_default() |= 1 << language);
    }
    words
});

/// Chinese, Japanese and Thai are written without spaces.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

/// Crude, and enough to make `refunds`, `refunded` and `refunding` one word in most languages.
pub fn stem(word: &str) -> &str {
    if word.contains(char::is_numeric) {
        return word;
    }
    let suffixes = ["ing", "ied", "ies", "ed", "es", "s", "e", "y"];
    let mut roots = suffixes.iter().filter_map(|suffix| word.strip_suffix(suffix));
    let root = roots.find(|root| root.len() >= 3).unwrap_or(word);
    root.char_indices().nth(6).map_or(root, |(end, _)| &root[..end])
}

impl Wording {
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut wording = Self::default();
        for token in parts.into_iter().flat_map(str::split_whitespace) {
            // Renumbering changes the IDs that a text cites, and not what it says. `S3` is no such ID.
            let bare = token.trim_start_matches(['(', '[']);
            if ["AC-", "REQ-", "UC-"].iter().any(|prefix| bare.starts_with(prefix))
                && STANDARD.starts_with_id(bare)
            {
                continue;
            }
            let mut lower = token.to_lowercase();
            if lower.starts_with(|c: char| c.is_ascii_digit()) {
                lower = lower.replace(",000", "000");
            }
            for run in lower.split(|c: char| !is_alphanumeric(c)).filter(|run| !run.is_empty()) {
                wording.add_run(run);
            }
            wording.add_inner_words(token);
            for comparison in token.chars().filter(|c| matches!(c, '<' | '>' | '≤' | '≥')).map(hash)
            {
                wording.sequence.push(comparison);
                wording.facts.push(comparison);
            }
        }
        for words in [&mut wording.content, &mut wording.facts] {
            words.sort_unstable();
            words.dedup();
        }
        wording
    }

    fn add_run(&mut self, run: &str) {
        if !run.contains(is_unspaced) {
            return self.add_word(run);
        }
        let chars: Vec<_> = run.chars().collect();
        for part in chars.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if !is_unspaced(part[0]) {
                self.add_word(&part.iter().collect::<String>());
                continue;
            }
            self.language.other_script += part.len().div_ceil(2);
            for pair in part.windows(part.len().min(2)) {
                self.sequence.push(hash(pair));
                // Hiragana alone is grammar.
                if !pair.iter().all(|c| matches!(c, '\u{3040}'..='\u{309f}')) {
                    self.content.push(hash(pair));
                }
            }
        }
    }

    fn add_word(&mut self, word: &str) {
        let word = NUMBER_WORDS.iter().position(|own| *own == word).map_or(word, |at| NUMBERS[at]);
        self.sequence.push(hash(word));
        if word == "shall" {
            self.stock.extend(self.content.iter().rev().take(2));
        }
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        let singular = word.trim_end_matches('s');
        if std::mem::replace(&mut self.after_number, is_number) && is_among(singular, UNITS) {
            self.facts.push(hash(singular));
        } else if is_number {
            self.facts.push(hash(word));
        } else if NEGATIONS.contains(&word) {
            self.facts.push(hash("not"));
        }
        let latin = word.chars().all(|c| c < '\u{250}');
        *(if latin { &mut self.language.latin } else { &mut self.language.other_script }) += 1;
        let Some(languages) = FUNCTION_WORDS.get(word) else { return self.add_term(word) };
        for (language, count) in self.language.function_words.iter_mut().enumerate() {
            *count += usize::from(languages >> language & 1);
        }
    }

    fn add_term(&mut self, word: &str) {
        let stem = stem(word);
        self.content.push(hash(stem));
        self.stock.extend(STOCK.contains(&stem).then(|| hash(stem)));
    }

    /// A rewording may spell `RetryPolicy` out, so each later word of such a name is a term too.
    fn add_inner_words(&mut self, token: &str) {
        for (at, pair) in token.as_bytes().windows(2).enumerate() {
            if pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase() {
                let rest = token[at + 2..].bytes().take_while(u8::is_ascii_lowercase).count();
                if rest > 2 {
                    self.add_term(&token[at + 1..at + 2 + rest].to_ascii_lowercase());
                }
            }
        }
    }
}

impl Language {
    pub fn add(&mut self, other: &Self) {
        for (count, more) in self.function_words.iter_mut().zip(other.function_words) {
            *count += more;
        }
        self.latin += other.latin;
        self.other_script += other.other_script;
    }

    fn is_other_script(&self) -> bool {
        3 * self.other_script > self.latin
    }

    /// For a text in Latin letters, the index of its language; one past the last for a long text in none
    /// of them.
    fn guess(&self) -> Option<usize> {
        let (best, count) =
            self.function_words.iter().enumerate().rev().max_by_key(|(_, count)| **count)?;
        if *count >= 2 && 8 * count >= self.latin {
            return Some(best);
        }
        (self.latin >= 20 && 25 * count < self.latin).then_some(LANGUAGES.len())
    }

    pub fn differs(&self, other: &Self) -> bool {
        match (self.is_other_script(), other.is_other_script()) {
            (false, false) => self.guess().zip(other.guess()).is_some_and(|(a, b)| a != b),
            (own, theirs) => own != theirs,
        }
    }
}

/// Whether the longer of two sorted lists has most words of the shorter.
pub fn mostly_overlap(one: &[Word], other: &[Word]) -> bool {
    let shared = one.iter().filter(|word| other.binary_search(word).is_ok()).count();
    2 * shared > one.len().min(other.len())
}
