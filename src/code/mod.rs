//! Source files: their tests, and the IDs that their prose cites.

pub mod fingerprint;
pub mod junit;
mod languages;
pub mod link;
mod outline;
pub mod paths;
mod plain;
pub mod ranking;
pub mod rules;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::outline::Outline;
use self::paths::SourceSyntax;
use crate::model::code::{Language, SourceFile};
use crate::text::path::RepoPath;
use crate::text::source::{self, Source};

/// A larger source file is generated, or is data.
pub const SOURCE_BYTES: u64 = 4 << 20;

/// No person writes lines of this length on average.
const MINIFIED_LINE: usize = 1000;

/// A source file's text, or why it is passed over.
pub fn decode(path: &RepoPath, bytes: Vec<u8>) -> Result<Arc<Source>, String> {
    let (text, encoding) = source::decode(bytes).map_err(|error| error.cause)?;
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    if text.len() / lines > MINIFIED_LINE || crate::text::path::stem(path).ends_with(".min") {
        return Err("it is minified".into());
    }
    Ok(Source::new(path.clone(), text, encoding))
}

pub fn parse(source: Arc<Source>) -> Result<SourceFile, String> {
    let syntax = SourceSyntax::of(&source.path).ok_or("its language is not known")?;
    let mut outline = Outline::new(&source.text, paths::is_test(&source.path));
    if syntax.language != Language::Other {
        languages::read(syntax.language, &source.path, &mut outline)
            .ok_or("it takes too long to parse")?;
    } else {
        outline.comments = syntax.comments.find(&source.text);
        if outline.is_test_file {
            plain::titles(&source.text).for_each(|(span, form)| outline.write_title(span, form));
        }
    }
    Ok(outline.finish(source.clone(), syntax.language))
}
