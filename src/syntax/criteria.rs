//! Lists of acceptance criteria, whose IDs are written out or are places in the list.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lists::{Leading, ReadId};
use super::numbers::{digits, number};
use super::openings::is_wrapped;
use super::tasks::{ListMarker, unboxed};
use crate::model::id::{Definition, Id, Mention};
use crate::text::markdown::{Block, BlockKind, Mark, fold, strip_separator, undecorated};
use crate::text::source::Span;
use crate::text::vocabulary::strip_word;

/// A longer line is a sentence about criteria, and no label.
const LONGEST_LABEL: usize = 80;

/// Whether a heading, or a line by itself, announces acceptance criteria.
pub fn is_label(block: &Block) -> bool {
    const LABELS: &str = "acceptance criteri|受け入れ基準|受入基準|受入れ基準|受け入れ条件|受入条件|验收标准|验收条件|\
                          驗收標準|驗收條件|接受标准|criterios de aceptaci|critérios de aceit|critères d acceptation|\
                          criteri di accettazione|akzeptanzkriterien|abnahmekriterien|acceptatiecriteria|\
                          критерии приемки|критерии приёмки|kryteria akceptacji|kabul kriterleri|\
                          tiêu chí chấp nhận|kriteria penerimaan|인수 조건|인수 기준|수용 기준|수락 기준|승인 기준";
    let line = block.text.lines().next_back().unwrap_or_default();
    if line.len() > LONGEST_LABEL {
        return false;
    }
    let is_heading = block.is_heading();
    let is_set_off =
        || line.trim_end().ends_with(':') || block.text.opening(line, &Mark::Strong).is_some();
    let name = fold(line);
    let is_in = |label: &str| match is_heading {
        true => name.contains(label),
        false => name.starts_with(label) && (is_set_off() || name.len() <= label.len() + 4),
    };
    LABELS.split('|').any(is_in)
}

#[derive(Default)]
pub struct Criteria {
    pub definitions: Vec<Definition>,
    /// Their author may count them in another way.
    pub is_doubtful: bool,
}

pub struct CriteriaReader<'a> {
    pub source: &'a str,
    /// An ID that is written at the start of a criterion.
    pub written: ReadId,
    /// The ID of the criterion at this place.
    pub placed: &'a dyn Fn(&str) -> Id,
}

impl CriteriaReader<'_> {
    /// `blocks` are all that follow the label.
    pub fn read(&self, blocks: &[Block]) -> Criteria {
        let definitions = self.spelled_out(blocks);
        if !definitions.is_empty() {
            // The IDs may only head groups of criteria, which are numbered straight through.
            let numbers =
                blocks.iter().filter_map(|block| self.marker(block)?.number?.parse().ok());
            return Criteria { is_doubtful: numbers.max() > Some(definitions.len()), definitions };
        }
        let ordered = self.ordered(blocks);
        if ordered.definitions.is_empty() { self.bulleted(blocks) } else { ordered }
    }

    fn marker(&self, block: &Block) -> Option<ListMarker<'_>> {
        ListMarker::of(self.source, block)
    }

    /// `2.5 seconds` and `AC1, AC2` open sentences. A word in lower case may follow only an ID that is
    /// `expected`.
    fn opening<'t>(
        &self,
        line: &'t str,
        expected: impl Fn(&Id) -> bool,
    ) -> Option<(Leading<'t>, &'t str)> {
        let found = (self.written)(undecorated(unboxed(line)))?;
        let rest = found.rest.trim_start_matches([']', '*', ' ']);
        let is_sentence = rest.starts_with([',', '/', '%'])
            || found.rest.starts_with(['-', '–'])
            || rest.starts_with(char::is_lowercase) && !expected(&found.id);
        let wording = strip_separator(rest).unwrap_or(rest);
        (!is_sentence).then_some((found, wording))
    }

    /// The criteria that are headings, lines or bullets, and that start with their IDs.
    pub fn spelled_out(&self, blocks: &[Block]) -> Vec<Definition> {
        let top = blocks.iter().map(|block| block.depth).min().unwrap_or_default();
        let mut found: Vec<Definition> = Vec::new();
        let (mut is_open, mut first_kind) = (false, None);
        let (mut section, mut sections) = (0, FxHashMap::default());
        for block in blocks {
            let text = &block.text;
            let is_ordered = self.marker(block).is_some_and(|marker| marker.number.is_some());
            if is_ordered && found.is_empty() && block.depth == top {
                break;
            }
            if block.is_heading() {
                is_open = false;
                section += usize::from(self.opening(text, |_| false).is_none());
            }
            // Under a criterion's heading, a line that starts with an ID is a part of it.
            let kind = (block.heading_level(), block.is_item());
            let may_define =
                block.depth == top && !is_ordered && first_kind.is_none_or(|first| first == kind);
            let (mut above, mut first) = ("", None);
            for (index, line) in text.lines().enumerate() {
                let opens = may_define && (index == 0 || block.is_paragraph());
                let place = found.last().map_or(0, |last| last.id.number()) + 1;
                let is_next = |id: &Id| *id == (self.placed)(&place.to_string());
                // Under a later heading, a list goes over the same criteria again.
                if opens
                    && let Some((own, wording)) = self.opening(line, is_next)
                    && (is_next(&own.id) || !is_wrapped(above, own.rest, first))
                    && *sections.entry(own.id.clone()).or_insert(section) == section
                {
                    first = first.or(Some(own.rest));
                    found.push(Definition::new(own.mention(text), text, wording));
                    (is_open, first_kind) = (true, Some(kind));
                } else if is_open && let Some(last) = found.last_mut() {
                    last.add_detail(line);
                }
                above = line.trim_end();
            }
            for row in block.rows().filter(|_| first_kind.is_none()) {
                let [first, others @ ..] = row.cells.as_slice() else { continue };
                let longest = others.iter().max_by_key(|cell| cell.text.len());
                if let Some(((id, _), cell)) = self.opening(first.value(), |_| false).zip(longest) {
                    found.push(Definition::new(id.mention(&first.text), &cell.text, cell.value()));
                }
            }
        }
        found
    }

    /// A number that is written once is that item's ID, in any order, since that is what a reader of
    /// the source sees. A repeated one counts on as Markdown does, unless the next number is taken.
    pub fn ordered(&self, blocks: &[Block]) -> Criteria {
        let mut criteria = Criteria::default();
        let (mut last, mut top, mut is_interrupted) = (None::<u64>, None, false);
        let (mut numbers, mut repeats, mut first) = (FxHashSet::default(), Vec::new(), None);
        for block in blocks {
            let (text, found) = (&block.text, &mut criteria.definitions);
            if top.is_some_and(|top| block.depth > top) {
                if let Some(own) = found.last_mut().filter(|_| !is_interrupted) {
                    own.add_detail(text);
                }
                continue;
            }
            let digits = self.marker(block).and_then(|marker| marker.number);
            let written = digits.and_then(|digits| digits.parse::<u64>().ok());
            let is_repeat = written.is_some_and(|own| !numbers.insert(own));
            if is_interrupted && (is_repeat || written.is_some() && written < first) {
                criteria.is_doubtful = true;
                break;
            }
            // A list that starts higher up may be cited by its numbers or by its places.
            criteria.is_doubtful |= first.is_none() && written > Some(1);
            first = first.or(written);
            let place = if is_repeat { last.map(|last| last + 1) } else { written };
            last = place.or(last);
            let (own, strays) = strays(text, &mut last);
            if let Some(((place, written), digits)) = place.zip(written).zip(digits) {
                let spelled = self.opening(own, |_| false).filter(|(found, _)| {
                    found.id.number() == place || found.id.as_str().starts_with("AC")
                });
                let (mention, wording) = match spelled {
                    Some((found, wording)) => (found.mention(text), wording),
                    None => {
                        repeats.extend(is_repeat.then_some((found.len(), written, place)));
                        (self.at(place, digits), unboxed(own))
                    }
                };
                found.push(Definition::new(mention, text, wording));
                top = Some(block.depth);
            }
            is_interrupted = top.is_some() && place.is_none();
            for (number, wording) in strays {
                let mention = Mention { id: (self.placed)(number), span: text.span_of(number) };
                found.push(Definition::new(mention, text, wording));
            }
        }
        for (index, written, _) in repeats.into_iter().filter(|(.., place)| numbers.contains(place))
        {
            criteria.definitions[index].id = (self.placed)(&written.to_string());
            // What cites it may go by the numbers that Markdown shows.
            criteria.is_doubtful = true;
        }
        criteria
    }

    /// Bullets are counted from one, which their author may not have meant.
    fn bulleted(&self, blocks: &[Block]) -> Criteria {
        let list = blocks.iter().skip_while(|block| !block.is_item());
        let top = list.clone().next().map_or(0, |block| block.depth);
        let list = list.take_while(|block| {
            block.is_item() || block.depth > top || matches!(block.kind, BlockKind::Rule)
        });
        let mut definitions: Vec<Definition> = Vec::new();
        for block in list {
            let wording = unboxed(&block.text);
            let is_step = ["then", "and"].iter().any(|step| strip_word(wording, step).is_some());
            match (self.marker(block).filter(|_| block.depth == top), definitions.last_mut()) {
                (Some(_), _) if is_step => return Criteria::default(),
                (Some(marker), _) => {
                    let mention = self.at(definitions.len() as u64 + 1, marker.bullet);
                    definitions.push(Definition::new(mention, &block.text, wording));
                }
                (None, Some(last)) => last.add_detail(wording),
                (None, None) => {}
            }
        }
        Criteria { definitions, is_doubtful: true }
    }

    fn at(&self, place: u64, marker: &str) -> Mention {
        Mention { id: (self.placed)(&place.to_string()), span: Span::of(marker, self.source) }
    }
}

/// Markdown sees no item in `3a. Text`, nor in `4. Text` directly under a line of prose. This gives
/// the text before such lines, and the number and wording of each that goes on from `last`.
fn strays<'t>(text: &'t str, last: &mut Option<u64>) -> (&'t str, Vec<(&'t str, &'t str)>) {
    let mut numbers = Vec::new();
    for line in text.lines() {
        let Some((number, _)) = number(line).filter(|(_, rest)| rest.starts_with(". ")) else {
            continue;
        };
        let (place, letter) = number.split_at(digits(number));
        let expected = last.map(|last| last + u64::from(letter.is_empty()));
        if letter.len() <= 1 && expected.is_some() && place.parse().ok() == expected {
            *last = expected;
            numbers.push(number);
        }
    }
    let mut ends = numbers.iter().map(|number| Span::of(number, text).start).chain([text.len()]);
    let before = &text[..ends.next().unwrap_or_default()];
    let wording =
        |(&number, end): (&&'t str, usize)| (number, &text[Span::of(number, text).end + 1..end]);
    (before, numbers.iter().zip(ends).map(wording).collect())
}
