//! What several formats have in common.

pub mod cycles;
pub mod files;
pub mod ids;
pub mod lines;
pub mod outline;
pub mod tables;
