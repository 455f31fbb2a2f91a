//! Decoding, Markdown and data with spans, paths, limits and shared wording.

pub mod data;
pub mod difference;
pub mod limits;
pub mod markdown;
pub mod path;
pub mod phrases;
pub mod prose;
pub mod source;
pub mod upkeep;
pub mod vocabulary;
