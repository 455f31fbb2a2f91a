//! A block of HTML, as the tags that give it structure and the text between them.

use crate::text::phrases::is_among;
use crate::text::source::Span;

#[derive(Debug, PartialEq, Eq)]
pub enum HtmlPart {
    Open(Element, Span),
    Close(Element, Span),
    /// It may be Markdown: people and generators leave out the blank line that would make it so.
    Text(Span),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    List,
    Item,
    Heading(usize),
    Table,
    Row,
    Cell {
        is_header: bool,
    },
    /// It only sets its content apart: `<details>`, `<div>`, `<p>`.
    Other,
}

/// No tag is longer, which keeps a block of `<` linear.
const LONGEST_TAG: usize = 1000;

fn element(name: &str) -> Option<Element> {
    const OTHERS: &str = "details summary div p section article center blockquote thead tbody tfoot \
                          caption colgroup col dl dt dd hr figure";
    Some(match name.as_bytes() {
        b"ul" | b"ol" => Element::List,
        b"li" => Element::Item,
        b"table" => Element::Table,
        b"tr" => Element::Row,
        b"td" | b"th" => Element::Cell { is_header: name == "th" },
        [b'h', level @ b'1'..=b'6'] => Element::Heading(usize::from(level - b'0')),
        _ if is_among(name, OTHERS) => Element::Other,
        _ => return None,
    })
}

/// The name, in lower case, of the tag that `text` starts with, and the tag's length.
pub fn tag(text: &str) -> Option<(String, usize)> {
    let inside = text.strip_prefix('<')?;
    let inside = inside.strip_prefix('/').unwrap_or(inside);
    let name =
        inside.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"-_".contains(b)).count();
    let is_named = name > 0 && inside[name..].starts_with(['>', '/', ' ', '\t', '\r', '\n']);
    let end = text.bytes().take(LONGEST_TAG).position(|byte| byte == b'>').filter(|_| is_named)?;
    Some((inside[..name].to_ascii_lowercase(), end + 1))
}

/// How many columns or rows a cell covers, by the `colspan=` or `rowspan=` of its tag.
pub fn cell_span(tag: &str, attribute: &str) -> usize {
    let value = tag.split_once(attribute).map_or("", |(_, value)| value);
    let mut digits = value.trim_start_matches(['"', '\'']).split(|c: char| !c.is_ascii_digit());
    digits.next().and_then(|number| number.parse().ok()).unwrap_or(1)
}

/// Comments, scripts and preformatted text are left out.
pub fn parts(source: &str, block: Span) -> Vec<HtmlPart> {
    let (mut parts, mut text_start, mut at) = (Vec::new(), block.start, block.start);
    while let Some(next) = source[at..block.end].find(['<', '`']) {
        at += next;
        let rest = &source[at..block.end];
        let is_closing = rest.starts_with("</");
        let past = |end: &str| rest.find(end).map_or(rest.len(), |found| found + end.len());
        let (length, found) = match tag(rest) {
            _ if rest.starts_with("<!--") => (past("-->"), None),
            _ if rest.starts_with("<?") || rest.starts_with("<!") => (past(">"), None),
            Some((name, _)) if !is_closing && is_among(&name, "pre script style textarea") => {
                (past(&format!("</{name}>")), None)
            }
            Some((name, length)) if let Some(element) = element(&name) => (length, Some(element)),
            Some((_, length)) if stands_alone(&source[text_start..at], &rest[length..]) => {
                (length, Some(Element::Other))
            }
            _ => {
                at += code_len(rest).unwrap_or(1);
                continue;
            }
        };
        parts.push(HtmlPart::Text(Span::new(text_start, at)));
        let span = Span::new(at, at + length);
        let part = if is_closing { HtmlPart::Close } else { HtmlPart::Open };
        parts.extend(found.map(|element| part(element, span)));
        (text_start, at) = (span.end, span.end);
    }
    parts.push(HtmlPart::Text(Span::new(text_start, block.end)));
    parts.retain(
        |part| !matches!(part, HtmlPart::Text(span) if source[span.range()].trim().is_empty()),
    );
    parts
}

/// Any tag with a line to itself is a container, as `<Tabs>` is, or says nothing, as `<img>` does.
fn stands_alone(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    let after = after.trim_start_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n'))
        && (after.is_empty() || after.starts_with(['\r', '\n']))
}

/// The length of the code span or fence that `text` starts with. A tag in it is only quoted.
fn code_len(text: &str) -> Option<usize> {
    let ticks = text.bytes().take_while(|&byte| byte == b'`').count();
    let near = &text[ticks..text.floor_char_boundary(ticks + LONGEST_TAG)];
    (ticks > 0).then(|| near.find(&text[..ticks]).map_or(ticks, |end| end + 2 * ticks))
}
