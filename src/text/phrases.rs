//! What a few words say of the thing that they stand beside: that there is none, that it was
//! withdrawn, that it is put off, or that it is binding. Each is decided here alone.

use super::vocabulary::{is_any, strip_word};
use crate::text::markdown::{fold, undecorated};

/// Whether `word` is one of the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|other| other == word.as_bytes())
}

/// Whether a text has one of the space-separated `words`, which are in lower case, in any case.
pub fn has_word(text: &str, words: &str) -> bool {
    fold(text).split(' ').any(|word| is_among(word, words))
}

const NONE: &str = "none nothing nil null no na keine kein nessuno nessuna aucun aucune ninguno \
                    ninguna nenhum nenhuma geen нет なし 無し 无 없음";

/// A value that says that there is nothing, in any of a few languages, perhaps with a remark.
pub fn says_none(text: &str) -> bool {
    let text = text.trim().trim_start_matches(['(', '[', '*', '_']);
    let value = fold(text.split(['(', '—', '–', ';']).next().unwrap_or_default());
    match value.split_once(' ') {
        None => value.is_empty() || is_among(&value, NONE),
        Some((first, rest)) => {
            value == "n a" || is_among(first, NONE) && is_among(rest, "found identified noted")
        }
    }
}

/// As `says_none`, for a value that may go on in any way: `None for this release`. It is a sentence
/// when it opens with `None of`.
pub fn opens_with_none(text: &str) -> bool {
    let opens = |word| strip_word(text.trim_start(), word).is_some();
    says_none(text) || ["none", "n/a", "なし"].into_iter().any(opens) && !opens("none of")
}

/// What became of an ID that is no longer where it was.
const GONE: &str = "removed deleted retired withdrawn dropped superseded merged moved";

/// `word` is in lower case.
pub fn means_withdrawn(word: &str) -> bool {
    const OTHERS: &str = "deprecated obsolete reserved replaced burned rimosso eliminato ritirato entfernt \
                          gestrichen supprimé retiré eliminado retirado removido verwijderd";
    is_among(word, GONE) || is_among(word, OTHERS)
}

/// Whether a word in lower case, beside an ID, says that the ID is of the past or the future.
pub fn means_not_current(word: &str) -> bool {
    is_among(word, "planned proposed future tbd todo former formerly descoped cancelled deferred")
}

/// Whether a sentence tells what became of an ID, as `AC-2 was merged into AC-4` does.
pub fn tells_history(text: &str) -> bool {
    let known = || GONE.split(' ').chain(["renumbered", "former", "formerly", "previously"]);
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| known().any(|own| own.eq_ignore_ascii_case(word)))
}

/// `(removed)`, `Withdrawn: see AC-9`, `Superseded by AC-4`, but no sentence that merely opens with
/// such a word, as `Deleted or banned members cannot join` does.
pub fn says_withdrawn(text: &str) -> bool {
    // These also tag a criterion that stays, as in `(Deferred to phase 3) Given …`.
    const IF_ALONE: &str = "deferred postponed descoped cancelled unused";
    const LONGEST_REMARK: usize = 100;
    let text = undecorated(text);
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    let word = word.to_lowercase();
    let is_alone = || {
        text.len() < LONGEST_REMARK
            && !text.trim_end_matches([')', ']', '.']).contains([')', ']', ':'])
    };
    match strip_word(text, "intentionally left blank") {
        Some(rest) => is_alone() && is_remark(rest),
        None => {
            (means_withdrawn(&word) || is_among(&word, IF_ALONE) && is_alone()) && is_remark(rest)
        }
    }
}

/// The tag of `FR-3 [DEPRECATED]: …`. One such as `(moved)` or `(merged)` may well stand before a live text.
pub fn is_retiring_tag(tag: &str) -> bool {
    is_any(tag.trim(), &["deprecated", "obsolete", "withdrawn", "retired"])
}

/// `Superseded`, or `superseded by FR-012`. Unlike `Merged` or `Deleted`, it is no state of anything else.
pub fn says_superseded(text: &str) -> bool {
    let opens = strip_word(undecorated(text), "superseded").is_some();
    opens && (says_withdrawn(text) || successor_in(text).is_some())
}

/// What a line or a sentence says, if it is `Superseded by FR-012` or `Status: superseded`. Many a
/// requirement starts with the word, as `Superseded invoices are kept` does.
pub fn supersession(line: &str) -> Option<&str> {
    let status = strip_word(line, "status").map(|rest| rest.trim_start_matches([':', ' ']));
    let is_by =
        |rest: &str| strip_word(rest.trim_start(), "by").is_some() && successor_in(rest).is_some();
    match status {
        Some(status) => Some(status).filter(|own| says_superseded(own)),
        None => undecorated(line).strip_prefix("Superseded").is_some_and(is_by).then_some(line),
    }
}

/// The `FR-012` or `012` of `superseded by FR-012`, `merged into 012` or `→ FR-012`.
pub fn successor_in(note: &str) -> Option<&str> {
    let words = || {
        note.split(|c: char| c.is_whitespace() || "()[],;:".contains(c))
            .filter(|word| !word.is_empty() && !is_among(word, "spec feature"))
    };
    let is_id = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && !word.starts_with(char::is_lowercase)
    };
    let mut pairs = words().zip(words().skip(1));
    let (_, next) = pairs.find(|(link, next)| {
        is_among(&link.to_lowercase(), "by into to see use of → ->") && is_id(next)
    })?;
    Some(next.trim_end_matches('.'))
}

/// Whether what follows such a word only says when, why or in favour of what.
fn is_remark(rest: &str) -> bool {
    const LINKS: &str = "in by into to for see at on because per as since from";
    const VERBS: &str = "is are shall must should may can cannot will do does have has";
    if rest.strip_prefix(['-', '/']).is_some_and(|joined| joined.starts_with(char::is_alphabetic)) {
        return false;
    }
    let rest = rest.trim_start();
    let rest = match rest.strip_prefix('(').and_then(|inside| inside.split_once(')')) {
        Some((_, after)) if after.trim_start().starts_with(char::is_lowercase) => after,
        _ => rest.trim_start_matches(','),
    };
    let clause = fold(rest.split([':', ';', '.', '(', ')', ']', '—', '–']).next().unwrap_or(""));
    let clause = if rest.trim_start().starts_with('-') { "" } else { &clause };
    let mut words = clause.split(' ').take_while(|word| !is_among(word, "because since as"));
    let Some(first) = words.next().filter(|word| !word.is_empty()) else { return true };
    let is_date = first.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    let is_linked = is_among(first, LINKS) && !rest.contains(&format!("{first}-"));
    (is_date || is_linked || means_withdrawn(first)) && !words.any(|word| is_among(word, VERBS))
}

/// Whether a heading, a remark or a field puts requirements off: `Won't have`, `Payments (deferred)`,
/// `Deferred to v2`. `Deferred payments` is a subject like any other.
pub fn says_deferred(text: &str) -> bool {
    const PHRASES: [&str; 7] = [
        " won t ",
        " wont ",
        " will not ",
        " deferred ",
        " postponed ",
        " future ",
        " out of scope ",
    ];
    const LINKS: &str = "to until for from in by because per pending this";
    const GENERAL: &str = "have haves do fix be implement implemented build built and or explicitly \
                           requirement requirements feature features item items work stories criteria \
                           scope non goals functional enhancements release releases phase now w v";
    let is_general = |word: &str| {
        is_among(word.trim_end_matches(|c: char| c.is_ascii_digit()), GENERAL)
            || word.starts_with(|c: char| c.is_ascii_digit())
            || word.len() == 2 && word.starts_with('p')
    };
    // Each phrase has one of these letters, and most texts are ruled out by that.
    if !text.bytes().any(|byte| matches!(byte.to_ascii_lowercase(), b'w' | b'f' | b'p')) {
        return false;
    }
    text.split(['(', ')', '[', ']', ':', ';', ',', '/', '|', '—', '–', '·'])
        .flat_map(|part| part.split(" - "))
        .any(|part| {
            let part = [" ", &fold(part), " "].concat();
            let held = PHRASES.iter().filter(|phrase| part.contains(**phrase));
            held.filter_map(|phrase| part.split_once(phrase)).any(|(before, after)| {
                let after = after.split_whitespace().take_while(|word| !is_among(word, LINKS));
                before.split_whitespace().chain(after).all(is_general)
            })
        })
}

/// Whether a folded label or column name is about the work on a requirement, and not about what it asks.
pub fn names_bookkeeping(label: &str) -> bool {
    const WORDS: &str = "status progress updated modified created date version revision estimate \
                         estimated effort points sprint iteration milestone release owner author assignee \
                         assigned reviewer reviewed approved verified implemented tested tests evidence \
                         dependencies depends related traces traceability links issue ticket commit";
    const JOINERS: &str = "last story target by on to in at";
    let mut words = label.split(' ').filter(|word| !is_among(word, JOINERS)).peekable();
    words.peek().is_some() && words.all(|word| is_among(word, WORDS))
}

/// `Last updated: 2026-01-02` or `Verified: no`, but no sentence that has such a label.
pub fn is_bookkeeping(line: &str) -> bool {
    const LONGEST: usize = 100;
    let field = line.split_once(':').filter(|_| line.len() <= LONGEST);
    field.is_some_and(|(label, value)| names_bookkeeping(&fold(label)) && !asks(value))
}

/// Whether a text binds, as a specification does: `shall`, or `MUST` in capitals.
pub fn obliges(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| matches!(word, "shall" | "SHALL" | "MUST" | "SHOULD"))
}

/// Whether a text asks for something, in the everyday words of a few languages.
pub fn asks(text: &str) -> bool {
    const WORDS: &str = "must should can cannot want deve devem deverá debe deben deberá doit doivent \
                         muss müssen soll sollen moet должен должна";
    const UNSPACED: [&str; 6] = ["必须", "应", "こと", "できる", "해야", "한다"];
    obliges(text)
        || text.split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, WORDS))
        || !text.is_ascii() && UNSPACED.iter().any(|word| text.contains(word))
}

/// Whether a table's cell is a status that says that a test passed.
pub fn says_passed(cell: &str) -> bool {
    let word = cell.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    word.map_or(cell.contains(['✅', '✓', '✔']), |word| {
        is_among(&word.to_lowercase(), "pass passed passes passing green done covered verified")
    })
}

/// Whether an account of a check says that a person made it: `Manual`, `verified by inspection`.
pub fn says_by_hand(account: &str) -> bool {
    let account = fold(account);
    let opening = account.split(' ').next().unwrap_or_default();
    is_among(opening, "manual visual")
        || account.split(' ').any(|word| is_among(word, "manually visually inspection reviewed"))
}

/// Whether a word in lower case names a record of work: `reports`, or a compound such as `worklog`.
pub fn means_record(word: &str) -> bool {
    const RECORDS: &str = "log session prompt report handoff transcript journal";
    let word = word.strip_suffix('s').unwrap_or(word);
    let log_of = word.strip_suffix("log");
    is_among(word, RECORDS) || log_of.is_some_and(|of| of == "work" || is_among(of, RECORDS))
}

/// Whether a title names what came of checking something: `Review findings: fees`. In `Verification
/// report export` those words are part of the subject.
pub fn names_results(title: &str) -> bool {
    title.split([':', '(', ',', '|', '—', '–']).flat_map(|part| part.split(" - ")).any(|part| {
        let part = fold(part);
        let words: Vec<_> = part.split(' ').collect();
        (1..words.len()).any(|at| {
            let rest = &words[at + 1..];
            let is_numbered = rest.iter().any(|word| word.contains(char::is_numeric));
            is_among(words[at - 1], "verification validation review")
                && is_among(words[at], "report results findings")
                && (is_numbered || rest.first().is_none_or(|next| is_among(next, "for of on")))
        })
    })
}

/// Whether a task is about what exists already or is to go, so that what it names need not be its own work.
pub fn speaks_of_other_work(task: &str) -> bool {
    const STEMS: &str = "remov delet renam move drop replac migrat merg split consolidat skip defer updat fix run \
                         refactor convert 削除 移動 移行 統合 更新 修正";
    let words = task
        .split(|c: char| c.is_whitespace() || "()[],;:*~".contains(c))
        .filter(|word| !word.contains(['_', '/']));
    words.map(str::to_lowercase).any(|word| {
        STEMS
            .split_whitespace()
            .any(|stem| word.starts_with(stem) || !stem.is_ascii() && word.contains(stem))
    })
}

/// Whether a task says that it makes `file`. It does not in `write the created settings to a.toml`,
/// in `fix a.py so that it can create users`, or in `create an a.py snippet`.
pub fn says_created(task: &str, file: &str) -> bool {
    // A name that Markdown changed, as it does `__init__.py`, is not found, and so is never reported.
    let Some((before, after)) = task.split_once(file) else { return false };
    let mut words = before.split_whitespace().map(|word| word.trim_matches(['*', ':', '(']));
    let is_quoted = after.trim_start_matches(['`', ' ']).starts_with("snippet");
    words.any(|word| is_among(word, "create Create CREATE Created")) && !is_quoted
        || task.contains("作成")
        || task.contains("创建")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn sorts(test: fn(&str) -> bool, yes: &str, no: &str) {
        yes.split('|').for_each(|text| assert!(test(text), "{text}"));
        no.split('|').for_each(|text| assert!(!test(text), "{text}"));
    }

    #[test]
    fn a_sentence_that_opens_with_the_word_is_not_withdrawn() {
        sorts(
            says_withdrawn,
            "(removed)|Withdrawn: see AC-9|Superseded by AC-4|Removed, see AC-9|Dropped for now|\
             Removed in v2 because it is not needed|Removed 2026-03-01|Retired - the keypad is gone|\
             Deleted (duplicate of AC-2)|Rimosso|Deferred to phase 3|Intentionally left blank",
            "Deleted, expired or banned members cannot join a list.|Removed items go to the bin|\
             Deleted/expired members lose access|Deleted (soft) items stay a month|Merged-in data is kept|\
             Moved to the bin, a tool is hidden|Deleted, removed or banned members cannot join|\
             Reserved 3 days ahead, a tool is held|(Deferred to phase 3) Given a queue|Deferred payments",
        );
    }

    #[test]
    fn a_subject_is_not_put_off_by_its_name() {
        sorts(
            says_deferred,
            "Won't|Won't Have (this release)|5.4 Deferred requirements|Deferred to v2|Payments (deferred)|\
             Out of Scope|P3 - Won't|Future Requirements|Will not have|Phase 2 deferred items",
            "Deferred payments|Tax-deferred accounts|Future bookings|Must|Doors that will not open|\
             Out of scope errors",
        );
    }

    #[test]
    fn a_limit_with_a_label_is_no_bookkeeping() {
        sorts(
            is_bookkeeping,
            "Last updated: 2026-01-02|Story Points: 5|Depends on: none|Verified: no|Target release: 2.1",
            "Target: 500 ms|Timeout: 30 s|Version: it must be TLS 1.3|Status code: 404|Updated rows are kept",
        );
    }

    #[test]
    fn a_record_is_known_by_its_word() {
        sorts(
            means_record,
            "log|logs|worklogs|sessionlogs|promptlog|handoffs",
            "catalog|blog|backlog",
        );
        sorts(
            names_results,
            "Verification report|Fees: Validation Results|Review findings for fees|Verification Report TRD-7",
            "Verification report export|Sales report|Review results page",
        );
    }

    #[test]
    fn none_may_have_a_remark() {
        sorts(says_none, "None.|n/a|—|Keine (geprüft)|none found", "None of the doors|No refunds");
        sorts(
            opens_with_none,
            "None for this release|N/A here|なし",
            "None of the doors open|Nonessential",
        );
    }
}
