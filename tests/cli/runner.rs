//! What the Actions runner gives a step: an event, a few variables and two files.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{BINARY, Output, Project};
use crate::server::{PULL_REQUEST, Server};

pub struct Job {
    pub server: Server,
    pub temp: Project,
    pub event_name: &'static str,
    pub event: Value,
}

impl Job {
    pub fn new(event_name: &'static str, event: Value) -> Self {
        Self { server: Server::start(), temp: Project::plain(), event_name, event }
    }

    /// Commits `change` on the branch `topic`, and leaves its test merge checked out.
    pub fn pull_request(project: &Project, change: impl FnOnce(&Project) -> &Project) -> Self {
        project.git("checkout -q -B topic main");
        change(project).commit();
        let event = json!({"before": "f".repeat(40), "pull_request": {
            "number": PULL_REQUEST,
            "base": {"ref": "main", "sha": project.git("rev-parse main")},
            "head": {"ref": "topic", "sha": project.git("rev-parse topic")},
        }});
        test_merge(project);
        Self::new("pull_request", event)
    }

    pub fn push(branch: &str, before: &str, after: &str, forced: bool) -> Self {
        let name = format!("refs/heads/{branch}");
        let repository = json!({"default_branch": "main"});
        let event = json!({"ref": name, "before": before, "after": after, "forced": forced, "repository": repository});
        Self::new("push", event)
    }

    /// One step's command. Its outputs and summary start empty.
    pub fn step(&self, workspace: &Project, program: &str) -> Command {
        self.temp
            .write("event.json", self.event.to_string())
            .write("output", "")
            .write("summary", "");
        let mut command = workspace.command(program);
        self.server
            .direct(&mut command)
            .envs([("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_NAME", self.event_name)])
            .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")])
            .env(
                "GITHUB_BASE_REF",
                self.event["pull_request"]["base"]["ref"].as_str().unwrap_or(""),
            )
            .env("GITHUB_EVENT_PATH", self.temp.root.join("event.json"))
            .env("GITHUB_OUTPUT", self.temp.root.join("output"))
            .env("GITHUB_STEP_SUMMARY", self.temp.root.join("summary"))
            .env("RUNNER_TEMP", &self.temp.root);
        command
    }

    pub fn run(&self, workspace: &Project, arguments: &str) -> Output {
        Output::of(self.step(workspace, BINARY).args(arguments.split_whitespace()))
    }

    pub fn outputs(&self) -> BTreeMap<String, String> {
        let text = self.temp.read("output");
        let pairs = text.lines().map(|line| line.split_once('=').unwrap());
        pairs.map(|(name, value)| (name.into(), value.into())).collect()
    }

    pub fn summary(&self) -> String {
        self.temp.read("summary")
    }
}

pub fn test_merge(project: &Project) {
    project.git("checkout -q --detach main");
    project.git("merge -q --no-ff --no-verify topic");
    project.git("update-ref refs/pull/7/merge HEAD");
}

/// One commit of `origin` and nothing else, as actions/checkout leaves it.
pub fn shallow_checkout(origin: &Project, reference: &str) -> Project {
    origin.git("init -q ../checkout");
    let checkout = origin.beside("checkout");
    checkout.git(&format!("remote add origin file://{}", origin.root.display()));
    checkout.git(&format!("fetch -q --no-tags --depth 1 origin {reference}"));
    checkout.git("checkout -q --detach FETCH_HEAD");
    checkout
}
