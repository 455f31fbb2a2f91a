//! Whether a ledger has the row that a risk's disposition calls for.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::LedgerState;
use super::risks::Risk;
use super::{Ledger, LedgerFile, Phase};
use crate::model::id::IdKind;
use crate::syntax::schemes::STANDARD;
use crate::syntax::wording::stem;
use crate::text::markdown::fold;
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    /// What the gate writes in such a row.
    GateMark { Must = "MUST", Blocks = "blocks", Blocking = "BLOCKING", Deferred = "deferred" }
}

/// A word that more rows than this share says nothing of which row is meant.
const ROWS_PER_STEM: usize = 32;

/// A ledger, indexed to find the row that was written for one of a phase's risks.
pub struct Records<'a> {
    pub ledger: Ledger,
    /// A row that cannot be read may be any row.
    has_unreadable: bool,
    /// The words that stand where one of this phase's risks could be named.
    named: FxHashSet<&'a str>,
    /// Of the rows that name no risk: their markers, their stems, and the rows that have each stem.
    markers: BTreeSet<GateMark>,
    stems: Vec<BTreeSet<String>>,
    rows_by_stem: FxHashMap<String, Vec<usize>>,
}

fn stems(text: &str) -> BTreeSet<String> {
    let words = fold(text);
    words.split(' ').filter(|word| word.len() > 3).map(|word| stem(word).into()).collect()
}

/// Whether the word before a risk's ID says that it is another phase's.
fn is_from_elsewhere(origin: &str, own: Phase) -> bool {
    let is = |phase: Phase| phase.agent().is_some_and(|agent| origin.starts_with(agent));
    !is(own) && Phase::ALL.iter().any(|&other| is(other) && other != Phase::Implementation)
}

impl<'a> Records<'a> {
    pub fn of(file: &'a LedgerFile, phase: Phase) -> Self {
        let (mut named, mut markers) = (FxHashSet::default(), BTreeSet::new());
        let (mut all_stems, mut rows_by_stem) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for row in &file.entries {
            let words = row.remarks.split([' ', '(', ')', ',', '.', ';']);
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let own = words.windows(2).filter(|pair| !is_from_elsewhere(pair[0], phase));
            named.extend(own.map(|pair| pair[1]));
            if words.iter().any(|word| (STANDARD.kind_of)(word) == Some(IdKind::Row)) {
                continue;
            }
            markers.extend(GateMark::ALL.iter().filter(|mark| row.remarks.contains(mark.word())));
            if row.state() == Some(LedgerState::Deferred) {
                markers.insert(GateMark::Deferred);
            }
            let own = stems(&row.definition.text);
            for stem in &own {
                rows_by_stem.entry(stem.clone()).or_default().push(all_stems.len());
            }
            all_stems.push(own);
        }
        let has_unreadable = file.entries.iter().any(|row| !row.is_readable);
        Self { ledger: file.ledger, has_unreadable, named, markers, stems: all_stems, rows_by_stem }
    }

    /// Whether some row may be the one that the risk's disposition wrote.
    pub fn has(&self, marker: GateMark, risk: &Risk) -> bool {
        self.has_unreadable
            || self.named.contains(risk.name())
            || self.markers.contains(&marker)
            || self.has_similar(risk)
    }

    /// A third of a row's words is enough, since later agents reword freely.
    fn has_similar(&self, risk: &Risk) -> bool {
        let wanted = stems(&format!("{} {}", risk.description, risk.mitigation));
        let sharing = wanted.iter().filter_map(|stem| self.rows_by_stem.get(stem));
        let rows: BTreeSet<_> = sharing.flat_map(|rows| rows.iter().take(ROWS_PER_STEM)).collect();
        let mut rows = rows.into_iter().map(|&row| &self.stems[row]);
        rows.any(|own| 3 * own.intersection(&wanted).count() >= own.len())
    }
}
