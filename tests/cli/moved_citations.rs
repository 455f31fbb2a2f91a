//! A fix is right or is not made, whatever was inserted, moved and deleted around it.

use fastrand::Rng;

use crate::harness::Project;

const REQUIREMENTS: &str = ".kiro/specs/ferry/requirements.md";
const TASKS: &str = ".kiro/specs/ferry/tasks.md";
const TESTS: &str = "tests/test_ferry.py";

/// A word of its own for each number.
fn word(number: usize) -> String {
    number
        .to_string()
        .bytes()
        .map(|digit| char::from(digit + 50))
        .flat_map(|c| [c, 'o', 'k'])
        .collect()
}

/// A test or a task, which cites one criterion.
#[derive(Clone)]
struct Citer {
    name: usize,
    /// Which of the ways to write it.
    form: usize,
    /// The criterion that it was written for.
    meant: usize,
    /// The ID as it stands in the file.
    id: String,
}

struct Ferry {
    rng: Rng,
    /// The criteria of each requirement.
    criteria: [Vec<usize>; 2],
    /// The tests, and the tasks.
    citers: [Vec<Citer>; 2],
    serial: usize,
}

impl Ferry {
    fn new(seed: u64) -> Self {
        let (criteria, citers) = ([vec![1, 2, 3], vec![4, 5]], Default::default());
        let mut ferry = Self { rng: Rng::with_seed(seed), criteria, citers, serial: 5 };
        (0..8).for_each(|n| ferry.add_citer(n % 2));
        ferry
    }

    fn id_of(&self, criterion: usize) -> Option<String> {
        let place = |list: &Vec<usize>| list.iter().position(|&own| own == criterion);
        (self.criteria.iter().zip(1..))
            .find_map(|(list, n)| Some(format!("{n}.{}", place(list)? + 1)))
    }

    fn add_citer(&mut self, file: usize) {
        self.serial += 1;
        // Few criteria are cited, so that many lines are equal.
        let list = &self.criteria[usize::from(self.rng.u8(..4) == 0)];
        let meant = list[self.rng.usize(..list.len().min(3))];
        let id = self.id_of(meant).unwrap();
        let citer = Citer { name: self.serial, form: self.rng.usize(..4), meant, id };
        let place = self.rng.usize(..=self.citers[file].len());
        self.citers[file].insert(place, citer);
    }

    fn change_criteria(&mut self) {
        self.serial += 1;
        let [from, to] = [(); 2].map(|()| usize::from(self.rng.u8(..4) == 0));
        let length = self.criteria[from].len();
        let taken = (length > 1 && self.rng.bool())
            .then(|| self.criteria[from].remove(self.rng.usize(..length)));
        if taken.is_none() || self.rng.bool() {
            let place = self.rng.usize(..=self.criteria[to].len());
            self.criteria[to].insert(place, taken.unwrap_or(self.serial));
        }
    }

    fn change_citers(&mut self) {
        let file = self.rng.usize(..2);
        let length = self.citers[file].len();
        if length == 0 || self.rng.u8(..5) < 2 {
            return self.add_citer(file);
        }
        let place = self.rng.usize(..length);
        let mut citer = self.citers[file].remove(place);
        match self.rng.u8(..3) {
            0 => self.citers[file].insert(self.rng.usize(..length), citer),
            1 => {
                citer.id = self.id_of(citer.meant).unwrap_or(citer.id);
                self.citers[file].insert(place, citer);
            }
            _ => {}
        }
    }

    fn files(&self) -> [(&'static str, String); 3] {
        let mut requirements = String::from("# Requirements\n");
        for (list, (n, title)) in self.criteria.iter().zip([(1, "Boarding"), (2, "Refunds")]) {
            requirements +=
                &format!("\n### Requirement {n}: {title}\n\n#### Acceptance Criteria\n\n");
            for (criterion, place) in list.iter().zip(1..) {
                let [a, b, c, d] = [1, 2, 3, 4].map(|n| word(10 * criterion + n));
                requirements += &format!("{place}. WHEN {a} {b} THEN {c} SHALL {d}\n");
            }
        }
        let test = |Citer { name, form, id, .. }: &Citer| {
            let word = word(*name);
            match form {
                0 => format!("\n# Requirements {id}\ndef test_{word}():\n    assert {word}()\n"),
                1 => format!("\n# Requirements {id}\ndef test_{name}():\n    assert run()\n"),
                2 => format!(
                    "\ndef test_{word}():\n    \"\"\"Requirements {id}\"\"\"\n    assert run()\n"
                ),
                _ => format!("\ndef test_{name}():\n    # Requirements {id}\n    assert run()\n"),
            }
        };
        let task = |(Citer { name, form, id, .. }, place): (&Citer, usize)| {
            let title = if form % 2 == 0 { word(*name) } else { format!("part {name}") };
            format!("- [ ] {place}. Build {title}\n  - Write the tests\n  - _Requirements: {id}_\n")
        };
        [
            (REQUIREMENTS, requirements),
            (
                TESTS,
                format!("# {REQUIREMENTS}\n")
                    + &self.citers[0].iter().map(test).collect::<String>(),
            ),
            (TASKS, self.citers[1].iter().zip(1..).map(task).collect()),
        ]
    }

    /// Runs a fix, checks each citation that it edited, and says how many those were.
    fn fix(&mut self, project: &Project, command: &str, story: &str) -> usize {
        let output = project.run(command);
        assert!(output.code < 2, "{output:?}");
        let mut edited = 0;
        for (file, path) in [TESTS, TASKS].into_iter().enumerate() {
            let text = project.read(path);
            let ids = text.split("Requirements").skip(1).map(|rest| {
                rest.trim_start_matches([':', ' ']).split(['\n', '"', '_']).next().unwrap()
            });
            for (place, id) in ids.enumerate() {
                let Citer { name, meant, id: written, .. } = self.citers[file][place].clone();
                if id != written {
                    assert_eq!(
                        Some(id.into()),
                        self.id_of(meant),
                        "{command} on {} ({name}) in {path}:\n{story}",
                        word(name)
                    );
                    self.citers[file][place].id = id.into();
                    edited += 1;
                }
            }
        }
        edited
    }
}

/// `SEEDS=1000` tries more.
#[test]
fn an_edited_citation_names_the_text_that_it_was_written_for() {
    let seeds = std::env::var("SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut edited = 0;
    for seed in 0..seeds {
        let (project, mut ferry, mut story) =
            (Project::git_with(""), Ferry::new(seed), String::new());
        for commit in 0..6 {
            if commit > 0 {
                (0..ferry.rng.u8(..3)).for_each(|_| ferry.change_criteria());
                (0..ferry.rng.u8(..5)).for_each(|_| ferry.change_citers());
            }
            for (path, text) in ferry.files() {
                story += &format!("--- seed {seed}, commit {commit}: {path}\n{text}");
                project.write(path, text);
            }
            if commit > 0 && ferry.rng.bool() {
                edited += ferry.fix(&project, "check --fix", &story);
            }
            project.commit();
            if commit == 5 || ferry.rng.u8(..5) == 0 {
                edited += ferry.fix(&project, "audit --fix", &story);
                project.commit();
            }
        }
        // A citation that is still stale has no ID to go to, or is listed as doubtful.
        let listed = project.json("audit")["findings"].as_array().unwrap().len();
        let is_stale = |own: &&Citer| ferry.id_of(own.meant).is_some_and(|id| id != own.id);
        assert!(ferry.citers.iter().flatten().filter(is_stale).count() <= listed, "{story}");
    }
    assert!(edited > 3 * seeds as usize, "only {edited} citations were fixed");
}
