//! Tests of the built program. They share one binary, because each would take long to link.

mod beads;
mod config;
mod harness;
mod kairos;
mod output;
mod snapshots;
mod status;
mod trace;
