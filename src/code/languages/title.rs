//! The title that an expression gives a test.

use tree_sitter::Node;

use super::{children, children_of, field, span, text_of};
use crate::code::outline::Outline;
use crate::model::code::{TestKind, Title};
use crate::text::source::Span;

/// Opens a test whose title is the value of `title`. In a `template`, `%i` and `$name` are filled in.
pub fn open(
    outline: &mut Outline,
    kind: TestKind,
    title: Node,
    extent: Span,
    template: bool,
) -> usize {
    let text = outline.text;
    let (mut parts, mut literals) = (vec![String::new()], Vec::new());
    let mut pending = vec![(title, template)];
    while let Some((node, template)) = pending.pop() {
        let whole = span(node, text);
        match node.kind() {
            "string" | "template_string" | "interpreted_string_literal" | "raw_string_literal" => {
                literals.push(whole);
                let holes =
                    children(node).into_iter().filter(|c| c.kind() == "template_substitution");
                let backslash = if node.kind() == "raw_string_literal" { r"\\" } else { r"\" };
                let inside = |from, to| text.get(from..to).unwrap_or("").replace('\\', backslash);
                let mut from = whole.start + 1;
                for hole in holes {
                    append(&mut parts, &inside(from, hole.start_byte()), template);
                    parts.push(String::new());
                    from = hole.end_byte();
                }
                append(&mut parts, &inside(from, whole.end.saturating_sub(1)), template);
            }
            "binary_expression" if field(node, "operator", text) == "+" => {
                pending.extend(children(node).into_iter().rev().map(|side| (side, template)));
            }
            "call_expression" if field(node, "function", text) == "fmt.Sprintf" => {
                pending
                    .extend(children_of(node, "arguments").first().map(|&format| (format, true)));
            }
            // `describe(Cart, …)` is named after the class.
            "identifier" if node == title && is_class_name(text_of(node, text)) => {
                parts = vec![text_of(node, text).into()]
            }
            _ => parts.push(String::new()),
        }
    }
    let test = outline.open(kind, Title(parts), span(title, text).start, extent);
    literals.into_iter().for_each(|literal| outline.write(literal, Some(test)));
    test
}

fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// Adds the inside of a string literal to the last part, and starts a part at each placeholder.
fn append(parts: &mut Vec<String>, literal: &str, template: bool) {
    let mut chars = literal.chars().peekable();
    while let Some(c) = chars.next() {
        let plain = match (c, chars.peek()) {
            ('\\', Some('n' | 't' | 'r')) => chars.next().map(|_| ' '),
            ('\\', Some('u' | 'x')) => {
                chars.next();
                while chars.next_if(|c| c.is_ascii_hexdigit() || "{}".contains(*c)).is_some() {}
                None
            }
            ('\\', Some(_)) => chars.next(),
            ('%', Some('%')) if template => chars.next(),
            ('%', Some(next))
                if template && (next.is_ascii_alphanumeric() || "#$+.".contains(*next)) =>
            {
                while chars.next_if(|c| c.is_ascii_digit() || "+.".contains(*c)).is_some() {}
                chars.next();
                None
            }
            ('$', Some(next)) if template && (next.is_alphanumeric() || *next == '#') => {
                while chars.next_if(|c| c.is_alphanumeric() || "#_.".contains(*c)).is_some() {}
                None
            }
            _ => Some(c),
        };
        match (plain, parts.last_mut()) {
            (Some(c), Some(last)) => last.push(c),
            _ => parts.push(String::new()),
        }
    }
}
