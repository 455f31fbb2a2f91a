//! Fuzzes the reader that `READER` names: `markdown`, `beads`, `data`, `source` or `junit`.

#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("READER").as_deref() {
    Ok("beads") => reqgate::fuzz::beads,
    Ok("source") => reqgate::fuzz::source,
    Ok("junit") => reqgate::fuzz::junit,
    Ok("data") => reqgate::fuzz::data,
    _ => reqgate::fuzz::markdown,
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
