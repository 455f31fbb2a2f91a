//! Posting the comment, of which there is only ever one. Most of this holds on both services.

use crate::harness::{BINARY, Output, Project};
use crate::runner::Job;
use crate::server::{BOT, Fault, Server, Service, TOKEN};
use crate::snapshots::break_trd;

/// As the first release posts it. This must never be edited.
pub const V1_COMMENT: &str = "<!-- reqgate:comment v1 -->\n## ✅ reqgate: APPROVED\n";

pub fn post(server: &Server, project: &Project, options: &str) -> Output {
    let arguments = format!("{} {options}", server.service.comment());
    Output::of(server.direct(&mut project.command(BINARY)).args(arguments.split_whitespace()))
}

fn servers() -> [Server; 2] {
    Service::BOTH.map(Server::of)
}

#[test]
fn the_comment_is_created_once_and_rewritten_only_when_it_would_differ() {
    for server in servers() {
        let project = Project::traced();
        post(&server, &project, "--dry-run").exits(0).says("APPROVED");
        post(&server, &project, "").exits(0).says("Posted");
        post(&server, &project, "").exits(0).says("up to date");
        post(&server, break_trd(&project), "").exits(1).says("Updated");
        assert_eq!(server.writes(), ["POST", server.service.update_method()]);
        assert!(server.only_comment().contains("NEEDS CHANGES"));
    }
}

#[test]
fn its_own_comment_is_found_by_marker_and_author_on_any_page() {
    let project = Project::traced();
    for (person, app) in [(None, None), (Some("maintainer"), None), (None, Some("checks[bot]"))] {
        for server in servers() {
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
            post(&server, &project, "").exits(0);
            let after = server.bodies();
            assert_eq!(server.writes(), [server.service.update_method(), "DELETE"]);
            assert!(
                after.len() == 224 && after[..223] == before[..223] && after[223] != before[223]
            );
        }
    }
}

#[test]
fn a_change_to_no_artifact_gets_no_first_comment_but_clears_an_old_one() {
    let project = Project::traced();
    project.write("README.md", "Hello").commit();
    for server in servers() {
        post(&server, &project, "--base HEAD~").exits(0).says("touches no artifact");
        assert!(server.writes().is_empty());
        server.state().add(Some(BOT), "<!-- reqgate:comment v1 -->\nNEEDS CHANGES");
        post(&server, &project, "--base HEAD~").exits(0);
        assert!(server.only_comment().contains("APPROVED"));
    }
}

#[test]
fn a_create_that_failed_is_repeated_only_after_looking() {
    let project = Project::traced();
    for service in Service::BOTH {
        let lost =
            |takes_effect| Fault { times: 1, takes_effect, ..Fault::always("POST", 502, "") };
        let limited =
            Fault { times: 1, ..Fault::always("POST", 403, "").header("retry-after", "1") };
        for (fault, writes) in [(lost(true), 1), (lost(false), 2), (limited, 2)] {
            let server = Server::of(service);
            server.state().faults.push(fault);
            post(&server, &project, "").exits(0);
            assert_eq!((server.bodies().len(), server.writes().len()), (1, writes));
        }
    }
}

#[test]
fn a_comment_that_is_deleted_before_its_update_is_made_again() {
    for server in servers() {
        server.state().add(Some(BOT), V1_COMMENT);
        server.state().faults.push(Fault::always(server.service.update_method(), 404, ""));
        post(&server, &Project::traced(), "").exits(0).says("Posted");
    }
}

#[test]
fn failing_to_post_is_exit_2_and_never_shows_the_token() {
    let project = Project::traced();
    for server in servers() {
        let service = server.service;
        for (token, cause) in
            [("", "is not set"), ("hush\nhush", "characters"), ("hush", "rejected")]
        {
            let mut command = project.command(BINARY);
            server.direct(&mut command).env(service.token_variable(), token);
            let output = Output::of(command.args(service.comment().split(' '))).exits(2);
            assert!(!output.says(service.token_variable()).says(cause).stderr.contains("hush"));
        }
        server.state().faults.push(Fault::always("POST", 422, TOKEN));
        assert!(!post(&server, &project, "").exits(2).says("HTTP 422").stderr.contains(TOKEN));
    }
}

#[test]
fn no_link_or_redirect_takes_the_token_to_another_server() {
    let project = Project::traced();
    for server in servers() {
        let other = Server::of(server.service);
        let variable =
            if server.service == Service::GitHub { "GITHUB_API_URL" } else { "CI_API_V4_URL" };
        for (method, status) in [("GET", 302), ("POST", 307)] {
            let away = Fault::always(method, status, "").header("Location", &other.url);
            server.state().faults = vec![away];
            post(&server, &project, "")
                .exits(2)
                .says(&format!("redirects to is not on {variable}"));
        }
        server.state().faults = vec![Fault::always("GET", 301, "").header("Location", "/api/")];
        post(&server, &project, "").exits(2).says("redirects more than");

        server.state().faults.clear();
        (0..101).for_each(|_| drop(server.state().add(None, "Talk")));
        server.state().pages_at = Some(other.url.clone());
        post(&server, &project, "").exits(2).says(&format!("next page is not on {variable}"));
        assert!(other.state().requests.is_empty());
    }
}

#[test]
fn a_renamed_repository_is_followed_for_every_kind_of_write() {
    let (server, project) = (Server::start(), Project::traced());
    server.state().renamed_at = Some(server.url.clone());
    post(&server, &project, "").exits(0).says("Posted");
    server.state().add(Some(BOT), V1_COMMENT);
    post(&server, break_trd(&project), "").exits(1).says("Updated");
    assert!(server.only_comment().contains("NEEDS CHANGES"));
}

#[test]
fn a_saved_failure_takes_back_the_verdict_and_starts_no_comment() {
    let project = Project::traced();
    let job = Job::pull_request(&project, |project| project.write(".reqgate.yaml", "colour: red"));
    job.run(&project, "ci --no-comment").exits(2);
    let report = format!("--report {}", job.outputs()["report"]);
    assert!(!job.outputs().contains_key("verdict"));
    for server in servers() {
        post(&server, &Project::plain(), &report).exits(2).says("could not run");
        assert!(server.writes().is_empty());
        server.state().add(Some(BOT), V1_COMMENT);
        post(&server, &Project::plain(), &report).exits(2).says("Updated");
        let comment = server.only_comment();
        assert!(comment.contains("colour") && !comment.contains("APPROVED"), "{comment}");
    }
    job.run(&project, &format!("comment --repo shed/tools --pr 8 {report}"))
        .exits(2)
        .says("about pull request 7");
}

#[test]
fn the_change_request_must_be_named_once_and_well() {
    let project = Project::traced();
    for (arguments, cause) in [
        ("--repo shed/tools", "--pr"),
        ("--repo shed/tools --pr 7 --mr 7", "cannot be used with"),
        ("--repo shed/tools/more --pr 7", "OWNER/NAME"),
        ("--repo shed/../tools --mr 7", "GROUP/NAME"),
    ] {
        project.run(&format!("comment --dry-run {arguments}")).exits(2).says(cause);
    }
}
