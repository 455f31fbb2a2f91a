//! Nothing is lost, whatever the disk or another process does.

mod closed;
mod edits;
mod framework;
mod kairos;
