//! What the comment and the job summary say, and the saved report that they are made from.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::ci::TWICE;
use crate::comment::post;
use crate::harness::{BEADS, PRD, Project, TRD, assert_page};
use crate::runner::{Job, test_merge};
use crate::server::Server;
use crate::snapshots::break_trd;

/// As the first release saves it. This must never be edited.
const V1_REPORT: &str = r#"{"reqgate_report": 1, "verdict": "NEEDS CHANGES", "scope": "Read 1 PRD",
  "is_news": true, "pull_request": 7, "notes": ["A note"],
  "findings": [{"rule": "id-duplicate", "severity": "critical", "new": true, "counted": true,
    "path": "prd.md", "line": 2, "commit": "1111111111111111111111111111111111111111",
    "message": "Defined twice", "help": "Renumber it"}],
  "withheld": [{"severity": "nit", "new": true, "counted": true}],
  "transitions": [{"scope": "cart", "id": "REQ-001", "description": "Pay", "from": "PENDING", "to": "SATISFIED"}],
  "ids": [{"path": "prd.md", "id": "REQ-002", "event": "reworded", "text": "Refund"}],
  "loosenings": ["Excludes vendor"],
  "suppressed": [{"rule": "task-cycle", "severity": "major", "new": false, "counted": false,
    "path": "trd.md", "line": 3, "commit": null, "message": "A circle", "help": null}],
  "tables": [{"touched": true, "sheet": {"topic": "Requirements", "name": "cart", "paths": ["trd.md"],
    "notes": ["No export"], "summary": "All done", "is_blank": false,
    "grids": [{"columns": ["Requirement", "Status"], "rows": [["REQ-001", "SATISFIED"]]}]}}]}"#;

/// The comment that is made from the first release's report after `edit`.
fn from_report(edit: impl FnOnce(&mut Value)) -> String {
    let mut report = serde_json::from_str(V1_REPORT).unwrap();
    edit(&mut report);
    let server = Server::start();
    post(&server, Project::plain().write("r.json", report.to_string()), "--report r.json").exits(1);
    server.only_comment()
}

#[track_caller]
fn in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part)
            .unwrap_or_else(|| panic!("{part:?} is not in its place in:\n{text}"))
            .1
    });
}

#[test]
fn a_report_of_the_first_release_is_posted_in_the_order_that_a_reviewer_needs() {
    in_order(
        &from_report(|report| report["from_a_later_release"] = true.into()),
        &[
            "<!-- reqgate:comment v1 -->",
            "NEEDS CHANGES",
            "1 critical, 1 nit",
            "A note",
            "/shed/tools/blob/1111111111111111111111111111111111111111/prd.md?plain=1#L2",
            "Renumber it",
            "Excludes vendor",
            "A circle",
            "PENDING → SATISFIED",
            "1 ID reworded",
            "All done",
            "| `REQ-001` | SATISFIED |",
        ],
    );
}

#[test]
fn a_report_that_is_broken_newer_or_about_another_pull_request_is_refused() {
    let (server, folder) = (Server::start(), Project::plain());
    for (report, cause) in [
        ("## Approved!".into(), "is not a report"),
        (r#"{"reqgate_report": 2}"#.into(), "version 2"),
        (V1_REPORT.replace("\"pull_request\": 7", "\"pull_request\": 8"), "pull request 8"),
    ] {
        post(&server, folder.write("r.json", report), "--report r.json").exits(2).says(cause);
    }
    assert!(server.state().requests.is_empty());
}

#[test]
fn no_text_in_a_report_can_mention_link_or_break_anything() {
    fn spoil(value: &mut Value, text: &str) {
        match value {
            Value::String(own) => *own = text.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, text)),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(key, _)| {
                    !["verdict", "severity", "event", "aspect", "noun"].contains(&key.as_str())
                })
                .for_each(|(_, field)| spoil(field, text)),
            _ => {}
        }
    }
    /// The structure of a comment, and all of it that GitHub would look through for things to link.
    fn rendered(comment: &str) -> (Vec<String>, String) {
        let (mut structure, mut exposed) = (Vec::new(), String::new());
        for event in
            Parser::new_ext(comment, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        {
            match event {
                Event::Text(text) => exposed += &text,
                Event::Html(html) | Event::InlineHtml(html) => {
                    for piece in html.split('<').filter(|piece| !piece.starts_with("code>")) {
                        let (tag, text) = piece.split_once('>').unwrap_or(("", piece));
                        structure.extend((tag != "/code").then(|| tag.to_owned()));
                        exposed += text;
                    }
                }
                Event::Start(Tag::Link { dest_url, .. }) => exposed += &dest_url,
                Event::Start(tag) => structure.push(format!("{tag:?}")),
                _ => {}
            }
        }
        (structure, exposed)
    }
    // Two wordings that differ in the same places, whatever the text.
    let spoiled = |text: &str| {
        from_report(|report| {
            let change = |event, changed| {
                json!({"path": "", "id": "", "event": event, "text": "", "noun": "criterion", "old_id": "",
                    "changed_meaning": changed, "differences": [{"aspect": "number", "old": "", "new": ""}],
                    "cited_by": [{"path": "", "line": 1, "by": ""}], "proof": "", "commit": ""})
            };
            report["ids"] =
                json!([change("reworded", true), change("moved", false), change("removed", false)]);
            report["proofs"] = json!([{"path": "", "id": "", "proof": "", "why": ""}]);
            report["affected"] =
                json!([{"path": "", "id": "", "text": "", "proof": "", "files": [""]}]);
            report["features"] = json!([{"name": "", "tally": ""}, {"name": "", "tally": ""}]);
            report["findings"][0]["waiver_hint"] = "".into();
            report["tables"] = json!([report["tables"][0], {"touched": false, "sheet": report["tables"][0]["sheet"]}]);
            spoil(report, text);
            // With a second feature, the comment has room for all of it.
            report["ids"][2]["path"] = format!("{text}2").into();
            for change in report["ids"].as_array_mut().unwrap() {
                change["old"] = format!("{text} stays on and on gone").into();
                change["text"] = format!("{text} stays on and on {text}").into();
            }
        })
    };
    let (expected, _) = rendered(&spoiled("word"));
    for text in [
        "@team/all #12 GH-3 a/b#4 https://x.example www.x.example",
        "a | b \\| c\n\n</details>\n# d <!-- <img src=x> **e** [f](g) ~~h~~",
        "`@team` `` ` @team ``` (`x\\` #12`) `a`@team`b`",
        "\\",
    ] {
        let comment = spoiled(text);
        let (structure, exposed) = rendered(&comment);
        assert_eq!(structure, expected, "{comment}");
        assert!(
            !exposed.contains(['@', '#'])
                && !exposed.contains("GH-3")
                && !exposed.contains(".example"),
            "{exposed}"
        );
    }
}

#[test]
fn a_long_comment_is_cut_between_rows_and_says_how_many_are_missing() {
    let comment = from_report(|report| {
        report["findings"][0]["message"] = "長い説明".repeat(50_000).into();
        report["findings"] = json!(vec![report["findings"][0].clone(); 40]);
        report["tables"][0]["sheet"]["grids"][0]["rows"] =
            json!(vec![["REQ-001", "PENDING"]; 5000]);
    });
    assert!((10_000..12_000).contains(&comment.len()), "{}", comment.len());
    let (findings, rows) =
        (comment.matches("`id-duplicate`").count(), comment.matches("| PENDING |\n").count());
    let missing = format!("{} new findings, {} status rows.", 40 - findings, 5001 - rows);
    in_order(
        &comment,
        &["40 critical", "PENDING → SATISFIED", "| PENDING |\n\n</details>\n", &missing],
    );
    assert_eq!(comment.matches("<details").count(), comment.matches("</details>").count());
}

#[test]
fn a_criterion_that_loses_its_test_is_a_transition() {
    let project = Project::with(&[".kairos", PRD, TRD]);
    let job = Job::pull_request(&project, |project| {
        project.remove(".kairos/issue-12_late-fees/05-test-verification.md")
    });
    job.run(&project, "ci");
    let comment = job.server.only_comment();
    in_order(&comment, &["| `AC-1` | covered → pending |", "<details open><summary><b>Feature"]);
    assert!(!comment.contains("reservations") && job.summary().contains("reservations"));
}

/// `INSTA_UPDATE=always cargo test` rewrites the page.
#[test]
fn the_example_comment_is_current() {
    let project = Project::with(&[".kairos", PRD, TRD, BEADS]);
    let job = Job::pull_request(&project, |project| {
        let proof = "req-satisfied:REQ-002 ac-proven:AC-002-1,AC-002-2";
        let token = "\"text\":\"req-verified:REQ-002 by:TRD-002-TEST qa:test-runner ac-proven:AC-002-1,AC-002-2\"";
        project
            .edit(BEADS, "agent:builder", &format!("qa:test-runner verdict:passed {proof}"))
            .edit(BEADS, "\"comments\":[", &format!("\"comments\":[{{{token}}},"))
            .edit(PRD, "gets one email.", "gets at least one email.")
            .edit(PRD, "the first person waiting", "the person who has waited longest")
            .append(PRD, "- AC-004-2: Given an offer, when a day passes unanswered, then the next person gets it.\n")
            .edit(TRD, "ACs: AC-003-1", "ACs: AC-003-1, AC-003-2")
    });
    job.run(&project, "ci").exits(1);
    in_order(
        &job.server.only_comment(),
        &["1 criterion changed meaning, 1 added, 1 reworded", "IN PROGRESS → SATISFIED"],
    );
    let mut comment = job.server.only_comment().replace(&job.server.url, "https://github.example");
    for (revision, shown) in [("main", "a"), ("topic", "b"), ("HEAD", "c")] {
        let id = project.git(&format!("rev-parse {revision}"));
        comment = comment.replace(&id, &shown.repeat(id.len())).replace(&id[..7], &shown.repeat(7));
        // A short ID of letters alone, which is rare, is not put in a code span.
        comment =
            comment.replace(&format!(" {}", shown.repeat(7)), &format!(" `{}`", shown.repeat(7)));
    }
    assert_page("docs/comment-example.md", &comment);
}

#[test]
fn a_stale_base_does_not_blame_the_pull_request_and_links_follow_the_lines() {
    let project = Project::with(&[PRD, TRD]);
    let job = Job::pull_request(&project, |project| project.append(TRD, "\nMore.\n"));
    project.git("checkout -q main");
    test_merge(break_trd(project.edit(TRD, "## Master", "Words.\n\n## Master")).commit());
    job.run(&project, "ci").exits(0).says("1 existing finding not counted");
    let link = format!("/blob/{}/{TRD}?plain=1#L15", project.git("rev-parse HEAD"));
    assert!(job.summary().contains(&link), "{}", job.summary());
    job.run(&project, "ci --all").exits(1);
}

#[test]
fn a_looser_configuration_is_spelled_out_with_what_it_suppresses() {
    let project = Project::traced();
    let waiver =
        "waivers:\n  - { rule: id-duplicate, path: docs/PRD/old.md, reason: Long known }\n";
    project.write("docs/PRD/old.md", TWICE).write(".reqgate.yaml", waiver).commit();
    let job = Job::pull_request(&project, |project| {
        let more = "  - { rule: id-dangling, ids: [TRD-020], reason: Comes later }\n\
                    exclude: [vendor]\nrules: { task-cycle: nit, bead-title: off }\n";
        break_trd(project).write("vendor/prd.md", TWICE).append(".reqgate.yaml", more)
    });
    let output = job.run(&project, "ci").exits(0).says("suppressed: vendor/prd.md:2: id-duplicate");
    assert!(!output.stdout.contains("old.md"));
    let comment = job.server.only_comment();
    for text in [
        "Waives `id-dangling` for `TRD-020` everywhere: \"Comes later\"",
        "Excludes `vendor`",
        "Turns `bead-title` off",
        "Lowers `task-cycle` from",
        "That suppresses 2 findings",
    ] {
        assert!(comment.contains(text), "no {text:?} in {comment}");
    }
}

#[test]
fn an_ignored_kairos_folder_is_reported_as_unchecked() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.write(".gitignore", ".kairos/\n"));
    job.run(&project, "ci").exits(0).says("not checked");
    assert!(project.read(&job.outputs()["report"]).contains("\"kairos-ignored\": \"warn\""));
    assert!(job.summary().contains("`reqgate comment`") && job.server.bodies().is_empty());
    job.run(project.copy(&[".kairos"]), "comment --repo shed/tools --pr 7 --base main").exits(0);
    assert!(job.server.only_comment().contains("late-fees"));
}

#[test]
fn rules_that_could_not_run_are_named() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.write(PRD, b"\xff\x00\xfe\x00\x00"));
    job.run(&project, "ci").exits(1);
    assert!(job.summary().contains(&format!("could not run on `{PRD}`")), "{}", job.summary());
}

#[test]
fn nothing_from_a_security_review_is_published() {
    let project = Project::with(&[".kairos"]);
    let review = "---\nphase: unpatched-injection\nstatus: SECURE\n---\n# Review\n";
    let job = Job::pull_request(&project, |project| {
        project.write(".kairos/issue-12_late-fees/04b-security-review.md", review)
    });
    project.run("check").says("unpatched-injection");
    let output = job.run(&project, "ci");
    let saved =
        ["report", "sarif"].map(|name| std::fs::read_to_string(&job.outputs()[name]).unwrap());
    assert!(job.server.only_comment().contains("In security reviews, and not shown here: "));
    for text in saved.into_iter().chain([output.stdout, job.summary()]) {
        assert!(!text.contains("unpatched-injection"), "{text}");
    }
}

#[test]
fn a_finding_is_linked_only_when_its_line_is_in_a_commit() {
    let (server, project) = (Server::start(), Project::traced());
    post(&server, break_trd(&project), "").exits(1);
    assert!(server.only_comment().contains(&format!("at `{TRD}:13`")));

    let job = Job::pull_request(project.reset(), break_trd);
    job.run(&project, "ci").exits(1);
    let link = format!("/shed/tools/blob/{}/{TRD}?plain=1#L13", project.git("rev-parse topic"));
    in_order(&job.server.only_comment(), &["New findings", &link]);
}

#[test]
fn the_tables_of_a_change_to_no_artifact_are_folded() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.write("README.md", "Hello"));
    job.run(&project, "ci").exits(0);
    in_order(&job.summary(), &["APPROVED", "<details><summary>"]);
}

#[test]
fn a_suppressed_finding_of_a_security_review_is_only_counted() {
    let (project, path) =
        (Project::with(&[".kairos"]), ".kairos/issue-12_late-fees/04b-security-review.md");
    project
        .write(path, "---\nphase: unpatched-injection\nstatus: SECURE\n---\n# Review\n")
        .commit();
    project.write(".reqgate.yaml", format!("exclude: [{path}]\n"));
    let output = post(&Server::start(), &project, "--base HEAD --dry-run")
        .says("Suppresses ")
        .says(" in a security review");
    assert!(!output.stdout.contains("unpatched-injection"), "{output:?}");
}
