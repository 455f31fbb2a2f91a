//! JUnit XML: reading a report, and tying its cases to the tests in the source.

mod attempts;
mod classes;
mod matcher;
mod places;
mod reader;
mod tie;
mod titles;
mod units;

pub use reader::{BadReport, REPORT_BYTES, read};
pub use tie::{KnownTests, Results};
pub use titles::TestRef;
pub use units::{BuildUnit, is_manifest};
