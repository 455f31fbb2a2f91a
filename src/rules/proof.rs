//! The rules about tests, and about work that is said to be done.

use crate::model::rule::Rule;

pub static CITATION_AMBIGUOUS: Rule = Rule {
    name: "citation-ambiguous",
    summary: "A test file cites IDs, and nothing says of which document",
    details: "Several documents define the ID, or it is as short as `AC-2` or `1.2` and may be a \
              tracker's. The commit that wrote it does not tell either. Such a citation proves \
              nothing, and is not followed when the ID moves. A comment at the top that names the \
              document settles the whole file.",
    example: [
        "it(\"AC-001-1: keeps its items\", () => {});",
        "// docs/PRD/cart.md\nit(\"AC-001-1: keeps its items\", () => {});",
    ],
    ..Rule::PLAIN
};

pub static CLAIM_CONTRADICTED: Rule = Rule {
    name: "claim-contradicted",
    summary: "Work is said to be done, but its test failed or does not exist",
    details: "A bead, a ticked task or a coverage mapping says that a criterion is done. Yet one of its \
              tests failed in the results that `--results` or `results:` gives, or none of the tests or \
              test files that the claim names has ever existed. A newly ticked task is also reported when \
              it says that it created a file, and no file of that name has ever existed.",
    example: ["| AC-1 | tests/test_feez.py | — |", "| AC-1 | tests/test_fees.py | — |"],
    ..Rule::PLAIN
};

pub static CLAIM_UNTESTED: Rule = Rule {
    name: "claim-untested",
    summary: "This change says that a criterion is done, and no test that runs is linked to it",
    details: "A criterion is claimed when its last task is ticked, its story is marked done, its bead is \
              closed or a coverage mapping lists it. Only the change that does so is reported: older claims \
              show in `status`. As a nit, it passes over refactoring and work on documentation and settings. \
              A waiver that names the ID says that a person verifies it by hand.",
    example: [
        "was: - [ ] T001 Keep the items (FR-001)\nnow: - [x] T001 Keep the items (FR-001)",
        "was: - [ ] T001 Keep the items (FR-001)\nnow: - [x] T001 Keep the items (FR-001): test_keeps_items",
    ],
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static PROOF_LOST: Rule = Rule {
    name: "proof-lost",
    summary: "This change leaves a criterion without the test that it had",
    details: "Its last test that runs was deleted, skipped or made hollow, or lost its citation. \
              Moving or renaming a test that cites it is no loss, nor is correcting a citation that \
              was left behind.",
    example: [
        "was: it(\"FR-001 keeps its items\", () => keeps());\nnow: it.skip(\"FR-001 keeps its items\", () => keeps());",
        "was: it(\"FR-001 keeps its items\", () => keeps());\nnow: it(\"FR-001 keeps every item\", () => keeps());",
    ],
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static TEST_HOLLOW: Rule = Rule {
    name: "test-hollow",
    summary: "A criterion's test checks nothing",
    details: "Its body makes no call and no assertion, or asserts only constants. It counts as skipped.",
    example: [
        "it(\"FR-001 keeps its items\", () => expect(true).toBe(true));",
        "it(\"FR-001 keeps its items\", () => expect(cart.size).toBe(2));",
    ],
    ..Rule::PLAIN
};
