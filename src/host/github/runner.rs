//! The files through which a step talks to the Actions runner.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use crate::error::{Context, Result};
use crate::host::variable;

/// The runner drops a step's whole summary when it is larger.
const SUMMARY_BYTES: usize = 1024 * 1024;

fn append(name: &str, text: &str) -> Result<()> {
    let Some(path) = variable(name) else { return Ok(()) };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .context(format_args!("cannot write to {name} ({path})"))
}

/// Adds to the job summary what `render` makes of the room that is left.
pub fn summarise(render: impl FnOnce(usize) -> String) -> Result<()> {
    const NAME: &str = "GITHUB_STEP_SUMMARY";
    let written = variable(NAME).and_then(|path| std::fs::metadata(path).ok());
    let used = written.map_or(0, |file| usize::try_from(file.len()).unwrap_or(usize::MAX));
    append(NAME, &render(SUMMARY_BYTES.saturating_sub(used)))
}

pub fn set_output(name: &str, value: &str) -> Result<()> {
    append("GITHUB_OUTPUT", &output_lines(name, value))
}

fn output_lines(name: &str, value: &str) -> String {
    if !value.contains(['\r', '\n']) {
        return format!("{name}={value}\n");
    }
    let mut delimiter = String::from("END");
    while value.contains(&delimiter) {
        delimiter.push('_');
    }
    format!("{name}<<{delimiter}\n{value}\n{delimiter}\n")
}

/// A new folder that lasts until the job ends.
pub fn scratch_folder() -> Result<PathBuf> {
    let parent = variable("RUNNER_TEMP").map_or_else(std::env::temp_dir, PathBuf::from);
    let folder = tempfile::Builder::new().prefix("reqgate-").tempdir_in(&parent);
    Ok(folder.context(format_args!("cannot make a folder in {}", parent.display()))?.keep())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_cannot_end_itself_and_set_another_output() {
        assert_eq!(super::output_lines("a", "x\nEND\nb=1"), "a<<END_\nx\nEND\nb=1\nEND_\n");
    }
}
