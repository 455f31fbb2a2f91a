//! Finding, loading and judging documents, and writing fixes.

pub mod accept;
pub mod audit;
pub mod baseline;
pub mod check;
mod claims;
pub mod code;
pub mod config;
pub mod discovery;
pub mod fix;
pub mod follow_on;
mod former;
pub mod history;
pub mod link;
mod listing;
pub mod load;
mod log;
pub mod out_of_sight;
pub mod parse;
pub mod policy;
pub mod proof;
pub mod snapshot;
mod sources;
pub mod status;
pub mod subject;
pub mod suggest;
