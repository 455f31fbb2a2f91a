//! Nothing is lost, whatever the disk or another process does.

mod closed;
mod edits;
mod exports;
mod filtered;
mod framework;
mod kairos;
mod limits;
mod tasks;
mod workstream;
