//! The names by which prose points at a document: its path, its folder, its own ID, its story's number.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ScopeId;
use super::scope::Scope;
use crate::model::document::Document;
use crate::syntax::key::{atoms, is_number};
use crate::syntax::numbers::prefixed;
use crate::syntax::paths::{LONGEST_PATH, words};
use crate::text::path::{self, ends};
use crate::text::source::Span;
use crate::text::vocabulary::is_any;

pub type Scopes = BTreeSet<ScopeId>;

/// Files that every feature has, whose name alone says little.
const COMMON_STEMS: &[&str] =
    &["spec", "requirements", "01-requirements", "prd", "trd", "design", "plan", "tasks", "bugfix"];

/// The root, and the folders that hold documents of any subject.
const GENERAL_FOLDERS: &[&str] = &["", "doc", "docs"];

/// What the name of a document of requirements says that it is.
const DOCUMENT_WORDS: &[&str] = &["prd", "trd", "srs", "brd", "spec", "requirements"];

/// `user-auth` for `User Auth`, and `1-2` for `1.2`.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    crate::text::prose::join(words, "-").to_lowercase()
}

/// The `012` of `012-rent`, or of itself.
fn padded_number(name: &str) -> Option<&str> {
    name.split('-').next().filter(|own| own.len() == 3 && own.starts_with('0') && is_number(own))
}

/// Whether a document takes its identity from its folder, as `specs/001-login/spec.md` does.
pub fn is_named_by_folder(path: &str) -> bool {
    let folder = path::file_name(path::parent(path));
    is_any(path::stem(path), COMMON_STEMS) && !is_any(folder, GENERAL_FOLDERS)
}

/// What each name means, in lower case.
#[derive(Default)]
pub struct DocumentNames {
    /// Paths, and words that prose would not hold by chance.
    anywhere: NameTable,
    /// `spec.md`, which counts only where no other folder stands before it.
    alone: NameTable,
    /// What may follow `Feature:` or `Spec`.
    features: NameTable,
    /// What may follow `Story`.
    stories: NameTable,
    /// The ends of the paths of the folders that hold features, such as `specs`.
    feature_parents: FxHashSet<String>,
    /// Some features have a number, as `012-rent` has.
    are_numbered: bool,
    /// Some document's path is not one word, as `docs/Fare Rules.md` is not.
    are_spaced: bool,
}

/// The documents that some prose names.
#[derive(Default, Clone)]
pub struct Naming {
    pub scopes: Scopes,
    /// A name in the form of a document's, that none has.
    pub unknown: Option<String>,
}

impl Naming {
    pub fn add(&mut self, other: &Self) {
        self.scopes.extend(&other.scopes);
        self.unknown = self.unknown.take().or(other.unknown.clone());
    }

    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty() && self.unknown.is_none()
    }
}

/// For each name, the file or folder that has it, with its scopes. `None` if two have that name.
#[derive(Default)]
struct NameTable(FxHashMap<String, Option<(String, Scopes)>>);

impl NameTable {
    fn add(&mut self, name: &str, (bearer, scope): (&str, usize)) {
        let first = || Some((bearer.into(), Scopes::new()));
        match self.0.entry(name.to_lowercase()).or_insert_with(first) {
            Some((known, scopes)) if known == bearer || scopes.contains(&scope) => {
                scopes.insert(scope);
            }
            meant => *meant = None,
        }
    }

    fn get(&self, name: &str) -> Option<&Scopes> {
        self.0.get(name)?.as_ref().map(|(_, scopes)| scopes)
    }
}

impl DocumentNames {
    pub fn add_scope(&mut self, scope: &Scope, index: ScopeId) {
        if scope.is_folder {
            self.add_folder(&scope.path, index);
        }
        scope.documents.iter().for_each(|document| self.add_document(document, index));
    }

    fn add_folder(&mut self, folder: &str, scope: usize) {
        let (name, scope) = (path::file_name(folder), (folder, scope));
        // `PROJ-42` for `PROJ-42_refunds`.
        let has_number = |(first, _): &(&str, &str)| first.contains(char::is_numeric);
        let issue = name.split_once('_').filter(has_number).map(|(issue, _)| issue);
        for name in std::iter::once(name).chain(issue) {
            self.features.add(&slug(name), scope);
            if name.contains(['-', '_']) {
                self.anywhere.add(name, scope);
            }
        }
        let halves = name.split_once('_').or(name.split_once('-'));
        if let Some((number, rest)) = halves.filter(has_number) {
            self.are_numbered |= padded_number(name).is_some();
            self.features.add(&slug(number), scope);
            self.features.add(&slug(rest), scope);
        }
        let parents = ends(path::parent(folder), '/').filter(|end| !is_any(end, GENERAL_FOLDERS));
        self.feature_parents.extend(parents.map(str::to_lowercase));
        for end in ends(folder, '/').filter(|end| end.contains('/')) {
            self.anywhere.add(end, scope);
        }
    }

    pub fn add_document(&mut self, document: &Document, scope: usize) {
        let (path, stem) = (document.path(), path::stem(document.path()));
        if is_named_by_folder(path) {
            self.add_folder(path::parent(path), scope);
        }
        let (is_common, scope) = (is_any(stem, COMMON_STEMS), (&**path, scope));
        self.are_spaced |= words(path).nth(1).is_some();
        for end in ends(path, '/') {
            let is_weak = is_common && !end.contains('/');
            (if is_weak { &mut self.alone } else { &mut self.anywhere }).add(end, scope);
        }
        if !is_common {
            self.features.add(&slug(stem), scope);
        }
        let parts = atoms(stem);
        let first = parts.iter().position(|atom| is_number(atom)).unwrap_or(parts.len());
        let numbers: Vec<_> =
            parts[first..].iter().copied().take_while(|atom| is_number(atom)).collect();
        match (&parts[..first], numbers.join("-")) {
            (_, number) if number.is_empty() => {}
            ([] | ["story" | "Story"], number) => {
                // The third number of `1-2-2fa-login` is the title's, and that of `4.1.8.story` is not.
                let is_dotted = stem.contains(&numbers.join("."));
                let number =
                    if is_dotted { number } else { numbers[..numbers.len().min(2)].join("-") };
                self.stories.add(&number, scope);
                if numbers.len() < parts.len() {
                    self.anywhere.add(stem, scope);
                }
            }
            // `PRD-2026-001` for `PRD-2026-001-laundry.md`.
            ([kind], number) if is_any(kind, DOCUMENT_WORDS) => {
                self.anywhere.add(&format!("{kind}-{number}"), scope);
                self.anywhere.add(stem, scope);
            }
            _ => {}
        }
        if let Some(id) = &document.document_id
            && id.contains('-')
            && id.contains(char::is_numeric)
        {
            self.anywhere.add(id, scope);
        }
    }

    /// What one line of a comment names.
    pub fn in_line(&self, line: &str) -> Naming {
        let (mut found, line) = (Naming::default(), line.to_lowercase().replace('\\', "/"));
        let mut words = words(&line).map(|word| word.trim_start_matches("./")).peekable();
        while let Some(word) = words.next() {
            let next = words.peek().copied().unwrap_or_default();
            let word = self.whole_path(&line, word).unwrap_or(word);
            let meant = match word {
                "story" => self.stories.get(&slug(next)),
                "feature" | "spec" => self.after_label(&line[Span::of(word, &line).end..], next),
                // Every other name has a digit or a mark in it.
                _ if word.bytes().all(|byte| byte.is_ascii_lowercase()) => continue,
                _ => self.by_word(word),
            };
            found.scopes.extend(meant.into_iter().flatten());
            let is_story = word == "story"
                && is_number(next)
                && next.contains('.')
                && !self.stories.0.is_empty();
            if is_story && !self.stories.0.contains_key(&slug(next)) {
                found.unknown = Some(format!("story {next}"));
            } else if meant.is_none()
                && let Some(name) = self.unknown_feature(word, next)
            {
                found.unknown = Some(format!("feature {name}"));
            // A folder may outlive its spec.
            } else if (meant.is_none() || is_any(path::stem(word), DOCUMENT_WORDS))
                && self.is_unknown_document(word)
            {
                found.unknown = Some(word.into());
            }
        }
        found
    }

    /// The longest known path that ends with `word`, and takes in some of the line before it.
    fn whole_path<'l>(&self, line: &'l str, word: &str) -> Option<&'l str> {
        let Span { start, end } =
            (self.are_spaced && path::is_markdown(word)).then(|| Span::of(word, line))?;
        let starts = (end.saturating_sub(LONGEST_PATH)..start).filter(|&at| {
            line.is_char_boundary(at) && !line[..at].ends_with(char::is_alphanumeric)
        });
        starts.map(|at| &line[at..end]).find(|path| self.anywhere.0.contains_key(*path))
    }

    /// The number of a feature that is not here, in `spec 012`, `Feature: 012-rent` or `012-rent FR-001`.
    fn unknown_feature<'w>(&self, word: &'w str, next: &'w str) -> Option<&'w str> {
        let name = match word {
            "feature" | "spec" => next,
            _ if word.starts_with('0') && word.contains('-') => {
                prefixed(&next.to_uppercase()).map(|_| word)?
            }
            _ => return None,
        };
        let is_gone = |number| self.are_numbered && !self.features.0.contains_key(number);
        padded_number(name).is_some_and(is_gone).then_some(name)
    }

    /// `Feature: User Auth`, or `Spec 012`.
    fn after_label(&self, after: &str, next: &str) -> Option<&Scopes> {
        let label = after.trim_start_matches('*').strip_prefix(':');
        let phrase = label.and_then(|label| label.split([',', '(', '"', '\'', '`']).next());
        let is_name = label.is_some() || next.contains(char::is_numeric);
        (phrase.filter(|phrase| phrase.len() <= LONGEST_PATH))
            .and_then(|phrase| self.features.get(&slug(phrase)))
            .or_else(|| self.features.get(&slug(next)).filter(|_| is_name))
    }

    /// The longest end of a path that is known decides, and then that of each folder above it. `word` is
    /// in lower case.
    pub fn by_word(&self, word: &str) -> Option<&Scopes> {
        let mut paths = std::iter::successors(Some(word), |path| Some(path.rsplit_once('/')?.0));
        let known = paths.find_map(|path| ends(path, '/').find_map(|end| self.anywhere.get(end)));
        known.or_else(|| self.alone.get(word))
    }

    /// Whether a path that means no scope is written like one that would: it is a feature's folder or lies
    /// in one, or its name or folder says that it holds requirements.
    fn is_unknown_document(&self, word: &str) -> bool {
        if !word.contains('/')
            || word.contains("//")
            || ends(word, '/').any(|end| self.anywhere.0.contains_key(end))
        {
            return false;
        }
        let folder = if path::is_markdown(word) { path::parent(word) } else { word };
        let is_feature = path::file_name(folder).contains(['-', '_'])
            && path::stem(folder) == path::file_name(folder)
            && ends(path::parent(folder), '/').any(|end| self.feature_parents.contains(end));
        // `prd-cart.md`, `cart-spec.md` and `prd/cart.md`, but not `spec-parser.md`.
        let names = [
            path::words(word).next().filter(|own| *own != "spec"),
            path::words(word).last(),
            Some(path::file_name(folder)),
        ];
        is_feature
            || path::is_markdown(word)
                && names.into_iter().flatten().any(|own| is_any(own, DOCUMENT_WORDS))
    }
}
