//! One bead, as JSON has it.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Attestation, Bead, BeadTitle, BeadToken};

#[derive(Deserialize)]
pub struct BeadRecord {
    #[serde(rename = "_type")]
    kind: Option<String>,
    /// Only the header that opens a newer export has this.
    #[serde(rename = "_schema")]
    schema: Option<IgnoredAny>,
    id: Option<String>,
    title: Option<String>,
    status: Option<String>,
    issue_type: Option<String>,
    updated_at: Option<String>,
    comments: Option<Vec<BeadComment>>,
    comment_count: Option<usize>,
}

#[derive(Deserialize)]
struct BeadComment {
    text: Option<String>,
    created_at: Option<String>,
}

fn timestamp(text: Option<&str>) -> Option<Timestamp> {
    text?.parse().ok()
}

impl BeadRecord {
    /// `Ok(None)` for a line that is no issue, such as a header or a `bd` memory.
    pub fn parse(json: &str) -> Result<Option<Self>, String> {
        if !json.starts_with('{') {
            return Err("it is not a JSON object".into());
        }
        let record: Self = serde_json::from_str(json).map_err(|error| match error.is_eof() {
            true => "it is cut off".to_owned(),
            false => crate::text::data::json_cause(&error),
        })?;
        match (&record.id, &record.title) {
            _ if record.kind.as_deref().is_some_and(|kind| kind != "issue") => Ok(None),
            (None, None) if record.schema.is_some() => Ok(None),
            (None, _) => Err("it has no \"id\"".into()),
            (_, None) => Err("it has no \"title\"".into()),
            _ => Ok(Some(record)),
        }
    }

    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    pub fn updated(&self) -> Option<Timestamp> {
        timestamp(self.updated_at.as_deref())
    }

    /// Whether it says anything about its comments, if only their number.
    pub fn accounts_for_comments(&self) -> bool {
        self.comments.is_some() || self.comment_count.is_some()
    }

    /// `None` for a bead that has nothing to do with a TRD.
    pub fn into_bead(self, line: usize) -> Option<Bead> {
        let title = self.title.as_deref().filter(|title| BeadTitle::is_ours(title))?;
        let comments = self.comments.as_deref().unwrap_or_default();
        let mut tokens = Vec::new();
        let mut time = None;
        for comment in comments {
            time = timestamp(comment.created_at.as_deref()).or(time);
            let events =
                comment.text.as_deref().unwrap_or_default().lines().filter_map(Attestation::read);
            tokens.extend(events.map(|event| BeadToken { time, event }));
        }
        // Times tie within a second, and then the position decides.
        tokens.sort_by_key(|token| token.time);
        Some(Bead {
            id: self.id().to_owned(),
            line,
            title: crate::text::prose::shorten(title, 300),
            is_epic: self.issue_type.as_deref() == Some("epic"),
            status: self.status.as_deref().unwrap_or("open").to_ascii_lowercase(),
            updated: self.updated(),
            withdrawal: tokens.iter().rposition(|token| token.event == Attestation::Withdrawn),
            tokens,
            comments_missing: self.comment_count.is_some_and(|count| count > comments.len()),
        })
    }
}
