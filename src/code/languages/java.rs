//! Java: JUnit 3 to 5, and TestNG.

use tree_sitter::Node;

use super::hollow::has_hollow_body;
use super::{children, children_of, field, span, string_value, text_of, walk, write_strings};
use crate::code::outline::Outline;
use crate::model::code::{Mark, TestKind, Title};

const TESTS: &[&str] = &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "Property"];

/// Annotations that check nothing themselves.
const LABELS: &[&str] = &["Ignore", "Disabled", "Tag", "DisplayName", "Order", "ValueSource"];

#[derive(Default)]
pub struct JavaReader {
    /// A class has set the order of its methods: by `@Order` if true, and otherwise in some other way.
    ordered: Option<bool>,
    /// A class starts an application, as `@SpringBootTest` does. An empty method then checks that.
    starts_application: bool,
}

impl JavaReader {
    pub fn visit(&mut self, node: Node, outline: &mut Outline) {
        match node.kind() {
            "import_declaration" => {
                let import = text_of(node, outline.text);
                outline.is_test_file |=
                    import.contains("org.junit") || import.contains("org.testng");
            }
            "class_declaration" | "interface_declaration" | "method_declaration"
                if outline.is_test_file =>
            {
                self.define(node, outline)
            }
            _ => {}
        }
    }

    fn define(&mut self, node: Node, outline: &mut Outline) {
        let text = outline.text;
        let Some(name) = node.child_by_field_name("name") else { return };
        let modifiers = node.named_child(0).filter(|first| first.kind() == "modifiers");
        let annotations = modifiers.map(children).unwrap_or_default();
        let named =
            |annotation| field(annotation, "name", text).rsplit('.').next().unwrap_or_default();
        let kind = if node.kind() != "method_declaration" {
            TestKind::Group
        } else if annotations.iter().any(|&annotation| TESTS.contains(&named(annotation)))
            || text_of(name, text).starts_with("test")
                && modifiers.is_some_and(|modifiers| text_of(modifiers, text) == "public")
        {
            TestKind::Test
        } else {
            return;
        };
        let test = outline.open_named(kind, span(name, text), span(node, text));
        // Unless told otherwise, JUnit sorts methods by Java's hash of their names.
        let hash = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
        let mut rank =
            self.ordered.is_none().then(|| text_of(name, text).encode_utf16().fold(0, hash));
        let (mut shown, mut runs) = (None, None);
        for &annotation in &annotations {
            let arguments = children_of(annotation, "arguments");
            let first =
                arguments.first().map(|&first| first.child_by_field_name("value").unwrap_or(first));
            match named(annotation) {
                "Ignore" | "Disabled" => outline.mark(test, Some(Mark::Skipped)),
                "ExpectedToFail" => outline.mark(test, Some(Mark::ExpectedFailure)),
                "Tag" => write_strings(annotation, Some(test), outline),
                "DisplayName" => {
                    write_strings(annotation, Some(test), outline);
                    shown = first.and_then(|value| joined_strings(value, text));
                }
                "ValueSource" | "CsvSource" => {
                    outline.tests[test].table = Some(outline.tables.len());
                    outline.tables.push(values(annotation, text));
                }
                "TestMethodOrder" => {
                    self.ordered = Some(text_of(annotation, text).contains("OrderAnnotation"))
                }
                "Order" if self.ordered == Some(true) => {
                    rank = first.and_then(|value| text_of(value, text).parse().ok())
                }
                name if TESTS.contains(&name) => {
                    runs = match name {
                        "ParameterizedTest" => Some("[{index}] {arguments}".into()),
                        "RepeatedTest" => Some("repetition {current} of {total}".into()),
                        _ => None,
                    };
                    for argument in arguments {
                        match (field(argument, "key", text), field(argument, "value", text)) {
                            ("enabled", "false") => outline.mark(test, Some(Mark::Skipped)),
                            ("name", _) => {
                                write_strings(argument, Some(test), outline);
                                runs = joined_strings(argument, text).or(runs);
                            }
                            ("description", _) => write_strings(argument, Some(test), outline),
                            _ => {}
                        }
                    }
                }
                name if kind == TestKind::Group => {
                    self.starts_application |= name.ends_with("Test") || name.starts_with("Context")
                }
                _ => {}
            }
        }
        let own = &mut outline.tests[test];
        own.aliases.extend(shown.as_deref().map(Title::literal));
        own.aliases.extend(runs.map(|runs| template(&runs)));
        own.rank = rank;
        if kind == TestKind::Group {
            own.bases = bases(node, text);
        } else if !self.starts_application {
            let is_plain = |annotation| {
                LABELS.contains(&named(annotation))
                    || TESTS.contains(&named(annotation))
                        && !text_of(annotation, text).contains("expected")
            };
            own.is_hollow =
                annotations.iter().copied().all(is_plain) && has_hollow_body(node, text);
        }
    }
}

/// The value of `"a" + "b"`.
fn joined_strings(node: Node, text: &str) -> Option<String> {
    let mut joined: Option<String> = None;
    walk(node, |inner| {
        let part = string_value(inner, text).map(|part| part.replace("\\\"", "\""));
        part.map(|part| joined.get_or_insert_default().push_str(&part)).is_none()
    });
    joined
}

/// The literals of an annotation, sorted and without spaces.
fn values(annotation: Node, text: &str) -> Vec<String> {
    let mut values = Vec::new();
    walk(annotation, |node| {
        let is_word = node.kind().ends_with("_literal") || matches!(node.kind(), "true" | "false");
        let value = string_value(node, text).or(is_word.then(|| text_of(node, text)));
        value.map(|value| values.push(value.replace(' ', ""))).is_none()
    });
    values.sort();
    values
}

/// The title of each run of a test, from a pattern such as `{0} knots`.
fn template(pattern: &str) -> Title {
    let pattern = pattern.replace("''", "'");
    let mut parts = pattern.split('{');
    let first = parts.next().into_iter();
    let rest = parts.map(|part| part.split_once('}').map_or("", |(_, after)| after));
    Title(first.chain(rest).map(String::from).collect())
}

/// The classes and interfaces that a class extends, without their packages and type arguments.
fn bases(class: Node, text: &str) -> Vec<String> {
    let mut bases = Vec::new();
    let extends = |part: &Node| {
        matches!(part.kind(), "superclass" | "super_interfaces" | "extends_interfaces")
    };
    for part in children(class).into_iter().filter(extends) {
        walk(part, |node| {
            let is_name = node.kind().ends_with("type_identifier");
            let name = text_of(node, text).rsplit('.').next().filter(|_| is_name);
            bases.extend(name.map(String::from));
            !is_name && node.kind() != "type_arguments"
        });
    }
    bases
}
