//! The pull-request comment and the job summary. Nothing in a digest is trusted: every text of it
//! goes through `escape`.

mod changes;
mod page;
mod rows;

use changes::Changes;
use itertools::Itertools;
use page::RoomShare::{Minor, Notable, Urgent, Usual};
use page::{CommentPage, RowBlock};
use rows::RowStyle;
use rustc_hash::FxHashSet;

use crate::engine::proof::NO_RESULTS;
use crate::engine::status::features::FeatureNames;
use crate::model::finding::Verdict;
use crate::report::changes::{Diff, affected, headline};
use crate::report::digest::{Counts, Digest, SavedFinding};
use crate::stability::meaning::rule::ID_MEANING_CHANGED;
use crate::text::prose::{count, join};

/// Any version follows. Every release must recognise the comments of every other.
const MARKER_START: &str = "<!-- reqgate:comment ";
const VERSION: &str = "v1";

/// Under 4 KB and 12 KB, with room for the marker and for what GitLab's escaping adds.
const ONE_FEATURE_BYTES: usize = 3_800;
const COMMENT_BYTES: usize = 11_400;
/// Notes that take no more than this are not folded.
const SHORT_NOTES_BYTES: usize = 200;

/// The headline counts more features than this, and does not name them.
const MOST_NAMED: usize = 2;

const WHAT_IT_DID: &str = "What this change did";
const COMMANDS: &str = "`reqgate check`, `diff` and `status --all`";

pub fn is_marked(body: &str) -> bool {
    body.trim_start().starts_with(MARKER_START)
}

/// `web` is the repository's page, without which nothing is linked.
pub fn comment(digest: &Digest, web: Option<&str>) -> String {
    // Work on one feature's requirements often brushes the tasks or tests of another.
    let is_small = digest.features.as_ref().is_some_and(|touched| {
        match digest.ids.iter().map(|change| digest.names.or_path(&change.path)).unique().count() {
            0 => touched.len() <= 1,
            changed => changed == 1,
        }
    });
    let bytes = if is_small { ONE_FEATURE_BYTES } else { COMMENT_BYTES };
    let page = page(digest, RowStyle { names: &digest.names, web, is_brief: true });
    marked(&page.within(bytes, &format!("See GitHub's job summary, or {COMMANDS}.")))
}

pub fn marked(body: &str) -> String {
    format!("{MARKER_START}{VERSION} -->\n{body}")
}

pub fn not_checked(cause: &str) -> String {
    format!("## ⚠️ reqgate: could not run\n\n{}\n", rows::text(cause))
}

/// The job summary, which keeps all that it has room for.
pub fn within(bytes: usize, digest: &Digest, web: Option<&str>) -> String {
    let page = page(digest, RowStyle { names: &digest.names, web, is_brief: false });
    page.within(bytes, &format!("See {COMMANDS}."))
}

/// `reqgate diff --format markdown`
pub fn of_diff(diff: &Diff) -> String {
    let layout = RowStyle { names: &FeatureNames::default(), web: None, is_brief: false };
    let mut page = CommentPage::default();
    page.head = format!("## {}\n\n{}.\n", diff.headline(), rows::text(&diff.scope));
    page.add("", Usual, [notes(&diff.notes, layout)]);
    let changes = Changes { all: &diff.changes, layout };
    changes.add_notable(&mut page);
    page.add("Added, reworded and moved", Minor, [changes.others()]);
    page.add("", Usual, [layout.affected(&diff.affected, diff.changes.is_empty())]);
    page.within(usize::MAX, "")
}

fn notes(notes: &[String], layout: RowStyle) -> RowBlock {
    let shown = notes.iter().filter(|note| !layout.is_brief || *note != NO_RESULTS);
    let block =
        RowBlock::new("", "note", shown.map(|note| format!("\n> ⚠️ {}\n", rows::text(note))));
    if !layout.is_brief || block.rows.concat().len() <= SHORT_NOTES_BYTES {
        return block;
    }
    let title = format!("⚠️ {} on what could not be checked", count(block.rows.len(), "note"));
    block.folded(&title, false)
}

/// What happened and where, and then the count of findings.
fn head(digest: &Digest) -> String {
    let sign = if digest.verdict == Verdict::Approved { "✅" } else { "❌" };
    let named = |paths: &mut dyn Iterator<Item = &String>| {
        let names = paths.map(|path| digest.names.or_path(path)).unique().collect_vec();
        match names.len() {
            ..=MOST_NAMED => join(names.into_iter().map(rows::name), ", "),
            many => count(many, "feature"),
        }
    };
    let mut sentences = Vec::new();
    if !digest.ids.is_empty() {
        let features = named(&mut digest.ids.iter().map(|change| &change.path));
        sentences.push(format!("In {features}: **{}.**", headline(&digest.ids)));
    } else if !digest.affected.is_empty() {
        let features = named(&mut digest.affected.iter().map(|own| &own.path));
        sentences.push(format!("**{}** of {features}.", affected::headline(&digest.affected)));
    }
    if !digest.loosenings.is_empty() {
        sentences.push("**`.reqgate.yaml` is loosened.**".into());
    }
    let weight = if sentences.is_empty() { "**" } else { "" };
    sentences.push(format!("{weight}{}.{weight}", tally(&digest.counts())));
    let mut head = format!("## {sign} reqgate: {}\n\n{}\n", digest.verdict, sentences.join(" "));
    if !digest.withheld.is_empty() {
        let counts = tally(&Counts::of(digest.withheld.iter().copied()));
        head += &format!("\n🔒 In security reviews, and not shown here: {counts}.\n");
    }
    head
}

fn page(digest: &Digest, layout: RowStyle) -> CommentPage {
    let mut page = CommentPage::default();
    page.head = head(digest);
    page.foot = format!("\n<sub>{}.</sub>\n", rows::text(&digest.scope));
    page.add("", Minor, [notes(&digest.notes, layout)]);

    let (counted, existing): (Vec<_>, Vec<_>) =
        digest.findings.iter().partition(|entry| entry.weight.counted);
    let list = |noun, entries: &[&SavedFinding]| {
        let mut given = FxHashSet::default();
        // A comment gives the same help once.
        let row = |entry: &&SavedFinding| {
            layout.finding(entry, given.insert(entry.help.clone()) || !layout.is_brief)
        };
        RowBlock::new("\n", noun, entries.iter().map(row))
    };
    let (title, noun) = match counted.iter().all(|entry| entry.weight.new) {
        true => ("New findings", "new finding"),
        false => ("Findings", "finding"),
    };
    let (blocking, nits): (Vec<_>, Vec<_>) =
        counted.into_iter().partition(|entry| entry.weight.severity.blocks());
    page.add(title, Urgent, [list(noun, &blocking)]);
    // Several of these would only say twice what the next section says.
    let is_below = |entry: &&SavedFinding| entry.rule == ID_MEANING_CHANGED.name;
    let below = nits.iter().copied().filter(is_below).count();
    let is_merged =
        below > 1 && digest.ids.iter().filter(|own| own.changed_meaning).count() >= below;
    let nits: Vec<_> = nits.into_iter().filter(|entry| !(is_merged && is_below(entry))).collect();
    let mut nits = list("nit", &nits);
    let merged = format!("- 🔵 **nit** `{}`, {below} times: see below\n", ID_MEANING_CHANGED.name);
    if !blocking.is_empty() {
        nits.open.clear();
    }
    nits.rows.extend(is_merged.then_some(merged));
    page.add(title, Notable, [nits]);

    let changes = Changes { all: &digest.ids, layout };
    changes.add_notable(&mut page);

    let loosenings = digest.loosenings.iter().map(|text| format!("- {}\n", rows::text(text)));
    let loosens = "\n⚠️ **It loosens `.reqgate.yaml`:**\n\n";
    page.add(WHAT_IT_DID, Urgent, [RowBlock::new(loosens, "configuration change", loosenings)]);
    let suppressed: Vec<_> = digest.suppressed.iter().collect();
    let suppresses = format!("That suppresses {}", count(suppressed.len(), "finding"));
    page.add(
        WHAT_IT_DID,
        Usual,
        [list("suppressed finding", &suppressed).folded(&suppresses, true)],
    );
    page.add(WHAT_IT_DID, Usual, [layout.transitions(&digest.transitions)]);
    page.add(WHAT_IT_DID, Notable, [layout.proofs(&digest.proofs)]);
    page.add(WHAT_IT_DID, Usual, [changes.others()]);
    page.add(WHAT_IT_DID, Usual, [layout.affected(&digest.affected, digest.ids.is_empty())]);

    add_status(&mut page, digest, layout);
    if !layout.is_brief {
        let not_counted = format!("{}, not counted", count(existing.len(), "existing finding"));
        page.add("", Minor, [list("existing finding", &existing).folded(&not_counted, false)]);
    }
    page
}

fn add_status(page: &mut CommentPage, digest: &Digest, layout: RowStyle) {
    let features = digest.features.iter().flatten().map(|feature| {
        format!("- {}: {}\n", rows::name(&feature.name), rows::text(&feature.tally))
    });
    page.add("Status", Minor, [RowBlock::new("\n", "feature", features)]);
    let tables = digest.tables.iter().filter(|table| !table.sheet.is_blank);
    let (touched, untouched): (Vec<_>, Vec<_>) = tables.partition(|table| table.touched);
    let moved = digest.transitions.iter().map(|own| &own.id);
    let changed =
        digest.ids.iter().map(|own| &own.id).chain(digest.proofs.iter().map(|own| &own.id));
    let ids: FxHashSet<_> = moved.chain(changed).collect();
    let touched =
        touched.iter().enumerate().map(|(place, own)| layout.table(&own.sheet, place == 0, &ids));
    page.add("Status", Usual, touched);
    if !layout.is_brief {
        let untouched = untouched.iter().map(|own| layout.table(&own.sheet, false, &ids));
        page.add("Status", Minor, untouched);
    }
}

/// `1 critical, 2 nits; 3 existing findings`
fn tally(counts: &Counts) -> String {
    let parts = [
        (counts.critical, format!("{} critical", counts.critical)),
        (counts.major, format!("{} major", counts.major)),
        (counts.nits, count(counts.nits, "nit")),
    ];
    let counted = join(parts.into_iter().filter(|(n, _)| *n > 0).map(|(_, part)| part), ", ");
    match (counted.is_empty(), counts.existing) {
        (true, 0) => "No findings".into(),
        (true, existing) => format!("Nothing new; {}", count(existing, "existing finding")),
        (false, 0) => counted,
        (false, existing) => format!("{counted}; {}", count(existing, "existing finding")),
    }
}
