//! JUnit XML: reading a report, and tying its cases to the tests in the source.

mod attempts;
mod classes;
mod matcher;
mod places;
mod reader;
mod results;
mod tie;
mod titles;
mod units;

pub use reader::{BadReport, REPORT_BYTES, read};
pub use results::Results;
pub use tie::KnownTests;
pub use titles::TestRef;
pub use units::{BuildUnit, is_manifest};
