//! What the hook has to say, and how each host wants it said.

use itertools::Itertools;
use serde_json::json;

use super::payload::{AgentEvent, AgentHost, Payload};
use crate::error::Error;
use crate::report::escape::terminal;

/// Each part is a list of lines.
#[derive(Default)]
pub struct Reply {
    /// At a stop, this sends the agent back to work.
    pub for_agent: Vec<String>,
    pub for_person: Vec<String>,
    /// Why a check could not run.
    pub errors: Vec<Error>,
}

/// The host gives these their meaning, which is not that of the other commands' statuses.
#[derive(Clone, Copy)]
pub enum HookExit {
    Answered = 0,
    /// The agent goes on.
    CouldNotRun = 1,
    /// Claude Code hands standard error to the agent.
    Advised = 2,
}

pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub exit: HookExit,
}

impl Reply {
    pub fn for_host(mut self, payload: &Payload) -> Output {
        let errors: String = self.errors.iter().map(|error| format!("error: {error}\n")).collect();
        // Copilot's command line refuses a tool when a hook before it exits with anything but 0.
        let may_fail = payload.host != AgentHost::Copilot;
        if may_fail && !errors.is_empty() && self.for_agent.is_empty() && self.for_person.is_empty()
        {
            return Output { stdout: String::new(), stderr: errors, exit: HookExit::CouldNotRun };
        }
        self.for_person.extend(errors.lines().map(|line| format!("reqgate: {line}")));
        let (advice, notice) = (text(&self.for_agent), text(&self.for_person));
        let (mut stderr, mut exit) = (String::new(), HookExit::Answered);
        let event = &payload.event_name;
        let context = json!({"hookEventName": event, "additionalContext": advice});
        let mut answer = match (payload.host, &payload.event) {
            _ if advice.is_empty() => json!({}),
            (AgentHost::ClaudeCode, AgentEvent::SessionStart) => {
                json!({"hookSpecificOutput": context})
            }
            (AgentHost::ClaudeCode, _) => {
                (stderr, exit) = (advice, HookExit::Advised);
                json!({})
            }
            (AgentHost::Cursor, AgentEvent::Stop(_)) => json!({"followup_message": advice}),
            (AgentHost::Cursor, _) => json!({"additional_context": advice}),
            // VS Code reads the nested keys, and the command line the others.
            (AgentHost::Copilot, AgentEvent::Stop(_)) => json!({
                "decision": "block",
                "reason": advice,
                "hookSpecificOutput": {"hookEventName": event, "decision": "block", "reason": advice},
            }),
            (AgentHost::Copilot, _) => {
                json!({"additionalContext": advice, "hookSpecificOutput": context})
            }
        };
        if payload.host == AgentHost::Cursor {
            // Cursor has no field for the person, and shows this in its Hooks output.
            stderr = notice;
        } else if !notice.is_empty() {
            answer["systemMessage"] = notice.into();
        }
        let stdout = if answer == json!({}) { String::new() } else { format!("{answer}\n") };
        Output { stdout, stderr, exit }
    }
}

fn text(lines: &[String]) -> String {
    lines.iter().map(|line| terminal(line)).join("\n")
}
