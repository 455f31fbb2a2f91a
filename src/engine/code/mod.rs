//! Loading the source files that cite IDs.
