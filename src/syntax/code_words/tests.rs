use super::*;

fn cited(ids: &str, text: &str, form: Form) -> String {
    let found = find(text, text, form, &KnownForms::of(ids));
    let shown = found.iter().map(|words| match &words.last {
        Some(last) => format!("{}..{}", words.first.key.padded, last.key.padded),
        None => words.first.key.padded.clone(),
    });
    crate::text::prose::join(shown, " ")
}

#[test]
fn every_spelling_is_read() {
    for (ids, text, expected) in [
        ("AC-001-1", "AC-014.1: books (AC-001-2, AC-001-3).", "AC-014-1 AC-001-2 AC-001-3"),
        (
            "AC1",
            "AC2, AC 3, AC #4, (AC: #5, #6), ACs 7 and 8",
            "AC-2 AC-3 AC-4 AC-5 AC-6 AC-7 AC-8",
        ),
        ("FR-001 LEX-01", "FR-025b, @LEX-01 and FR-002-compliant", "FR-025B LEX-01 FR-002"),
        ("AC-001-1", "AC-007-3/4/5 work", "AC-007-3 AC-007-4 AC-007-5"),
        ("FR-001", "FR-001 through FR-004, FR-006..009", "FR-001..FR-004 FR-006..FR-009"),
        ("FR-001", "FR-011-016; FR-020–023; FR-1-FR-3", "FR-011..FR-016 FR-020..FR-023 FR-1..FR-3"),
        ("1 1.1", "**Validates: Requirements 1.2, 1.3, 2.1-2.4 and 3.1**", "1-2 1-3 2-1..2-4 3-1"),
        ("1 1.1", "Requirement 2, 4. 需求: 5.1", "2 4 5-1"),
        ("US1", "[US1] US2-AC3", "US-1 US-2"),
        ("AC-001-1", "AC_001_2_books", "AC-001-2"),
    ] {
        assert_eq!(cited(ids, text, Form::Text), expected, "{text}");
    }
}

#[test]
fn look_alikes_are_not() {
    let text = "MAC-1, AC-T-011-2, AC-003-*, AC-6.x, other#AC-1, AC-1.md, ac-1, version 1.2, \
                Property 3, see test_ac_1, the AC. 2 more, REQ-003.3";
    assert_eq!(cited("AC-1 AC-1-1 1.1 REQ-001", text, Form::Text), "");
    assert_eq!(cited("AC-1", "AC-1, 3 retries; AC-2 - 5 seconds", Form::Text), "AC-1 AC-2");
    assert_eq!(cited("1 1.1", "Requirement 1.2, 3 times", Form::Text), "1-2");
}

#[test]
fn a_name_cites_the_longest_known_shape() {
    for (name, expected) in [
        ("test_ac_001_2_3_items", "AC-001-2"),
        ("TestAC001_1_FreeSlot", "AC-001-1"),
        ("test_req_nf_001_and_fr_2", "REQ-NF-001 FR-2"),
        ("test_requirement_1_2", "1-2"),
        ("test_mac_001_2_r_1", ""),
    ] {
        assert_eq!(cited("AC-001-1 REQ-NF-001 FR-1 1.1 R1", name, Form::Name), expected);
    }
}

#[test]
fn a_span_is_what_a_rename_replaces() {
    let text = "é AC #2/3";
    let found = find(text, text, Form::Text, &KnownForms::of("AC1"));
    let spans: Vec<_> = found.iter().map(|words| &text[words.first.span.range()]).collect();
    assert_eq!(spans, ["AC #2", "3"]);
}
