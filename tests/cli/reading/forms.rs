//! Forms of `REQ` and `AC` that must be read, and lines that only look like a second definition.

use super::{committed, read_in, reads, swap};
use crate::harness::{PRD, Project, TRD, example};

/// The text, with each run of the lines that start with `marker` rewritten.
fn with_runs(text: &str, marker: &str, rewrite: impl Fn(&[&str]) -> String) -> String {
    let lines: Vec<_> = text.lines().collect();
    let is_in = |line: &str| line.starts_with(marker) || line.starts_with("  ");
    let runs = lines.chunk_by(|a, b| is_in(a) == is_in(b));
    runs.map(|run| if run[0].starts_with(marker) { rewrite(run) } else { run.join("\n") } + "\n")
        .collect()
}

fn in_details(run: &[&str]) -> String {
    format!("<details><summary>All</summary>\n{}\n</details>", run.join("\n"))
}

fn indented(run: &[&str]) -> String {
    format!("All:\n\n    {}", run.join("\n    "))
}

#[test]
fn a_swap_is_caught_however_the_list_is_written() {
    let forms: [fn(&[&str]) -> String; 4] = [
        in_details,
        indented,
        |run| format!("<ul>\n{}\n</ul>", run.join("</li>\n").replace("- AC", "<li>AC")),
        |run| run.join("\n").replace("- AC", "- \\[x\\] AC"),
    ];
    for form in forms {
        let project = committed(&[(PRD, &with_runs(&example(PRD), "- ", form))]);
        swap(&project, PRD, "AC-002-1:", "AC-002-2:").fires("id-renumbered");
    }
}

#[test]
fn tasks_plans_and_reviews_are_read_in_html_and_when_indented() {
    let project = Project::plain();
    let outcome = |project: &Project| {
        let report = project.json("check");
        (report["documents"].clone(), report["findings"].as_array().unwrap().len())
    };
    let expected = outcome(project.copy(&["docs"]));
    for form in [in_details, indented] {
        for (document, marker) in expected.0.as_array().unwrap().iter().filter_map(|document| {
            let marker = match document["kind"].as_str()? {
                "trd" | "plan" => "- [",
                "review" => "|",
                _ => return None,
            };
            Some((document["path"].as_str()?, marker))
        }) {
            let rewritten = with_runs(&example(document), marker, form);
            assert_ne!(rewritten, example(document));
            project.write(document, rewritten);
        }
        assert_eq!(outcome(&project), expected);
    }
}

#[test]
fn a_colon_is_not_needed_and_a_shortcode_is_no_obstacle() {
    let text = "- **REQ-001** A ticket names its sailing.\n- REQ-002 for the deck\n\n\
                ### :white_check_mark: REQ-002: Board\n\n### 2.1 :x: REQ-003: Leave\n";
    reads(PRD, text, "REQ-001 REQ-002 REQ-003");
}

#[test]
fn a_table_states_what_bare_headings_only_gather() {
    let text = "| ID | Requirement |\n|---|---|\n| REQ-001 | A ticket names its sailing |\n\
                | REQ-002 | Refunds reach the paying card |\n\n### REQ-001\n\n- AC-001-1: It is printed.\n\n\
                ### REQ-002\n\n- AC-002-1: Within five days.\n";
    swap(&committed(&[(PRD, text)]), PRD, "REQ-001 |", "REQ-002 |").fires("id-renumbered");
}

#[test]
fn a_slot_in_a_sentence_makes_no_template_and_a_package_no_prompt() {
    let body = "\n\n### REQ-001: Greet\n";
    reads(PRD, &format!("# PRD: Show {{user name}} in the header{body}"), "REQ-001");
    reads(PRD, &format!("# {{{{Product Name}}}} Requirements{body}"), "");
    reads("packages/agents/docs/PRD/greeting.md", body, "REQ-001");
    let project = Project::plain();
    let report = project.write(".tools/agents/prd-writer.md", body).json("check");
    assert!(report["skipped"][0]["reason"].as_str().unwrap().contains("prompt"));
}

#[test]
fn an_included_file_of_criteria_is_guarded() {
    let notes = "- AC-1: Doors open at six.\n- AC-2: Late fees grow daily.\n";
    let project =
        committed(&[(".reqgate.yaml", "include: [docs/notes.md]"), ("docs/notes.md", notes)]);
    swap(&project, "docs/notes.md", "AC-1", "AC-2").fires("id-renumbered");
}

#[test]
fn a_sentence_about_deleted_things_is_not_withdrawn() {
    let old = "Deleted, expired or banned members cannot join a list.";
    let project = committed(&[(PRD, &format!("{}- AC-004-2: {old}\n", example(PRD)))]);
    project.edit(PRD, old, "Every receipt shows the locker's postal address.").fires("id-reused");
}

#[test]
fn an_open_point_may_get_its_answer() {
    let open = "Form of the warning: **TODO**, see question 4";
    let project = committed(&[(PRD, &format!("{}- AC-004-2: {open}\n", example(PRD)))]);
    project.edit(PRD, open, "A red banner names each overdue tool at sign-in.").silent();
}

#[test]
fn a_heading_defers_only_when_that_is_all_it_says() {
    let project = Project::with(&[PRD, TRD]);
    project.append(PRD, "\n## Deferred payments\n\n### REQ-005: Pay next month\n");
    project.fires("requirement-uncovered").at("REQ-005");
    project.edit(PRD, "Deferred payments", "Payments (deferred)").silent();
}

#[test]
fn criteria_may_start_again_under_each_requirement() {
    let text = "### REQ-001: Reserve\n\n- AC-1: A free tool can be held.\n- AC-2: Three holds at most.\n\n\
                ### REQ-002: Collect\n\n- AC-1: The code unlocks one door.\n- AC-2: Wrong guesses block the keypad.\n";
    reads(PRD, text, "REQ-001 REQ-002 AC-1 AC-2 AC-1 AC-2");
    let project = committed(&[(PRD, text)]);
    swap(&project, PRD, "AC-1: The", "AC-2: Wrong");
    project
        .edit(PRD, "Wrong code", "The code")
        .edit(PRD, "The guesses", "Wrong guesses")
        .fires("id-renumbered");
    project.reset().append(PRD, "- AC-2: Alarms ring at the desk.\n").fires("id-duplicate");
    project.reset().delete_line(PRD, "AC-1: The code").silent();
    // One repeat in a list that counts on is a slip.
    let slip = text.replace("AC-1: The", "AC-3: The");
    Project::plain().write(PRD, slip).fires("id-duplicate").at("AC-2: Wrong");
    let stories = "## Story: Reserve\n\n- AC1: A free tool can be held.\n\n## Story: Collect\n\n- AC1: The code unlocks one door.\n";
    reads(PRD, stories, "AC1 AC1");
}

#[test]
fn lettered_parts_belong_to_their_criterion() {
    let parts =
        "- **AC-2 (a) — frost.** Pipes are drained.\n- **AC-2 (b) — leak.** The valve shuts.\n";
    let nested = parts.replace("- **", "  - **");
    reads(
        PRD,
        &format!("### REQ-001: Winter\n\n- AC-2: Damage is avoided.\n{nested}"),
        "REQ-001 AC-2",
    );
    reads(PRD, &format!("### REQ-001: Winter\n\n{parts}"), "REQ-001 AC-2");
    let design = format!(
        "# Design\n\n## Overview\n\nx\n\n## Requirement Boundary\n\n## Acceptance Criteria\n\n- AC-2: Damage is avoided.\n{nested}"
    );
    let report = Project::plain().write("docs/design/pipes.md", design).json("check");
    assert_eq!(read_in(&report, "docs/design/pipes.md").unwrap(), "AC-2");
}

#[test]
fn an_index_defines_only_what_nothing_else_does() {
    let text = "## Requirements\n\n**REQ-001**: Reserve\n\n**REQ-002**: Collect\n\n### REQ-001 Reserve\n\n### REQ-002 Collect\n";
    reads(PRD, text, "REQ-001 REQ-002");
    let project = Project::with(&[PRD, TRD]);
    project.append(PRD, "\n## Search index\n\n- REQ-005: Rebuilt nightly\n");
    project.edit(TRD, "[satisfies REQ-003]", "[satisfies REQ-003, REQ-005]").silent();
}

#[test]
fn a_log_or_a_prompt_is_no_trd() {
    let project = Project::plain();
    let log = "# Session log\n\n- [x] **TRD-001**: started\n- [x] **TRD-001**: finished\n";
    project.write("SessionLogs/day-trd-001.md", log).write("notes/work-log-trd-001-doors.md", log);
    project.write("tools/create-trd.md", "# Write one\n\nAsk first.\n");
    let report =
        project.write("notes/audit-log-trd.md", "- [ ] **TRD-001**: Keep it\n").json("check");
    assert_eq!(report["documents"].as_array().unwrap().len(), 1);
    assert_eq!(read_in(&report, "notes/audit-log-trd.md").unwrap(), "TRD-001");
    assert_eq!(report["skipped"].as_array().unwrap().len(), 3);
}

#[test]
fn notes_that_are_named_after_a_task_may_start_a_line_with_it() {
    let project = Project::plain();
    project.write("out/trd-019-worker.md", "# Done\n\n- TRD-019 / bd-a1\n").has_no_new_finding();
    project.edit("out/trd-019-worker.md", "TRD-019", "TRD-001").fires("nothing-parsed");
}

#[test]
fn a_stray_byte_is_named_and_the_rest_is_read() {
    let project = Project::traced();
    let spoiled = |text: String| [text.as_bytes(), "\nCafé ".as_bytes(), b"\xff\n"].concat();
    project.write(PRD, spoiled(example(PRD))).fires("nothing-parsed").says("not UTF-8");
    let swapped =
        swap(project.commit().write(PRD, example(PRD)), PRD, "AC-002-1:", "AC-002-2:").read(PRD);
    assert_eq!(project.write(PRD, spoiled(swapped.clone())).new_rules(""), ["id-renumbered"]);
    project.run("check --fix");
    assert_eq!(std::fs::read(project.root.join(PRD)).unwrap(), spoiled(swapped));
}

#[test]
fn an_index_row_does_not_take_over_a_removed_criterion() {
    let last = "- AC-004-2: Given a hold, when it lapses, then the member is told.\n";
    let index = "\n## Overview\n\n| ID | Summary |\n|---|---|\n| AC-001-1 | One |\n| AC-001-2 | Two |\n\
                 | AC-004-1 | Three |\n| AC-004-2 | Clean shelf release handling at night |\n";
    let project = committed(&[(PRD, &format!("{}{last}{index}", example(PRD)))]);
    let rules = project.edit(PRD, last, "").new_rules("");
    assert!(rules.contains(&"nothing-parsed".into()), "{rules:?}");
    assert!(!rules.contains(&"id-reused".into()), "{rules:?}");
}

#[test]
fn a_merged_cell_of_an_html_table_keeps_the_others_in_their_columns() {
    for rows in [
        "<th>Area<th>ID<th>Text\n<tr><td rowspan=\"2\">Shed<td>FR-1<td>Doors open\n<tr><td>FR-2<td>Keys turn",
        "<th>ID<th>Area<th>Text\n<tr><td>FR-1<td ROWSPAN=2>Shed<td>Doors open\n<tr><td>FR-2<td>Keys turn",
        "<th>ID<th colspan='2'>Area<th>Text\n<tr><td>FR-1<td>a<td>b<td>Doors open\n<tr><td>FR-2<td colspan=2>c<td>Keys turn",
        "<th>ID<th colspan=2>Text\n<tr><td>FR-1<td>Doors open<td>a\n<tr><td>FR-2<td>Keys turn",
    ] {
        let text = format!("<table>\n<tr>{rows}\n</table>\n");
        reads("srs.md", &text, "FR-1 FR-2");
        let listed = Project::plain().write("srs.md", text).run("files srs.md");
        listed.says("FR-1  Doors open").says("FR-2  Keys turn");
    }
}

#[test]
fn an_html_table_is_read_on_one_line() {
    let text = "<table><thead><tr><th>ID</th><th>Requirement</th><th>Priority</th></tr></thead><tbody>\
                <tr><td>FR-1</td><td>Doors shall open</td><td>Must</td></tr></tbody></table>\n";
    reads("docs/requirements.md", text, "FR-1");
}

#[test]
fn rarer_forms_define_each_id_once() {
    for text in [
        "| ID | Text |\n|-|-|\n| FR-1 | Doors open | <!-- a | b -->\n| FR-2 | Keys turn |\n",
        "FR-1. Doors shall open\nFR-2. Keys shall turn\n",
        "［FR-1］ Doors shall open\n\n［FR-2］ Keys shall turn\n",
        "- [FR-1](#fr-1): Doors\n- [FR-2: Keys](keys.md)\n- FR-1: Doors shall open\n- FR-2: Keys shall turn\n",
        "- FR-1: Doors shall open\n\n## Risks\n\n- FR-2: Keys may stick\n- FR-2: Keys may rust\n",
    ] {
        reads("srs.md", text, "FR-1 FR-2");
    }
}

#[test]
fn files_says_why_a_line_defines_nothing() {
    let text = "---\nFR-9: draft\n---\n### FR-1: Doors\n\nThey shall open.\n\n**Dependencies:**\n\n- FR-7: Keys\n";
    let listed = Project::plain().write("srs.md", text).run("files srs.md");
    listed.says("FR-9  it is in the front matter").says("FR-7  another requirement only refers");
}
