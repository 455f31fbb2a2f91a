//! Bytes to text and back, for the encodings in which editors save files.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoding {
    charset: Charset,
    bom: bool,
    /// Lines end in a lone carriage return, which the text holds as a line feed.
    carriage_returns: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Charset {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
    /// UTF-8 with some invalid bytes, which cannot be written back.
    DamagedUtf8,
}

#[derive(Debug)]
pub struct Undecodable {
    pub line: usize,
    pub cause: &'static str,
}

impl Undecodable {
    fn after(read: &[u8], cause: &'static str) -> Self {
        Self { line: memchr::memchr_iter(b'\n', read).count() + 1, cause }
    }
}

/// The charset that the first bytes announce, and the length of its byte-order mark.
fn sniff(bytes: &[u8]) -> (Charset, usize) {
    match bytes {
        [0xEF, 0xBB, 0xBF, ..] => (Charset::Utf8, 3),
        [0xFF, 0xFE, ..] => (Charset::Utf16Le, 2),
        [0xFE, 0xFF, ..] => (Charset::Utf16Be, 2),
        [1..0x80, 0, 1..0x80, 0, ..] => (Charset::Utf16Le, 0),
        [0, 1..0x80, 0, 1..0x80, ..] => (Charset::Utf16Be, 0),
        _ => (Charset::Utf8, 0),
    }
}

pub fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), Undecodable> {
    decode_as(bytes, false)
}

/// As `decode`, but a few bytes that spoil UTF-8 become U+FFFD: the rest of a sentence still means the same.
pub fn decode_prose(bytes: Vec<u8>) -> Result<(String, Encoding), Undecodable> {
    decode_as(bytes, true)
}

fn decode_as(mut bytes: Vec<u8>, is_lenient: bool) -> Result<(String, Encoding), Undecodable> {
    let (charset, bom) = sniff(&bytes);
    bytes.drain(..bom);
    let (mut text, charset) = match charset {
        Charset::Utf16Le => (utf16(&bytes, UTF_16LE)?, charset),
        Charset::Utf16Be => (utf16(&bytes, UTF_16BE)?, charset),
        _ => eight_bit(bytes, bom > 0, is_lenient)?,
    };
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        let cause = "it holds a NUL byte, so it is not text in UTF-8, UTF-16 or Windows-1252";
        return Err(Undecodable::after(&text.as_bytes()[..at], cause));
    }
    let carriage_returns = !text.contains('\n') && text.contains('\r');
    if carriage_returns {
        text = text.replace('\r', "\n");
    }
    Ok((text, Encoding { charset, bom: bom > 0, carriage_returns }))
}

fn eight_bit(
    bytes: Vec<u8>,
    declared_utf8: bool,
    is_lenient: bool,
) -> Result<(String, Charset), Undecodable> {
    let error = match String::from_utf8(bytes) {
        Ok(text) => return Ok((text, Charset::Utf8)),
        Err(error) => error,
    };
    let bytes = error.as_bytes();
    // Windows-1252 can decode anything, so it must not be used to garble damaged UTF-8.
    if declared_utf8 || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
        /// With more than one byte in this many spoiled, the file is in some other encoding.
        const STRAY: usize = 50;
        let invalid: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
        if is_lenient && invalid * STRAY <= bytes.len() {
            return Ok((String::from_utf8_lossy(bytes).into_owned(), Charset::DamagedUtf8));
        }
        let read = &bytes[..error.utf8_error().valid_up_to()];
        return Err(Undecodable::after(read, "it is UTF-8, but this line holds invalid bytes"));
    }
    Ok((WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(), Charset::Windows1252))
}

fn utf16(bytes: &[u8], order: &'static encoding_rs::Encoding) -> Result<String, Undecodable> {
    let (text, is_broken) = order.decode_without_bom_handling(bytes);
    match text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| is_broken) {
        Some((read, _)) => Err(Undecodable::after(
            read.as_bytes(),
            "it is UTF-16, but this line holds a broken character",
        )),
        None => Ok(text.into_owned()),
    }
}

impl Encoding {
    /// Whether a file that starts with these bytes must be decoded before it is split into lines.
    pub fn hides_lines(start: &[u8]) -> bool {
        sniff(start).0 != Charset::Utf8 || (start.contains(&b'\r') && !start.contains(&b'\n'))
    }

    pub fn is_damaged(self) -> bool {
        self.charset == Charset::DamagedUtf8
    }

    /// The inverse of `decode`. `None` when the charset lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let mut text = if self.carriage_returns { text.replace('\n', "\r") } else { text.into() };
        if self.bom {
            text.insert(0, '\u{feff}');
        }
        match self.charset {
            Charset::DamagedUtf8 => None,
            Charset::Utf8 => Some(text.into_bytes()),
            Charset::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Charset::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Charset::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(&text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text_and_its_own_bytes_back() {
        let wide = |unit: fn(u16) -> [u8; 2], bom: &str| -> Vec<u8> {
            format!("{bom}# café —\n").encode_utf16().flat_map(unit).collect()
        };
        for bytes in [
            "# café —\n".into(),
            "\u{feff}# café —\n".into(),
            "# café —\r".into(),
            b"# caf\xe9 \x97\n".to_vec(),
            wide(u16::to_le_bytes, "\u{feff}"),
            wide(u16::to_be_bytes, "\u{feff}"),
            wide(u16::to_le_bytes, ""),
        ] {
            let (text, encoding) = decode(bytes.clone()).unwrap();
            assert_eq!(text, "# café —\n");
            assert_eq!(encoding.encode(&text), Some(bytes));
        }
    }

    #[test]
    fn damaged_text_names_its_line() {
        assert_eq!(decode(b"caf\xc3\xa9\nsecond \xff\n".to_vec()).unwrap_err().line, 2);
        assert_eq!(decode(b"one\ntwo\n\0".to_vec()).unwrap_err().line, 3);
        assert_eq!(decode(b"\xff\xfea\0\n\0\0\xd8".to_vec()).unwrap_err().line, 2);
    }
}
