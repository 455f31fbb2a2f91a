//! The words that negate, compare and oblige, and those that are each other's opposites.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::terms::{Bound, Obligation, Sense, root};

const PHRASES: &[(Sense, &str)] = &[
    (
        Sense::Negation,
        "not|no|never|none|neither|nothing|nobody|no one|nowhere|without|unless|non|no longer|!=|≠|\
         nicht|kein|keine|keinen|nie|niemals|ohne|pas|jamais|sans|aucun|aucune|nunca|sin|não|sem|\
         senza|mai|niet|geen|nooit|zonder|не|нет|без|不|没|未|无|な い|ま せ ん",
    ),
    (Sense::Only, "only|solely|exclusively"),
    (
        Sense::Bound(Bound::AtMost),
        "at most|up to|maximum|max|or less|or fewer|or lower|or below|or under|or earlier|or older|\
         no longer than|less than or equal to|at or below|at or under|capped at|limited to|<=|≤|höchstens|\
         au plus|como máximo|no máximo|al massimo|hoogstens|以 下|以 内|最 多",
    ),
    (Sense::Bound(Bound::Within), "within"),
    (
        Sense::Bound(Bound::Below),
        "less|fewer|under|below|beneath|shorter|smaller|lower|earlier|sooner|faster|<|未 満",
    ),
    (
        Sense::Bound(Bound::AtLeast),
        "at least|minimum|min|or more|or greater|or higher|or above|or over|or later|or newer|or longer|\
         greater than or equal to|more than or equal to|at or above|meets or exceeds|+|>=|≥|mindestens|\
         au moins|al menos|como mínimo|pelo menos|almeno|minstens|以 上|至 少",
    ),
    (
        Sense::Bound(Bound::Above),
        "more|greater|over|above|beyond|longer|larger|bigger|higher|later|slower|exceed|exceeds|\
         exceeded|exceeding|in excess of|outside|>",
    ),
    (Sense::Bound(Bound::Exactly), "exactly|precisely|equal to|equals|=="),
    (
        Sense::Obligation(Obligation::Must),
        "must|shall|has to|have to|needs to|need to|required to|muss|müssen|doit|doivent|debe|deberá|\
         deve|moet|必 须",
    ),
    (Sense::Obligation(Obligation::Will), "will"),
    (Sense::Obligation(Obligation::Should), "should|ought to|sollte|devrait|debería|dovrebbe"),
    (
        Sense::Obligation(Obligation::May),
        "may|might|could|optionally|need not|kann|darf|peut|puede|può|pode|可 以",
    ),
    (Sense::Obligation(Obligation::Can), "can|able to|allowed to|permitted to"),
    (
        Sense::Filler,
        "the|a|an|of|to|and|or|nor|in|on|off|at|by|for|from|with|is|are|be|being|it|its|that|this|when|\
         then|given|if|as|each|every|any|all|some|always|sometimes|has|have|had|was|were|been|into|than|\
         their|they|does|do|did|so|there|which|whether or not|not only|no matter|ne",
    ),
];

/// Each pair of sides, with the first the one that affirms.
const OPPOSITES: &[[&str; 2]] = &[
    [
        "accept allow permit grant approve admit",
        "reject deny denied refuse block forbid forbidden prohibit prevent decline disallow revoke",
    ],
    ["succeed success pass", "fail failure"],
    ["enable activate", "disable deactivate"],
    ["show shown display visible reveal", "hide hidden suppress conceal"],
    ["include contain", "exclude omit omitted lack"],
    ["add insert create keep kept retain preserve", "remove delete drop discard"],
    ["keep kept retain preserve", "overwrite overwritten lose lost"],
    ["present exist found", "absent absence missing"],
    ["true yes", "false"],
    ["start begin resume continue proceed", "stop end halt abort pause"],
    ["open opened", "close"],
    ["required mandatory", "optional"],
    ["same identical match", "different differ"],
    ["run execute process", "skip ignore"],
    ["online", "offline"],
    ["full", "empty"],
    ["continue proceed", "fail block exit crash terminate"],
    ["keep kept retain preserve", "clear reset replace strip"],
    ["send sent", "withhold withheld"],
    ["honour honor respect enforce apply", "ignore bypass"],
    ["required mandatory", "forbidden prohibited"],
    ["public", "private"],
    ["automatic", "manual"],
    ["synchronous sync", "asynchronous async"],
    ["inclusive", "exclusive"],
    ["encrypted", "plaintext"],
];

/// Opposites of which neither is a way to say `not`.
const CONTRASTS: &[[&str; 2]] = &[
    ["before prior", "after"],
    ["first", "last"],
    ["parallel concurrent", "sequential serial"],
    ["increase raise increment", "decrease reduce decrement"],
    ["ascending", "descending"],
    ["newest latest newer", "oldest earliest older"],
    ["high highest", "low lowest"],
    ["largest longest most", "smallest shortest least"],
    ["top", "bottom"],
    ["positive", "negative"],
    ["inside internal", "external"],
    ["local", "remote global"],
    ["absolute", "relative"],
    ["append", "prepend"],
    ["attach", "detach"],
    ["acquire", "release"],
    ["import", "export"],
    ["upload", "download"],
    ["encrypt", "decrypt"],
    ["read", "write"],
    ["clean", "dirty"],
    ["temporary", "permanent"],
    ["warning", "error"],
];

/// Function words that reverse a text when nothing else in it changes.
const SWITCHES: &[[&str; 2]] = &[
    ["and", "or"],
    ["all every each", "any some"],
    ["always", "sometimes"],
    ["on", "off"],
    ["within", "after"],
    ["has have", "lacks lack"],
];

/// Words with which a rewording says `not` in another way, besides the second sides above.
const DENIALS: &str = "avoid free instead rather except until regardless irrespective independent \
                       bypass zero alone remain stay leave left silent withhold refrain barred \
                       outside exempt intact nil null cease gone down clean still other just \
                       only restrict abandon cancel yet pending \
                       before";
const NEGATING_PREFIXES: [&str; 9] = ["un", "in", "im", "il", "ir", "dis", "de", "mis", "non"];

static SENSES: LazyLock<FxHashMap<&str, &Sense>> = LazyLock::new(|| {
    let each = |(sense, phrases): &'static (Sense, &str)| {
        phrases.split('|').map(move |phrase| (phrase, sense))
    };
    PHRASES.iter().flat_map(each).collect()
});

const _: () = assert!(OPPOSITES.len() + CONTRASTS.len() <= u64::BITS as usize);

/// For each root, a bit for each pair in whose first side it is, and the same for the second sides.
static SIDES: LazyLock<FxHashMap<&str, [u64; 2]>> = LazyLock::new(|| {
    let mut sides: FxHashMap<_, [u64; 2]> = FxHashMap::default();
    for (index, pair) in OPPOSITES.iter().chain(CONTRASTS).enumerate() {
        for (side, words) in pair.iter().enumerate() {
            words
                .split(' ')
                .for_each(|word| sides.entry(root(word)).or_default()[side] |= 1 << index);
        }
    }
    sides
});

/// `greater than or equal to`.
pub const LONGEST_PHRASE: usize = 5;

pub fn sense(phrase: &str) -> Option<Sense> {
    SENSES.get(phrase).map(|&sense| sense.clone())
}

fn sides(word: &str) -> [u64; 2] {
    SIDES.get(root(word)).copied().unwrap_or_default()
}

/// What `word` would deny if its start is a prefix, as in `invalid`.
fn unprefixed(word: &str) -> impl Iterator<Item = &str> {
    /// Shorter rests are chance: `unit`, `into`, `demo`.
    const SHORTEST: usize = 3;
    let rests = NEGATING_PREFIXES.iter().filter_map(move |prefix| word.strip_prefix(prefix));
    rests.filter(|rest| rest.len() >= SHORTEST)
}

pub fn are_opposite(one: &str, other: &str) -> bool {
    let ([one_for, one_against], [other_for, other_against]) = (sides(one), sides(other));
    let denies = |word, plain| unprefixed(word).any(|rest| root(rest) == root(plain));
    one_for & other_against != 0
        || one_against & other_for != 0
        || denies(one, other)
        || denies(other, one)
}

pub fn are_switched(one: &str, other: &str) -> bool {
    let has = |side: &str, word| side.split(' ').any(|own| own == word);
    SWITCHES.iter().any(|[a, b]| has(a, one) && has(b, other) || has(b, one) && has(a, other))
}

/// Whether it may carry a negation by itself.
pub fn may_deny(word: &str) -> bool {
    sides(word)[1] & ((1 << OPPOSITES.len()) - 1) != 0
        || word.ends_with("less")
        || ["un", "non", "dis", "im", "ina", "inc", "inv"]
            .iter()
            .any(|start| word.starts_with(start))
        || DENIALS.split(' ').any(|denial| root(denial) == root(word))
}

/// `A before B` is `B after A`, so these are opposites only when the same thing follows.
pub fn is_relation(word: &str) -> bool {
    matches!(word, "before" | "prior" | "after")
}
