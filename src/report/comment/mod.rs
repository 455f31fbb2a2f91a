//! The pull-request comment and the job summary. Nothing in a digest is trusted: every text of it
//! goes through `escape`.

mod page;
mod rows;

use page::{Block, Page};

use crate::error::Error;
use crate::model::finding::Verdict;
use crate::report::digest::{Counts, Digest, SavedFinding};
use crate::text::prose::{count, join};

/// Any version follows. Every release must recognise the comments of every other.
const MARKER_START: &str = "<!-- reqgate:comment ";
const VERSION: &str = "v1";
const COMMENT_BYTES: usize = 65_000;

pub fn is_marked(body: &str) -> bool {
    body.trim_start().starts_with(MARKER_START)
}

/// `web` is the repository's page, without which nothing is linked.
pub fn comment(digest: &Digest, web: Option<&str>) -> String {
    marked(&within(COMMENT_BYTES, digest, web))
}

pub fn marked(body: &str) -> String {
    format!("{MARKER_START}{VERSION} -->\n{body}")
}

pub fn not_checked(cause: &Error) -> String {
    format!("## ⚠️ reqgate: could not run\n\n{}\n", rows::text(&cause.to_string()))
}

pub fn within(bytes: usize, digest: &Digest, web: Option<&str>) -> String {
    let whole = layout(Page::new(bytes), digest, web, 1);
    if whole.is_cut() { layout(Page::new(bytes), digest, web, 2) } else { whole }.finish()
}

fn layout(mut page: Page, digest: &Digest, web: Option<&str>, share: usize) -> Page {
    let sign = if digest.verdict == Verdict::Approved { "✅" } else { "❌" };
    let counts = tally(&digest.counts());
    page.always(&format!("## {sign} reqgate: {}\n\n**{counts}.** ", digest.verdict));
    page.always(&format!("{}.\n", rows::text(&digest.scope)));
    if !digest.withheld.is_empty() {
        let counts = tally(&Counts::of(digest.withheld.iter().copied()));
        page.always(&format!("\n🔒 In security reviews, and not shown here: {counts}.\n"));
    }
    let notes = digest.notes.iter().map(|note| format!("\n> ⚠️ {}\n", rows::text(note)));
    page.add(Block::new("", "note", notes), share * share);

    let (counted, existing): (Vec<_>, Vec<_>) =
        digest.findings.iter().partition(|entry| entry.weight.counted);
    let list = |noun, entries: &[&SavedFinding]| {
        Block::new("\n", noun, entries.iter().map(|entry| rows::finding(entry, web)))
    };
    match counted.iter().all(|entry| entry.weight.new) {
        true => page.section("New findings", [list("new finding", &counted)], share),
        false => page.section("Findings", [list("finding", &counted)], share),
    }

    let loosenings = digest.loosenings.iter().map(|text| format!("- {}\n", rows::text(text)));
    let suppressed: Vec<_> = digest.suppressed.iter().collect();
    let suppresses = format!("That suppresses {}", count(suppressed.len(), "finding"));
    let did = [
        Block::new("\n⚠️ **It loosens `.reqgate.yaml`:**\n\n", "configuration change", loosenings),
        list("suppressed finding", &suppressed).folded(&suppresses, true),
        rows::transitions(&digest.transitions),
        rows::ids(&digest.ids),
    ];
    page.section("What this change did", did, share * share);

    let mut tables: Vec<_> = digest.tables.iter().filter(|table| !table.sheet.is_blank).collect();
    tables.sort_by_key(|table| !table.touched);
    page.section("Status", tables.into_iter().map(rows::table), 1);

    let title = format!("{}, not counted", count(existing.len(), "existing finding"));
    page.add(list("existing finding", &existing).folded(&title, false), 1);
    page
}

/// `1 critical, 2 nits; 3 existing`
fn tally(counts: &Counts) -> String {
    let parts = [
        (counts.critical, format!("{} critical", counts.critical)),
        (counts.major, format!("{} major", counts.major)),
        (counts.nits, count(counts.nits, "nit")),
    ];
    let counted = join(parts.into_iter().filter(|(n, _)| *n > 0).map(|(_, part)| part), ", ");
    match (counted.is_empty(), counts.existing) {
        (true, 0) => "No findings".into(),
        (true, existing) => format!("Nothing new; {existing} existing"),
        (false, 0) => counted,
        (false, existing) => format!("{counted}; {existing} existing"),
    }
}
