//! What a change did to the meaning of the requirements.

mod accept;
mod comment;
mod diff;
mod meaning;

use crate::harness::{PRD, Project};

fn swap<'a>(project: &'a Project, one: &str, other: &str) -> &'a Project {
    let (one, other) = (format!("{one}:"), format!("{other}:"));
    project.edit(PRD, &one, "SWAPPED").edit(PRD, &other, &one).edit(PRD, "SWAPPED", &other)
}

/// Gives AC-004-1 another text.
fn replace<'a>(project: &'a Project, text: &str) -> &'a Project {
    project.delete_line(PRD, "AC-004-1").append(PRD, &format!("- AC-004-1: {text}\n"))
}
