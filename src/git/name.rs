//! File names as text. Git and Unix allow any bytes, and two names must never become one.
//!
//! A byte that is not UTF-8 is written as U+FFFD and its two hex digits, which can be read back.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;

const MARK: char = char::REPLACEMENT_CHARACTER;

/// The byte whose digits `text` starts with.
fn leading_byte(text: &str) -> Option<u8> {
    let is_digit = |c: char| matches!(c, '0'..='9' | 'A'..='F');
    let digits = text.get(..2).filter(|digits| digits.chars().all(is_digit))?;
    u8::from_str_radix(digits, 16).ok()
}

pub fn text(name: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(name)
        && (text.is_ascii() || !text.contains(MARK))
    {
        return text.into();
    }
    let escaped =
        |bytes: &[u8]| -> String { bytes.iter().map(|byte| format!("{MARK}{byte:02X}")).collect() };
    let mut text = String::new();
    for chunk in <[u8]>::utf8_chunks(name) {
        let mut parts = chunk.valid().split(MARK);
        text.extend(parts.next());
        for part in parts {
            // A name's own U+FFFD must not pass for an escape.
            match leading_byte(part) {
                Some(_) => text += &escaped(MARK.to_string().as_bytes()),
                None => text.push(MARK),
            }
            text += part;
        }
        text += &escaped(chunk.invalid());
    }
    text.into()
}

pub fn bytes(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.as_bytes().into();
    }
    let mut parts = text.split(MARK);
    let mut name = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match leading_byte(part) {
            Some(byte) => name.extend([byte].into_iter().chain(part[2..].bytes())),
            None => name.extend(format!("{MARK}{part}").bytes()),
        }
    }
    name.into()
}

/// A path of this system, with `/` between its parts.
pub fn of_path(path: &Path) -> String {
    let text = text(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// Where a path of the project is on disk.
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    root.join(bytes(path).to_path_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_can_be_read_back() {
        let own_mark = "a\u{fffd}E9 \u{fffd}.md".as_bytes();
        for name in [b"caf\xe9.md", &b"\xff\xfeAB"[..], "é.md".as_bytes(), own_mark] {
            assert_eq!(&*bytes(&text(name)), name);
        }
        assert_eq!(text(b"caf\xe9.md"), "caf\u{fffd}E9.md");
    }
}
