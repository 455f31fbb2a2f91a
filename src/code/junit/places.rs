//! Where a case says that its test stands: a path, a module, a class, a package or a crate.

use rustc_hash::FxHashMap;

use super::units::Units;
use crate::code::paths;
use crate::model::code::Language;
use crate::text::path::{RepoPath, ends};

/// A longer path or class name is none of ours, and is not cut at each of its separators.
const LONGEST_NAME: usize = 1024;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum TestLocation {
    /// The end of a path, with its extension.
    Path(String),
    /// The end of a path with dots for slashes and no extension, as `tests.test_cart`.
    Module(String),
    /// The end of a Go package's import path, or a Rust crate. It is empty below no manifest.
    Unit(String),
    /// Every JavaScript and TypeScript file, since their runners often name none.
    Anywhere,
}

pub struct Places<'a> {
    /// The parsed files in their order, and then the others.
    pub paths: Vec<&'a RepoPath>,
    files: FxHashMap<TestLocation, Vec<usize>>,
}

impl<'a> Places<'a> {
    pub fn new(paths: Vec<&'a RepoPath>, units: &Units) -> Self {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, path) in paths.iter().enumerate() {
            let mut add = |place| files.entry(place).or_default().push(index);
            ends(path, '/').for_each(|end| add(TestLocation::Path(end.into())));
            match paths::language(path) {
                Some(Language::Go) => match units.package(path) {
                    package if package.is_empty() => add(TestLocation::Unit(package)),
                    package => {
                        ends(&package, '/').for_each(|end| add(TestLocation::Unit(end.into())))
                    }
                },
                Some(Language::Rust) => add(TestLocation::Unit(units.crate_name(path).into())),
                Some(Language::JavaScript) => add(TestLocation::Anywhere),
                _ => {
                    let dotted =
                        path.rsplit_once('.').map_or(&***path, |(stem, _)| stem).replace('/', ".");
                    ends(&dotted, '.').for_each(|end| add(TestLocation::Module(end.into())));
                }
            }
        }
        Self { paths, files }
    }

    pub fn files(&self, place: &TestLocation) -> &[usize] {
        self.files.get(place).map_or(&[], Vec::as_slice)
    }

    pub fn only_file(&self, place: &TestLocation) -> Option<usize> {
        <[usize; 1]>::try_from(self.files(place)).ok().map(|[file]| file)
    }

    pub fn language(&self, file: usize) -> Language {
        paths::language(self.paths[file]).unwrap_or(Language::Other)
    }

    /// The files that a written path may mean. A runner writes it from a root of its own.
    pub fn of_path(&self, written: &str) -> Option<TestLocation> {
        let written = Some(written).filter(|path| path.len() <= LONGEST_NAME)?.replace('\\', "/");
        let is_absolute = written.starts_with('/') || written.contains(":/");
        let written = written.trim_start_matches("./").trim_start_matches("../");
        ends(written, '/').find_map(|end| {
            let place = TestLocation::Path(end.into());
            let files = self.files.get(&place)?;
            // An absolute path and ours may each start with folders that the other lacks.
            let shares_a_folder = is_absolute && end.contains('/');
            let is_whole = || files.iter().any(|&file| **self.paths[file] == *end);
            (end == written || shares_a_folder || is_whole()).then_some(place)
        })
    }

    /// The module that `dotted` starts with, and the classes that follow it.
    pub fn of_module<'n>(&self, dotted: &'n str) -> Option<(TestLocation, &'n str)> {
        let dotted = Some(dotted).filter(|dotted| dotted.len() <= LONGEST_NAME)?;
        let cuts = dotted.rmatch_indices(['.', '$', '+']).map(|(at, _)| at);
        std::iter::once(dotted.len()).chain(cuts).find_map(|cut| {
            let place = TestLocation::Module(dotted[..cut].replace('\\', "."));
            self.files.contains_key(&place).then_some((place, &dotted[cut..]))
        })
    }

    /// The one file, in a language that we do not parse, that is named as this class is. A namespace
    /// there need not follow the folders.
    pub fn of_unparsed_class(&self, class: &str) -> Option<usize> {
        let class = Some(class).filter(|class| class.len() <= LONGEST_NAME)?.replace('\\', ".");
        let outermost = class.split(['$', '+', '(', '<']).next()?;
        let mut modules = ends(outermost, '.').map(|end| TestLocation::Module(end.into()));
        let place = modules.find(|end| self.files.contains_key(end))?;
        self.only_file(&place).filter(|&file| self.language(file) == Language::Other)
    }
}

/// Whether a name is a test file's path. `cart.test.js > adds` and `reads a.js` are titles.
pub fn is_path(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && paths::language(name).is_some_and(|language| language != Language::Other)
        && (!name.contains(' ') || paths::is_test(name) && !name.contains(" > "))
}
