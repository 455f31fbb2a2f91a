//! The pull-request comment: posting it, and that there is only ever one.

use crate::harness::{BINARY, Output, Project};
use crate::runner::Job;
use crate::server::{BOT, Fault, Server, TOKEN};
use crate::snapshots::break_trd;

const COMMENT: &str = "comment --repo shed/tools --pr 7";
/// As the first release posts it. This must never be edited.
const V1_COMMENT: &str = "<!-- reqgate:comment v1 -->\n## ✅ reqgate: APPROVED\n";

pub fn post(server: &Server, project: &Project, options: &str) -> Output {
    let arguments = format!("{COMMENT} {options}");
    Output::of(server.direct(&mut project.command(BINARY)).args(arguments.split_whitespace()))
}

#[test]
fn the_comment_is_created_once_and_rewritten_only_when_it_would_differ() {
    let (server, project) = (Server::start(), Project::traced());
    post(&server, &project, "--dry-run").exits(0).says("APPROVED");
    post(&server, &project, "").exits(0).says("Posted");
    post(&server, &project, "").exits(0).says("up to date");
    post(&server, break_trd(&project), "").exits(1).says("Updated");
    assert_eq!(server.writes(), ["POST", "PATCH"]);
    assert!(server.only_comment().contains("NEEDS CHANGES"));
}

#[test]
fn its_own_comment_is_found_by_marker_and_author_on_any_page() {
    for (person, app) in [(None, None), (Some("maintainer"), None), (None, Some("checks[bot]"))] {
        let server = Server::start();
        let own = person.or(app).or(Some(BOT));
        let mut state = server.state();
        (state.person, state.app) = (person, app);
        state.add(Some("github-actions"), V1_COMMENT);
        state.add(None, V1_COMMENT);
        state.add(own, &format!("Quoting it:\n{V1_COMMENT}"));
        (0..220).for_each(|_| drop(state.add(own, "Another tool's report")));
        state.comments[5].as_object_mut().unwrap().remove("body");
        state.add(own, V1_COMMENT);
        state.add(own, "<!-- reqgate:comment v2 -->\nA duplicate");
        drop(state);

        let before = server.bodies();
        post(&server, &Project::traced(), "").exits(0);
        let after = server.bodies();
        assert_eq!(server.writes(), ["PATCH", "DELETE"]);
        assert!(after.len() == 224 && after[..223] == before[..223] && after[223] != before[223]);
    }
}

#[test]
fn a_change_to_no_artifact_gets_no_first_comment_but_clears_an_old_one() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.write("README.md", "Hello"));
    job.run(&project, "ci").exits(0).says("touches no artifact");
    assert!(job.server.writes().is_empty());
    job.server.state().add(Some(BOT), "<!-- reqgate:comment v1 -->\nNEEDS CHANGES");
    job.run(&project, "ci").exits(0);
    assert!(job.server.only_comment().contains("APPROVED"));
}

#[test]
fn a_create_that_failed_is_repeated_only_after_looking() {
    let lost = |takes_effect| Fault { times: 1, takes_effect, ..Fault::always("POST", 502, "") };
    let limited = Fault { times: 1, ..Fault::always("POST", 403, "").header("retry-after", "1") };
    for (fault, writes) in [(lost(true), 1), (lost(false), 2), (limited, 2)] {
        let server = Server::start();
        server.state().faults.push(fault);
        post(&server, &Project::traced(), "").exits(0);
        assert_eq!((server.bodies().len(), server.writes().len()), (1, writes));
    }
}

#[test]
fn failing_to_post_is_exit_2_and_never_shows_the_token() {
    let (server, project) = (Server::start(), Project::traced());
    for (token, cause) in [("", "is not set"), ("hush\nhush", "characters"), ("hush", "rejected")] {
        let mut command = project.command(BINARY);
        server.direct(&mut command).env("GITHUB_TOKEN", token).args(COMMENT.split(' '));
        assert!(!Output::of(&mut command).exits(2).says(cause).stderr.contains("hush"));
    }
    server.state().faults.push(Fault::always("POST", 422, TOKEN));
    assert!(!post(&server, &project, "").exits(2).says("HTTP 422").stderr.contains(TOKEN));

    let other = Server::start();
    (0..101).for_each(|_| drop(server.state().add(None, "Talk")));
    server.state().pages_at = Some(other.url.clone());
    post(&server, &project, "").exits(2).says("not on GITHUB_API_URL");
    assert!(other.state().requests.is_empty());
}
