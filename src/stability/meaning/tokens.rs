//! A text as lower-case words, numbers and signs.

use std::ops::Range;

use crate::model::wording::is_unspaced;

#[derive(Debug)]
pub struct Token {
    pub text: String,
    pub span: Range<usize>,
    /// Counts the punctuation before it.
    pub clause: usize,
}

/// In `SHA-256` the number is a fact. In any other word of that shape it names another item.
const STANDARDS: [&str; 12] =
    ["AES", "ECMA", "HTTP", "IEC", "IEEE", "ISO", "RFC", "RSA", "SHA", "SSL", "TLS", "UTF"];
/// IDs that are written without a hyphen.
const JOINED_IDS: [&str; 8] = ["AC", "C", "D", "FR", "NFR", "T", "UC", "US"];

/// The length of the ID that starts `text`. Renumbering changes those, and not what a text says.
fn id_len(text: &str) -> Option<usize> {
    let (prefix, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_uppercase).count());
    let is_id = match rest.starts_with(['-', '_']) {
        true => prefix.len() > 1 && !STANDARDS.contains(&prefix),
        false => JOINED_IDS.contains(&prefix),
    };
    /// No ID is longer, and the bound keeps a long run of such letters linear.
    const LONGEST: usize = 64;
    let in_id = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    let tail = &rest[..rest.bytes().take(LONGEST).take_while(in_id).count()];
    let tail = tail.trim_end_matches('.');
    let first = tail.bytes().find(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase());
    (is_id && first.is_some_and(|byte| byte.is_ascii_digit())).then(|| prefix.len() + tail.len())
}

/// `1,000`, `1.5`, `1.2.3` and `09:30` are one token each.
fn number_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits = |from: usize| bytes[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut end = digits(0);
    while let Some(joiner @ (b'.' | b',' | b':' | b'_')) = bytes.get(end) {
        match (joiner, digits(end + 1)) {
            (_, 0) | (b',' | b'_', 1 | 2 | 4..) => break,
            (_, more) => end += 1 + more,
        }
    }
    end
}

/// The sign that starts `text`, unless it belongs to an arrow or a `<placeholder>`.
fn sign(text: &str, before: Option<char>) -> Option<&str> {
    let pair = ["<=", ">=", "==", "!="].into_iter().find(|pair| text.starts_with(pair));
    let first = text.chars().next()?;
    let (own, rest) = text.split_at(first.len_utf8());
    let has_number = rest.starts_with(|c: char| c.is_ascii_digit() || "$€£".contains(c));
    let is_spaced = before.is_none_or(|c| c.is_whitespace() || c == '(');
    let counts = match first {
        '<' | '>' => {
            !matches!(before, Some('-' | '='))
                && (has_number || is_spaced && rest.starts_with(char::is_whitespace))
        }
        '-' | '−' => is_spaced && has_number,
        '+' => before.is_some_and(|c| c.is_ascii_digit() || c == '%'),
        _ => "≤≥≠%$€£¥§#".contains(first),
    };
    pair.or(counts.then_some(own))
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut found: Vec<Token> = Vec::new();
    let (mut at, mut clause) = (0, 0);
    while let Some(first) = text[at..].chars().next() {
        let (rest, before) = (&text[at..], text[..at].chars().next_back());
        let starts_word = !before.is_some_and(char::is_alphanumeric);
        if let Some(len) = starts_word.then(|| id_len(rest)).flatten() {
            at += len;
            continue;
        }
        let is_letter = |c: char| c.is_alphabetic() && !is_unspaced(c);
        let len = match first {
            '0'..='9' => number_len(rest),
            _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            _ if first.is_alphanumeric() => first.len_utf8(),
            _ => sign(rest, before).map_or(0, str::len),
        };
        if len == 0 {
            at += first.len_utf8();
            let is_inside_word = text[at..].starts_with(char::is_alphanumeric);
            let is_stop =
                ",;()—、。，".contains(first) || ".:!?".contains(first) && !is_inside_word;
            clause += usize::from(is_stop);
            continue;
        }
        let token = Token { text: rest[..len].to_lowercase(), span: at..at + len, clause };
        at += len;
        add(&mut found, token, before);
    }
    found
}

fn add(found: &mut Vec<Token>, mut token: Token, before: Option<char>) {
    let last = found.last_mut().filter(|last| last.clause == token.clause);
    match (last, token.text.as_str()) {
        (Some(last), "t") if matches!(before, Some('\'' | '’')) && last.text.ends_with('n') => {
            last.text = match last.text.as_str() {
                "can" => "can",
                "won" => "will",
                "shan" => "shall",
                verb => &verb[..verb.len() - 1],
            }
            .into();
            token = Token {
                text: "not".into(),
                span: last.span.start..token.span.end,
                clause: last.clause,
            };
        }
        (_, "s") if matches!(before, Some('\'' | '’')) => return,
        (_, "cannot") => {
            found.push(Token { text: "can".into(), span: token.span.clone(), ..token });
            token.text = "not".into();
        }
        _ => {}
    }
    found.push(token);
}
