//! The pull-request comment and the job summary. Nothing in a digest is trusted: every text of it
//! goes through `escape`.

mod changes;
mod page;
mod rows;

use changes::Changes;
use page::{Block, Page};

use crate::error::Error;
use crate::model::finding::Verdict;
use crate::report::changes::{Diff, headline};
use crate::report::digest::{Counts, Digest, SavedFinding};
use crate::stability::meaning::rule::ID_MEANING_CHANGED;
use crate::text::prose::{count, join};

/// Any version follows. Every release must recognise the comments of every other.
const MARKER_START: &str = "<!-- reqgate:comment ";
const VERSION: &str = "v1";
const COMMENT_BYTES: usize = 65_000;

/// In a comment, so that the citations of one ID stay within a line or two.
const MOST_CITERS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    /// What the change did not touch is only named or counted.
    Brief,
    Everything,
}

pub fn is_marked(body: &str) -> bool {
    body.trim_start().starts_with(MARKER_START)
}

/// `web` is the repository's page, without which nothing is linked.
pub fn comment(digest: &Digest, web: Option<&str>) -> String {
    marked(&fitted(COMMENT_BYTES, digest, web, Detail::Brief))
}

pub fn marked(body: &str) -> String {
    format!("{MARKER_START}{VERSION} -->\n{body}")
}

pub fn not_checked(cause: &Error) -> String {
    format!("## ⚠️ reqgate: could not run\n\n{}\n", rows::text(&cause.to_string()))
}

/// The job summary, which keeps all that it has room for.
pub fn within(bytes: usize, digest: &Digest, web: Option<&str>) -> String {
    fitted(bytes, digest, web, Detail::Everything)
}

/// `reqgate diff --format markdown`
pub fn of_diff(diff: &Diff) -> String {
    let mut page = Page::new(usize::MAX);
    page.always(&format!("## {}\n\n{}.\n", diff.headline(), rows::text(&diff.scope)));
    page.add(notes(&diff.notes), 1);
    let changes = Changes { all: &diff.changes, web: None, most_citers: usize::MAX };
    changes.add_notable(&mut page, 1);
    page.section("Added, reworded and moved", [changes.others()], 1);
    page.finish()
}

fn notes(notes: &[String]) -> Block {
    Block::new("", "note", notes.iter().map(|note| format!("\n> ⚠️ {}\n", rows::text(note))))
}

fn fitted(bytes: usize, digest: &Digest, web: Option<&str>, detail: Detail) -> String {
    let laid_out = |share| layout(Page::new(bytes), digest, web, detail, share);
    let whole = laid_out(1);
    if whole.is_cut() { laid_out(2) } else { whole }.finish()
}

fn layout(
    mut page: Page,
    digest: &Digest,
    web: Option<&str>,
    detail: Detail,
    share: usize,
) -> Page {
    let sign = if digest.verdict == Verdict::Approved { "✅" } else { "❌" };
    page.always(&format!("## {sign} reqgate: {}\n\n", digest.verdict));
    let loosened = (!digest.loosenings.is_empty()).then(|| "`.reqgate.yaml` loosened".into());
    let parts = [headline(&digest.ids)].into_iter().chain(loosened);
    let headline = join(parts.filter(|part| !part.is_empty()), "; ");
    if !headline.is_empty() {
        page.always(&format!("**{headline}.**\n\n"));
    }
    let counts = tally(&digest.counts());
    let weight = if headline.is_empty() { "**" } else { "" };
    page.always(&format!("{weight}{counts}.{weight} {}.\n", rows::text(&digest.scope)));
    if !digest.withheld.is_empty() {
        let counts = tally(&Counts::of(digest.withheld.iter().copied()));
        page.always(&format!("\n🔒 In security reviews, and not shown here: {counts}.\n"));
    }
    page.add(notes(&digest.notes), share * share);

    let (counted, existing): (Vec<_>, Vec<_>) =
        digest.findings.iter().partition(|entry| entry.weight.counted);
    let list = |noun, entries: &[&SavedFinding]| {
        Block::new("\n", noun, entries.iter().map(|entry| rows::finding(entry, web)))
    };
    let (title, noun) = match counted.iter().all(|entry| entry.weight.new) {
        true => ("New findings", "new finding"),
        false => ("Findings", "finding"),
    };
    // Several of these would only say twice what the next section says.
    let is_below = |entry: &&SavedFinding| {
        entry.rule == ID_MEANING_CHANGED.name && !entry.weight.severity.blocks()
    };
    let below = counted.iter().copied().filter(is_below).count();
    let is_merged =
        below > 1 && digest.ids.iter().filter(|own| own.changed_meaning).count() >= below;
    let shown: Vec<_> =
        counted.into_iter().filter(|entry| !(is_merged && is_below(entry))).collect();
    let mut findings = list(noun, &shown);
    let merged = format!("- 🔵 **nit** `{}`, {below} times: see below\n", ID_MEANING_CHANGED.name);
    findings.rows.extend(is_merged.then_some(merged));
    page.section(title, [findings], share);

    let most_citers = if detail == Detail::Brief { MOST_CITERS } else { usize::MAX };
    let changes = Changes { all: &digest.ids, web, most_citers };
    changes.add_notable(&mut page, share);

    let loosenings = digest.loosenings.iter().map(|text| format!("- {}\n", rows::text(text)));
    let suppressed: Vec<_> = digest.suppressed.iter().collect();
    let suppresses = format!("That suppresses {}", count(suppressed.len(), "finding"));
    let did = [
        Block::new("\n⚠️ **It loosens `.reqgate.yaml`:**\n\n", "configuration change", loosenings),
        list("suppressed finding", &suppressed).folded(&suppresses, true),
        rows::transitions(&digest.transitions),
        rows::proofs(&digest.proofs),
        changes.others(),
    ];
    page.section("What this change did", did, share * share);

    let tables = digest.tables.iter().filter(|table| !table.sheet.is_blank);
    let (touched, untouched): (Vec<_>, Vec<_>) = tables.partition(|table| table.touched);
    let mut status: Vec<_> = touched.into_iter().map(rows::table).collect();
    let not_counted = format!("{}, not counted", count(existing.len(), "existing finding"));
    let existing = match detail {
        Detail::Brief => {
            let lines = Block::new(
                "\n",
                "untouched document",
                untouched.iter().map(|table| rows::outline(table)),
            );
            status.push(lines.folded(&count(untouched.len(), "untouched document"), false));
            let line = format!("\n{not_counted}: the job summary and `reqgate check` list them.\n");
            Block::new("", "count of existing findings", (!existing.is_empty()).then_some(line))
        }
        Detail::Everything => {
            status.extend(untouched.into_iter().map(rows::table));
            list("existing finding", &existing).folded(&not_counted, false)
        }
    };
    page.section("Status", status, 1);
    page.add(existing, 1);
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
