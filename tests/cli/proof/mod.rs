//! Citations in code, test results and the matrix.
