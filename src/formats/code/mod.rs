//! Source files: their tests, and the IDs that their prose cites.

use crate::model::format::{About, Format};

static ABOUT: About = About { heading: "Code and tests", ..About::PLAIN };

pub struct Code;

impl Format for Code {
    fn about(&self) -> &About {
        &ABOUT
    }
}
