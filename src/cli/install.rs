//! `reqgate install` and `reqgate uninstall`

use super::{Exit, output};
use crate::error::Result;
use crate::hook::{self, Installed, Removed, program};
use crate::report::escape;

fn say(line: &str) -> Result<()> {
    output::result(&format!("{}\n", escape::terminal(line)))
}

pub fn install() -> Result<Exit> {
    for hook in hook::hooks()? {
        let path = hook.path();
        let path = path.display();
        say(&match hook.install()? {
            Installed::Created => format!("Installed {path}"),
            Installed::Edited => format!("Installed in {path}, and kept its other lines"),
            Installed::Wrapped(earlier) => {
                format!("Installed {path}; the earlier hook is now {}", earlier.display())
            }
            Installed::Already => format!("Already installed in {path}"),
        })?;
    }
    if let Some(path) = program::remember()? {
        output::aside(&format!(
            "note: reqgate is not on PATH, so the hooks run {} (git config {})",
            path.display(),
            program::KEY
        ));
    }
    Ok(Exit::Approved)
}

pub fn uninstall() -> Result<Exit> {
    for hook in hook::hooks()? {
        let done = match hook.uninstall()? {
            Removed::Deleted => "Removed",
            Removed::Restored => "Restored",
            Removed::Absent => "Not installed in",
        };
        say(&format!("{done} {}", hook.path().display()))?;
    }
    program::forget().map(|()| Exit::Approved)
}
