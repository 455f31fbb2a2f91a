//! Which words are each other's opposites, and which say `not` by themselves.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::phrases::is_among;

/// How surely a word says `not`.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Denial {
    #[default]
    None,
    /// It may be how a rewording puts a `not`: `stays`, for `does not change`.
    Possible,
    /// It may also put the `not` of a word that stays: `stops sending`, `error-free`.
    Likely,
    /// It turns round what it acts on: `omits`, `unable`.
    Firm,
}

/// Words with which a rewording may say `not`, and that have no opposite.
const EVASIONS: &str = "instead rather zero alone remain stay leave left intact nil null \
                        gone down clean still other just restrict abandon yet pending \
                        away out apart against";
/// Those that may deny a word that follows or precedes them.
const GOVERNING: &str = "until free impossible block stop cease fail exempt";
const NEGATING_PREFIXES: [&str; 12] =
    ["un", "in", "im", "il", "ir", "dis", "de", "mis", "non", "anti", "counter", "ab"];
const PREFIX_PAIRS: [(&str, &str); 14] = [
    ("in", "de"),
    ("in", "ex"),
    ("im", "ex"),
    ("in", "out"),
    ("en", "de"),
    ("en", "dis"),
    ("up", "down"),
    ("on", "off"),
    ("over", "under"),
    ("pre", "post"),
    ("max", "min"),
    ("super", "sub"),
    ("inter", "intra"),
    ("uni", "bi"),
];
/// Shorter rests are chance: `unit`, `into`, `demo`.
const SHORTEST_ROOT: usize = 3;

#[derive(Default)]
struct Entry {
    /// The lines of the table that have the word, each with the side that it is on.
    sides: Vec<(usize, bool)>,
    denial: Denial,
}

static TABLE: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| {
    let mut table: FxHashMap<_, Entry> = FxHashMap::default();
    let lines = include_str!("opposites.txt").lines().filter(|line| !line.starts_with('#'));
    for (index, line) in lines.enumerate() {
        let (mut is_second, mut denial) = (false, Denial::None);
        for word in line.split_whitespace() {
            match word {
                "!" => (is_second, denial) = (true, Denial::Firm),
                "-" => (is_second, denial) = (true, Denial::Possible),
                "/" => is_second = true,
                _ => {
                    let entry = table.entry(word).or_default();
                    entry.sides.push((index, is_second));
                    entry.denial = entry.denial.max(denial);
                }
            }
        }
    }
    table
});

/// The word, and each plain form that it may be an inflection of.
fn forms(word: &str) -> impl Iterator<Item = String> {
    const ENDINGS: &[(&str, &str)] = &[
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ed", ""),
        ("ed", "e"),
        ("ied", "y"),
        ("ing", ""),
        ("ing", "e"),
        ("ly", ""),
        ("ally", ""),
        ("lly", "ll"),
        ("ion", ""),
        ("ion", "e"),
        ("ation", ""),
        ("ation", "e"),
        ("er", ""),
        ("er", "e"),
        ("ier", "y"),
        ("est", ""),
        ("est", "e"),
        ("iest", "y"),
    ];
    let plain = ENDINGS.iter().filter_map(move |(ending, plain)| {
        let root = word.strip_suffix(ending)?;
        (ending.is_empty() || root.len() + plain.len() >= SHORTEST_ROOT)
            .then(|| format!("{root}{plain}"))
    });
    let undoubled = ["ed", "ing"].into_iter().filter_map(move |ending| {
        let root = word.strip_suffix(ending)?;
        let [.., a, b] = root.as_bytes() else { return None };
        (a == b && a.is_ascii()).then(|| root[..root.len() - 1].to_owned())
    });
    plain.chain(undoubled)
}

fn entries(word: &str) -> impl Iterator<Item = &'static Entry> {
    forms(word).filter_map(|form| TABLE.get(form.as_str()))
}

/// What `word` would deny if its start is a prefix, as in `invalid`.
fn unprefixed(word: &str) -> impl Iterator<Item = &str> {
    let rests = NEGATING_PREFIXES.iter().filter_map(move |prefix| word.strip_prefix(prefix));
    rests.filter(|rest| rest.len() >= SHORTEST_ROOT)
}

/// The sides of the table that a word is on. `unapproved` is across from `approved`.
fn sides(word: &str) -> Vec<(usize, bool)> {
    let of = |word| entries(word).flat_map(|entry| entry.sides.iter().copied());
    let own: Vec<_> = of(word).collect();
    let rest = ["un", "in", "im", "non"].iter().find_map(|prefix| word.strip_prefix(prefix));
    match rest.filter(|_| own.is_empty()) {
        Some(rest) => of(rest).map(|(line, side)| (line, !side)).collect(),
        None => own,
    }
}

fn is_same(one: &str, other: &str) -> bool {
    forms(one).any(|form| forms(other).any(|own| own == form))
}

/// `inflates` and `deflates`, or `overpaid` and `underpaid`.
fn have_opposite_prefixes(one: &str, other: &str) -> bool {
    PREFIX_PAIRS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).any(|(a, b)| {
        let rests = one.strip_prefix(a).zip(other.strip_prefix(b));
        rests.is_some_and(|(one, other)| one.len() > SHORTEST_ROOT && is_same(one, other))
    })
}

pub fn are_opposite(one: &str, other: &str) -> bool {
    let denies = |word, plain| {
        unprefixed(word).chain(word.strip_suffix("less")).any(|rest| is_same(rest, plain))
    };
    let across = sides(other);
    denies(one, other)
        || denies(other, one)
        || have_opposite_prefixes(one, other)
        || sides(one).iter().any(|&(line, side)| across.contains(&(line, !side)))
}

/// Whether the table has them on one side and never across from each other, and both or neither deny.
pub fn are_alike(one: &str, other: &str) -> bool {
    let beside = sides(other);
    sides(one).iter().any(|side| beside.contains(side))
        && !are_opposite(one, other)
        && (denial(one) == Denial::Firm) == (denial(other) == Denial::Firm)
}

pub fn denial(word: &str) -> Denial {
    let forms: Vec<_> = forms(word).collect();
    let is_form_of = |words| forms.iter().any(|form| is_among(form, words));
    let listed = forms.iter().filter_map(|form| Some(TABLE.get(form.as_str())?.denial)).max();
    let is_prefixed = listed.is_none()
        && unprefixed(word).any(|rest| rest.ends_with("ble") || entries(rest).next().is_some());
    let is_marked = is_prefixed || word.ends_with("less") || is_form_of(EVASIONS);
    let governs = word.starts_with("un") || is_form_of(GOVERNING);
    listed.unwrap_or_default().max(match () {
        _ if governs => Denial::Likely,
        _ if is_marked => Denial::Possible,
        _ => Denial::None,
    })
}

/// `A before B` is `B after A`, so these are opposites only when the same thing follows.
pub fn is_relation(word: &str) -> bool {
    is_among(word, "before until prior after following follows precedes preceding ahead")
}
