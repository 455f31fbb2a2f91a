//! Tying criteria to tests and their results.
