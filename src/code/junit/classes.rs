//! Python and Java, whose cases name a class and a method. The method may be an ancestor's.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::places::{Places, TestLocation};
use super::titles::{MOST_NAMESAKES, TestRef, TitleMatch, Titles, pattern};
use crate::model::code::{Language, SourceFile, Test, TestKind};
use crate::model::results::{Case, Suite, TestOutcome};
use crate::text::path;

/// A file, and a class in it or its top level.
pub type Class = (usize, Option<usize>);

fn as_class((file, test): TestRef) -> Class {
    (file, Some(test))
}

/// How many classes are visited in the search for one's ancestors. It also ends a cycle of inheritance.
const MOST_ANCESTORS: usize = 64;

/// How many parts a `--junit-prefix` may have, and a test's name before its arguments.
const MOST_PARTS: usize = 8;

/// What runners call the failure of a class's own set-up or tear-down.
const HOOKS: [&str; 6] =
    ["", "initializationError", "executionError", "classMethod", "setUpClass", "tearDownClass"];

#[derive(Default)]
pub struct Classes<'a> {
    files: &'a [&'a SourceFile],
    /// The methods and classes of each class, and the rows of each test, by their own titles.
    members: FxHashMap<Class, Titles>,
    by_name: FxHashMap<(Language, String), Vec<TestRef>>,
    in_file: FxHashMap<(usize, String), Vec<usize>>,
    /// Java's classes by their display names.
    shown: Titles,
    /// The tests of each class whose runs JUnit calls `[1] a`, `[2] b`.
    numbered: FxHashMap<Class, Vec<usize>>,
}

impl<'a> Classes<'a> {
    pub fn new(files: &'a [&'a SourceFile]) -> Self {
        let mut classes = Self { files, ..Self::default() };
        for (index, file) in files.iter().enumerate() {
            if matches!(file.language, Language::Python | Language::Java) {
                (0..file.tests.len()).for_each(|test| classes.add((index, test)));
            }
        }
        classes
    }

    fn test(&self, (file, test): TestRef) -> &'a Test {
        &self.files[file].tests[test]
    }

    fn add(&mut self, at @ (file, index): TestRef) {
        let (files, test) = (self.files, self.test(at));
        let members = self.members.entry((file, test.parent)).or_default();
        for title in [&test.title].into_iter().chain(&test.aliases) {
            members.add(&pattern(title), files, at);
        }
        if test.kind == TestKind::Group {
            let name = test.title.to_string();
            self.in_file.entry((file, name.clone())).or_default().push(index);
            self.by_name.entry((files[file].language, name)).or_default().push(at);
            if files[file].language == Language::Java {
                let shown = |test: &Test| pattern(test.aliases.first().unwrap_or(&test.title));
                let whole = files[file].lineage(index).into_iter().map(shown).join(" ");
                self.shown.add(&whole, files, at);
                self.shown.add(&shown(test), files, at);
            }
        } else if test.mark.is_none() && test.aliases.iter().any(|title| title.0 == ["[", "] ", ""])
        {
            self.numbered.entry((file, test.parent)).or_default().push(index);
        }
    }

    fn own(&self, class: Class, title: &str) -> Option<TitleMatch> {
        self.members.get(&class)?.find(title, 0)
    }

    /// The classes that a case may name. `place` is what its `file` says.
    pub fn named(
        &self,
        case: &Case,
        places: &Places,
        place: Option<&TestLocation>,
        report: &str,
    ) -> Vec<Class> {
        if self.members.is_empty() {
            return Vec::new();
        }
        // unittest names a class that cannot be set up as `setUpClass (tests.Cart)`.
        let in_name = case.name.split_once(" (").and_then(|(_, rest)| rest.strip_suffix(')'));
        let classname = in_name.filter(|_| case.classname.is_empty()).unwrap_or(&case.classname);
        let mut classes = self.in_module(classname, places, |_, _| true);
        // pytest's prefix could hide a folder of someone else's, so a bare file name has to be near.
        let fits = |file: usize, module: &str| {
            let folder = path::parent(places.paths[file]);
            places.language(file) == Language::Python
                && (module.contains('.') || folder.is_empty() || folder == path::parent(report))
        };
        for (dot, _) in classname.match_indices('.').take(MOST_PARTS) {
            if classes.is_empty() {
                classes = self.in_module(&classname[dot + 1..], places, fits);
            }
        }
        if classes.is_empty() {
            // Surefire may give a class's display name, and then has the real one on the suite.
            let of_suite = |suite: &Suite| self.in_module(&suite.name, places, |_, _| true);
            let suite = case.suite.as_deref().map(of_suite).unwrap_or_default();
            let in_suite = |file| suite.is_empty() || suite.iter().any(|own| own.0 == file);
            let shown = self.shown.find(classname, 0).into_iter().flat_map(|found| found.tests);
            classes.extend(shown.filter(|test| in_suite(test.0)).map(as_class));
            if classes.is_empty() && !classname.contains('.') {
                classes = suite;
            }
        }
        // An inherited test's `file` is its ancestor's.
        if let Some(place) = place {
            let written = places.files(place);
            let is_written = |class: &Class| written.contains(&class.0);
            let is_own = classes.iter().any(is_written);
            classes.retain(|class| {
                is_written(class) || !is_own && self.ancestry(*class).iter().any(is_written)
            });
        }
        classes
    }

    fn in_module(
        &self,
        dotted: &str,
        places: &Places,
        fits: impl Fn(usize, &str) -> bool,
    ) -> Vec<Class> {
        let Some((place, inner)) = places.of_module(dotted) else { return Vec::new() };
        let module = &dotted[..dotted.len() - inner.len()];
        let files = places.files(&place).iter().take(MOST_NAMESAKES + 1);
        let mut classes = Vec::new();
        for &file in files.filter(|&&file| file < self.files.len() && fits(file, module)) {
            // A Java file is named after its outermost class.
            let outermost =
                module.rsplit('.').next().filter(|_| self.files[file].language == Language::Java);
            let mut reached = vec![(file, None)];
            for name in outermost.into_iter().chain(inner.split(['.', '$']).skip(1)) {
                let inner = reached.iter().filter_map(|&class| self.inherited(class, &[name]));
                let inner = inner.flat_map(|found| found.tests).map(as_class);
                reached = inner.take(MOST_NAMESAKES).collect();
            }
            classes.extend(reached);
        }
        classes
    }

    /// A class and then its ancestors, in the order in which a method is looked up.
    pub fn ancestry(&self, class: Class) -> Vec<Class> {
        let (mut visited, mut pending) = (Vec::new(), vec![class]);
        while let Some(class) = pending.pop().filter(|_| visited.len() < MOST_ANCESTORS) {
            visited.push(class);
            let (file, Some(test)) = class else { continue };
            let bases = self.test((file, test)).bases.iter().rev();
            pending.extend(bases.filter_map(|name| self.base((file, test), name)).map(as_class));
        }
        // An ancestor that two parents share comes after both.
        visited = visited.into_iter().rev().unique_with_hasher(FxBuildHasher).collect();
        visited.reverse();
        visited
    }

    /// The class that another extends by this name: one in the same file, or else the only one in the
    /// nearest folder.
    fn base(&self, (file, class): TestRef, name: &str) -> Option<TestRef> {
        let own = self.in_file.get(&(file, name.into())).into_iter().flatten();
        if let Some(&base) = own.take(MOST_NAMESAKES).filter(|&&base| base != class).last() {
            return Some((file, base));
        }
        let namesakes = self.by_name.get(&(self.files[file].language, name.into()));
        let namesakes = namesakes.filter(|all| all.len() <= MOST_NAMESAKES)?;
        let others = namesakes.iter().copied().filter(|other| other.0 != file);
        let path_of = |file: usize| &*self.files[file].source.path;
        let nearest =
            others.max_set_by_key(|other| path::shared_depth(path_of(other.0), path_of(file)));
        (nearest.len() == 1).then(|| nearest[0])
    }

    /// The member with one of these titles that a class has or inherits. Templates come last.
    fn inherited(&self, class: Class, titles: &[&str]) -> Option<TitleMatch> {
        let mut fitting: Option<TitleMatch> = None;
        for class in self.ancestry(class) {
            for (nth, title) in titles.iter().enumerate() {
                let Some(found) = self.own(class, title) else { continue };
                match &mut fitting {
                    _ if found.is_certain => return Some(found),
                    _ if nth > 0 => {}
                    Some(best) if best.literal > found.literal => {}
                    Some(best) if best.literal == found.literal => best.tests.extend(found.tests),
                    _ => fitting = Some(found),
                }
            }
        }
        fitting
    }

    /// The test that a case is a run of, or the class whose hook failed.
    pub fn member(&self, classes: &[Class], case: &Case) -> Option<TitleMatch> {
        let name = &*case.name;
        let first = name.split(" (").next().unwrap_or(name);
        if HOOKS.contains(&first) || name == case.classname {
            let own: Vec<_> =
                classes.iter().filter_map(|&(file, class)| Some((file, class?))).collect();
            if !own.is_empty() {
                return Some(TitleMatch::certain(own));
            }
        }
        let cuts = name.match_indices(['[', '(', '{']).take(MOST_PARTS).filter(|(at, _)| *at > 0);
        let mut titles: Vec<_> = cuts.map(|(at, _)| &name[..at]).chain([name]).collect();
        titles.reverse();
        let found = classes.iter().filter_map(|&class| self.inherited(class, &titles));
        found.reduce(|all, other| TitleMatch {
            tests: all.tests.into_iter().chain(other.tests).sorted_unstable().dedup().collect(),
            is_certain: all.is_certain && other.is_certain,
            ..all
        })
    }

    /// The rows of a pytest function that a case's name ends with. Several tables join their IDs with `-`.
    pub fn rows(&self, (file, test): TestRef, name: &str) -> Vec<TestRef> {
        let ids = name.split_once('[').and_then(|(_, rest)| rest.strip_suffix(']'));
        let mut rest =
            ids.filter(|_| self.members.contains_key(&(file, Some(test)))).unwrap_or_default();
        let mut rows = Vec::new();
        while !rest.is_empty() {
            let dashes = rest.match_indices('-').take(MOST_PARTS).map(|(at, _)| at);
            let ends = dashes.chain([rest.len()]).collect_vec();
            let row = |&end: &usize| Some((end, self.own((file, Some(test)), &rest[..end])?.tests));
            let (end, tests) = ends.iter().rev().find_map(row).unwrap_or((ends[0], Vec::new()));
            rows.extend(tests);
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        rows
    }

    /// For the cases of one class, the test of each that is called `[n] …`, where that is known.
    /// Each `[1]` starts the runs of another test.
    pub fn numbered_runs(&self, class: Class, cases: &[Case]) -> Option<Vec<Option<TestRef>>> {
        let tests: Vec<_> =
            self.numbered.get(&class)?.iter().map(|&test| (class.0, test)).collect();
        let mut runs: Vec<Vec<(usize, &str)>> = Vec::new();
        for (at, case) in cases.iter().enumerate() {
            let parts = case.name.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            match parts.and_then(|(number, values)| Some((number.parse().ok()?, values))) {
                Some((1, values)) => runs.push(vec![(at, values)]),
                Some((number, values)) => {
                    runs.last_mut().filter(|run| run.len() + 1 == number)?.push((at, values))
                }
                None => {}
            }
        }
        (runs.len() == tests.len() && self.ancestry(class).len() == 1).then_some(())?;
        let tie = |order: &[TestRef]| {
            let mut tied = vec![None; cases.len()];
            for (run, &test) in runs.iter().zip(order) {
                run.iter().for_each(|&(at, _)| tied[at] = Some(test));
            }
            tied
        };
        // When they all passed, the order makes no difference.
        if runs.iter().flatten().all(|&(at, _)| cases[at].result.outcome == TestOutcome::Passed) {
            return Some(tie(&tests));
        }
        if let Some(order) = self.by_values(&tests, &runs) {
            return Some(tie(&order));
        }
        let rank = |test: TestRef| self.test(test).rank;
        let ranks: Vec<_> = tests.iter().map(|&test| rank(test)).collect::<Option<_>>()?;
        let tied = tie(&tests.iter().copied().sorted_by_key(|&test| rank(test)).collect_vec());
        // The cases that do name their tests show whether JUnit kept to that order.
        let named = |case: &Case| {
            let found = self.own(class, case.name.trim_end_matches("()"))?;
            found.is_certain.then(|| found.tests[0])
        };
        let all = tied.iter().zip(cases).filter_map(|(test, case)| test.or_else(|| named(case)));
        (all.filter_map(rank).is_sorted() && ranks.iter().all_unique()).then_some(tied)
    }

    /// The test of each run, when the values in each run's names are those of just one test.
    fn by_values(&self, tests: &[TestRef], runs: &[Vec<(usize, &str)>]) -> Option<Vec<TestRef>> {
        let table =
            |&test: &TestRef| Some((&self.files[test.0].tables[self.test(test).table?], test));
        let mut by_table: FxHashMap<_, _> = tests.iter().map(table).collect::<Option<_>>()?;
        // JUnit may write `age=30, deck="a"` for `30, a`.
        let bare =
            |value: &str| value.rsplit('=').next().unwrap_or_default().replace([' ', '"'], "");
        let test = |run: &Vec<(usize, &str)>| {
            let rows = run.iter().map(|(_, values)| values.split(',').map(bare).join(","));
            by_table.remove(&rows.sorted().collect_vec())
        };
        runs.iter().map(test).collect()
    }
}
