//! JavaScript and TypeScript: Jest, Vitest, Mocha, Playwright and `node:test`.

use tree_sitter::Node;

use super::hollow::has_hollow_body;
use super::tables::Tables;
use super::{children, children_of, field, span, text_of, title, write_strings};
use crate::code::outline::Outline;
use crate::model::code::{Mark, TestKind};

/// `test.concurrent.skip.each(rows)` is as long as real ones get.
const LONGEST_CHAIN: usize = 6;

/// What a call's chain of names says.
struct Callee {
    kind: TestKind,
    mark: Option<Mark>,
    is_template: bool,
}

fn chain<'a>(call: Node, text: &'a str) -> Option<Vec<&'a str>> {
    let (mut names, mut node) = (Vec::new(), call.child_by_field_name("function")?);
    for _ in 0..2 * LONGEST_CHAIN {
        match node.kind() {
            "identifier" | "this" => {
                names.push(text_of(node, text));
                names.reverse();
                return Some(names);
            }
            "member_expression" => {
                names.push(field(node, "property", text));
                node = node.child_by_field_name("object")?;
            }
            "call_expression" => node = node.child_by_field_name("function")?,
            _ => return None,
        }
    }
    None
}

fn callee(names: &[&str], in_test: bool) -> Option<Callee> {
    let (kind, mark, modifiers) = match names {
        ["test", "describe", rest @ ..] => (TestKind::Group, None, rest),
        ["it" | "test" | "specify" | "fit", rest @ ..] | ["Deno", "test", rest @ ..] => {
            (TestKind::Test, None, rest)
        }
        ["t" | "ctx" | "context", "test", rest @ ..] if in_test => (TestKind::Test, None, rest),
        // Mocha's call in a test's body.
        ["this", rest @ ..] if in_test && rest == ["skip"] => (TestKind::Test, None, rest),
        ["xit" | "xtest", rest @ ..] => (TestKind::Test, Some(Mark::Skipped), rest),
        ["describe" | "suite" | "context" | "fdescribe", rest @ ..] => {
            (TestKind::Group, None, rest)
        }
        ["xdescribe" | "xcontext", rest @ ..] => (TestKind::Group, Some(Mark::Skipped), rest),
        _ => return None,
    };
    let mut callee = Callee { kind, mark, is_template: false };
    for &modifier in modifiers {
        match modifier {
            "skip" | "fixme" => callee.mark = Some(Mark::Skipped),
            "todo" => callee.mark = Some(Mark::Todo),
            "failing" | "fails" | "fail" => callee.mark = Some(Mark::ExpectedFailure),
            "each" | "for" => callee.is_template = true,
            "only" | "concurrent" | "sequential" | "serial" | "parallel" | "shuffle" | "skipIf"
            | "runIf" | "if" => {}
            _ => return None,
        }
    }
    Some(callee)
}

/// A Playwright annotation cites in its description.
fn annotate(annotations: Node, test: Option<usize>, outline: &mut Outline) {
    let all = if annotations.kind() == "array" { children(annotations) } else { vec![annotations] };
    for pair in all.into_iter().flat_map(children) {
        if field(pair, "key", outline.text) == "description" {
            write_strings(pair, test, outline);
        }
    }
}

pub fn visit<'a>(node: Node, tables: &mut Tables<'a>, outline: &mut Outline<'a>) {
    tables.visit(node, outline);
    if node.kind() != "call_expression" {
        return;
    }
    let text = outline.text;
    let Some(names) = chain(node, text) else { return };
    let around = outline.around(node.start_byte());
    if names.ends_with(&["annotations", "push"]) && around.is_some() {
        let pushed = children_of(node, "arguments");
        return pushed.into_iter().for_each(|own| annotate(own, around, outline));
    }
    let Some(callee) = callee(&names, around.is_some()) else { return };
    // In `it.each(rows)("title", …)` only the outer call is the test.
    let is_curried = matches!(names.last(), Some(&("each" | "for" | "skipIf" | "runIf" | "if")));
    if is_curried && node.child_by_field_name("function").is_some_and(|f| f.kind() != node.kind()) {
        return;
    }
    let arguments = children_of(node, "arguments");
    let is_function = |node: &Node| matches!(node.kind(), "arrow_function" | "function_expression");
    let Some((&first, rest)) = arguments.split_first() else {
        // Playwright's `test.fail()` marks the test that it stands in, unless it is under a condition.
        // Above it are its statement, the body, the function, the arguments and the test's own call.
        let call = std::iter::successors(Some(node), Node::parent).nth(5);
        let marked = around
            .filter(|&test| call.is_some_and(|own| span(own, text) == outline.tests[test].extent));
        return marked.into_iter().for_each(|test| outline.mark(test, callee.mark));
    };
    let has_body = rest.iter().any(is_function);
    let is_titled = matches!(first.kind(), "string" | "template_string");
    let names_a_body = callee.kind == TestKind::Test
        && callee.mark.is_none()
        && rest.first().is_some_and(|body| {
            matches!(body.kind(), "identifier" | "member_expression" | "call_expression")
        });
    let is_test = match outline.is_test_file {
        true => has_body || is_titled || names_a_body,
        false => has_body && is_titled && names[0] != "context",
    };
    if !is_test {
        return;
    }
    let test = title::open(outline, callee.kind, first, span(node, text), callee.is_template);
    let is_bare = rest.is_empty() && callee.kind == TestKind::Test;
    outline.mark(test, callee.mark.or(is_bare.then_some(Mark::Todo)));
    let rows = node.child_by_field_name("function").filter(|_| callee.is_template);
    let rows = rows.and_then(|each| children_of(each, "arguments").first().copied());
    tables.fill(test, rows, outline);
    let body = rest.iter().find(|node| is_function(node)).filter(|_| callee.kind == TestKind::Test);

    outline.tests[test].is_hollow = body.is_some_and(|&function| has_hollow_body(function, text));
    let options = rest.iter().filter(|argument| argument.kind() == "object");
    for option in options.flat_map(|&options| children(options)) {
        let Some(value) = option.child_by_field_name("value") else { continue };
        let is_set = matches!(value.kind(), "true" | "string");
        match field(option, "key", text) {
            "skip" if is_set => outline.mark(test, Some(Mark::Skipped)),
            "todo" if is_set => outline.mark(test, Some(Mark::Todo)),
            "fails" | "expectFailure" if is_set => outline.mark(test, Some(Mark::ExpectedFailure)),
            "tag" | "tags" => write_strings(value, Some(test), outline),
            "annotation" => annotate(value, Some(test), outline),
            _ => {}
        }
    }
}
