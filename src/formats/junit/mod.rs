//! JUnit XML: reading a report, and tying its cases to the tests in the source.
