//! A quick scan of a file's lines, which rules out a file without requirements before it is parsed.

use super::family::{is_known, is_possible};
use super::purpose;
use super::topic::Topic;
use crate::model::facts::Purpose;
use crate::model::id::{Families, Id};
use crate::syntax::schemes::OPEN;
use crate::text::source::Source;

/// Marks, numbers, an anchor or a word or two may stand before an ID, and take no more than this.
const LEAD: usize = 80;

/// The possible IDs that start in the first `reach` bytes of a line.
fn ids<'a>(line: &'a str, reach: usize, families: &'a Families) -> impl Iterator<Item = Id> + 'a {
    let bytes = line.as_bytes();
    let starts = (0..bytes.len().min(reach)).filter(move |&at| {
        bytes[at].is_ascii_uppercase()
            && bytes.get(at + 1).is_some_and(|next| !next.is_ascii_lowercase() && *next != b' ')
            && (at == 0 || !bytes[at - 1].is_ascii_alphanumeric() && bytes[at - 1] != b'-')
    });
    let found = starts.filter_map(move |at| {
        let rest = &line[at..line.floor_char_boundary(at + LEAD)];
        // Editors put other hyphens in, and Markdown evens them out.
        let plain = |rest: &str| {
            OPEN.first(&rest.replace(['\u{2010}', '\u{2011}', '–'], "-").replace('\\', ""))
        };
        OPEN.first(rest)
            .or_else(|| (!rest.is_ascii() || rest.contains('\\')).then(|| plain(rest))?)
    });
    found.filter(|id| is_possible(id, families))
}

/// Whether the file may define requirements, or be a matrix of them.
pub fn may_define(source: &Source, families: &Families) -> bool {
    // A line of HTML may hold a whole table.
    let reach = |line: &str| if line.starts_with('<') { line.len() } else { LEAD };
    let mut found = source.text.lines().flat_map(|line| ids(line, reach(line), families));
    let purpose = purpose::of_path(&source.path);
    if purpose == Purpose::Record {
        return false;
    }
    let Some(first) = found.next() else { return false };
    let is_telling = |id: Id| is_known(&id) || families.requires(id.as_str());
    let is_heading = |line: &&str| line.starts_with(['#', '*']) || line.starts_with("<h");
    let mut headings = source.text.lines().filter(is_heading);
    purpose.is_named()
        || purpose == Purpose::Matrix
        || [first].into_iter().chain(found).any(is_telling)
        || headings
            .any(|line| matches!(Topic::of(line), Some(Topic::Requirements | Topic::Traceability)))
}

/// Whether a line starts with an ID of a known family, read or not.
pub fn has_known_ids(source: &Source, families: &Families) -> bool {
    /// A heading's or an item's marks.
    const MARKS: usize = 12;
    let mut found = source.text.lines().flat_map(|line| ids(line.trim_start(), MARKS, families));
    found.any(|id| is_known(&id))
}
