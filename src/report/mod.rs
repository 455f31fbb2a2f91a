//! Reports and status tables as text. Nothing here prints.

pub mod annotations;
pub mod changes;
pub mod comment;
pub mod diff;
pub mod digest;
pub mod escape;
mod excerpt;
pub mod gitlab;
pub mod json;
pub mod markdown;
pub mod public;
pub mod reference;
pub mod sarif;
pub mod sheet;
pub mod sheets;
pub mod status;
pub mod text;
