//! A waiver, and the findings that it covers.

use super::config::Patterns;
use crate::model::finding::Finding;
use crate::model::id::STANDARD;
use crate::model::rule::Rule;
use crate::text::source::Location;

#[derive(Debug)]
pub struct Waiver {
    pub rule: &'static Rule,
    pub path: Patterns,
    pub ids: Vec<String>,
    pub reason: String,
    pub at: Location,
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
