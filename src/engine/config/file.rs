//! Reading one `.reqgate.yaml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSetBuilder};
use serde::Deserialize;

use super::{Config, Patterns, Section, Waiver};
use crate::error::{Error, Result};
use crate::formats;
use crate::model::kind::Renumbering;
use crate::model::rule::{Rule, Severity};
use crate::text::data::{Node, Syntax};
use crate::text::path;
use crate::text::source::{self, Source, Span};
use crate::text::vocabulary::Vocabulary;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
struct Written {
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    rules: Option<BTreeMap<String, String>>,
    waivers: Option<Vec<WrittenWaiver>>,
    prefixes: Option<Vec<String>>,
    ignore_prefixes: Option<Vec<String>>,
    renumbering: Option<Renumbering>,
    results: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenWaiver {
    rule: String,
    path: Option<String>,
    #[serde(default)]
    ids: Vec<String>,
    wording: Option<String>,
    reason: String,
}

/// Adds the file at `path` to a configuration that has those above it.
pub fn add(config: &mut Config, path: &str, bytes: Vec<u8>) -> Result<()> {
    let (text, encoding) = source::decode(bytes)
        .map_err(|error| Error::new(format!("{path}:{}: {}", error.line, error.cause)))?;
    let source = Source::new(path.into(), text, encoding);
    // The tree applies the limits and knows each value's line; serde knows the shape.
    let tree = Syntax::Yaml.parse_all(&source.text);
    let tree = tree.map_err(|error| fault(&source, error.span, &error.cause))?;
    let written: Option<Written> = serde_yaml::from_str(&source.text).map_err(|error| {
        let at = error.location().map_or(0, |location| location.index());
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        fault(&source, Span::empty(at), cause)
    })?;
    let reader = ConfigReader { source: &source, tree: &tree, folder: path::parent(path) };
    reader.add_to(config, written.unwrap_or_default())
}

fn fault(source: &Source, span: Span, cause: &str) -> Error {
    let at = source.position(span.start);
    Error::new(format!("{}:{}:{}: {cause}", source.path, at.line, at.column))
}

struct ConfigReader<'a> {
    source: &'a Arc<Source>,
    tree: &'a Node,
    folder: &'a str,
}

impl ConfigReader<'_> {
    fn add_to(&self, config: &mut Config, written: Written) -> Result<()> {
        let section = self.section(config.sections.at(self.folder).clone(), &written)?;
        match self.folder {
            "" => config.sections.root = section,
            folder => drop(config.sections.below.insert(folder.into(), section)),
        }
        let patterns = |key, listed: Option<Vec<String>>| {
            self.patterns(listed.unwrap_or_default(), |index| self.item(key, index))
        };
        config.include.extend(patterns("include", written.include)?);
        config.exclude.extend(patterns("exclude", written.exclude)?);
        config.results.extend(patterns("results", written.results)?.written);
        for (index, waiver) in written.waivers.unwrap_or_default().into_iter().enumerate() {
            config.waivers.push(self.waiver(waiver, self.item("waivers", index))?);
        }
        config.sources.push(self.source.clone());
        Ok(())
    }

    fn section(&self, mut section: Section, written: &Written) -> Result<Section> {
        for (name, level) in written.rules.iter().flatten() {
            let entry = self.tree.get("rules").and_then(|rules| rules.entry(name));
            let (key, value) = entry.map_or((self.tree, self.tree), |(key, value)| (key, value));
            let rule = self.rule(name, key)?;
            let severity = Severity::parse(level);
            if severity.is_none() && level != "off" {
                let error = fault(self.source, value.span, &format!("unknown severity `{level}`"));
                return Err(error.help(format_args!("use off, {}", Severity::choices())));
            }
            section.rules.insert(rule.name, severity);
        }
        section.renumbering = written.renumbering.or(section.renumbering);
        let required = self.families("prefixes", &written.prefixes)?;
        let ignored = self.families("ignore-prefixes", &written.ignore_prefixes)?;
        if let Some(index) = ignored.iter().position(|family| required.contains(family)) {
            let cause = format!("{} is under `prefixes` too", ignored[index]);
            return Err(fault(self.source, self.item("ignore-prefixes", index).span, &cause));
        }
        let families = Arc::make_mut(&mut section.families);
        families.required.retain(|family| !ignored.contains(family));
        families.ignored.retain(|family| !required.contains(family));
        families.required.extend(required);
        families.ignored.extend(ignored);
        Ok(section)
    }

    fn families(&self, key: &str, listed: &Option<Vec<String>>) -> Result<Vec<String>> {
        let family = |(index, written): (usize, &String)| {
            let family = written.trim_end_matches('-').to_ascii_uppercase();
            let is_family = family.starts_with(|c: char| c.is_ascii_alphabetic())
                && family.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            is_family.then_some(family).ok_or_else(|| {
                fault(self.source, self.item(key, index).span, &format!("`{written}` is no prefix"))
                    .help("write what stands before the number, such as SYS for SYS-12")
            })
        };
        listed.iter().flatten().enumerate().map(family).collect()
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
        let pattern = written.path.or_else(|| (!self.folder.is_empty()).then(|| "**".into()));
        Ok(Waiver {
            rule: self.rule(&written.rule, field("rule"))?,
            path: self.patterns(Vec::from_iter(pattern), |_| field("path"))?,
            ids: written.ids,
            wording: written.wording,
            reason: written.reason,
            at: self.source.at(field("rule").span),
        })
    }

    /// A pattern that names a folder also matches what is in it.
    fn patterns<'n>(
        &self,
        listed: Vec<String>,
        node: impl Fn(usize) -> &'n Node,
    ) -> Result<Patterns> {
        let (mut set, mut written) = (GlobSetBuilder::new(), Vec::new());
        let invalid =
            |index, error: globset::Error| fault(self.source, node(index).span, &error.to_string());
        for (index, own) in listed.into_iter().enumerate() {
            let relative = own.trim_start_matches("./").trim_matches('/');
            let pattern = path::child(&globset::escape(self.folder), relative);
            for form in [&pattern, &format!("{pattern}/**")] {
                let glob = GlobBuilder::new(form).literal_separator(true).build();
                set.add(glob.map_err(|error| invalid(index, error))?);
            }
            written.push(if self.folder.is_empty() { own } else { pattern });
        }
        let set = set.build().map_err(|error| invalid(0, error))?;
        let sets = BTreeMap::from_iter((!set.is_empty()).then(|| (self.folder.into(), set)));
        Ok(Patterns { sets, written })
    }
}
