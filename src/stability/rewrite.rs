//! The edits that take citations along with the IDs that they name, lists and ranges too.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;

use super::anchors;
use super::shift::{Shift, names};
use crate::model::finding::Edit;
use crate::model::id::{Citation, Id, Mention};
use crate::text::prose::join;
use crate::text::source::{Source, Span};

pub struct Rewrite<'a> {
    pub shift: &'a Shift,
    /// The IDs that exist after the shift.
    defined: &'a BTreeSet<Id>,
    /// The IDs that the shift gave another's text.
    arrived: BTreeSet<&'a Id>,
    /// What joins the ends of a range that has to be written anew, in place of what joined them.
    joiner: Option<&'a str>,
}

impl<'a> Rewrite<'a> {
    pub fn new(shift: &'a Shift, defined: &'a BTreeSet<Id>, joiner: Option<&'a str>) -> Self {
        Self { shift, defined, arrived: shift.fates.values().flatten().collect(), joiner }
    }

    /// `citations` are in the order in which `source` has them.
    pub fn edits(&self, source: &Arc<Source>, citations: &[&Citation]) -> Vec<Edit> {
        // In `AC-002-1, 2` the bare number takes its prefix from the ID before it.
        let continues = |before: &&Citation, next: &&Citation| {
            let between = Span::new(extent(before).end, next.first.span.start);
            is_bare(source, &next.first) && matches!(source.slice(between).trim(), "," | "/" | "、")
        };
        let mut edits = Vec::new();
        for list in citations.chunk_by(continues) {
            if list.iter().all(|citation| self.shift.touched(citation).next().is_none()) {
                continue;
            }
            let in_full = list.len() > 1 && !is_bare(source, &list[0].first);
            for citation in list {
                let text =
                    self.spell(source, citation, in_full && is_bare(source, &citation.first));
                let at = source.at(extent(citation));
                let text = text.filter(|text| text != source.slice(at.span));
                edits.extend(text.map(|text| Edit { at, text }));
                for Mention { id, span } in citation.ends() {
                    let new = self.shift.follow(id);
                    edits.extend(new.and_then(|new| anchors::edit(source, *span, id, new)));
                }
            }
        }
        // Several citations may stand in one link.
        edits.sort_by_key(|edit| edit.at.span.start);
        edits.dedup_by(|later, first| later.at.span.start < first.at.span.end);
        edits
    }

    fn spell(&self, source: &Source, citation: &Citation, in_full: bool) -> Option<String> {
        let like = |mention: &Mention, id: &Id| match in_full {
            true => id.to_string(),
            false => respell(source.slice(mention.span), &mention.id, id),
        };
        let Some(last) = &citation.last else {
            return Some(like(&citation.first, self.shift.follow(&citation.first.id)?));
        };
        let written = source.slice(Span::new(citation.first.span.end, last.span.start));
        let runs = self.runs(citation).into_iter().map(|(first, end)| {
            let start = like(&citation.first, first);
            match self.joiner {
                _ if first == end => start,
                Some(joiner) => format!("{start}{joiner}{}", like(&citation.first, end)),
                None if first.series() == end.series() && !in_full => {
                    // A short end, as in `AC-3-1..4`, takes its series from the start, whatever that is now.
                    let is_short = is_bare(source, last);
                    let old =
                        if is_short { end.with_number(last.id.number()) } else { last.id.clone() };
                    format!("{start}{written}{}", respell(source.slice(last.span), &old, end))
                }
                None => format!("{start}{written}{}", like(&citation.first, end)),
            }
        });
        Some(join(runs, ", ")).filter(|text| !text.is_empty())
    }

    /// What a range named, under the IDs of today, as the fewest ranges that name nothing else.
    fn runs(&self, range: &'a Citation) -> Vec<(&'a Id, &'a Id)> {
        let stayed = (self.defined.range::<Id, _>(range.bounds())).filter(|id| {
            names(range, id) && !self.shift.fates.contains_key(id) && !self.arrived.contains(id)
        });
        let moved = self.shift.touched(range).filter_map(|(_, now)| now);
        let named: BTreeSet<_> = stayed.chain(moved).collect();
        let mut runs: Vec<(&Id, &Id)> = Vec::new();
        for id in named {
            match runs.last_mut().filter(|(_, end)| self.adjoins(end, id, range)) {
                Some((_, end)) => *end = id,
                None => runs.push((id, id)),
            }
        }
        runs
    }

    /// A gap may be spanned where the range spanned it before.
    fn adjoins(&self, end: &Id, next: &Id, range: &Citation) -> bool {
        let mut between =
            self.defined.range::<Id, _>((Bound::Excluded(end), Bound::Excluded(next)));
        let is_next = end.series() == next.series() && end.number() + 1 >= next.number();
        !between.any(|id| id.kind() == next.kind() && id.is_test() == next.is_test())
            && (is_next || range.covers(end) && range.covers(next))
    }
}

fn extent(citation: &Citation) -> Span {
    Span::new(citation.first.span.start, citation.last.as_ref().unwrap_or(&citation.first).span.end)
}

fn is_bare(source: &Source, mention: &Mention) -> bool {
    let written = source.slice(mention.span);
    written.len() < mention.id.as_str().len() && written.bytes().all(|byte| byte.is_ascii_digit())
}

fn numbers(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

/// `new`, written the way that `old` is: `#3` for `AC3` where `AC2` is `#2`.
pub fn respell(written: &str, old: &Id, new: &Id) -> String {
    let (own, before, after) = (numbers(written), numbers(old.as_str()), numbers(new.as_str()));
    let letters = |id: &Id| id.as_str().replace(|c: char| !c.is_alphabetic(), "");
    let implied = before.len().saturating_sub(own.len());
    let fits = before.len() == after.len()
        && (1..=before.len()).contains(&own.len())
        && before[..implied] == after[..implied]
        && letters(old) == letters(new);
    if !fits || written == old.as_str() {
        return new.to_string();
    }
    let (mut text, mut copied) = (String::new(), 0);
    for (index, digits) in own.iter().enumerate() {
        let (span, now) = (Span::of(digits, written), after[implied + index]);
        let is_unpadded = *digits != before[implied + index] && now.parse() != Ok(0);
        text += &written[copied..span.start];
        text += if is_unpadded { now.trim_start_matches('0') } else { now };
        copied = span.end;
    }
    text + &written[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::IdKind;
    use crate::syntax::schemes::STANDARD;
    use crate::text::markdown::Text;

    fn id(text: &str) -> Id {
        Id::new(text, IdKind::Criterion)
    }

    /// `line` after each pair of `moves`, where AC-1 to AC-9 exist.
    fn rewritten(line: &str, moves: &[(u8, u8)]) -> String {
        let ac = |number: &u8| id(&format!("AC-{number}"));
        let shift = Shift::of_moves(moves.iter().map(|(from, to)| (ac(from), ac(to))));
        let (source, text) = (Source::excerpt("a.md".into(), 1, line), Text::verbatim(line, 0));
        let citations = STANDARD.citations(&text, &text, IdKind::Criterion);
        let defined = (1..=9).map(|n| ac(&n)).collect();
        let rewrite = Rewrite::new(&shift, &defined, None);
        let mut line = line.to_owned();
        for edit in rewrite.edits(&source, &citations.iter().collect::<Vec<_>>()).iter().rev() {
            line.replace_range(edit.at.span.range(), &edit.text);
        }
        line
    }

    #[test]
    fn a_range_moves_whole_or_parts_round_a_newcomer() {
        let insertion = [(3, 4), (4, 5), (5, 6)];
        assert_eq!(rewritten("AC-3 through AC-5", &insertion), "AC-4 through AC-6");
        assert_eq!(rewritten("(AC-1..4)", &insertion), "(AC-1..2, AC-4..5)");
        assert_eq!(rewritten("AC-2–AC-3", &insertion), "AC-2, AC-4");
        assert_eq!(rewritten("AC-1 to AC-2", &insertion), "AC-1 to AC-2");
    }

    #[test]
    fn a_bare_number_is_spelled_out_when_its_list_changes() {
        assert_eq!(rewritten("AC-1, 2", &[(1, 7)]), "AC-7, AC-2");
        assert_eq!(rewritten("AC-1, 2; AC-3", &[(3, 7)]), "AC-1, 2; AC-7");
    }

    #[test]
    fn an_anchor_that_spells_the_id_moves_with_it() {
        for (line, expected) in [
            ("[AC-1](a1.md#ac-1-door-1)", "[AC-7](a1.md#ac-7-door-1)"),
            (
                "[**AC-1**, the lock](#AC-1) [AC-2](#AC-2)",
                "[**AC-7**, the lock](#AC-7) [AC-2](#AC-2)",
            ),
            ("[AC-1](a.md#criterion-1)", "[AC-7](a.md#criterion-7)"),
            ("[AC-1](a.md#ac-12)", "[AC-7](a.md#ac-12)"),
            ("AC-1 and [a step](#step-1)", "AC-7 and [a step](#step-1)"),
            ("<a href=\"#ac-1\">AC-1</a>", "<a href=\"#ac-7\">AC-7</a>"),
        ] {
            assert_eq!(rewritten(line, &[(1, 7)]), expected);
        }
    }

    #[test]
    fn a_spelling_is_kept_where_it_can_be() {
        for (written, old, new, expected) in [
            ("#2", "AC2", "AC3", "#3"),
            ("005", "FR-005", "FR-010", "010"),
            ("FR-5", "FR-005", "FR-006", "FR-6"),
            ("AC-001.2", "AC-001-2", "AC-001-3", "AC-001.3"),
            ("2", "AC-001-2", "AC-002-1", "AC-002-1"),
            ("006", "FR-006", "FR-006a", "FR-006a"),
        ] {
            assert_eq!(respell(written, &id(old), &id(new)), expected);
        }
    }
}
