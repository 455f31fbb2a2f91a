//! The words that negate, compare, oblige and hedge.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::terms::{Bound, Obligation, Sense};
use crate::text::phrases::is_among;

const PHRASES: &[(Sense, &str)] = &[
    (
        Sense::Negation,
        "not|no|never|none|neither|nothing|nobody|no one|nowhere|without|unless|non|no longer|except|other than|\
         !=|≠|\
         nicht|kein|keine|keinen|nie|niemals|ohne|pas|jamais|sans|aucun|aucune|nunca|sin|não|sem|\
         senza|mai|niet|geen|nooit|zonder|не|нет|без|不|没|未|无|な い|ま せ ん",
    ),
    (
        Sense::Denial,
        "leave out|leaves out|leaving out|left out|rather than|instead of|in place of|as opposed to|free of|free from|all but|\
         fail to|fails to|failed to|failing to|cease to|ceases to|turn off|turns off|turned off|\
         switch off|switches off|switched off",
    ),
    (Sense::Only, "only|solely|exclusively"),
    (
        Sense::Hedge,
        "some|most|mostly|usually|sometimes|often|occasionally|generally|typically|rarely|\
         seldom|majority|partly|partially|a few|subset|almost|nearly|where possible|when possible|if possible|\
         whenever possible|best effort",
    ),
    (Sense::Content, "most recent|most recently|the most"),
    (
        Sense::Bound(Bound::AtMost),
        "at most|up to|maximum|max|or less|or fewer|or lower|or below|and below|and under|or under|or earlier|or older|\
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
        "at least|minimum|min|or more|or greater|or higher|or above|and above|and up|and later|and higher|or over|or later|or newer|or longer|\
         greater than or equal to|more than or equal to|at or above|meets or exceeds|+|>=|≥|mindestens|\
         au moins|al menos|como mínimo|pelo menos|almeno|minstens|以 上|至 少",
    ),
    (
        Sense::Bound(Bound::Above),
        "more|greater|over|above|beyond|longer|larger|bigger|higher|later|slower|exceed|exceeds|\
         exceeded|exceeding|in excess of|outside|>",
    ),
    (Sense::Bound(Bound::Exactly), "exactly|precisely|equal to|equal|equals|=="),
    (
        Sense::Obligation(Obligation::Must),
        "must|shall|has to|have to|needs to|need to|required to|muss|müssen|doit|doivent|debe|deberá|\
         deve|moet|必 须",
    ),
    (Sense::Obligation(Obligation::Will), "will"),
    (Sense::Obligation(Obligation::Should), "should|ought to|sollte|devrait|debería|dovrebbe"),
    (
        Sense::Obligation(Obligation::Advised),
        "recommended|ideally|preferably|encouraged|advised|advisable|desirable",
    ),
    (
        Sense::Obligation(Obligation::May),
        "may|might|could|optionally|need not|not have to|not need to|not required to|kann|darf|peut|puede|può|pode|可 以",
    ),
    (Sense::Obligation(Obligation::Can), "can|able to|allowed to|permitted to"),
    (
        Sense::Filler,
        "the|a|an|of|to|and|or|nor|in|on|off|at|by|for|from|with|is|are|be|being|it|its|that|this|when|\
         then|given|if|as|each|every|any|all|always|has|have|had|was|were|been|into|than|\
         their|they|does|do|did|so|there|which|whether or not|not only|never again|without exception|after which|no matter|ne",
    ),
];

/// Function words that reverse a text when nothing else in it changes.
const SWITCHES: &[[&str; 2]] = &[
    ["and", "or"],
    ["all every each", "any"],
    ["to into", "from"],
    ["within by", "after"],
    ["before until", "when once upon while during if"],
    ["after", "while during until"],
    ["all every each both", "one either"],
];

static SENSES: LazyLock<FxHashMap<&str, &Sense>> = LazyLock::new(|| {
    let each = |(sense, phrases): &'static (Sense, &str)| {
        phrases.split('|').map(move |phrase| (phrase, sense))
    };
    PHRASES.iter().flat_map(each).collect()
});

/// `greater than or equal to`.
pub const LONGEST_PHRASE: usize = 5;

pub fn sense(phrase: &str) -> Option<Sense> {
    SENSES.get(phrase).map(|&sense| sense.clone())
}

pub fn are_switched(one: &str, other: &str) -> bool {
    let goes = |from, to| is_among(one, from) && is_among(other, to);
    SWITCHES.iter().any(|[a, b]| goes(a, b) || goes(b, a))
}
