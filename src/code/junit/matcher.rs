//! What a case is a run of, going by the names that each runner gives it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::places::{Places, TestLocation, is_path};
use super::tie::KnownTests;
use super::titles::{TestRef, TitleMatch, Titles, normalise, pattern, under_any};
use super::units::Units;
use crate::code::paths;
use crate::model::code::{Language, SourceFile, Test, TestKind};
use crate::model::results::{Case, Suite};
use crate::text::{limits::NESTING, path};

/// With no file to go by, a title such as `${name}` would take every case of every runner.
const LITERAL_BYTES_ANYWHERE: usize = 8;

/// A macro such as `rstest` makes a module of a function, with its cases up to this deep in it.
const GENERATED_DEPTH: usize = 4;

/// Of the names of the suites around a case together, which each case is compared by.
const SUITE_NAMES: usize = 1024;

/// The name of a JavaScript runner's case for a hook has one of these in it.
const HOOKS: [&str; 5] = ["beforeAll", "afterAll", "beforeEach", "afterEach", "\" hook"];

pub enum CaseTarget {
    Tests(TitleMatch),
    /// A subtest or a row of this test, which the source does not show.
    Inside(TestRef),
    /// What runs around all the tests of these files: loading them, or a hook.
    Files(TestLocation),
    /// A case of this file, whose language we do not parse.
    Unparsed(usize),
    /// With its file, where that is known.
    Unknown(Option<usize>),
}

impl CaseTarget {
    /// The tests that the case is, or is inside.
    pub fn tests(&self) -> &[TestRef] {
        match self {
            Self::Tests(found) => &found.tests,
            Self::Inside(test) => std::slice::from_ref(test),
            _ => &[],
        }
    }
}

pub struct Matcher<'a> {
    pub files: &'a [&'a SourceFile],
    pub places: Places<'a>,
    pub classes: Classes<'a>,
    rust_prefixes: Vec<Vec<String>>,
    /// Built for a place when a case first names it.
    titles: FxHashMap<TestLocation, Titles>,
}

/// The names of a suite and of those around it, from the outermost.
pub fn suite_title<'a>(suite: Option<&'a Suite>) -> String {
    let mut room = SUITE_NAMES;
    let outward = std::iter::successors(suite, |suite| suite.parent.as_deref());
    let cut = |suite: &'a Suite| {
        let name = &suite.name[..suite.name.floor_char_boundary(room)];
        room -= name.len();
        name
    };
    let mut names: Vec<_> = outward.map(cut).collect();
    names.reverse();
    names.join(" ")
}

impl<'a> Matcher<'a> {
    pub fn new(sources: &KnownTests<'a>) -> Self {
        let (files, units) = (sources.parsed, Units::new(sources.units));
        let paths = files.iter().map(|file| &file.source.path).chain(sources.others).collect();
        Self {
            files,
            places: Places::new(paths, &units),
            classes: Classes::new(files),
            rust_prefixes: units.prefixes(files),
            titles: FxHashMap::default(),
        }
    }

    pub fn test(&self, (file, test): TestRef) -> &'a Test {
        &self.files[file].tests[test]
    }

    /// The tests and groups of the parsed files at a place.
    fn tests_at(&self, place: &TestLocation) -> impl Iterator<Item = TestRef> {
        let files = self.places.files(place).iter().filter(|&&file| file < self.files.len());
        files.flat_map(|&file| (0..self.files[file].tests.len()).map(move |test| (file, test)))
    }

    fn titles_of(&self, place: &TestLocation) -> Titles {
        let mut titles = Titles::default();
        let mut starters: FxHashMap<&str, Vec<String>> = FxHashMap::default();
        for test in self.tests_at(place).map(|test| self.test(test)) {
            for suite in &test.bases {
                starters.entry(suite).or_default().push(pattern(&test.title));
            }
        }
        for (file, test) in self.tests_at(place) {
            let lineage = self.files[file].lineage(test);
            let title = lineage.iter().map(|test| pattern(&test.title)).join(" ");
            let mut add = |title: &str| titles.add(title, self.files, (file, test));
            let add_under = |prefix: &String| add(&format!("{prefix} {title}"));
            match (&lineage[0].receiver, self.files[file].language, place) {
                // A testify suite's method is a subtest of whatever starts the suite.
                (Some(suite), ..) => {
                    starters.get(&**suite).into_iter().flatten().for_each(add_under);
                    add(&under_any(&title));
                }
                (_, Language::Rust, TestLocation::Unit(_)) => {
                    self.rust_prefixes[file].iter().for_each(add_under)
                }
                _ => add(&title),
            }
        }
        titles
    }

    pub fn find(&mut self, place: &TestLocation, title: &str) -> Option<TitleMatch> {
        self.places.files(place).first()?;
        if !self.titles.contains_key(place) {
            self.titles.insert(place.clone(), self.titles_of(place));
        }
        // A title that is all wildcard would fit any case of its file.
        let least = if *place == TestLocation::Anywhere { LITERAL_BYTES_ANYWHERE } else { 1 };
        self.titles[place].find(title, least)
    }

    /// The place that a case's `file` names, or else its class. The inner `None` is a path that is not ours.
    pub fn written_place(&self, case: &Case) -> Option<Option<TestLocation>> {
        let file = Some(&*case.file).filter(|file| paths::language(file).is_some());
        file.or(Some(&*case.classname).filter(|name| is_path(name)))
            .map(|path| self.places.of_path(path))
    }

    /// `neighbour` is the file of the case before it in its suite.
    pub fn target(&mut self, case: &Case, report: &str, neighbour: Option<usize>) -> CaseTarget {
        let place = match self.written_place(case) {
            Some(None) => return CaseTarget::Unknown(None),
            written => written.flatten(),
        };
        let own = place.as_ref().and_then(|place| self.places.only_file(place));
        if let Some(file) = own.filter(|&file| self.places.language(file) == Language::Other) {
            return CaseTarget::Unparsed(file);
        }
        let classes = self.classes.named(case, &self.places, place.as_ref(), report);
        if let Some(found) = self.classes.member(&classes, case) {
            return CaseTarget::Tests(found);
        }
        if place.is_none()
            && let Some(target) = self.by_unit(case)
        {
            return target;
        }
        if let Some(found) = self.by_title(case, place.as_ref()) {
            return CaseTarget::Tests(found);
        }
        let whole_file = match self.places.of_module(&case.name) {
            _ if is_path(&case.name) => self.places.of_path(&case.name),
            Some((module, "")) if classes.is_empty() => Some(module),
            _ => None,
        };
        let is_parsed = |file: usize| file < self.files.len();
        if let Some(place) =
            whole_file.filter(|own| self.places.only_file(own).is_some_and(is_parsed))
        {
            return CaseTarget::Files(place);
        }
        if place.is_none()
            && let Some(file) = self.places.of_unparsed_class(&case.classname)
        {
            return CaseTarget::Unparsed(file);
        }
        let module = || self.places.only_file(&self.places.of_module(&case.classname)?.0);
        let file = own.or(classes.first().map(|class| class.0)).or_else(module);
        let is_hook = HOOKS.iter().any(|hook| case.name.contains(hook));
        // Jest and Mocha list a failed hook after the tests of its file.
        let follows_its_file =
            case.name.contains("Test execution failure") || mocha_hook(&case.name).is_some();
        match file.or(neighbour.filter(|_| follows_its_file)) {
            Some(file) if is_hook && is_parsed(file) => {
                CaseTarget::Files(TestLocation::Path(self.places.paths[file].to_string()))
            }
            _ => CaseTarget::Unknown(file),
        }
    }

    /// A case's package or crate. Where that is unknown, the files that are below no manifest.
    fn unit(&self, case: &Case) -> TestLocation {
        let unit = case.classname.split("::").next().unwrap_or_default();
        let is_unnamed = matches!(unit, "" | ".");
        let suite = case.suite.as_ref().filter(|own| is_unnamed && own.name.len() <= SUITE_NAMES);
        let named = TestLocation::Unit(suite.map_or(unit, |suite| &suite.name).into());
        if self.places.files(&named).is_empty() { TestLocation::Unit(String::new()) } else { named }
    }

    /// The methods of the testify suites that `starter`, the test of this case, runs.
    pub fn suite_methods(&self, case: &Case, starter: &Test) -> Vec<TestRef> {
        let is_started = |suite: &String| starter.bases.contains(suite);
        let is_method = |&test: &TestRef| self.test(test).receiver.as_ref().is_some_and(is_started);
        self.tests_at(&self.unit(case)).filter(is_method).collect()
    }

    /// `TestA/a/b` for `TestA/a#01/b`. Go numbers subtests that share a title, at any depth.
    fn unnumbered(&mut self, place: &TestLocation, name: &str) -> String {
        let is_number = |n: &str| n.len() > 1 && n.bytes().all(|byte| byte.is_ascii_digit());
        name.splitn(NESTING, '/').fold(String::new(), |outer, part| {
            let written = path::child(&outer, part);
            match written.rsplit_once('#') {
                Some((plain, n)) if is_number(n) && self.find(place, &written).is_none() => {
                    plain.into()
                }
                _ => written,
            }
        })
    }

    /// gotestsum and nextest.
    fn by_unit(&mut self, case: &Case) -> Option<CaseTarget> {
        let binary = case.classname.split_once("::").map_or("", |(_, binary)| binary);
        let place = self.unit(case);
        let is_known = place != TestLocation::Unit(String::new());
        let name = without_run(&case.name);
        // This is gotestsum's name for a package that does not build, or fails outside any test.
        if name == "TestMain" && is_known {
            return Some(CaseTarget::Files(place));
        }
        let unnumbered = &*self.unnumbered(&place, name);
        let modules =
            std::iter::successors(Some(unnumbered), |name| Some(name.rsplit_once("::")?.0));
        // The tests of `src/main.rs` stand under `bin/NAME`.
        let binaries = [binary].into_iter().chain(binary.starts_with("bin/").then_some(""));
        let titles = [name].into_iter().chain(modules.take(GENERATED_DEPTH));
        let mut test = |title: &str| {
            let mut found = self.find(&place, title)?;
            found.tests.retain(|&test| self.test(test).kind == TestKind::Test);
            (!found.tests.is_empty()).then_some(found)
        };
        let mut titles =
            titles.flat_map(|name| binaries.clone().map(move |b| format!("{b} {name}")));
        if let Some(found) = titles.find_map(|title| test(&title)) {
            return Some(CaseTarget::Tests(found));
        }
        let mut parents = unnumbered.rmatch_indices('/').take(NESTING);
        let parent = parents.find_map(|(at, _)| test(&unnumbered[..at]))?;
        // What a suite runs is written elsewhere, and may cite.
        match parent.tests[..] {
            [test] if self.test(test).bases.is_empty() => Some(CaseTarget::Inside(test)),
            _ => None,
        }
    }

    /// The runners of JavaScript, which each put a test's groups somewhere else.
    fn by_title(&mut self, case: &Case, place: Option<&TestLocation>) -> Option<TitleMatch> {
        let Case { name, classname, .. } = case;
        let (is_placed, place) = (place.is_some(), place.unwrap_or(&TestLocation::Anywhere));
        self.places.files(place).first()?;
        let suites = suite_title(case.suite.as_deref());
        let qualified = format!("{classname} {name}");
        let mut titles = if classname == "test" {
            vec![format!("{suites} {name}")]
        } else if !is_placed && is_other_language(case) {
            vec![qualified]
        } else if is_path(classname) || name.ends_with(&**classname) {
            vec![name.clone(), qualified, format!("{suites} {name}")]
        } else {
            vec![qualified, name.clone(), format!("{suites} {name}")]
        };
        // Playwright may put its project first.
        titles
            .extend(name.strip_prefix('[').and_then(|rest| Some(rest.split_once("] ")?.1.into())));
        if case.has_failed()
            && let Some(group) = mocha_hook(name)
        {
            let (groups, files) = ([group, classname, &suites], self.files);
            return groups.into_iter().filter(|group| !group.trim().is_empty()).find_map(|group| {
                let is_group =
                    |&test: &TestRef| files[test.0].tests[test.1].kind == TestKind::Group;
                self.find(place, group).filter(|found| found.tests.iter().any(is_group))
            });
        }
        let found = titles.iter().filter_map(|title| self.find(place, title));
        let found = found.take_while_inclusive(|found| found.literal != usize::MAX);
        found.min_by_key(|found| std::cmp::Reverse((found.is_certain, found.literal)))
    }
}

/// What stands before `"after all" hook` and the like.
fn mocha_hook(name: &str) -> Option<&str> {
    let hooks = ["before all", "after all", "before each", "after each"];
    hooks.iter().find_map(|hook| Some(name.split_once(&format!("\"{hook}\" hook"))?.0))
}

/// Whether its class is a qualified name, as RSpec's `spec.fares_spec` is, and no part of its title.
fn is_other_language(case: &Case) -> bool {
    let last = case.classname.rsplit(['.', ':', '\\']).next().unwrap_or_default();
    last.len() < case.classname.len()
        && !case.classname.contains(' ')
        && !normalise(&case.name).contains(&normalise(last))
}

/// A Go test's name without `(re-run 1)`. Go itself writes no space in a name.
pub fn without_run(name: &str) -> &str {
    name.split_once(" (re-run ").map_or(name, |(name, _)| name)
}
