//! What a check of a commit says of a folder that git ignores, and that it therefore cannot see.

use crate::engine::check::{Check, Outcome, Run};
use crate::error::Result;
use crate::formats::kairos;
use crate::git::Workspace;

pub fn note(run: &mut Run, workspace: &Workspace) -> Result<()> {
    let has_kairos = run.head.documents().any(|document| *document.kind == kairos::KAIROS);
    if workspace.would_ignore(&format!("{}/feature_any/01-requirements.md", kairos::FOLDER))? {
        let what =
            if has_kairos { "only its committed files were checked" } else { "it was not checked" };
        let detail = format!(
            "`.kairos/` is git-ignored, so {what}. Its author can post its tables with `reqgate comment`."
        );
        run.report.notes.push(detail.clone());
        run.report.checks.push(Check { rule: "kairos-ignored", status: Outcome::Warn, detail });
    }
    Ok(())
}
