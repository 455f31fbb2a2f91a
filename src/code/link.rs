//! How a test is named on the command line, and the comment with which it cites an ID.

use itertools::Itertools;

use super::paths::SourceSyntax;
use crate::error::{Error, Result};
use crate::index::scope::Item;
use crate::model::code::{SourceFile, TestKind};
use crate::model::id::Numbering;
use crate::syntax::key::{LABELS, NAME_LABEL};
use crate::text::prose::{self, join, shell_word};

/// The word without which an ID would not be read as one.
pub fn label(item: Item) -> &'static str {
    match item.document.kind.scheme.numbering {
        Numbering::Named => NAME_LABEL,
        _ if item.id().as_str().starts_with(|c: char| c.is_ascii_digit()) => LABELS[0],
        _ => "",
    }
}

/// `specs/001-cart/spec.md FR-001`, which says which document is meant.
pub fn citation(item: Item) -> String {
    prose::one_line(&format!("{} {} {}", item.document.path(), label(item), item.id()))
}

/// The citation as a comment in the file at `path`.
pub fn comment(item: Item, path: &str) -> String {
    let opener = SourceSyntax::of(path).map_or("#", |syntax| syntax.comments.opener());
    format!("{opener} {}", citation(item))
}

/// The command that writes that comment. It names the test by its line only where no name would do,
/// since each comment that is written moves the lines below it.
pub fn command(item: Item, file: &SourceFile, test: usize) -> String {
    let names = [file.tests[test].title.to_string(), file.full_name(test).replace(" > ", "::")];
    let name = names.iter().find(|name| named(file, name) == [test]);
    let path = &file.source.path;
    let place = name
        .map_or_else(|| format!("{path}:{}", file.line_of(test)), |name| format!("{path}::{name}"));
    let words = [item.document.path(), &*item.id().qualified(), &place];
    format!("reqgate link {}", join(words.map(shell_word), " "))
}

/// The tests and groups whose name, with or without those of their groups, is `name`.
fn named(file: &SourceFile, name: &str) -> Vec<usize> {
    let comparable = |name: &str| name.replace(" > ", "::").replace('/', "::").replace(' ', "_");
    let wanted = comparable(name);
    let is_called = |&test: &usize| {
        let own = &file.tests[test];
        let is_whole = |outer: &str| outer.is_empty() || outer.ends_with("::");
        own.kind != TestKind::Module
            && wanted.ends_with(&comparable(&own.title.to_string()))
            && comparable(&file.full_name(test)).strip_suffix(&wanted).is_some_and(is_whole)
    };
    (0..file.tests.len()).filter(is_called).collect()
}

/// Splits `PATH::NAME` or `PATH:LINE` after the path. A column after the line is dropped.
pub fn split(test: &str) -> Option<(&str, &str)> {
    fn by_line(test: &str) -> Option<(&str, &str)> {
        let at = test.rfind(':').filter(|&at| test[at + 1..].parse::<usize>().is_ok())?;
        Some(test.split_at(at))
    }
    let by_name = test.find("::").map(|at| test.split_at(at));
    by_name.or_else(|| by_line(test).map(|own| by_line(own.0).unwrap_or(own)))
}

/// The test that `::NAME` or `:LINE` means.
pub fn find(file: &SourceFile, place: &str) -> Result<usize> {
    let path = &file.source.path;
    let tests = || (0..file.tests.len()).filter(|&test| file.tests[test].kind != TestKind::Module);
    let shown = |test: usize| {
        format!("{} (line {})", file.full_name(test).replace(" > ", "::"), file.line_of(test))
    };
    let (error, near) = match place.strip_prefix("::") {
        Some(name) => match &named(file, name)[..] {
            &[test] => return Ok(test),
            [] => {
                let near = tests().sorted_by_cached_key(|&test| {
                    let title = file.tests[test].title.to_string();
                    (!title.contains(name), strsim::osa_distance(&title, name))
                });
                (format!("{path} has no test {name}"), near.collect())
            }
            all => (format!("{path} has {} tests called {name}", all.len()), all.to_vec()),
        },
        None => {
            let line: usize = place[1..].parse().unwrap_or_default();
            // A line in a group, but in none of its tests, means the group only where that opens.
            let holds = |&test: &usize| match file.tests[test].kind {
                TestKind::Test => file.lines_of(test).contains(&line),
                _ => (*file.lines_of(test).start()..=file.line_of(test)).contains(&line),
            };
            if let Some(test) = tests().rfind(holds) {
                return Ok(test);
            }
            let near = tests().sorted_by_key(|&test| file.line_of(test).abs_diff(line));
            (format!("{path} has no test on line {line}"), near.collect())
        }
    };
    if near.is_empty() {
        return Err(Error::new(error).help("reqgate knows no test in that file"));
    }
    let near = prose::choices(near.into_iter().take(3).map(shown));
    Err(Error::new(error).help(format_args!("did you mean {near}?")))
}
