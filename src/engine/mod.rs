//! Finding, loading and judging documents, and writing fixes.

pub mod baseline;
pub mod check;
pub mod config;
pub mod discovery;
pub mod fix;
pub mod follow_on;
pub mod history;
pub mod load;
pub mod parse;
pub mod policy;
pub mod snapshot;
pub mod status;
