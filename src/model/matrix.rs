//! The proof of each criterion.
