//! What `ci` saves in place of a report when the check could not run, so that the job which posts
//! it can take an earlier verdict back.

use std::io::{BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Far more than any cause needs. A fork may control the file.
const MOST_BYTES: u64 = 1024 * 1024;

/// It has no verdict, so a release that does not know this form refuses it.
#[derive(Serialize, Deserialize)]
pub struct Unchecked {
    reqgate_report: u32,
    pub could_not_run: String,
    pub pull_request: Option<u64>,
}

impl Unchecked {
    pub fn new(cause: &Error, pull_request: Option<u64>) -> Self {
        Self { reqgate_report: 1, could_not_run: cause.to_string(), pull_request }
    }

    /// `None` when the file is anything else.
    pub fn load(path: &Path) -> Option<Self> {
        // A pipe can be read only once, and most hold a report.
        let file = std::fs::File::open(path.is_file().then_some(path)?).ok()?;
        serde_json::from_reader(BufReader::new(file.take(MOST_BYTES))).ok()
    }
}
