//! Past any of these, a file is `unreadable-file`.

use super::source::Unreadable;

pub const DOCUMENT_BYTES: u64 = 16 << 20;
pub const EXPORT_BYTES: u64 = 1 << 30;
pub const NESTING: usize = 128;
pub const RANGE_IDS: u64 = 10_000;
/// Of all the ranges of one document together.
pub const ALL_RANGE_IDS: u64 = 1_000_000;

/// The keys, values and collections of one JSON or YAML document. A store of 200,000 sequences fits.
pub const DATA_NODES: usize = 2_000_000;
/// The items of one YAML `[…]` or `{…}`. The parser may hold them all before it yields the first.
pub const FLOW_ITEMS: usize = 250_000;

/// Of one Markdown document. The longest real ones have a few thousand.
pub const MARKDOWN_LINES: usize = 200_000;
/// The characters of one Markdown document that may each start a cell, a span or a container.
pub const MARKDOWN_MARKS: usize = 1_000_000;

pub fn too_many_nodes() -> String {
    format!("it has more than the limit of {DATA_NODES} keys and values")
}

pub fn too_deep() -> String {
    format!("it nests deeper than the limit of {NESTING} levels")
}

/// An error at `offset` when `depth` is more than `NESTING`.
pub fn refuse_depth(depth: usize, offset: usize) -> Result<(), Unreadable> {
    if depth > NESTING { Err(Unreadable::past_limit(offset, too_deep())) } else { Ok(()) }
}

pub fn too_large(limit: u64) -> String {
    match limit >> 20 {
        mib @ ..1024 => format!("it is larger than the limit of {mib} MiB"),
        mib => format!("it is larger than the limit of {} GiB", mib >> 10),
    }
}
