//! Go: test functions, `t.Run`, and the rows of a table that it runs.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::hollow::has_hollow_body;
use super::{children, children_of, field, span, statements, text_of, title, walk};
use crate::code::outline::Outline;
use crate::model::code::{Mark, TestKind};

#[derive(Default)]
pub struct GoReader<'t> {
    /// The file's named struct types, each with the place of each field.
    structs: FxHashMap<String, FxHashMap<String, usize>>,
    function: Function<'t>,
}

/// What is known of the open test function.
#[derive(Default)]
struct Function<'t> {
    /// The fields that name its subtests: `name` for `t.Run(row.name, …)`.
    title_fields: FxHashSet<String>,
    /// The maps whose keys do, by their variables or as written in a `range`.
    title_maps: FxHashSet<String>,
    /// The rows that have no keys, or are entries of such a map, each with its title.
    titles: FxHashMap<usize, Node<'t>>,
    rows: Vec<usize>,
}

/// The title and the body of a call of `Run`.
fn subtest<'t>(node: Node<'t>, text: &str) -> Option<(Node<'t>, Node<'t>)> {
    let function =
        node.child_by_field_name("function").filter(|_| node.kind() == "call_expression")?;
    let [title, body] = children_of(node, "arguments")[..] else { return None };
    let is_subtest = body.kind() == "func_literal" || title.kind().ends_with("string_literal");
    (is_subtest && field(function, "field", text) == "Run").then_some((title, body))
}

/// Whether a function calls `t.Skip` under no condition.
fn always_skips(function: Node, text: &str) -> bool {
    let body = function.child_by_field_name("body").map(statements).unwrap_or_default();
    let mut calls =
        body.iter().filter(|s| s.kind() == "expression_statement").filter_map(|s| s.named_child(0));
    calls.any(|call| matches!(field(call, "function", text), "t.Skip" | "t.Skipf" | "t.SkipNow"))
}

/// The place of each field of a struct type.
fn places(struct_type: Node, text: &str) -> FxHashMap<String, usize> {
    let mut names = Vec::new();
    for declared in children(struct_type).into_iter().flat_map(children) {
        let own: Vec<_> = declared.children_by_field_name("name", &mut declared.walk()).collect();
        // An embedded field has no name, and takes a place.
        names.extend(own.is_empty().then(String::new));
        names.extend(own.into_iter().map(|name| text_of(name, text).into()));
    }
    names.into_iter().zip(0..).collect()
}

impl<'t> GoReader<'t> {
    pub fn visit(&mut self, node: Node<'t>, outline: &mut Outline) {
        if !outline.is_test_file {
            return;
        }
        let (text, extent) = (outline.text, span(node, outline.text));
        if node.kind() == "source_file" {
            let types = children(node).into_iter().filter(|d| d.kind() == "type_declaration");
            types.flat_map(children).for_each(|declared| self.declare(declared, text));
        } else if matches!(node.kind(), "function_declaration" | "method_declaration") {
            self.define(node, outline);
        } else if outline.around(extent.start).is_none() {
        } else if let Some((title, body)) = subtest(node, text) {
            let Function { rows, title_maps, .. } = &mut self.function;
            let names_a_row = title.kind() == "selector_expression"
                || title.kind() == "identifier" && !title_maps.is_empty();
            let is_hollow = has_hollow_body(body, text);
            if rows.is_empty() || !names_a_row {
                let test = title::open(outline, TestKind::Test, title, extent, false);
                outline.mark(test, always_skips(body, text).then_some(Mark::Skipped));
                outline.tests[test].is_hollow = is_hollow;
            } else if is_hollow {
                rows.drain(..).for_each(|row| outline.tests[row].is_hollow = true);
            }
        } else if let Some(title) = self.row_title(node, text) {
            // A field of the same name deeper in a row is that row's data.
            let around = outline.around(extent.start);
            if around.is_some_and(|test| outline.tests[test].parent.is_none()) {
                self.function.rows.push(title::open(outline, TestKind::Test, title, extent, false));
            }
        } else {
            self.declare(node, text);
            self.find_rows(node, text);
        }
    }

    fn declare(&mut self, node: Node, text: &str) {
        if node.kind() == "type_spec"
            && let Some(fields) = node.child_by_field_name("type")
        {
            self.structs.insert(field(node, "name", text).into(), places(fields, text));
        }
    }

    fn define(&mut self, node: Node, outline: &mut Outline) {
        let text = outline.text;
        let is_test = |name: &Node| {
            let name = text_of(*name, text);
            name != "TestMain" && ["Test", "Fuzz", "Example"].iter().any(|p| name.starts_with(p))
        };
        let Some(name) = node.child_by_field_name("name").filter(is_test) else { return };
        let test = outline.open_named(TestKind::Test, span(name, text), span(node, text));
        outline.mark(test, always_skips(node, text).then_some(Mark::Skipped));
        let own = &mut outline.tests[test];
        // An example's assertion is its `Output:` comment.
        own.is_hollow = has_hollow_body(node, text) && !text_of(name, text).starts_with("Example");
        let receiver = children_of(node, "receiver").first().map(|&it| field(it, "type", text));
        let receiver = receiver.and_then(|name| name.trim_start_matches('*').split('[').next());
        own.receiver = receiver.map(Into::into);

        self.function = Function::default();
        let (mut types, mut starts_suite, mut ranged) = (Vec::new(), false, FxHashMap::default());
        walk(node, |inner| {
            match (inner.kind(), subtest(inner, text)) {
                (_, Some((title, _))) if title.kind() == "identifier" => {
                    self.function.title_maps.extend(ranged.remove(text_of(title, text)))
                }
                (_, Some((title, _))) if title.kind() == "selector_expression" => {
                    self.function.title_fields.insert(field(title, "field", text).into());
                }
                ("range_clause", _) => {
                    let key = children_of(inner, "left").first().map(|&key| text_of(key, text));
                    ranged.extend(key.map(|key| (key, field(inner, "right", text).to_owned())));
                }
                ("type_identifier", _) => types.push(text_of(inner, text)),
                ("call_expression", _) => {
                    starts_suite |= field(inner, "function", text) == "suite.Run"
                }
                _ => {}
            }
            true
        });
        if starts_suite {
            own.bases = types.into_iter().sorted().dedup().map(String::from).collect();
        }
    }

    /// Notes the titles of a table whose rows do not name their fields.
    fn find_rows(&mut self, node: Node<'t>, text: &str) {
        let Function { title_fields, title_maps, titles, .. } = &mut self.function;
        let value = |name| {
            let value = node.child_by_field_name(name)?;
            if value.kind() == "expression_list" { value.named_child(0) } else { Some(value) }
        };
        let map = match node.kind() {
            "short_var_declaration" => Some((field(node, "left", text), value("right"))),
            "var_spec" => Some((field(node, "name", text), value("value"))),
            "range_clause" => Some((field(node, "right", text), value("right"))),
            _ => None,
        };
        let literal = |element: Node<'t>| {
            element.named_child(0).filter(|title| title.kind().ends_with("string_literal"))
        };
        if let Some((_, Some(map))) = map.filter(|(name, _)| title_maps.contains(*name)) {
            let title = |entry: Node<'t>| Some((entry.id(), literal(entry.named_child(0)?)?));
            titles.extend(children_of(map, "body").into_iter().filter_map(title));
        }
        let list = node.child_by_field_name("type").filter(|_| node.kind() == "composite_literal");
        let Some(row_type) = list.and_then(|list| list.child_by_field_name("element")) else {
            return;
        };
        let inline = places(row_type, text);
        let fields =
            self.structs.get(text_of(row_type, text).trim_start_matches('*')).unwrap_or(&inline);
        let Some(&place) = title_fields.iter().filter_map(|name| fields.get(name)).min() else {
            return;
        };
        for row in children_of(node, "body") {
            let title = row.named_child(0).and_then(|row| children(row).get(place).copied());
            titles.extend(title.and_then(literal).map(|title| (row.id(), title)));
        }
    }

    fn row_title(&self, node: Node<'t>, text: &str) -> Option<Node<'t>> {
        let Function { title_fields, titles, .. } = &self.function;
        if node.kind() != "literal_element" || titles.contains_key(&node.id()) {
            return titles.get(&node.id()).copied();
        }
        let row = node.named_child(0).filter(|row| row.kind() == "literal_value")?;
        children(row).into_iter().find_map(|element| match children(element)[..] {
            [key, value] if title_fields.contains(text_of(key, text)) => value.named_child(0),
            _ => None,
        })
    }
}
