//! Tests of the built program. They share one binary, because each would take long to link.

mod beads;
mod config;
mod harness;
mod journal;
mod kairos;
mod output;
mod snapshots;
mod stability;
mod status;
mod trace;
