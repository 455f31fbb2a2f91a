//! The JSON that a host sends to its hook, reduced to what is the same for every host.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Context, Error, Result};
use crate::hook::json::Node;
use crate::text::prose::quote;

pub const NOT_A_PAYLOAD: &str = "standard input is not a hook's JSON object";

/// A tool that changes files has one of these in its name, as `replace_string_in_file` does.
const EDITING_WORDS: [&str; 8] =
    ["edit", "write", "create", "replace", "patch", "delete", "rename", "move"];
const READING_TOOLS: [&str; 3] = ["read", "grep", "glob"];
const PATH_KEYS: [&str; 4] = ["file_path", "filePath", "path", "notebook_path"];
/// The lines with which `apply_patch` names a file.
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// The program that runs the agent. All of them run the hooks in `.claude/settings.json`, so only the
/// payload says which one is calling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AgentHost {
    ClaudeCode,
    Cursor,
    /// In VS Code, or on the command line.
    Copilot,
}

pub enum AgentEvent {
    SessionStart,
    /// With the files that the tool names.
    Edit(Vec<PathBuf>),
    Stop(LoopMarker),
    /// There is nothing to say: a tool only read, the agent is planning, or the person interrupted it.
    Idle,
    Unknown,
}

/// What the host says of whether a hook has already sent the agent back to work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopMarker {
    FirstStop,
    SentBack,
    /// Cursor counts the times over the whole conversation.
    FollowUps(u64),
    Absent,
}

pub struct Payload {
    pub host: AgentHost,
    pub event: AgentEvent,
    /// As the host spells it.
    pub event_name: String,
    /// Empty when the host names none.
    pub session: String,
    pub project_folders: Vec<PathBuf>,
    pub cwd: Option<PathBuf>,
}

/// The fields of every host, as they are sent.
#[derive(Deserialize)]
struct RawPayload<'a> {
    hook_event_name: Option<String>,
    #[serde(rename = "hookEventName")]
    camel_event_name: Option<String>,
    session_id: Option<String>,
    #[serde(rename = "sessionId")]
    camel_session_id: Option<String>,
    conversation_id: Option<String>,
    /// Early versions of VS Code send an object.
    cwd: Option<Value>,
    workspace_roots: Option<Vec<String>>,
    timestamp: Option<Value>,
    permission_mode: Option<String>,
    status: Option<String>,
    stop_hook_active: Option<bool>,
    loop_count: Option<u64>,
    tool_name: Option<String>,
    /// Left unparsed, since the text that a tool wrote need not be valid Unicode.
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
}

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        // On Windows, Cursor's payload starts with a byte-order mark.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        // serde would take an array for the struct too.
        if text.trim_start().starts_with('[') {
            return Err(Error::new(format!("{NOT_A_PAYLOAD}: it is an array")));
        }
        let raw: RawPayload = serde_json::from_str(&text).context(NOT_A_PAYLOAD)?;
        let event_name = (raw.hook_event_name.clone().or(raw.camel_event_name.clone()))
            .ok_or_else(|| Error::new(format!("{NOT_A_PAYLOAD}: it has no hook_event_name")))?;
        let host = raw.host(&event_name);
        let event = raw.event(host, &event_name);
        let session = raw.conversation_id.or(raw.session_id).or(raw.camel_session_id);
        let session = session.unwrap_or_default();
        let mut folders = raw.workspace_roots.unwrap_or_default();
        if folders.is_empty() {
            folders.extend(std::env::var("CLAUDE_PROJECT_DIR"));
        }
        let project_folders: Vec<_> = folders.iter().filter_map(|own| local_path(own)).collect();
        let mut cwd = raw.cwd.as_ref().and_then(Value::as_str).and_then(local_path);
        // VS Code may name no folder at all. It starts the hook in the project.
        if host == AgentHost::Copilot && cwd.is_none() && project_folders.is_empty() {
            cwd = std::env::current_dir().ok();
        }
        Ok(Self { host, event, event_name, session, project_folders, cwd })
    }

    /// Before a tool or a prompt, an answer would refuse it, and with it the edit that repairs a finding.
    pub fn unknown_event(&self) -> Error {
        Error::new(format!(
            "hook_event_name is {}, and not SessionStart, PostToolUse, Stop or SubagentStop",
            quote(&self.event_name)
        ))
    }
}

impl RawPayload<'_> {
    fn host(&self, event_name: &str) -> AgentHost {
        if self.workspace_roots.is_some() || event_name.starts_with(char::is_lowercase) {
            AgentHost::Cursor
        } else if self.camel_event_name.is_some() || self.timestamp.is_some() {
            AgentHost::Copilot
        } else {
            AgentHost::ClaudeCode
        }
    }

    fn event(&self, host: AgentHost, name: &str) -> AgentEvent {
        let is_planning = self.permission_mode.as_deref() == Some("plan");
        let is_cut_short = self.status.as_ref().is_some_and(|status| status != "completed");
        match name.to_ascii_lowercase().as_str() {
            "sessionstart" => AgentEvent::SessionStart,
            "posttooluse" | "stop" | "subagentstop" if is_planning => AgentEvent::Idle,
            "posttooluse" => self.after_tool(host),
            "stop" | "subagentstop" if is_cut_short => AgentEvent::Idle,
            "stop" | "subagentstop" => {
                AgentEvent::Stop(match (self.stop_hook_active, self.loop_count) {
                    (Some(true), _) => LoopMarker::SentBack,
                    (_, Some(count)) => LoopMarker::FollowUps(count),
                    (Some(false), None) => LoopMarker::FirstStop,
                    (None, None) => LoopMarker::Absent,
                })
            }
            _ => AgentEvent::Unknown,
        }
    }

    fn after_tool(&self, host: AgentHost) -> AgentEvent {
        let tool = self.tool_name.as_deref().map(str::to_ascii_lowercase);
        match tool.filter(|tool| !EDITING_WORDS.iter().any(|word| tool.contains(word))) {
            None => {
                let input = self.tool_input.and_then(|input| Node::parse(input.get()).ok());
                AgentEvent::Edit(input.map(named_files).unwrap_or_default())
            }
            // VS Code ignores matchers. Elsewhere a person chose to check after this tool, such as a shell.
            Some(tool) if host == AgentHost::Copilot || READING_TOOLS.contains(&&*tool) => {
                AgentEvent::Idle
            }
            Some(_) => AgentEvent::Edit(Vec::new()),
        }
    }
}

/// A tool's input names one file, lists several, or is a patch.
fn named_files(input: Node) -> Vec<PathBuf> {
    let lists = input.children().into_iter().filter(|value| value.is_array());
    let edits = lists.flat_map(Node::children).chain([input]);
    let keyed = edits.flat_map(|edit| PATH_KEYS.map(|key| edit.get(key))).flatten();
    let listed = input.get("files").map(Node::children).unwrap_or_default();
    let patch = input.get("input").unwrap_or(input).string().unwrap_or_default();
    let patched = patch.lines().filter_map(|line| {
        Some(PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?.trim().to_owned())
    });
    let all = keyed.chain(listed).filter_map(Node::string).chain(patched);
    all.filter_map(|path| local_path(&path)).collect()
}

/// On Windows, Cursor writes `/c:/project`.
fn local_path(written: &str) -> Option<PathBuf> {
    let on_drive = |rest: &&str| cfg!(windows) && rest.get(1..2) == Some(":");
    let path = written.strip_prefix('/').filter(on_drive).unwrap_or(written);
    (!path.is_empty()).then(|| path.into())
}
