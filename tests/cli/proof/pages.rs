//! The matrix for a terminal, a browser and a spreadsheet.

use super::*;
use crate::harness::{BEADS, BINARY, Output};

#[test]
fn the_totals_come_first_and_every_line_fits_the_terminal() {
    let project = ferry();
    let shown = project.run("status").exits(0).stdout;
    assert!(shown.starts_with("Criteria: 5 of 8 proven, 1 failing, 1 skipped, 1 with no proof\n"));
    let narrow = Output::of(project.command(BINARY).arg("status").env("COLUMNS", "60")).stdout;
    assert_eq!(narrow.lines().find(|line| line.chars().count() > 60), None);
    let unproven = project.run("status --unproven").says("failed: test_fares.py:18").stdout;
    assert!(!unproven.contains("AC-001-1"));
}

#[test]
fn a_table_that_is_all_unknown_says_so_once() {
    let shown =
        Project::traced().remove(BEADS).run("status").says("all UNKNOWN: no bead export").stdout;
    assert_eq!(shown.matches("UNKNOWN").count(), 1);
}

#[test]
fn a_user_s_text_stays_text_in_the_page_and_in_a_spreadsheet() {
    let project = ferry();
    project
        .append(TICKETS, "- AC-002-3: =HYPERLINK(\"x\") `</script><img src=x onerror=alert(1)>`\n");
    project.append(BOARD, "it('AC-002-1 <b onclick=\"x\">', () => {});\n");
    let page = project
        .run("status --format html")
        .exits(0)
        .says(&project.git("rev-parse --short HEAD"))
        .stdout;
    assert!(page.contains("&lt;/script&gt;&lt;img") && page.contains("&lt;b onclick=&quot;x"));
    assert!(!page.contains("<img") && !page.contains("http:") && !page.contains("https:"));
    assert_eq!(page.matches("<article").count(), 9);

    let csv = project.run("status --format csv").exits(0).stdout;
    assert_eq!(csv.lines().count(), 1 + 9);
    assert!(csv.contains(",AC-002-3,\"'=HYPERLINK(\"\"x\"\")"), "{csv}");
}

#[test]
fn each_page_says_that_a_test_was_edited_after_its_report() {
    let project = ferry();
    project.edit(FARES, "age=30) == 4", "age=30) == 5");
    let listed = "The changed code serves 1 requirement:\ndocs/PRD/tickets.md\n  \
                  proven, stale  AC-001-1: Given an adult on foot, when a crossing is priced, then \
                  it costs 4 euros.\n                 in api/tests/test_fares.py\n";
    project.run("diff").says(listed);
    project.run(&format!("show AC-001-1 {TICKETS}")).says("its tests were edited after they ran)");
    let note = "were edited after their report was written";
    project.run("status --format markdown").says("\nNote: Tests in `api/").says(note);
    project.run("status --format html").says("1 note on what may be missing").says(note);
}

#[test]
fn the_page_says_what_it_was_drawn_from_and_what_stands_in_for_a_test() {
    let project = with_requirements(2);
    let waiver =
        format!("{{rule: claim-untested, path: {SPEC}, ids: [FR-001], reason: Eye & ear}}");
    project.write(".reqgate.yaml", format!("waivers: [{waiver}]\n")).write(TESTS, "# FR-002\n");
    let page = |options| project.run(&format!("status --format html {options}")).exits(0);
    page("")
        .says(">Before the first commit · ")
        .says("No test results were read")
        .says("<b>verified by hand</b> Eye &amp; ear")
        .says("<b>cited in</b> <code>tests/test_ferry.py:1</code>");
    let commit = project.commit().git("rev-parse --short HEAD");
    page("--staged").says(&format!(">The index on commit {commit} of "));
    page("--rev HEAD").says(&format!(">Commit {commit} of "));
}
