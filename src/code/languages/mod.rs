//! Tests and prose from a syntax tree. A tree with errors still gives all that was understood.

mod go;
mod hollow;
mod java;
mod javascript;
mod python;
mod rust;
mod tables;
mod title;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::outline::Outline;
use crate::model::code::Language;
use crate::text::source::Span;

/// The largest file takes a second. Only recovery from errors, in a file that is not what its name
/// says, comes near this.
const PATIENCE: Duration = Duration::from_secs(10);

fn parse(language: Language, path: &str, text: &str) -> Option<Tree> {
    let grammar = match (language, path.rsplit('.').next()?) {
        (Language::Python, _) => tree_sitter_python::LANGUAGE,
        (Language::JavaScript, "ts" | "mts" | "cts") => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        (Language::JavaScript, "tsx") => tree_sitter_typescript::LANGUAGE_TSX,
        (Language::JavaScript, _) => tree_sitter_javascript::LANGUAGE,
        (Language::Go, _) => tree_sitter_go::LANGUAGE,
        (Language::Rust, _) => tree_sitter_rust::LANGUAGE,
        (Language::Java, _) => tree_sitter_java::LANGUAGE,
        (Language::Other, _) => return None,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let started = Instant::now();
    let mut in_time = |_: &ParseState| match started.elapsed() < PATIENCE {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let mut rest = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut rest, None, Some(options))
}

/// Fills `outline`. `None` when the parser gave up.
pub fn read(language: Language, path: &str, outline: &mut Outline) -> Option<()> {
    let tree = parse(language, path, outline.text)?;
    let (mut python, mut rust) = (python::PythonReader::default(), rust::RustReader::default());
    let (mut go, mut java) = (go::GoReader::default(), java::JavaReader::default());
    let mut tables = tables::Tables::default();
    walk(tree.root_node(), |node| {
        let kind = node.kind();
        if kind.ends_with("comment") {
            outline.comments.push(span(node, outline.text));
            return false;
        }
        if kind.ends_with("_statement") {
            outline.statements.push(span(node, outline.text));
        }
        if matches!(kind, "block" | "statement_block")
            && outline.around(node.start_byte()).is_some()
        {
            let own = statements(node).into_iter().filter(|own| own.kind() != "empty_statement");
            outline.block_sizes.push((node.start_byte(), own.count()));
        }
        match language {
            Language::Python => python.visit(node, outline),
            Language::JavaScript => javascript::visit(node, &mut tables, outline),
            Language::Go => go.visit(node, outline),
            Language::Rust => rust.visit(node, outline),
            Language::Java => java.visit(node, outline),
            Language::Other => {}
        }
        true
    });
    Some(())
}

/// Visits named nodes in the order of the file, without recursion. `visit` says whether to go inside.
fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        let node = cursor.node();
        if node.is_named() && visit(node) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

fn span(node: Node, text: &str) -> Span {
    Span::new(text.floor_char_boundary(node.start_byte()), text.ceil_char_boundary(node.end_byte()))
}

fn text_of<'a>(node: Node, text: &'a str) -> &'a str {
    &text[span(node, text).range()]
}

fn field<'a>(node: Node, name: &str, text: &'a str) -> &'a str {
    node.child_by_field_name(name).map_or("", |child| text_of(child, text))
}

/// Its named children, comments aside.
fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn children_of<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.child_by_field_name(field).map(children).unwrap_or_default()
}

/// The statements of a block. Go's grammar wraps them in a list.
fn statements(block: Node) -> Vec<Node> {
    let own = children(block);
    own.first().copied().filter(|list| list.kind() == "statement_list").map_or(own, children)
}

/// What stands between the quotes of a plain string literal.
fn string_value<'a>(node: Node, text: &'a str) -> Option<&'a str> {
    let written = Some(text_of(node, text)).filter(|_| node.kind().contains("string"))?;
    let quote = written.chars().next().filter(|quote| "\"'`".contains(*quote))?;
    written.strip_prefix(quote)?.strip_suffix(quote)
}

/// Takes every string inside `node` as prose on `test`.
fn write_strings(node: Node, test: Option<usize>, outline: &mut Outline) {
    walk(node, |inner| {
        let is_string = matches!(inner.kind(), "string" | "string_literal");
        if is_string {
            outline.write(span(inner, outline.text), test);
        }
        !is_string
    });
}
