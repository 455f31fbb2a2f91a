//! The requirements that a change's code serves. They are for the reviewer, and never a finding.

pub use crate::engine::proof::Affected;
use crate::text::prose::count;

pub fn headline(affected: &[Affected]) -> String {
    format!("The changed code serves {}", count(affected.len(), "requirement"))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::report::changes::{self, Diff};
    use crate::report::comment;
    use crate::report::digest::Digest;

    fn entries(n: usize) -> Value {
        let entry = |n| {
            json!({"path": "specs/001-cart/spec.md", "id": format!("FR-{n:03}"), "proof": "proven",
                "text": "The cart keeps @all items", "files": ["src/cart.py", "tests/test_cart.py"]})
        };
        (1..=n).map(entry).collect()
    }

    #[test]
    fn diff_lists_them_in_every_format() {
        let affected = serde_json::from_value(entries(1)).unwrap();
        let diff = Diff { changes: Vec::new(), affected, scope: "Read".into(), notes: Vec::new() };
        let expected = "The changed code serves 1 requirement:\n\
                        specs/001-cart/spec.md\n  proven    FR-001: The cart keeps @all items\n            \
                        in src/cart.py, tests/test_cart.py\n\nRead.\nNo requirement changed\n";
        assert_eq!(changes::text::report(&diff, false), expected);
        let row = "| `FR-001` | The cart keeps `@all` items | proven | `cart.py`, `test_cart.py` |";
        assert!(comment::of_diff(&diff).contains(row), "{}", comment::of_diff(&diff));
        let json: Value = serde_json::from_str(&changes::json::report(&diff)).unwrap();
        assert_eq!(json["affected"], entries(1));
    }

    #[test]
    fn a_change_to_code_alone_has_a_short_comment_that_names_the_feature() {
        let comment = |n| {
            let digest = json!({"verdict": "APPROVED", "scope": "Read", "is_news": true,
                "names": {"specs/001-cart": "001-cart"}, "features": [], "affected": entries(n)});
            comment::comment(&serde_json::from_value::<Digest>(digest).unwrap(), None)
        };
        let few = comment(2);
        assert!(few.contains("**The changed code serves 2 requirements** of `001-cart`."), "{few}");
        assert!(few.contains("<details open>") && few.contains("| `FR-002` |"), "{few}");
        let many = comment(500);
        assert!(many.len() < 4000 && many.contains("<details><summary>"), "{many}");
        assert!(many.contains("affected requirements. "), "{many}");
    }
}
