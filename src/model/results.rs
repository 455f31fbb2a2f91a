//! The results of a test run.
