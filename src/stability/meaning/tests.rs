use super::judge::judge;

fn said(old: &str, new: &str) -> String {
    crate::text::prose::join(judge(old, new), "; ")
}

#[test]
fn the_labelled_edits_are_told_apart_in_both_directions() {
    let labelled = include_str!("../../../benches/common/meanings.txt");
    let (mut original, mut wrong) = ("", Vec::new());
    for line in labelled.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((label @ ("=" | "!"), edited)) = line.split_once(' ') else {
            original = line;
            continue;
        };
        for (old, new) in [(original, edited), (edited, original)] {
            let said = said(old, new);
            if said.is_empty() != (label == "=") {
                wrong.push(format!("{label} {old} → {new} [{said}]"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_difference_is_named_as_it_is_written() {
    for (old, new, expected) in [
        ("Done in 500 ms.", "Done in 5,000 ms.", r#""500 ms" became "5,000 ms""#),
        ("At most 3 loans.", "No fewer than 3 loans.", r#""At most" became "No fewer than""#),
        ("It is sent.", "It isn't sent.", r#""isn't" was added"#),
        ("It must never ring.", "It may ring.", r#""must" became "may"; "never" was dropped"#),
        ("Fees are rounded up.", "Fees are rounded down.", r#""up" became "down""#),
        ("It rings at 07:30.", "It rings at 7:30 pm.", r#""07:30" became "7:30 pm""#),
        ("It ships in M2.", "It ships in M1.", r#""M2" became "M1""#),
        ("Due on 2026-01-02.", "Due on 2026-02-03.", r#""2026-01-02" became "2026-02-03""#),
        ("From 1 to 9.", "From 9 to 1.", r#""1" became "9"; "9" became "1""#),
    ] {
        assert_eq!(said(old, new), expected);
    }
}

proptest::proptest! {
    #[test]
    fn any_text_means_what_it_means(
        text in "(not|n't|at most|a|half|hundred|and|or more|[0-9]{1,30}|[-$%<>.,:'é秒 ]|AC-| ){0,30}",
        other in "\\PC{0,40}",
    ) {
        proptest::prop_assert_eq!(said(&text, &text), "");
        judge(&text, &other);
    }
}
