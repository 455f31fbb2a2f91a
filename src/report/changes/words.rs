//! Two wordings as the runs of words that stayed, went and came, cut down to what is near a change.

use crate::report::escape::is_full_width;
use crate::stability::meaning::Difference;
use crate::text::difference::changed_ranges;
use crate::text::prose::count;

/// A text of no more words than this, as most criteria are, is shown whole.
const WHOLE: usize = 50;
/// In a longer one, the words kept on each side of a change.
const CONTEXT: usize = 12;
/// Words kept at each end of a long run that went or came.
const RUN_ENDS: usize = 25;
const MOST_CHANGES: usize = 8;
/// A longer word, such as an address, is cut into pieces, so that a change inside it can be found.
const WORD_CHARS: usize = 60;
/// Aligning takes time as the square of this. Past it, all that lies between the first change and the
/// last is shown as replaced.
const MOST_ALIGNED: usize = 4000;
const GAP: &str = " … ";

#[derive(Debug, PartialEq, Eq)]
pub enum DiffRun {
    Same(String),
    Changed { old: String, new: String },
}

/// Each word with the spaces after it.
fn words(text: &str) -> Vec<&str> {
    let (mut found, mut start, mut length, mut last) = (Vec::new(), 0, 0, 'a');
    for (at, c) in text.char_indices() {
        let begins =
            last.is_whitespace() || is_full_width(last) || is_full_width(c) || length >= WORD_CHARS;
        if at > 0 && begins && !c.is_whitespace() {
            found.push(&text[start..at]);
            (start, length) = (at, 0);
        }
        (last, length) = (c, length + 1);
    }
    found.extend((!text.is_empty()).then(|| &text[start..]));
    found
}

/// The `first` and the `last` words, with a gap in place of those between.
fn clip(words: &[&str], first: usize, last: usize) -> String {
    if words.len() <= first + last + 2 {
        return words.concat();
    }
    let start = words[..first].concat();
    format!("{}{GAP}{}", start.trim_end(), words[words.len() - last..].concat())
}

/// Where the two differ, as ranges of words. A lone word between two changes joins them.
fn changes(old: &[&str], new: &[&str]) -> Vec<[std::ops::Range<usize>; 2]> {
    let [old, new] =
        [old, new].map(|words| words.iter().map(|word| word.trim_end()).collect::<Vec<_>>());
    let mut found: Vec<[std::ops::Range<usize>; 2]> = Vec::new();
    for [went, came] in changed_ranges(&old, &new, MOST_ALIGNED) {
        match found.last_mut() {
            Some(last) if went.start <= last[0].end + 1 && went.len() + last[0].len() > 2 => {
                (last[0].end, last[1].end) = (went.end, came.end);
            }
            _ => found.push([went, came]),
        }
    }
    found
}

/// Of many changes, those that hold one of the `differences` are shown first.
pub fn compare(old: &str, new: &str, differences: &[Difference]) -> Vec<DiffRun> {
    let (old, new) = (words(old), words(new));
    let mut changes = changes(&old, &new);
    let all = changes.len();
    if all > MOST_CHANGES {
        let holds = |words: &[&str], part: &str| {
            let wanted = part.split(' ').filter(|own| !own.is_empty());
            words.iter().any(|word| wanted.clone().any(|own| word.contains(own)))
        };
        changes.sort_by_cached_key(|[went, came]| {
            let mut first = differences.iter().take(MOST_CHANGES);
            !first.any(|own| {
                holds(&old[went.clone()], &own.old) || holds(&new[came.clone()], &own.new)
            })
        });
    }
    let hidden = changes.split_off(all.min(MOST_CHANGES));
    changes.sort_by_key(|[_, came]| came.start);
    // Context stops short of a change that is not shown, or it would pass for words that stayed.
    let context = |from: usize, to: usize, first: usize, last: usize| {
        let inside = || {
            hidden.iter().map(|[_, came]| came).filter(|came| from <= came.start && came.end <= to)
        };
        let Some((start, end)) =
            inside().map(|came| came.start).min().zip(inside().map(|came| came.end).max())
        else {
            return clip(&new[from..to], if new.len() <= WHOLE { WHOLE } else { first }, last);
        };
        let (head, tail) =
            (&new[from..start.min(from + first)], &new[end.max(to.saturating_sub(last))..to]);
        format!("{}{GAP}{}", head.concat().trim_end(), tail.concat())
    };
    let (mut runs, mut done) = (Vec::new(), 0);
    for [went, came] in changes {
        let after_last = if runs.is_empty() { 0 } else { CONTEXT };
        runs.push(DiffRun::Same(context(done, came.start, after_last, CONTEXT)));
        done = came.end;
        runs.push(DiffRun::Changed {
            old: clip(&old[went], RUN_ENDS, RUN_ENDS),
            new: clip(&new[came], RUN_ENDS, RUN_ENDS),
        });
    }
    let after_last = if runs.is_empty() { RUN_ENDS } else { CONTEXT };
    runs.push(DiffRun::Same(context(done, new.len(), after_last, 0)));
    if !hidden.is_empty() {
        runs.push(DiffRun::Same(format!(" ({} not shown)", count(hidden.len(), "more edit"))));
    }
    runs
}

/// How the runs are written out.
pub struct Style {
    pub escape: fn(&str) -> String,
    /// What stands before and after the words that went. `None` leaves those words out.
    pub old: Option<[&'static str; 2]>,
    pub new: Option<[&'static str; 2]>,
}

impl Style {
    pub fn write(&self, runs: &[DiffRun]) -> String {
        let mut line = String::new();
        let mut last = None;
        let mut add = |text: &str, [open, close]: [&str; 2]| {
            let words = text.trim();
            let Some(first) = words.chars().next() else { return };
            // The last word of one wording has no space after it, though the other goes on.
            let is_joined = last.is_none_or(|last: char| {
                !last.is_whitespace() && (is_full_width(last) || is_full_width(first))
            });
            line.extend([if is_joined { "" } else { " " }, open, &(self.escape)(words), close]);
            last = text.chars().next_back();
        };
        for run in runs {
            match run {
                DiffRun::Same(text) => add(text, ["", ""]),
                DiffRun::Changed { old, new } => {
                    self.old.into_iter().for_each(|marks| add(old, marks));
                    self.new.into_iter().for_each(|marks| add(new, marks));
                }
            }
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(old: &str, new: &str, differences: &[Difference]) -> String {
        let style = Style { escape: str::to_owned, old: Some(["[", "]"]), new: Some(["{", "}"]) };
        style.write(&compare(old, new, differences))
    }

    #[test]
    fn a_long_text_is_cut_round_its_change() {
        let text = |n| format!("{}wait {n} s {}", "before ".repeat(500), "after ".repeat(500));
        let expected =
            format!("… {}wait [3] {{5}} s {}…", "before ".repeat(11), "after ".repeat(11));
        assert_eq!(shown(&text(3), &text(5), &[]), expected);
        assert_eq!(shown("It is sent", "It is sent twice", &[]), "It is sent {twice}");
        assert_eq!(shown("在30秒内", "在60秒内", &[]), "在[30] {60}秒内");
        assert_eq!(shown("（予約）を断る。", "（注文）を断る。", &[]), "（[予約]{注文}）を断る。");
    }

    #[test]
    fn among_many_changes_the_one_of_meaning_is_shown_and_the_rest_are_counted() {
        let text = |word: &str, n| format!("{}end {n}", format!("{word} and so on ").repeat(20));
        let aspect = crate::stability::meaning::Aspect::Number;
        let line = shown(
            &text("a", 3),
            &text("b", 5),
            &[Difference { aspect, old: "3".into(), new: "5".into() }],
        );
        assert!(line.ends_with("… and so on end [3] {5} (13 more edits not shown)"), "{line}");
    }

    proptest::proptest! {
        #[test]
        fn short_wordings_are_shown_whole(old in "([abc] ){0,9}", new in "([abc] ){0,9}") {
            let runs = compare(&old, &new, &[]);
            let side = |old, new| Style { escape: str::to_owned, old, new }.write(&runs);
            proptest::prop_assert_eq!(side(Some(["", ""]), None), old.trim());
            proptest::prop_assert_eq!(side(None, Some(["", ""])), new.trim());
        }
    }
}
