//! Our entries in an agent's settings: `.claude/settings.json` or `.cursor/hooks.json`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::error::{Context, Error, Result};
use crate::hook::json::Node;
use crate::text::path;

const COMMAND: &str = "\"command\": \"reqgate agent-hook\"";

/// How one agent keeps its hooks.
pub struct HookLayout {
    pub agent: &'static str,
    file: &'static str,
    /// The file with no hook in it.
    empty: &'static str,
    /// Each event, with the tools that it is wanted for. The stop catches what a shell command wrote.
    events: [(&'static str, Option<&'static str>); 3],
    /// An event lists groups of commands, and not the commands themselves.
    has_groups: bool,
    /// The file must have `version` and `hooks`.
    has_version: bool,
}

pub static CLAUDE: HookLayout = HookLayout {
    agent: "Claude Code",
    file: ".claude/settings.json",
    empty: "{}\n",
    events: [("SessionStart", None), ("PostToolUse", Some("Edit|Write")), ("Stop", None)],
    has_groups: true,
    has_version: false,
};

pub static CURSOR: HookLayout = HookLayout {
    agent: "Cursor",
    file: ".cursor/hooks.json",
    empty: "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n",
    events: [("sessionStart", None), ("postToolUse", Some("Write|Delete")), ("stop", None)],
    has_groups: false,
    has_version: true,
};

pub struct AgentSettings {
    pub path: PathBuf,
    layout: &'static HookLayout,
    text: String,
}

/// One of our commands, and what holds it.
struct HookEntry<'a> {
    /// The event's list.
    event: Node<'a>,
    /// The group, and its list of commands.
    group: Option<(Node<'a>, Node<'a>)>,
    command: Node<'a>,
}

impl AgentSettings {
    pub fn open(root: &Path, layout: &'static HookLayout) -> Result<Self> {
        let path = root.join(layout.file);
        let text = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.context(format_args!("cannot read {}", path.display()))?,
        };
        let is_blank = text.trim_start_matches('\u{feff}').trim().is_empty();
        Ok(Self { path, layout, text: if is_blank { layout.empty.into() } else { text } })
    }

    pub fn has_hook(&self) -> bool {
        self.root().is_ok_and(|root| !self.entries(root).is_empty())
    }

    /// Says whether that changed the file.
    pub fn install(&mut self) -> Result<bool> {
        let before = self.text.clone();
        if self.layout.has_version && self.root()?.get("version").is_none() {
            self.text = self.root()?.with("\"version\": 1");
        }
        for (event, matcher) in self.layout.events {
            self.text = self.with_hook(event, matcher)?;
        }
        if self.text != before {
            self.save()?;
        }
        Ok(self.text != before)
    }

    /// Says whether that changed the file.
    pub fn uninstall(&mut self) -> Result<bool> {
        let length = self.text.len();
        while let Some(text) = self.without_one_entry()? {
            self.text = text;
        }
        if self.text.len() == length {
            return Ok(false);
        }
        if self.text != self.layout.empty || self.path.is_symlink() {
            return self.save().map(|()| true);
        }
        std::fs::remove_file(&self.path)
            .context(format_args!("cannot remove {}", self.path.display()))?;
        // This fails, as it should, when the folder holds anything else.
        let _ = self.path.parent().map(std::fs::remove_dir);
        Ok(true)
    }

    fn without_one_entry(&self) -> Result<Option<String>> {
        let root = self.root()?;
        let (Some(hooks), Some(entry)) = (root.get("hooks"), self.entries(root).pop()) else {
            return Ok(None);
        };
        let HookEntry { event, group, command } = entry;
        let holders = match group {
            Some((group, commands)) => vec![(commands, command), (event, group), (hooks, event)],
            None => vec![(event, command), (hooks, event)],
        };
        // Whatever holds nothing else goes with it.
        let kept = holders.into_iter().find(|(holder, _)| holder.children().len() > 1);
        let last = if self.layout.has_version { (hooks, event) } else { (root, hooks) };
        let (holder, child) = kept.unwrap_or(last);
        Ok(Some(holder.without(child)))
    }

    fn root(&self) -> Result<Node<'_>> {
        let root = Node::parse(&self.text)
            .map_err(|error| self.refusal(error.line(), &format!("it is not JSON: {error}")))?;
        self.expect(root, root.is_object(), "it is not a JSON object")
    }

    fn expect<'a>(&self, node: Node<'a>, is_right: bool, fault: &str) -> Result<Node<'a>> {
        if is_right { Ok(node) } else { Err(self.refusal(node.line(), fault)) }
    }

    fn refusal(&self, line: usize, fault: &str) -> Error {
        Error::new(format!("{}:{line}: {fault}", self.path.display()))
            .help("the file was not changed: correct it, and run this again")
    }

    fn with_hook(&self, event: &str, matcher: Option<&str>) -> Result<String> {
        let root = self.root()?;
        let matcher =
            matcher.map(|tools| format!("\"matcher\": \"{tools}\",\n")).unwrap_or_default();
        // A hook that is already there shows how this project starts the program, as with `uvx`.
        let command = self.entries(root).first().map_or(COMMAND.into(), |own| launch(own.command));
        let item = if self.layout.has_groups {
            let command = block("{", &format!("\"type\": \"command\",\n{command}"), "}");
            block("{", &(matcher + &block("\"hooks\": [", &command, "]")), "}")
        } else {
            block("{", &(matcher + &command), "}")
        };
        let member = block(&format!("\"{event}\": ["), &item, "]");

        let Some(hooks) = root.get("hooks") else {
            return Ok(root.with(&block("\"hooks\": {", &member, "}")));
        };
        let hooks = self.expect(hooks, hooks.is_object(), "`hooks` is not an object")?;
        let Some(list) = hooks.get(event) else { return Ok(hooks.with(&member)) };
        let list = self.expect(list, list.is_array(), &format!("`{event}` is not an array"))?;
        Ok(if self.entries_of(list).is_empty() { list.with(&item) } else { self.text.clone() })
    }

    fn entries<'a>(&self, root: Node<'a>) -> Vec<HookEntry<'a>> {
        let events = root.get("hooks").map(Node::children).unwrap_or_default();
        events.into_iter().flat_map(|event| self.entries_of(event)).collect()
    }

    fn entries_of<'a>(&self, event: Node<'a>) -> Vec<HookEntry<'a>> {
        let mut entries = Vec::new();
        for item in event.children() {
            if !self.layout.has_groups {
                entries.push(HookEntry { event, group: None, command: item });
            } else if let Some(commands) = item.get("hooks") {
                let entry = |command| HookEntry { event, group: Some((item, commands)), command };
                entries.extend(commands.children().into_iter().map(entry));
            }
        }
        entries.retain(|entry| is_ours(entry.command));
        entries
    }

    /// A link, as into a folder of dotfiles, stays a link.
    fn save(&self) -> Result<()> {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        crate::hook::replace(&path, &self.text, None)
    }
}

fn block(open: &str, inside: &str, close: &str) -> String {
    format!("{open}\n\t{}\n{close}", inside.replace('\n', "\n\t"))
}

fn command_line(hook: Node) -> String {
    hook.get("command").and_then(Node::string).unwrap_or_default()
}

/// `None` in shell form, where the command line has them.
fn arguments(hook: Node) -> Option<Vec<String>> {
    Some(hook.get("args")?.children().into_iter().filter_map(Node::string).collect())
}

/// The members with which a hook starts its program.
fn launch(hook: Node) -> String {
    let arguments = arguments(hook).map(|all| format!(",\n\"args\": {}", Value::from(all)));
    format!("\"command\": {}{}", Value::from(command_line(hook)), arguments.unwrap_or_default())
}

/// Our command, perhaps with a path, a launcher or options. A shell line that does more is the user's.
fn is_ours(hook: Node) -> bool {
    let line = command_line(hook);
    let words: Vec<String> = match arguments(hook) {
        Some(arguments) => [line].into_iter().chain(arguments).collect(),
        None if line.contains([';', '&', '|', '>', '\n']) => return false,
        None => line.split_whitespace().map(|word| word.trim_matches(['"', '\'']).into()).collect(),
    };
    // A launcher may pin a version: `reqgate@0.2.0`, `reqgate==0.2.0`.
    let is_reqgate = |word: &String| {
        let word = word.replace('\\', "/");
        matches!(path::file_name(&word).split(['@', '=']).next(), Some("reqgate" | "reqgate.exe"))
    };
    words.iter().skip_while(|word| !is_reqgate(word)).any(|word| word == "agent-hook")
}
