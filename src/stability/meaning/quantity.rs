//! Numbers with their units, so that `30 s`, `thirty seconds` and `half a minute` are one value.

use super::tokens::Token;
use super::units::{Unit, unit};

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// Without its unit. A version stays as it is written.
    pub amount: String,
    /// In the smallest unit of what it measures.
    pub value: String,
    /// What it measures. Empty for a count.
    pub dimension: &'static str,
    /// A word such as `one`, `first` or `daily`, which comes and goes as a sentence is rephrased.
    pub is_incidental: bool,
}

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                     fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
const SCALES: [(&str, f64); 6] = [
    ("dozen", 12.0),
    ("hundred", 1e2),
    ("thousand", 1e3),
    ("k", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
];
const COUNTS: [(&str, f64); 11] = [
    ("once", 1.0),
    ("single", 1.0),
    ("twice", 2.0),
    ("both", 2.0),
    ("double", 2.0),
    ("doubles", 2.0),
    ("doubled", 2.0),
    ("thrice", 3.0),
    ("triple", 3.0),
    ("triples", 3.0),
    ("tripled", 3.0),
];
const PERIODS: [(&str, &str); 7] = [
    ("hourly", "hour"),
    ("daily", "day"),
    ("nightly", "day"),
    ("weekly", "week"),
    ("monthly", "month"),
    ("yearly", "year"),
    ("annually", "year"),
];

/// `14:00`, `2 pm` or `noon`, in minutes since midnight, and how many words it takes.
fn time_of_day(words: &[&str]) -> Option<(f64, usize)> {
    let (hour, minute, is_clock) = match words[0].split_once(':') {
        Some((hour, minute)) if minute.len() == 2 => {
            (hour.parse().ok()?, minute.parse().ok()?, true)
        }
        _ if words[0] == "midnight" => return Some((0.0, 1)),
        _ if matches!(words[0], "noon" | "midday") => return Some((720.0, 1)),
        _ => (words[0].parse().ok().or(place(words[0], SMALL))?, 0.0, false),
    };
    let (hour, len): (f64, _) = match words[1..] {
        ["am", ..] => (hour % 12.0, 2),
        ["a", "m", ..] => (hour % 12.0, 3),
        ["in", "the", "morning", ..] => (hour % 12.0, 4),
        ["pm", ..] => (hour % 12.0 + 12.0, 2),
        ["p", "m", ..] => (hour % 12.0 + 12.0, 3),
        ["in", "the", "afternoon" | "evening", ..] => (hour % 12.0 + 12.0, 4),
        _ => is_clock.then_some((hour, 1))?,
    };
    Some((hour * 60.0 + minute, len))
}

fn place(word: &str, list: &str) -> Option<f64> {
    list.split(' ').position(|name| name == word).map(|index| index as f64)
}

fn lookup<T: Copy>(word: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(name, _)| *name == word).map(|(_, value)| *value)
}

/// Below a hundred, in words.
fn spelled(words: &[&str]) -> Option<(f64, usize)> {
    let first = words.first()?;
    let Some(tens) = place(first, TENS) else { return Some((place(first, SMALL)?, 1)) };
    let ones = words.get(1).and_then(|word| place(word, SMALL)).filter(|n| (1.0..10.0).contains(n));
    Some((20.0 + 10.0 * tens + ones.unwrap_or(0.0), 1 + usize::from(ones.is_some())))
}

/// The number that starts `words`, and how many of them it takes.
fn number(words: &[&str]) -> Option<(f64, usize)> {
    let scale = |at: usize| lookup(words.get(at)?, &SCALES);
    let (mut group, mut len) = match *words {
        ["-" | "−", digits, ..] => (-digits.replace([',', '_', ' '], "").parse::<f64>().ok()?, 2),
        [digits, ..] if digits.starts_with(|c: char| c.is_ascii_digit()) => {
            (digits.replace([',', '_', ' '], "").parse().ok()?, 1)
        }
        ["half", "a" | "an", ..] | ["a", "half", ..] => (0.5, 2),
        ["a", "quarter", "of", "a" | "an", ..] => (0.25, 4),
        ["a", "quarter", "hour", ..] => (0.25, 2),
        ["quarter", "hour", ..] => (0.25, 1),
        ["half", "hour" | "day" | "second", ..] => (0.5, 1),
        ["a", ..] if scale(1).is_some() => (1.0, 1),
        _ => spelled(words)?,
    };
    let mut total = 0.0;
    while let Some(factor) = scale(len) {
        (group, len) = (group * factor, len + 1);
        let joiner = usize::from(words.get(len) == Some(&"and"));
        if let Some((rest, more)) = spelled(&words[len + joiner..]) {
            if factor >= 1e3 {
                total += std::mem::take(&mut group);
            }
            (group, len) = (group + rest, len + joiner + more);
        }
    }
    let is_status = len == 1 && (200.0..600.0).contains(&group);
    match words[len..] {
        ["and", "a", "half", ..] => Some((total + group + 0.5, len + 3)),
        // The name of an HTTP status denies nothing.
        ["not", "found" | "modified" | "implemented" | "acceptable", ..]
        | ["no", "content", ..]
            if is_status =>
        {
            Some((group, len + 2))
        }
        ["method", "not", "allowed", ..] if is_status => Some((group, len + 3)),
        ["st" | "nd" | "rd" | "th" | "x" | "times", ..] => Some((total + group, len + 1)),
        _ => Some((total + group, len)),
    }
}

/// Rounded, since a tenth of a second is not exactly 100 ms in binary.
fn decimal(value: f64) -> String {
    let rounded = format!("{value:.14e}").parse().unwrap_or(value);
    rounded.to_string()
}

impl Quantity {
    fn new(amount: f64, (dimension, size): Unit, is_incidental: bool) -> Self {
        Self { amount: decimal(amount), value: decimal(amount * size), dimension, is_incidental }
    }

    /// The quantity that starts `tokens`, and how many of them it takes.
    pub fn read(tokens: &[Token]) -> Option<(Self, usize)> {
        /// `two hundred and fifty thousand five hundred and ten business days`.
        const LONGEST: usize = 12;
        const COUNT: Unit = ("", 1.0);
        let first = tokens.first()?;
        let own = tokens.iter().take(LONGEST).take_while(|token| token.clause == first.clause);
        let words: Vec<_> = own.map(|token| token.text.as_str()).collect();
        let word = words[0];
        if let ("$" | "€" | "£" | "¥", Some((amount, len))) = (word, number(&words[1..])) {
            return Some((Self::new(amount, unit(&[word])?.0, false), 1 + len));
        }
        if let Some((minutes, len)) = time_of_day(&words) {
            return Some((Self::new(minutes, ("time of day", 1.0), false), len));
        }
        if let Some((amount, len)) = number(&words) {
            let (unit, more) = unit(&words[len..]).unwrap_or((COUNT, 0));
            let is_incidental = more == 0 && matches!(words[..len], ["one" | "zero"]);
            return Some((Self::new(amount, unit, is_incidental), len + more));
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic) {
            let (amount, value) = (word.into(), word.into());
            let (unit, more) = unit(&words[1..]).unwrap_or((COUNT, 0));
            return Some((
                Self { amount, value, dimension: unit.0, is_incidental: false },
                1 + more,
            ));
        }
        if let "a" | "an" | "per" | "each" | "every" = word {
            let (unit, len) = unit(&words[1..]).filter(|(unit, _)| unit.0.ends_with("time"))?;
            return Some((Self::new(1.0, unit, true), 1 + len));
        }
        // `in seconds`, but not `the second`.
        if let Some((unit @ ("time" | "size", _), 1)) =
            unit(&[word]).filter(|_| word.len() > 2 && word.ends_with('s'))
        {
            return Some((Self::new(1.0, unit, true), 1));
        }
        if words.starts_with(&["the", "two"]) && unit(&words[2..]).is_none() {
            return Some((Self::new(2.0, COUNT, true), 2));
        }
        if matches!(word, "half" | "halve" | "halves" | "halved") {
            return Some((Self::new(50.0, unit(&["%"])?.0, true), 1));
        }
        if let Some(period) = lookup(word, &PERIODS) {
            return Some((Self::new(1.0, unit(&[period])?.0, true), 1));
        }
        let amount = lookup(word, &COUNTS).or_else(|| Some(place(word, ORDINALS)? + 1.0))?;
        Some((Self::new(amount, COUNT, true), 1))
    }

    /// Whether both say the same, though one may leave its unit to be understood.
    pub fn agrees(&self, other: &Self) -> bool {
        let is_vague = |quantity: &Self| matches!(quantity.dimension, "" | "m");
        let is_other_unit = [self, other].iter().any(|one| one.dimension == "m")
            && [self, other].iter().any(|one| !is_vague(one) && !one.is_minutes_or_metres());
        (self.dimension, &self.value) == (other.dimension, &other.value)
            || self.amount == other.amount && (is_vague(self) || is_vague(other)) && !is_other_unit
    }

    fn is_minutes_or_metres(&self) -> bool {
        let in_unit = |name| {
            let (unit, amount) = (unit(&[name])?.0, self.amount.parse().ok()?);
            Some(Self::new(amount, unit, self.is_incidental))
        };
        ["minute", "metre"].into_iter().any(|name| in_unit(name).as_ref() == Some(self))
    }

    /// Whether plain words can say it: `no`, `a`, `all`.
    pub fn has_synonym(&self) -> bool {
        matches!((self.value.as_str(), self.dimension), ("0", _) | ("1", "") | ("100", "share"))
    }
}
