//! Rust: functions under a test attribute, and the modules around them.

use tree_sitter::Node;

use super::hollow::is_hollow;
use super::{span, text_of};
use crate::code::outline::Outline;
use crate::model::code::{Mark, ModuleFile, TestKind};
use crate::text::source::Span;

#[derive(Default)]
pub struct RustReader {
    /// Attributes are siblings of the item that they stand on, and come before it.
    attributes: Vec<Span>,
}

/// `test` for `#[tokio::test(flavor = "multi_thread")]`.
fn last_name(attribute: &str) -> &str {
    let path = attribute.trim_start_matches(['#', '[']).split(['(', '=', ']']).next();
    path.and_then(|path| path.trim().rsplit(':').next()).unwrap_or_default()
}

impl RustReader {
    pub fn visit(&mut self, node: Node, outline: &mut Outline) {
        let (text, whole) = (outline.text, span(node, outline.text));
        if self.attributes.last().is_some_and(|last| last.contains(whole.start)) {
            return;
        }
        if node.kind() == "attribute_item" {
            return self.attributes.push(whole);
        }
        let attributes = std::mem::take(&mut self.attributes);
        if !matches!(node.kind(), "function_item" | "mod_item") {
            return;
        }
        let Some(name) = node.child_by_field_name("name") else { return };
        let extent = Span::new(attributes.first().unwrap_or(&whole).start, whole.end);
        let written = || attributes.iter().map(|attribute| &text[attribute.range()]);
        let Some(body) = node.child_by_field_name("body") else {
            let path = written().find(|attribute| last_name(attribute) == "path");
            let path = path.and_then(|attribute| attribute.split('"').nth(1)).map(String::from);
            if outline.around(extent.start).is_none() {
                outline.modules.push(ModuleFile { name: text_of(name, text).into(), path });
            }
            return;
        };
        if node.kind() == "mod_item" {
            let around = outline.around(extent.start);
            let holds_tests = outline.is_test_file
                || around.is_some_and(|group| outline.tests[group].kind != TestKind::Module)
                || matches!(text_of(name, text), "test" | "tests")
                || written()
                    .any(|a| a.starts_with("#[cfg(test") || a.starts_with("#[cfg(all(test"));
            let kind = if holds_tests { TestKind::Group } else { TestKind::Module };
            outline.open_named(kind, span(name, text), extent);
        } else if written().map(last_name).any(|name| name.ends_with("test") || name == "test_case")
        {
            let test = outline.open_named(TestKind::Test, span(name, text), extent);
            outline
                .mark(test, written().any(|a| last_name(a) == "ignore").then_some(Mark::Ignored));
            // Another attribute may do the work, as `should_panic` and `test_case` do.
            let is_plain = |name| matches!(name, "test" | "rstest" | "ignore" | "cfg" | "allow");
            outline.tests[test].is_hollow =
                written().map(last_name).all(is_plain) && is_hollow(body, text);
        }
    }
}
