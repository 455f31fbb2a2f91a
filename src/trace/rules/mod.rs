//! The rules for PRDs, TRDs and beads.

pub mod beads;
pub mod evidence;
pub mod links;
pub mod tasks;

use crate::finding::Finding;
use crate::project::Project;

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    let all: Vec<_> = super::traced(project).collect();
    for traced in &all {
        links::check(traced, out);
        tasks::check(traced, out);
        evidence::check(traced, out);
    }
    tasks::uncovered(&all, out);
    beads::check(project, out);
}
