//! The arrays from which JavaScript makes tests, by `each` or in a loop. Their values tell which test
//! a filled-in title is from.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::{children, field, string_value, text_of, walk};
use crate::code::outline::Outline;
use crate::model::code::Mark;

#[derive(Clone, Copy)]
enum CaseTable {
    Empty,
    /// An entry of `Outline::tables`.
    Written(usize),
    /// It is computed or imported.
    Unknown,
}

#[derive(Default)]
pub struct Tables<'a> {
    /// The variables that were set to an array.
    named: FxHashMap<&'a str, CaseTable>,
    /// The places where such a name is declared or looped over. Any other use may add rows.
    plain_uses: FxHashSet<usize>,
    /// Where each open loop ends, and what it runs over.
    loops: Vec<(usize, CaseTable)>,
}

impl<'a> Tables<'a> {
    pub fn visit(&mut self, node: Node, outline: &mut Outline<'a>) {
        let text = outline.text;
        let part = |name| node.child_by_field_name(name);
        let looped = match node.kind() {
            _ if !outline.is_test_file => None,
            "for_in_statement" => part("right"),
            "call_expression" => part("function")
                .filter(|&function| matches!(field(function, "property", text), "forEach" | "map"))
                .and_then(|function| function.child_by_field_name("object")),
            "variable_declarator" => {
                let (Some(name), Some(value)) = (part("name"), part("value")) else { return };
                let table = self.read(value, outline);
                self.named.insert(text_of(name, text), table);
                self.plain_uses.insert(name.id());
                None
            }
            "identifier" if !self.plain_uses.contains(&node.id()) => {
                if let Some(table @ CaseTable::Empty) = self.named.get_mut(text_of(node, text)) {
                    *table = CaseTable::Unknown;
                }
                None
            }
            _ => None,
        };
        while self.loops.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        if let Some(rows) = looped {
            let table = self.read(rows, outline);
            self.loops.push((node.end_byte(), table));
        }
    }

    fn read(&mut self, mut rows: Node, outline: &mut Outline) -> CaseTable {
        let text = outline.text;
        if matches!(rows.kind(), "as_expression" | "satisfies_expression") {
            rows = rows.named_child(0).unwrap_or(rows);
        }
        if rows.kind() == "identifier" {
            self.plain_uses.insert(rows.id());
            return self.named.get(text_of(rows, text)).copied().unwrap_or(CaseTable::Unknown);
        }
        if rows.kind() != "array" {
            return CaseTable::Unknown;
        }
        if children(rows).is_empty() {
            return CaseTable::Empty;
        }
        let mut values = Vec::new();
        walk(rows, |node| {
            let is_word = matches!(node.kind(), "number" | "true" | "false" | "null" | "undefined");
            let value = string_value(node, text).or(is_word.then(|| text_of(node, text)));
            values.extend(value.map(String::from));
            matches!(node.kind(), "array" | "object" | "pair")
        });
        values.sort();
        values.dedup();
        outline.tables.push(values);
        CaseTable::Written(outline.tables.len() - 1)
    }

    /// Gives a test the table of its own `each`, or else that of the loop around it.
    pub fn fill(&mut self, test: usize, each: Option<Node>, outline: &mut Outline) {
        let own = each.map(|rows| self.read(rows, outline));
        match own.or(self.loops.last().map(|(_, table)| *table)) {
            Some(CaseTable::Empty) => outline.mark(test, Some(Mark::Unreachable)),
            Some(CaseTable::Written(table)) => outline.tests[test].table = Some(table),
            Some(CaseTable::Unknown) | None => {}
        }
    }
}
