//! Fuzzes the reader that `READER` names: `markdown`, `beads` or `data`.

#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("READER").as_deref() {
    Ok("beads") => reqgate::fuzz::beads,
    Ok("data") => reqgate::fuzz::data,
    _ => reqgate::fuzz::markdown,
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
