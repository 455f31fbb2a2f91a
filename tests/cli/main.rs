//! Tests of the built program. They share one binary, because each would take long to link.

mod action;
mod beads;
mod branches;
mod ci;
mod comment;
mod config;
mod convergence;
mod fixes;
mod harness;
mod hook;
mod journal;
mod kairos;
mod kairos_forms;
mod ordinary;
mod output;
mod pinned;
mod review;
mod runner;
mod sequences;
mod server;
mod snapshots;
mod stability;
mod status;
mod trace;
