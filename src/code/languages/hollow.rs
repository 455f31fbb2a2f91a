//! Whether a test's body can check nothing. Only syntax that is known to be inert counts, so whatever
//! is unusual, or does not parse, is taken for a real test.

use tree_sitter::Node;

use super::{children, children_of, text_of, walk};
use crate::text::phrases::is_among;

/// The kinds of node, in any of our grammars, that constants and operators are made of.
const CONSTANT: &str = "true false none null nil undefined ellipsis integer float number string \
    template_string concatenated_string string_start string_end string_content string_fragment \
    escape_sequence interpreted_string_literal interpreted_string_literal_content raw_string_literal \
    raw_string_literal_content string_literal int_literal integer_literal float_literal boolean_literal \
    null_literal decimal_integer_literal decimal_floating_point_literal unit_expression list tuple array \
    dictionary object token_tree parenthesized_expression binary_expression unary_expression \
    binary_operator unary_operator boolean_operator comparison_operator not_operator";

/// Statements that do nothing beyond what they hold.
const INERT: &str = "block statement_block statement_list expression_statement pass_statement \
    empty_statement return_statement return_expression assert_statement lexical_declaration \
    variable_declaration";

/// What an assertion of a standard library starts with.
const ASSERTERS: &str = "assert expect assertThat t Assert Assertions";

/// Their comparisons, in lower case and without `assert`, `to` or `is`. Any other name, as in
/// `assertValid("a")`, may be the project's own, and do real work on a constant.
const COMPARISONS: &str = "true false ok be not is eq ne equal equals equalto notequal notequals \
    strictequal deepequal deepstrictequal same nil none null notnone notnull betrue befalse betruthy \
    befalsy benull bedefined beundefined";

pub fn is_hollow(body: Node, text: &str) -> bool {
    let mut is_hollow = !body.has_error();
    let exit = children(body).into_iter().find(|own| own.kind() == "return_statement");
    walk(body, |node| {
        let kind = node.kind();
        let is_unreached = exit.is_some_and(|exit| node.start_byte() >= exit.end_byte());
        if !is_hollow || node.is_extra() || is_unreached {
            return false;
        }
        if is_among(kind, INERT) || is_among(kind, CONSTANT) {
            return true;
        }
        is_hollow = match children(node)[..] {
            [name, value] if matches!(kind, "assignment" | "variable_declarator") => {
                name.kind() == "identifier" && is_constant(value)
            }
            [name, tokens] if kind == "macro_invocation" => {
                matches!(text_of(name, text), "assert" | "assert_eq" | "assert_ne")
                    && is_constant(tokens)
            }
            _ => text_of(node, text) == "Ok(())" || asserts_constants(node, text),
        };
        false
    });
    is_hollow
}

pub fn has_hollow_body(function: Node, text: &str) -> bool {
    function.child_by_field_name("body").is_some_and(|body| is_hollow(body, text))
}

fn is_constant(node: Node) -> bool {
    let mut is_constant = true;
    walk(node, |inner| {
        is_constant &= is_among(inner.kind(), CONSTANT);
        is_constant
    });
    is_constant
}

/// As `expect(true).toBe(true)`, `self.assertEqual(1, 1)` and `assert.True(t, true)` do.
fn asserts_constants(mut node: Node, text: &str) -> bool {
    let (mut names, mut has_arguments) = (Vec::new(), false);
    loop {
        let part = |name| node.child_by_field_name(name);
        // Go's assertions take the test first.
        let arguments = children_of(node, "arguments");
        let has_test = part("function")
            .is_some_and(|callee| callee.kind() == "selector_expression")
            && arguments.first().is_some_and(|&first| text_of(first, text) == "t");
        if !arguments[usize::from(has_test)..].iter().all(|&argument| is_constant(argument)) {
            return false;
        }
        has_arguments |= arguments.iter().any(|&argument| is_constant(argument));
        let (name, rest) = match node.kind() {
            "identifier" => (Some(node), None),
            "call" | "call_expression" => (None, part("function")),
            "method_invocation" => (part("name"), part("object")),
            "attribute" => (part("attribute"), part("object")),
            "member_expression" => (part("property"), part("object")),
            "selector_expression" => (part("field"), part("operand")),
            _ => return false,
        };
        names.extend(name.map(|name| text_of(name, text)));
        let Some(rest) = rest else { break };
        node = rest;
    }
    let compares = |name: &&str| {
        let name = name.to_ascii_lowercase();
        let bare = ["assert", "to", "is"].iter().find_map(|start| name.strip_prefix(start));
        bare.is_some_and(str::is_empty) || is_among(bare.unwrap_or(&name), COMPARISONS)
    };
    let asserts = |name: &&str| name.starts_with("assert") && compares(name);
    let is_capital = |name: &&str| name.starts_with(char::is_uppercase) && compares(name);
    has_arguments
        && match &names[..] {
            [only] | [only, "self"] => asserts(only),
            // Outside Go, these are a module loader and any variable.
            [rest @ .., "require" | "s" | "suite"] => rest.iter().all(is_capital),
            [rest @ .., first] => is_among(first, ASSERTERS) && rest.iter().all(compares),
            [] => false,
        }
}
