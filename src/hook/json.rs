//! Adding to a JSON text and removing from it, with every other byte left as it is.

use std::ops::Range;

use serde_json::value::RawValue;

use crate::text::data::RawEntries;

const USUAL_INDENT: &str = "  ";

/// A value, and the whole text that it stands in.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a str,
    text: &'a str,
}

impl<'a> Node<'a> {
    pub fn parse(document: &'a str) -> serde_json::Result<Self> {
        let root: &RawValue = serde_json::from_str(document.trim_start_matches('\u{feff}'))?;
        Ok(Self { document, text: root.get() })
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.text.starts_with('[')
    }

    pub fn string(self) -> Option<String> {
        serde_json::from_str(self.text).ok()
    }

    pub fn line(self) -> usize {
        self.document[..self.span().start].matches('\n').count() + 1
    }

    /// Of two equal keys the last counts, as in JavaScript.
    pub fn get(self, key: &str) -> Option<Self> {
        let RawEntries(entries) = serde_json::from_str(self.text).ok()?;
        let is_it = |name: &RawValue| self.node(name).string().is_some_and(|name| name == key);
        entries.into_iter().rfind(|(name, _)| is_it(name)).map(|(_, value)| self.node(value))
    }

    /// The values of an object or an array. Anything else has none.
    pub fn children(self) -> Vec<Self> {
        let values = match serde_json::from_str(self.text) {
            Ok(RawEntries(entries)) => entries.into_iter().map(|(_, value)| value).collect(),
            Err(_) => serde_json::from_str::<Vec<_>>(self.text).unwrap_or_default(),
        };
        values.into_iter().map(|value| self.node(value)).collect()
    }

    fn node(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    /// Every `text` is borrowed from the document.
    fn span(self) -> Range<usize> {
        let start = self.text.as_ptr().addr() - self.document.as_ptr().addr();
        start..start + self.text.len()
    }

    /// The document with `member` at the end of this object or array, in the document's layout.
    /// Each tab in `member` is one level of indentation.
    pub fn with(self, member: &str) -> String {
        let (document, span) = (self.document, self.span());
        let close = span.end - 1;
        let last = document[..close].trim_end().len();
        let is_empty = last == span.start + 1;
        let (comma, rest) = if is_empty { ("", close) } else { (",", last) };
        let added = if is_empty || document[last..close].contains('\n') {
            let newline = if document.contains("\r\n") { "\r\n" } else { "\n" };
            let line = document[..span.start].rsplit('\n').next().unwrap_or_default();
            let outer = format!("{newline}{}", indentation(line));
            let unit = document.lines().map(indentation).find(|indent| !indent.is_empty());
            let unit = unit.unwrap_or(USUAL_INDENT);
            let lines =
                member.lines().map(|line| format!("{outer}{unit}{}", line.replace('\t', unit)));
            lines.chain(is_empty.then(|| outer.clone())).collect()
        } else {
            format!(" {}", member.replace(",\n", ", ").replace(['\n', '\t'], ""))
        };
        format!("{}{comma}{added}{}", &document[..last], &document[rest..])
    }

    /// The document without one of this node's children.
    pub fn without(self, child: Self) -> String {
        let (document, span, end) = (self.document, self.span(), child.span().end);
        let ends = self.children().into_iter().map(|sibling| sibling.span().end);
        let after_space = |at: usize| document.len() - document[at..].trim_start().len();
        let cut = match ends.filter(|&other| other < end).max() {
            Some(previous) => previous..end,
            None if after_space(end) == span.end - 1 => span.start + 1..span.end - 1,
            None => after_space(span.start + 1)..after_space(after_space(end) + ",".len()),
        };
        format!("{}{}", &document[..cut.start], &document[cut.end..])
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
mod tests {
    use super::Node;

    #[test]
    fn a_member_takes_the_layout_around_it_and_leaves_no_trace() {
        for (before, after) in [
            ("{}", "{\n  \"b\": [\n    2\n  ]\n}"),
            ("{\"a\": 1.0}\n", "{\"a\": 1.0, \"b\": [2]}\n"),
            (
                "\u{feff}{\r\n\t\"a\": 1\r\n}",
                "\u{feff}{\r\n\t\"a\": 1,\r\n\t\"b\": [\r\n\t\t2\r\n\t]\r\n}",
            ),
        ] {
            assert_eq!(Node::parse(before).unwrap().with("\"b\": [\n\t2\n]"), after);
            let root = Node::parse(after).unwrap();
            assert_eq!(root.without(root.get("b").unwrap()), before);
        }
    }

    #[test]
    fn any_item_can_be_removed() {
        let root = Node::parse("[ 1 , 2, 3 ]").unwrap();
        let left: Vec<_> = root.children().into_iter().map(|item| root.without(item)).collect();
        assert_eq!(left, ["[ 2, 3 ]", "[ 1, 3 ]", "[ 1 , 2 ]"]);
    }
}
