//! Python: pytest and unittest.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::hollow::is_hollow;
use super::{children, children_of, field, span, string_value, text_of, write_strings};
use crate::code::outline::Outline;
use crate::model::code::{Mark, TestKind, Title};

/// pytest's own marks, whose arguments are data. Any other is a project's way to label a test.
const DATA_MARKS: &[&str] =
    &["parametrize", "skip", "skipif", "xfail", "usefixtures", "filterwarnings"];

#[derive(Default)]
pub struct PythonReader {
    /// The definition that was read with its decorators.
    decorated: Option<usize>,
    /// Where the outermost open function ends. What it defines is not collected.
    function_end: usize,
    /// From `pytestmark`.
    file_mark: Option<Mark>,
    /// The definitions that a later one of the same name replaces.
    replaced: FxHashSet<usize>,
}

impl PythonReader {
    pub fn visit(&mut self, node: Node, outline: &mut Outline) {
        let text = outline.text;
        match node.kind() {
            "module" => {
                docstring(node, None, outline);
                self.file_mark = mark_in(node, text);
                self.find_replaced(node, text);
            }
            "import_statement" | "import_from_statement" => {
                let module = text_of(node, text).split([' ', '.', ',']).nth(1);
                outline.is_test_file |= matches!(module, Some("pytest" | "unittest"));
            }
            "decorated_definition" => {
                if let Some(definition) = node.child_by_field_name("definition") {
                    self.define(definition, node, outline);
                    self.decorated = Some(definition.id());
                }
            }
            "function_definition" | "class_definition" if self.decorated != Some(node.id()) => {
                self.define(node, node, outline)
            }
            "assignment" if field(node, "left", text) == "pytestmark" => {
                let group = outline.around(node.start_byte());
                let Some(value) = node.child_by_field_name("right") else { return };
                outline.file_labels.extend(group.is_none().then(|| span(value, text)));
                for label in listed(value) {
                    let mark = read_label(label, group, outline);
                    match group {
                        Some(group) => outline.mark(group, mark),
                        None => self.file_mark = mark.or(self.file_mark),
                    }
                }
            }
            "call" if field(node, "function", text) == "record_property" => {
                let test = outline.around(node.start_byte());
                if let Some(&value) = children_of(node, "arguments").get(1) {
                    write_strings(value, test, outline);
                }
            }
            _ => {}
        }
    }

    fn find_replaced(&mut self, scope: Node, text: &str) {
        let mut defined = FxHashMap::default();
        for whole in children(scope).into_iter().filter(|s| s.kind().ends_with("_definition")) {
            let definition = whole.child_by_field_name("definition").unwrap_or(whole);
            // A class that extends its namesake keeps that one's tests.
            let name = field(definition, "name", text);
            let earlier = defined.insert(name, whole.id());
            self.replaced.extend(earlier.filter(|_| !bases(definition, text).contains(&name)));
        }
    }

    /// `whole` is the definition with its decorators.
    fn define(&mut self, definition: Node, whole: Node, outline: &mut Outline) {
        let text = outline.text;
        let Some(name) = definition.child_by_field_name("name") else { return };
        let Some(body) = definition.child_by_field_name("body") else { return };
        let decorators = children(whole).into_iter().filter(|child| child.kind() == "decorator");
        let labels: Vec<_> = decorators.filter_map(|decorator| decorator.named_child(0)).collect();
        let is_collected = outline.is_test_file && whole.start_byte() >= self.function_end;
        let kind = if definition.kind() == "class_definition" {
            Some(TestKind::Group)
        } else {
            self.function_end = self.function_end.max(whole.end_byte());
            let is_fixture = labels.iter().any(|&label| last_name(label, text) == "fixture");
            (text_of(name, text).starts_with("test") && !is_fixture).then_some(TestKind::Test)
        };
        let Some(kind) = kind.filter(|_| is_collected) else {
            let around = outline.around(whole.start_byte());
            let test = around.filter(|&test| outline.tests[test].kind == TestKind::Test);
            return docstring(body, test, outline);
        };
        let test = outline.open_named(kind, span(name, text), span(whole, text));
        docstring(body, Some(test), outline);
        outline.mark(test, self.file_mark);
        outline.mark(test, self.replaced.contains(&whole.id()).then_some(Mark::Unreachable));
        for &label in &labels {
            let mark = read_label(label, Some(test), outline);
            outline.mark(test, mark);
        }
        outline.mark(test, mark_in(body, text));
        if kind == TestKind::Group {
            self.find_replaced(body, text);
            outline.tests[test].bases =
                bases(definition, text).into_iter().map(Into::into).collect();
        } else {
            // Another decorator may do the work, as pytest-bdd's `scenario` does.
            let is_plain = |&label: &Node| {
                let name = callee(label, text);
                name.contains("mark.") || name.contains("patch") || name.contains("skip")
            };
            outline.tests[test].is_hollow = labels.iter().all(is_plain) && is_hollow(body, text);
        }
        let tables = labels.into_iter().filter(|&label| last_name(label, text) == "parametrize");
        tables.for_each(|table| parameters(table, test, outline));
    }
}

/// The mark that a statement of this very body sets, under no condition.
fn mark_in(body: Node, text: &str) -> Option<Mark> {
    children(body).into_iter().find_map(|own| match text_of(own, text).split('(').next()? {
        "pytest.skip" | "self.skipTest" => Some(Mark::Skipped),
        "pytest.xfail" => Some(Mark::ExpectedFailure),
        _ => None,
    })
}

/// `Base` for `shared.Base[int]`.
fn bases<'a>(class: Node, text: &'a str) -> Vec<&'a str> {
    let written = children_of(class, "superclasses").into_iter().map(|base| text_of(base, text));
    written.filter_map(|base| base.split('[').next()?.rsplit('.').next()).collect()
}

/// The value of a call's keyword argument.
fn keyword<'t>(call: Node<'t>, name: &str, text: &str) -> Option<Node<'t>> {
    let mut arguments = children_of(call, "arguments").into_iter();
    arguments.find(|&argument| field(argument, "name", text) == name)?.child_by_field_name("value")
}

/// A row of `parametrize` whose `id` or marks may cite is judged by itself, as a subtest.
fn parameters(parametrize: Node, test: usize, outline: &mut Outline) {
    let text = outline.text;
    let mut by_id: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for argument in children_of(parametrize, "arguments").into_iter().skip(1) {
        let are_ids = field(argument, "name", text) == "ids";
        for row in children(argument.child_by_field_name("value").unwrap_or(argument)) {
            let is_param = !are_ids && last_name(row, text) == "param";
            let id = if is_param { keyword(row, "id", text) } else { are_ids.then_some(row) };
            let marks = keyword(row, "marks", text).filter(|_| is_param);
            let mut owner = test;
            if let Some(id) = id
                && let Some(title) = string_value(id, text)
                && (marks.is_some() || title.contains(|c: char| c.is_ascii_digit()))
            {
                if outline.tests[test].kind == TestKind::Test {
                    let (at, extent) = (id.start_byte(), span(row, text));
                    owner = outline.open(TestKind::Test, Title::literal(title), at, extent);
                    by_id.entry(title).or_default().push(owner);
                    outline.tests[owner].is_hollow = outline.tests[test].is_hollow;
                }
                outline.write(span(id, text), Some(owner));
            }
            for label in marks.into_iter().flat_map(listed) {
                let mark = read_label(label, Some(owner), outline);
                outline.mark(owner, mark.filter(|_| owner != test));
            }
        }
    }
    for (id, rows) in by_id {
        for (place, &row) in rows.iter().enumerate() {
            outline.tests[row].aliases = vec![reported_id(id, (rows.len() > 1).then_some(place))];
        }
    }
}

/// How pytest writes a row's ID. It escapes what is not ASCII, and numbers the rows that share one.
fn reported_id(id: &str, place: Option<usize>) -> Title {
    let escaped = id.chars().map(|c| match u32::from(c) {
        ..0x80 => c.to_string(),
        code @ 0x80..0x100 => format!("\\x{code:02x}"),
        code @ 0x100..0x1_0000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    });
    let id: String = escaped.collect();
    let gap = if id.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    Title::literal(&place.map_or(id.clone(), |place| format!("{id}{gap}{place}")))
}

/// The entries of a list or tuple, or else the one value.
fn listed(value: Node) -> Vec<Node> {
    if matches!(value.kind(), "list" | "tuple") { children(value) } else { vec![value] }
}

fn callee<'a>(label: Node, text: &'a str) -> &'a str {
    text_of(label.child_by_field_name("function").unwrap_or(label), text)
}

fn last_name<'a>(label: Node, text: &'a str) -> &'a str {
    callee(label, text).rsplit('.').next().unwrap_or_default()
}

/// Reads a decorator, or an entry of `pytestmark`.
fn read_label(label: Node, test: Option<usize>, outline: &mut Outline) -> Option<Mark> {
    let text = outline.text;
    let name = last_name(label, text);
    if callee(label, text).contains("mark.") && !DATA_MARKS.contains(&name) {
        write_strings(label, test, outline);
    }
    let arguments = children_of(label, "arguments");
    let is_conditional = arguments.iter().any(|&argument| {
        argument.kind() != "keyword_argument" || field(argument, "name", text) == "condition"
    });
    let is_always = arguments.first().is_some_and(|own| own.kind() == "true");
    match name {
        "skip" => Some(Mark::Skipped),
        "skipif" | "skipIf" if is_always => Some(Mark::Skipped),
        "xfail" | "expectedFailure" if is_always || !is_conditional => Some(Mark::ExpectedFailure),
        _ => None,
    }
}

fn docstring(body: Node, test: Option<usize>, outline: &mut Outline) {
    let first =
        children(body).into_iter().next().filter(|own| own.kind() == "expression_statement");
    if let Some(string) = first.and_then(|s| s.named_child(0)).filter(|s| s.kind() == "string") {
        outline.write(span(string, outline.text), test);
    }
}
