//! Units of measure, each with what it measures and its size.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const SECOND: f64 = 1e3;
const HOUR: f64 = 3600.0 * SECOND;
const DAY: f64 = 24.0 * HOUR;
/// A twelfth of a year, so that 12 months are one.
const MONTH: f64 = 365.0 * DAY / 12.0;

const UNITS: &[(&str, f64, &str)] = &[
    ("time", 1e-6, "ns|nanosecond"),
    ("time", 1e-3, "µs|μs|us|microsecond"),
    ("time", 1.0, "ms|msec|millisecond|milli"),
    ("time", SECOND, "s|sec|second|sekunden|segundo|seconde|secondi|秒"),
    ("time", 60.0 * SECOND, "min|minute|minuten|minuto|minuti|分"),
    ("time", HOUR, "h|hr|hour|stunden|hora|heure|ore|時|小"),
    ("time", DAY, "d|day|calendar day|tage|tagen|día|dia|jour|giorni|日|天"),
    ("time", 7.0 * DAY, "wk|week|wochen|semana|semaine"),
    ("time", 14.0 * DAY, "fortnight"),
    ("time", MONTH, "month|calendar month|monate|meses|mois|mesi"),
    ("time", 12.0 * MONTH, "yr|year|jahre|año|ano|anni|年"),
    ("working time", 1.0, "business hour|working hour"),
    ("working time", 24.0, "business day|working day|workday|weekday"),
    ("size", 1.0, "bit"),
    ("size", 1e3, "kbit|kilobit"),
    ("size", 1e6, "mbit|megabit"),
    ("size", 1e9, "gbit|gigabit"),
    ("size", 8.0, "byte"),
    ("size", 8e3, "kb|kilobyte"),
    ("size", 8e6, "mb|megabyte"),
    ("size", 8e9, "gb|gigabyte"),
    ("size", 8e12, "tb|terabyte"),
    ("size", 8.0 * 1024.0, "kib|kibibyte"),
    ("size", 8.0 * 1024.0 * 1024.0, "mib|mebibyte"),
    ("size", 8.0 * 1024.0 * 1024.0 * 1024.0, "gib|gibibyte"),
    ("bandwidth", 1e3, "kbps"),
    ("bandwidth", 1e6, "mbps"),
    ("bandwidth", 1e9, "gbps"),
    ("frequency", 1.0, "hz|hertz"),
    ("frequency", 1e3, "khz|kilohertz"),
    ("frequency", 1e6, "mhz|megahertz"),
    ("frequency", 1e9, "ghz|gigahertz"),
    ("share", 1.0, "%|percent|per cent|pct"),
    ("dollars", 1.0, "cent"),
    ("dollars", 100.0, "$|dollar|usd"),
    ("euros", 1.0, "€|euro|eur"),
    ("pounds", 1.0, "£|pound|gbp|lb"),
    ("yen", 1.0, "¥|yen|jpy"),
    ("length", 1.0, "mm|millimetre|millimeter"),
    ("length", 10.0, "cm|centimetre|centimeter"),
    ("length", 25.4, "inch|inches"),
    ("length", 304.8, "ft|foot|feet"),
    ("length", 1e3, "metre|meter"),
    ("length", 1e6, "km|kilometre|kilometer"),
    ("length", 1_609_344.0, "mile"),
    // Minutes, metres or millions: the one thing certain is that it is no other unit.
    ("m", 1.0, "m"),
    ("mass", 1.0, "mg|milligram"),
    ("mass", 1e3, "g|gram"),
    ("mass", 1e6, "kg|kilogram"),
    ("volume", 1.0, "ml|millilitre|milliliter"),
    ("volume", 1e3, "l|litre|liter"),
    ("voltage", 1.0, "mv|millivolt"),
    ("voltage", 1e3, "v|volt"),
    ("celsius", 1.0, "c|celsius|degrees c|degrees celsius"),
    ("fahrenheit", 1.0, "f|fahrenheit|degrees f|degrees fahrenheit"),
    ("current", 1.0, "µa|μa|ua|microamp|microampere"),
    ("current", 1e3, "ma|milliamp|milliampere"),
    ("current", 1e6, "amp|ampere"),
    ("power", 1.0, "w|watt"),
    ("power", 1e3, "kw|kilowatt"),
    ("energy", 1.0, "wh|watt hour"),
    ("energy", 1e3, "kwh|kilowatt hour"),
    ("pressure", 1.0, "pa|pascal"),
    ("pressure", 1e2, "hpa|mbar|millibar"),
    ("pressure", 1e3, "kpa|kilopascal"),
    ("pressure", 6895.0, "psi"),
    ("pressure", 1e5, "bar"),
    ("pixels", 1.0, "px|pixel"),
    ("characters", 1.0, "char|character"),
    ("words", 1.0, "word"),
    ("lines", 1.0, "line"),
    ("tokens", 1.0, "token"),
];

pub type Unit = (&'static str, f64);

static UNIT_BY_NAME: LazyLock<FxHashMap<&str, Unit>> = LazyLock::new(|| {
    let named = |&(dimension, size, names): &(&'static str, f64, &'static str)| {
        names.split('|').map(move |name| (name, (dimension, size)))
    };
    UNITS.iter().flat_map(named).collect()
});

/// The unit that starts `words`, and how many of them it takes.
pub fn unit(words: &[&str]) -> Option<(Unit, usize)> {
    (1..=words.len().min(2)).rev().find_map(|len| {
        let name = words[..len].join(" ");
        let singular = name.strip_suffix('s').filter(|singular| singular.len() > 1);
        let found = UNIT_BY_NAME.get(name.as_str()).or_else(|| UNIT_BY_NAME.get(singular?));
        Some((*found?, len))
    })
}

/// Whether both are units of one thing, and of different sizes.
pub fn are_other_units(one: &str, other: &str) -> bool {
    let units = unit(&[one]).zip(unit(&[other]));
    units.is_some_and(|((one, _), (other, _))| one.0 == other.0 && one.1 != other.1)
}
