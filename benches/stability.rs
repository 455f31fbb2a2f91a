//! How often ID stability blocks seeded edits of real PRDs, and how well a change of meaning is told
//! from a paraphrase.
//!
//!     cargo bench --bench stability -- FOLDER_OF_PRDS
//!
//! `PART=ids`, `meanings` or `formats` prints that table alone.

mod common;
#[path = "common/formats.rs"]
mod formats;
#[path = "common/meanings.rs"]
mod meanings;

use common::Repository;
use fastrand::Rng;

const TRIALS_PER_DOCUMENT: usize = 12;
const PATH: &str = "docs/PRD/subject.md";

/// A PRD as its lines, of which some are criteria.
#[derive(Clone)]
struct Prd {
    lines: Vec<String>,
    criteria: Vec<Criterion>,
}

#[derive(Clone)]
struct Criterion {
    line: usize,
    series: String,
    /// The bullet, the ID and its separator.
    head: String,
    text: String,
}

impl Criterion {
    fn read(line: usize, written: &str) -> Option<Self> {
        let id = written.strip_prefix("- ")?.trim_start_matches('*').split([':', '*']).next()?;
        let (series, number) = id.strip_prefix("AC-")?.rsplit_once(['-', '.'])?;
        let (head, text) = written.split_at(written[2..].find(' ')? + 3);
        (number.parse::<u32>().is_ok()
            && series.parse::<u32>().is_ok()
            && text.split(' ').count() > 3)
            .then(|| Self {
                line,
                series: id[..id.len() - number.len()].into(),
                head: head.into(),
                text: text.into(),
            })
    }
}

impl Prd {
    fn read(text: &str) -> Self {
        let lines: Vec<String> = text.lines().map(Into::into).collect();
        // Only criteria that stand on one line, so that moving the line moves all of it.
        let whole = |at: usize| {
            lines.get(at + 1).is_none_or(|next| next.is_empty() || next.starts_with("- "))
        };
        let criteria = (0..lines.len())
            .filter(|&at| whole(at))
            .filter_map(|at| Criterion::read(at, &lines[at]))
            .collect();
        Self { lines, criteria }
    }

    fn set(&mut self, index: usize, text: &str) {
        self.lines[self.criteria[index].line] = format!("{}{text}", self.criteria[index].head);
    }

    fn remove(&mut self, index: usize) {
        self.lines[self.criteria[index].line] = "- Nothing here.".into();
    }

    fn append(&mut self, index: usize, number: u32, text: &str) {
        let Criterion { line, series, .. } = &self.criteria[index];
        self.lines[*line] += &format!("\n- {series}{number}: {text}");
    }

    fn text(&self, index: usize) -> String {
        self.criteria[index].text.clone()
    }
}

/// Drops, inflects or replaces about `share` of the words, and may turn the clauses round.
fn reword(text: &str, share: f32, rng: &mut Rng) -> String {
    const OTHER: [&str; 8] = [
        "promptly",
        "relevant",
        "specified",
        "component",
        "outcome",
        "accordingly",
        "present",
        "handles",
    ];
    let mut words = Vec::new();
    for word in text.split(' ') {
        match (rng.f32() < share, rng.u8(..3)) {
            (false, _) => words.push(word.to_owned()),
            (true, 0) => {}
            (true, 1) => words.push(format!("{word} {}", OTHER[rng.usize(..OTHER.len())])),
            (true, _) => words.push(OTHER[rng.usize(..OTHER.len())].into()),
        }
    }
    let text = words.join(" ").replace("Given ", "With ");
    match text.split_once(", then ").filter(|_| rng.bool()) {
        Some((condition, result)) => format!("Ensure {result} {condition}"),
        None => text,
    }
}

struct Trial<'a> {
    prd: &'a Prd,
    rng: &'a mut Rng,
    /// A criterion of another PRD.
    foreign: String,
    /// Two or more criteria of one series, in order, whose texts differ.
    run: Vec<usize>,
}

/// The revisions to commit, and last the one to check.
type Edit = fn(&mut Trial) -> Vec<Prd>;

impl Trial<'_> {
    fn edited(&mut self, edit: impl FnOnce(&mut Prd, &mut Self)) -> Prd {
        let mut prd = self.prd.clone();
        edit(&mut prd, self);
        prd
    }

    fn moved(&mut self, index: usize, share: f32) -> String {
        if share > 0.0 {
            reword(&self.prd.text(index), share, self.rng)
        } else {
            self.prd.text(index)
        }
    }

    fn swap(&mut self, share: f32) -> Vec<Prd> {
        vec![self.edited(|prd, t| {
            let (one, other) = (t.run[0], t.run[t.rng.usize(1..t.run.len())]);
            prd.set(one, &t.moved(other, share));
            prd.set(other, &t.moved(one, share));
        })]
    }

    /// Inserts at the top and moves the rest down, or removes the top and moves the rest up.
    fn shift(&mut self, share: f32) -> Vec<Prd> {
        vec![self.edited(|prd, t| {
            let (run, insert) = (t.run.clone(), t.rng.bool());
            for pair in run.windows(2) {
                let (from, to) = if insert { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
                prd.set(to, &t.moved(from, share));
            }
            let last = run[run.len() - 1];
            if insert {
                prd.set(run[0], &t.foreign);
                prd.append(last, 90, &t.moved(last, share));
            } else {
                prd.remove(last);
            }
        })]
    }

    fn reworded(&mut self, share: f32) -> Vec<Prd> {
        vec![self.edited(|prd, t| {
            t.run.clone().into_iter().for_each(|index| prd.set(index, &t.moved(index, share)))
        })]
    }

    fn twins(&mut self, numbers: [u32; 3], share: f32) -> Prd {
        self.edited(|prd, t| {
            for (id, number) in (90..).zip(numbers) {
                let text = format!("{} The limit is {number}.", t.moved(t.run[0], share));
                prd.append(t.run[0], id, &text);
            }
        })
    }

    fn removed(&mut self) -> Prd {
        self.edited(|prd, t| prd.remove(t.run[0]))
    }

    fn replaced(&mut self) -> Prd {
        self.edited(|prd, t| prd.set(t.run[0], &t.foreign))
    }
}

const EDITS: &[(&str, Edit)] = &[
    ("Swap", |t| t.swap(0.0)),
    ("Shift", |t| t.shift(0.0)),
    ("Swap, 15% of words changed", |t| t.swap(0.15)),
    ("Shift, 15% of words changed", |t| t.shift(0.15)),
    ("Swap of siblings that differ by a number", |t| {
        vec![t.twins([10, 20, 30], 0.0), t.twins([20, 10, 30], 0.0)]
    }),
    ("Replacement by another PRD's criterion", |t| vec![t.replaced()]),
    ("The same, commits after the removal", |t| {
        vec![t.removed(), t.edited(|prd, t| prd.remove(t.run[0])), t.replaced()]
    }),
    ("Rewording, 15% of words", |t| t.reworded(0.15)),
    ("Rewording, 40% of words", |t| t.reworded(0.4)),
    ("Rewording siblings that differ by a number", |t| {
        vec![t.twins([10, 20, 30], 0.0), t.twins([10, 20, 30], 0.15)]
    }),
    ("Raising each sibling's number to the next one's", |t| {
        vec![t.twins([10, 20, 30], 0.0), t.twins([20, 30, 40], 0.0)]
    }),
    ("Rewrapping", |t| {
        vec![t.edited(|prd, t| prd.set(t.run[0], &prd.text(t.run[0]).replace(", ", ",\n  ")))]
    }),
    ("Reordering", |t| {
        vec![t.edited(|prd, t| {
            prd.lines.swap(prd.criteria[t.run[0]].line, prd.criteria[t.run[1]].line)
        })]
    }),
    ("Removal, with a sibling reworded", |t| {
        vec![t.edited(|prd, t| {
            prd.remove(t.run[0]);
            prd.set(t.run[1], &t.moved(t.run[1], 0.15));
        })]
    }),
    ("Restoration", |t| vec![t.removed(), t.prd.clone()]),
    ("Append", |t| vec![t.edited(|prd, t| prd.append(t.run[0], 90, &t.foreign))]),
];

fn pick_run(prd: &Prd, rng: &mut Rng) -> Vec<usize> {
    loop {
        let start = rng.usize(..prd.criteria.len());
        let run: Vec<_> = (start..prd.criteria.len())
            .take_while(|&at| prd.criteria[at].series == prd.criteria[start].series)
            .collect();
        if run.len() > 1 && run[1..].iter().all(|&at| prd.text(at) != prd.text(start)) {
            return run;
        }
    }
}

fn main() {
    let files = common::files_of_argument()
        .into_iter()
        .filter(|(name, _)| name.contains("PRD/") && !name.contains("history"));
    let prds = files
        .filter_map(|(_, path)| std::fs::read_to_string(path).ok())
        .map(|text| Prd::read(&text));
    let prds: Vec<_> = prds
        .filter(|prd| prd.criteria.windows(2).any(|pair| pair[0].series == pair[1].series))
        .collect();
    assert!(prds.len() > 1, "name a folder that has PRDs below a PRD/ folder");
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let texts: Vec<_> = prds
        .iter()
        .flat_map(|prd| &prd.criteria)
        .map(|criterion| criterion.text.as_str())
        .collect();
    println!("{} PRDs, {} criteria, seed {seed}", prds.len(), texts.len());
    let wants = |part| std::env::var("PART").ok().is_none_or(|wanted| wanted == part);
    if wants("ids") {
        report(&prds, Rng::with_seed(seed));
    }
    if wants("meanings") {
        meanings::report(&texts, &mut Rng::with_seed(seed));
    }
    if wants("formats") {
        formats::report(&texts, &mut Rng::with_seed(seed));
    }
}

fn report(prds: &[Prd], mut rng: Rng) {
    let mut blocked = vec![0; EDITS.len()];
    for (index, prd) in prds.iter().enumerate() {
        let repository = Repository::new();
        // The trials of one kind of edit share a commit, each in a file of its own.
        let path = |trial: usize| PATH.replace("subject", &format!("trial-{trial}"));
        let write = |trial, prd: &Prd| repository.write(&path(trial), prd.lines.join("\n"));
        (0..TRIALS_PER_DOCUMENT).for_each(|trial| write(trial, prd));
        repository.commit();
        repository.git("tag start");
        for ((name, edit), blocked) in EDITS.iter().zip(&mut blocked) {
            let mut trial = || {
                let other = &prds[(index + rng.usize(1..prds.len())) % prds.len()];
                let (foreign, run) =
                    (other.text(rng.usize(..other.criteria.len())), pick_run(prd, &mut rng));
                edit(&mut Trial { prd, rng: &mut rng, foreign, run })
            };
            let trials: Vec<_> = (0..TRIALS_PER_DOCUMENT).map(|_| trial()).collect();
            for step in 0..trials[0].len() {
                if step > 0 {
                    repository.commit();
                }
                trials
                    .iter()
                    .enumerate()
                    .for_each(|(trial, revisions)| write(trial, &revisions[step]));
            }
            let report = repository
                .command("reqgate check --base HEAD --format concise")
                .output()
                .unwrap()
                .stdout;
            let report = String::from_utf8(report).unwrap();
            let blocks = |trial| {
                report
                    .lines()
                    .any(|line| line.starts_with(&path(trial)) && line.contains(" critical id-re"))
            };
            *blocked += (0..TRIALS_PER_DOCUMENT).filter(|&trial| blocks(trial)).count();
            if std::env::var("SHOW").is_ok_and(|shown| shown == *name) {
                let rare = |trial: &usize| {
                    blocks(*trial) != (2 * *blocked > (index + 1) * TRIALS_PER_DOCUMENT)
                };
                let diff = |trial| repository.git(&format!("diff -U0 {}", path(trial))).stdout;
                (0..TRIALS_PER_DOCUMENT)
                    .filter(rare)
                    .for_each(|trial| println!("{}", String::from_utf8_lossy(&diff(trial))));
            }
            repository.git("reset -q --hard start");
        }
    }
    let trials = prds.len() * TRIALS_PER_DOCUMENT;
    println!("\n| Edit | Blocked, of {trials} | Share |\n|---|---|---|");
    for ((name, _), blocked) in EDITS.iter().zip(blocked) {
        println!("| {name} | {blocked} | {:.1}% |", 100.0 * blocked as f64 / trials as f64);
    }
}
