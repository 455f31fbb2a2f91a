//! What a check of a commit says of a folder that git ignores, and that it therefore cannot see.

use crate::engine::check::{Check, Outcome, Run};
use crate::error::Result;
use crate::formats::kairos;
use crate::git::Workspace;
use crate::model::rule::{Rule, Severity};

/// It is only ever a line among the checks, so it has no place in the configuration.
pub static KAIROS_IGNORED: Rule = Rule {
    name: "kairos-ignored",
    severity: Severity::Nit,
    summary: "Git ignores `.kairos/`, so a check of a commit cannot see it",
    details: "`reqgate ci` lists this among its checks as `warn`. It is no finding, and never blocks. The \
              hook still checks the folder on its author's machine, and `reqgate comment` posts its \
              tables from there. To have CI check it, commit it.",
    example: ["# .gitignore\n.kairos/", "# .gitignore\n.kairos/*/_usage.md"],
    ..Rule::PLAIN
};

pub fn note(run: &mut Run, workspace: &Workspace) -> Result<()> {
    let has_kairos = run.head.documents().any(|document| *document.kind == kairos::KAIROS);
    if workspace.would_ignore(&format!("{}/feature_any/01-requirements.md", kairos::FOLDER))? {
        let what =
            if has_kairos { "only its committed files were checked" } else { "it was not checked" };
        let detail = format!(
            "`.kairos/` is git-ignored, so {what}. Its author can post its tables with `reqgate comment`."
        );
        run.report.notes.push(detail.clone());
        run.report.checks.push(Check { rule: KAIROS_IGNORED.name, status: Outcome::Warn, detail });
    }
    Ok(())
}
