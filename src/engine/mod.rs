//! Finding, loading and judging documents, and writing fixes.

pub mod baseline;
pub mod check;
pub mod config;
pub mod exports;
pub mod fix;
pub mod history;
pub mod load;
pub mod parse;
pub mod policy;
pub mod recognise;
pub mod role;
pub mod snapshot;
pub mod status;
