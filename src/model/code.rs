//! What is read of a source file.
