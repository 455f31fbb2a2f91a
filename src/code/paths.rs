//! What a source file's path says: its language, whether it holds tests, and whether it is ours.

use super::plain::{self, CommentSyntax};
use crate::model::code::Language;
use crate::text::path;
use crate::text::vocabulary::is_any;

/// How a file is read: by its grammar, or only for its comments when its language is `Other`.
#[derive(Clone, Copy)]
pub struct SourceSyntax {
    pub language: Language,
    pub comments: &'static CommentSyntax,
}

impl SourceSyntax {
    pub fn of(path: &str) -> Option<Self> {
        let (language, comments) = match path::file_name(path).rsplit_once('.')?.1 {
            "py" => (Language::Python, &plain::HASH),
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "mts" | "cts" | "tsx" => {
                (Language::JavaScript, &plain::SLASHES)
            }
            "go" => (Language::Go, &plain::SLASHES),
            "rs" => (Language::Rust, &plain::SLASHES),
            "java" => (Language::Java, &plain::SLASHES),
            "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "hh" | "m" | "mm" | "cs" | "fs" | "kt"
            | "kts" | "scala" | "groovy" | "swift" | "dart" | "zig" | "sol" | "proto" | "v"
            | "sv" | "d" => (Language::Other, &plain::SLASHES),
            "php" => (Language::Other, &plain::PHP),
            "vue" | "svelte" | "astro" => (Language::Other, &plain::MARKUP),
            "rb" | "sh" | "bash" | "zsh" | "bats" | "pl" | "pm" | "r" | "R" | "ex" | "exs"
            | "jl" | "nim" | "cr" | "ps1" | "tf" | "gd" | "robot" => {
                (Language::Other, &plain::HASH)
            }
            "sql" | "lua" | "hs" | "elm" | "adb" | "ads" | "vhd" => {
                (Language::Other, &plain::DASHES)
            }
            "clj" | "cljs" | "cljc" | "lisp" | "el" | "scm" | "rkt" => {
                (Language::Other, &plain::SEMICOLON)
            }
            "erl" | "hrl" => (Language::Other, &plain::PERCENT),
            "feature" => (Language::Other, &plain::GHERKIN),
            _ => return None,
        };
        Some(Self { language, comments })
    }
}

pub fn language(path: &str) -> Option<Language> {
    SourceSyntax::of(path).map(|syntax| syntax.language)
}

/// Other people's code, build output, and the scripts that spec tools install.
const VENDORED: &[&str] = &[
    "node_modules",
    "bower_components",
    "vendor",
    "vendored",
    "third_party",
    "third-party",
    "site-packages",
    ".venv",
    "venv",
    "Pods",
    "dist",
    ".next",
    ".yarn",
    ".specify",
    ".bmad-core",
    "_bmad",
];

/// The folder that makes `path` someone else's code.
pub fn vendored_folder(path: &str) -> Option<&str> {
    let name = path::parent(path).split('/').find(|folder| VENDORED.contains(folder))?;
    Some(&path[..crate::text::source::Span::of(name, path).end])
}

pub fn is_test(path: &str) -> bool {
    let folders = || path::parent(path).split('/');
    // Sample projects that tests work on may look like tests themselves.
    if folders().any(|folder| matches!(folder, "testdata" | "fixtures" | "__fixtures__")) {
        return false;
    }
    if path.ends_with(".go") {
        return path.ends_with("_test.go");
    }
    let says_test = |word: &str| {
        is_any(word, &["test", "tests", "e2e"]) || word.ends_with("Test") || word.ends_with("Tests")
    };
    let stem = path::stem(path);
    let last = stem.rsplit(['.', '_', '-']).next().unwrap_or(stem);
    folders().any(|folder| folder == "spec" || folder.split(['.', '_', '-']).any(says_test))
        || says_test(last)
        || (matches!(last, "spec" | "cy") && last != stem)
        || stem.starts_with("test_")
        || path.ends_with("IT.java")
        || path::has_extension(path, &["feature", "bats", "robot"])
}

/// Whether tests may stand in it. Rust keeps them beside the code that they test.
pub fn may_hold_tests(path: &str) -> bool {
    path.ends_with(".rs") || language(path).is_some() && is_test(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_files_are_known_by_each_language_s_habit() {
        let tests = "tests/a.py test_a.py a/b_test.go a.test.tsx a.spec.js src/__tests__/a.js \
                     src/test/java/A.java App.Tests/A.cs spec/a_spec.rb src/a/tests.rs AIT.java";
        tests.split(' ').for_each(|path| assert!(is_test(path), "{path}"));
        let others = "src/contest.py latest/a.js tests/helper.go spec.py tests/fixtures/test_a.py";
        others.split(' ').for_each(|path| assert!(!is_test(path), "{path}"));
    }

    #[test]
    fn a_vendored_file_is_named_by_its_folder() {
        assert_eq!(vendored_folder("web/node_modules/a/vendor/b.js"), Some("web/node_modules"));
        assert_eq!(vendored_folder("src/vendor.js"), None);
    }
}
