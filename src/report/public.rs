//! What may be said of a finding where others read it.

use crate::model::finding::Finding;
use crate::text::path;

/// A message may quote its document, and a security review describes holes that are still open.
pub fn is_confidential(finding: &Finding) -> bool {
    let mut places = std::iter::once(&finding.at).chain(finding.related.iter().map(|r| &r.at));
    places.any(|at| is_confidential_file(at.path()))
}

pub fn is_confidential_file(file: &str) -> bool {
    path::file_name(file).to_ascii_lowercase().contains("security-review")
}

/// Its message and help.
pub fn wording(finding: &Finding) -> (&str, Option<&str>) {
    match is_confidential(finding) {
        true => {
            (finding.rule.summary, Some("this concerns a security review; run `reqgate check`"))
        }
        false => (&finding.message, finding.help.as_deref()),
    }
}
