//! `.reqgate.yaml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::formats;
use crate::git::{Origin, ReadError, Workspace};
use crate::model::finding::Finding;
use crate::model::id::STANDARD;
use crate::model::revisions::Settings;
use crate::model::rule::{Rule, Severity};
use crate::text::data::{Node, Syntax};
use crate::text::limits;
use crate::text::source::{self, Location, Source, Span};
use crate::text::vocabulary::Vocabulary;

pub const FILE: &str = crate::git::CONFIG_FILE;

#[derive(Debug, Default)]
pub struct Config {
    pub source: Option<Arc<Source>>,
    pub include: Patterns,
    pub exclude: Patterns,
    /// A rule's severity here. `None` turns it off.
    pub rules: BTreeMap<&'static str, Option<Severity>>,
    pub waivers: Vec<Waiver>,
}

#[derive(Debug, Default)]
pub struct Patterns {
    pub written: Vec<String>,
    set: GlobSet,
}

#[derive(Debug)]
pub struct Waiver {
    pub rule: &'static Rule,
    pub path: Patterns,
    pub ids: Vec<String>,
    pub reason: String,
    pub at: Location,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Written {
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    rules: Option<BTreeMap<String, String>>,
    waivers: Option<Vec<WrittenWaiver>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenWaiver {
    rule: String,
    path: Option<String>,
    #[serde(default)]
    ids: Vec<String>,
    reason: String,
}

impl Config {
    pub fn read(workspace: &Workspace, origin: Origin) -> Result<Self> {
        let Some(file) = origin.find(workspace, FILE)? else { return Ok(Self::default()) };
        match file.read(workspace.git(), limits::DOCUMENT_BYTES) {
            Ok(bytes) => Self::parse(bytes),
            Err(ReadError::File(cause)) => Err(Error::new(format!("{FILE}: {cause}"))),
            Err(ReadError::Repository(error)) => Err(error),
        }
    }

    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let (text, encoding) = source::decode(bytes)
            .map_err(|error| Error::new(format!("{FILE}:{}: {}", error.line, error.cause)))?;
        let source = Source::new(FILE.into(), text, encoding);
        // The tree applies the limits and knows each value's line; serde knows the shape.
        let tree = Syntax::Yaml.parse(&source.text, Span::new(0, source.text.len()));
        let tree = tree.map_err(|error| fault(&source, error.span, &error.cause))?;
        let written: Option<Written> = serde_yaml::from_str(&source.text).map_err(|error| {
            let at = error.location().map_or(0, |location| location.index());
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            fault(&source, Span::empty(at), cause)
        })?;
        Reader { source: &source, tree: &tree }.config(written.unwrap_or_default())
    }

    pub fn includes(&self, path: &str) -> bool {
        self.include.matches(path)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    pub fn waives(&self, finding: &Finding) -> bool {
        self.waivers.iter().any(|waiver| waiver.covers(finding))
    }

    /// `None` when the rule is off.
    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.rules.get(rule.name).copied().unwrap_or(Some(rule.severity))
    }
}

impl Settings for Config {
    fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    fn blocks(&self, finding: &Finding) -> bool {
        self.severity(finding.rule).is_some_and(Severity::blocks) && !self.waives(finding)
    }
}

impl Patterns {
    fn matches(&self, path: &str) -> bool {
        !self.written.is_empty() && self.set.is_match(path)
    }
}

impl Waiver {
    pub fn covers(&self, finding: &Finding) -> bool {
        let names = |listed: &String| {
            let id = STANDARD.parse_any_case(listed);
            finding
                .ids
                .iter()
                .any(|other| other == listed || id.is_some() && STANDARD.parse(other) == id)
        };
        finding.rule.name == self.rule.name
            && (self.path.written.is_empty() || self.path.matches(finding.at.path()))
            && (self.ids.is_empty() || self.ids.iter().any(names))
    }
}

fn fault(source: &Source, span: Span, cause: &str) -> Error {
    let at = source.position(span.start);
    Error::new(format!("{FILE}:{}:{}: {cause}", at.line, at.column))
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    tree: &'a Node,
}

impl Reader<'_> {
    fn config(&self, written: Written) -> Result<Config> {
        let mut rules = BTreeMap::new();
        for (name, level) in written.rules.unwrap_or_default() {
            let entry = self.tree.get("rules").and_then(|rules| rules.entry(&name));
            let (key, value) = entry.map_or((self.tree, self.tree), |(key, value)| (key, value));
            let rule = self.rule(&name, key)?;
            let severity = Severity::parse(&level);
            if severity.is_none() && level != "off" {
                let error = fault(self.source, value.span, &format!("unknown severity `{level}`"));
                return Err(error.help(format_args!("use off, {}", Severity::choices())));
            }
            rules.insert(rule.name, severity);
        }
        let listed = |key, index| self.item(key, index);
        let waivers = written.waivers.unwrap_or_default().into_iter().enumerate();
        Ok(Config {
            source: Some(self.source.clone()),
            include: self
                .patterns(written.include.unwrap_or_default(), |i| listed("include", i))?,
            exclude: self
                .patterns(written.exclude.unwrap_or_default(), |i| listed("exclude", i))?,
            rules,
            waivers: waivers
                .map(|(i, waiver)| self.waiver(waiver, listed("waivers", i)))
                .collect::<Result<_>>()?,
        })
    }

    fn item(&self, key: &str, index: usize) -> &Node {
        self.tree.get(key).and_then(|list| list.as_list()?.get(index)).unwrap_or(self.tree)
    }

    fn rule(&self, name: &str, node: &Node) -> Result<&'static Rule> {
        formats::find(name).map_err(|error| fault(self.source, node.span, &error.to_string()))
    }

    fn waiver(&self, written: WrittenWaiver, node: &Node) -> Result<Waiver> {
        let field = |key| node.get(key).unwrap_or(node);
        if written.reason.trim().is_empty() || field("reason").is_null() {
            return Err(fault(self.source, field("reason").span, "a waiver needs a reason"));
        }
        Ok(Waiver {
            rule: self.rule(&written.rule, field("rule"))?,
            path: self.patterns(written.path.into_iter().collect(), |_| field("path"))?,
            ids: written.ids,
            reason: written.reason,
            at: self.source.at(field("rule").span),
        })
    }

    /// A pattern that names a folder also matches what is in it.
    fn patterns<'n>(
        &self,
        written: Vec<String>,
        node: impl Fn(usize) -> &'n Node,
    ) -> Result<Patterns> {
        let mut set = GlobSetBuilder::new();
        let invalid =
            |index, error: globset::Error| fault(self.source, node(index).span, &error.to_string());
        for (index, pattern) in written.iter().enumerate() {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            for form in [pattern, &format!("{pattern}/**")] {
                let glob = GlobBuilder::new(form).literal_separator(true).build();
                set.add(glob.map_err(|error| invalid(index, error))?);
            }
        }
        Ok(Patterns { set: set.build().map_err(|error| invalid(0, error))?, written })
    }
}
