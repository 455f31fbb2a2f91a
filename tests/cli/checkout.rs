//! The Action in each kind of checkout: what it fetches, and with which credentials.
#![cfg(unix)]

use crate::action::{faulty_pull_request, uses};
use crate::harness::{BINARY, PRD, Project, TRD};
use crate::runner::{Job, shallow_checkout};
use crate::server::TOKEN;
use crate::snapshots::break_trd;

#[test]
fn a_new_branch_and_a_force_push_get_the_history_that_they_need() {
    for (branch, forced) in [("topic", false), ("main", true)] {
        let origin = Project::with(&[PRD, TRD]);
        let lost = break_trd(&origin).commit().write("a.txt", "a").commit().git("rev-parse HEAD");
        origin.git(&format!("checkout -q -B {branch} HEAD~"));
        let after = origin.append(PRD, "\nMore.\n").commit().git("rev-parse HEAD");
        let job = Job::push(branch, &if forced { lost } else { "0".repeat(40) }, &after, forced);
        let (log, outputs) =
            uses(&job, &shallow_checkout(&origin, branch), "main", &[("binary", BINARY)]);
        log.exits(0);
        assert_eq!(outputs.get("existing"), "1");
    }
}

#[test]
fn the_fetched_history_shows_that_an_id_is_reused() {
    let origin = Project::with(&[PRD, TRD]);
    origin.delete_line(PRD, "AC-004-1").commit().commit().commit();
    let job = Job::pull_request(&origin, |project| {
        project.append(PRD, "- AC-004-1: Volunteers export monthly donation totals as CSV.\n")
    });
    let checkout = shallow_checkout(&origin, "refs/pull/7/merge");
    uses(&job, &checkout, "main", &[("binary", BINARY)]).0.exits(1).says("id-reused");
}

#[test]
fn a_checkout_without_credentials_is_fetched_with_the_token_which_is_left_nowhere() {
    let (job, checkout) = faulty_pull_request();
    checkout.git(&format!("remote set-url origin {}/shed/tools", job.server.url));
    let log = uses(&job, &checkout, "main", &[("binary", BINARY)]).0;
    let log = log.exits(2).says("The history could not be fetched").says("fetch-depth: 0");
    let sent = job.server.state().credentials[0].clone();
    let encoded = sent.strip_prefix("Basic ").unwrap();
    let left = log.stdout + &log.stderr + &checkout.read(".git/config");
    assert!(!left.contains(encoded) && !left.contains(TOKEN), "{left}");
}

#[test]
fn a_reused_workspace_does_not_blame_a_branch_for_the_default_branch() {
    for base in ["", "origin/main", "refs/remotes/origin/main~0"] {
        let origin = Project::with(&[PRD, TRD]);
        let workspace = origin.clone_with("");
        break_trd(&origin).commit().git("checkout -q -b topic");
        let after = origin.append(PRD, "\nMore.\n").commit().git("rev-parse HEAD");
        workspace.git("fetch -q --depth 1 origin topic");
        workspace.git("checkout -q --detach FETCH_HEAD");
        let job = Job::push("topic", &"0".repeat(40), &after, false);
        let with = [("binary", BINARY), ("base", base)];
        let (log, outputs) = uses(&job, &workspace, "main", &with);
        assert!(!log.exits(0).stdout.contains("::warning"));
        assert_eq!(outputs.get("existing"), "1");

        workspace.git("remote set-url origin ../gone");
        uses(&job, &workspace, "main", &with).0.says("origin/main could not be fetched");
    }
}

/// Checks a pull request that reuses an ID, in a partial checkout of a private repository with
/// `documents` PRDs and as many versions of one. Returns how many fetches that took.
fn fetches_for(filter: &str, documents: usize) -> usize {
    let origin = Project::with(&[PRD, TRD]);
    origin.git("config uploadpack.allowFilter true");
    origin.delete_line(PRD, "AC-004-1").commit();
    for n in 0..documents {
        origin.write(&format!("docs/PRD/part-{n}.md"), format!("### REQ-001: Part {n}\n"));
        origin.append(PRD, &format!("\nNote {n}.\n\n")).commit();
    }
    let job = Job::pull_request(&origin, |project| {
        project.append(PRD, "- AC-004-1: Volunteers export monthly donation totals as CSV.\n")
    });
    let checkout = origin.clone_with(&format!("--depth 1 --sparse --filter={filter}"));
    checkout.git(&format!("remote set-url origin {}/shed/tools", job.server.url));
    job.server.state().repository = Some(origin.root.clone());

    let log = uses(&job, &checkout, "main", &[("binary", BINARY)]).0.exits(1).says("id-reused");
    let state = job.server.state();
    let encoded = state.credentials[0].strip_prefix("Basic ").unwrap();
    let left = log.stdout + &log.stderr + &checkout.read(".git/config");
    assert!(!left.contains(encoded) && !left.contains(TOKEN), "{left}");
    state.requests.iter().filter(|request| request.contains("/info/refs")).count()
}

#[test]
fn a_partial_checkout_without_credentials_is_filled_with_the_token_in_a_few_fetches() {
    for filter in ["blob:none", "tree:0"] {
        assert_eq!(fetches_for(filter, 12), fetches_for(filter, 3), "{filter}");
    }
}
