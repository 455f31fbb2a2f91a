//! Comments, found without a grammar.

use crate::text::source::Span;

pub struct CommentSyntax {
    line: &'static [&'static str],
    block: &'static [(&'static str, &'static str)],
}

const C_BLOCK: (&str, &str) = ("/*", "*/");

pub static SLASHES: CommentSyntax = CommentSyntax { line: &["//"], block: &[C_BLOCK] };
pub static PHP: CommentSyntax = CommentSyntax { line: &["//", "# "], block: &[C_BLOCK] };
pub static MARKUP: CommentSyntax =
    CommentSyntax { line: &["//"], block: &[C_BLOCK, ("<!--", "-->")] };
pub static HASH: CommentSyntax = CommentSyntax { line: &["#"], block: &[("<#", "#>")] };
pub static DASHES: CommentSyntax =
    CommentSyntax { line: &["--"], block: &[("--[[", "]]"), ("{-", "-}"), C_BLOCK] };
pub static SEMICOLON: CommentSyntax = CommentSyntax { line: &[";"], block: &[] };
pub static PERCENT: CommentSyntax = CommentSyntax { line: &["%"], block: &[] };
/// Tags and titles are prose too.
pub static GHERKIN: CommentSyntax =
    CommentSyntax { line: &["#", "@", "Feature:", "Scenario"], block: &[] };

/// The length of the string that starts `rest`. A quote that its line does not close is none: it is
/// an apostrophe, a lifetime or a prime.
fn string_len(rest: &[u8]) -> Option<usize> {
    let quote = *rest.first().filter(|quote| b"\"'`".contains(quote))?;
    if rest.starts_with(&[quote; 3]) {
        return Some(
            memchr::memmem::find(&rest[3..], &[quote; 3]).map_or(rest.len(), |end| end + 6),
        );
    }
    let mut at = 1;
    loop {
        match *rest.get(at)? {
            b'\\' => at += 2,
            b'\n' => return None,
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

impl CommentSyntax {
    /// What starts a comment of one line.
    pub fn opener(&self) -> &'static str {
        self.line[0]
    }

    fn len_at(&self, rest: &[u8]) -> Option<usize> {
        let opens = |open: &str| rest.starts_with(open.as_bytes());
        if let Some((open, close)) = self.block.iter().find(|(open, _)| opens(open)) {
            let end = memchr::memmem::find(&rest[open.len()..], close.as_bytes());
            return Some(end.map_or(rest.len(), |end| open.len() + end + close.len()));
        }
        let is_line = self.line.iter().any(|open| opens(open));
        is_line.then(|| memchr::memchr(b'\n', rest).unwrap_or(rest.len()))
    }

    pub fn find(&self, text: &str) -> Vec<Span> {
        let (bytes, mut at, mut found) = (text.as_bytes(), 0, Vec::new());
        while at < bytes.len() {
            // `\"`, `$#` and `https://` open nothing.
            let is_inert = at > 0 && matches!(bytes[at - 1], b'\\' | b'$' | b':');
            if let Some(len) = self.len_at(&bytes[at..]).filter(|_| !is_inert) {
                found.push(Span::new(at, at + len));
                at += len;
            } else if at > 0 && bytes[at - 1] == b'\\' {
                at += 1;
            } else {
                at += string_len(&bytes[at..]).unwrap_or(1);
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(comments: &CommentSyntax, text: &'a str) -> Vec<&'a str> {
        comments.find(text).into_iter().map(|span| &text[span.range()]).collect()
    }

    #[test]
    fn a_marker_inside_a_string_opens_no_comment() {
        let text =
            "a(\"// no\", '\\'') // yes\nb = \"\"\"\n// no\n\"\"\" /* two\nlines */ it's\n// last";
        assert_eq!(found(&SLASHES, text), ["// yes", "/* two\nlines */", "// last"]);
        assert_eq!(found(&HASH, "echo $# \"#{a}\" # é"), ["# é"]);
    }
}
