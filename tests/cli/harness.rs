//! Real projects in temporary folders, and the real program run in them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_reqgate");
pub const SOURCE: &str = env!("CARGO_MANIFEST_DIR");

pub const PRD: &str = "docs/PRD/reservations.md";
pub const TRD: &str = "docs/TRD/reservations.md";
pub const BEADS: &str = ".beads/issues.jsonl";

pub struct Project {
    /// Holds the project, with room beside it for clones and worktrees.
    scratch: std::rc::Rc<TempDir>,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn example(path: &str) -> String {
    fs::read_to_string(Path::new(SOURCE).join("examples/toolshed").join(path)).unwrap()
}

/// A page of the manual is as a test has just made it. `INSTA_UPDATE=always` rewrites it.
#[track_caller]
pub fn assert_page(path: &str, made: &str) {
    let page = Path::new(SOURCE).join(path);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&page, made).unwrap();
    }
    let written = fs::read_to_string(page).unwrap();
    let diff = similar::TextDiff::from_lines(written.as_str(), made).unified_diff().to_string();
    assert!(written == made, "{path} is out of date; INSTA_UPDATE=always rewrites it:\n{diff}");
}

impl Project {
    /// An empty folder outside git.
    pub fn plain() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        Self { scratch: scratch.into(), root }
    }

    /// An empty repository, on the unborn branch `main`.
    pub fn git_with(options: &str) -> Self {
        let project = Self::plain();
        project.git(&format!("init -q -b main {options}"));
        project
    }

    /// The same, or none if this git is too old for the options.
    pub fn try_git_with(options: &str) -> Option<Self> {
        let project = Self::plain();
        if project.try_git(&format!("init -q -b main {options}")).code != 0 {
            eprintln!("skipped: this git has no {options}");
            return None;
        }
        Some(project)
    }

    /// A repository in which these files and folders of the example are committed.
    pub fn with(parts: &[&str]) -> Self {
        let project = Self::git_with("");
        project.copy(parts).commit();
        project
    }

    pub fn traced() -> Self {
        Self::with(&[PRD, TRD, BEADS])
    }

    pub fn copy(&self, parts: &[&str]) -> &Self {
        self.copy_from("toolshed", parts)
    }

    /// The documents and code of every example, in one tree.
    pub fn copy_examples(&self) -> &Self {
        ["toolshed", "kiro", "spec-kit"]
            .iter()
            .fold(self, |own, name| own.copy_from(name, &[""]))
            .copy_from("", &["ferry"])
    }

    fn copy_from(&self, example: &str, parts: &[&str]) -> &Self {
        let example = Path::new(SOURCE).join("examples").join(example);
        for entry in parts.iter().flat_map(|part| walkdir::WalkDir::new(example.join(part))) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                self.write(
                    path.strip_prefix(&example).unwrap().to_str().unwrap(),
                    fs::read(&path).unwrap(),
                );
            }
        }
        self
    }

    /// Another folder beside this one, which need not exist yet.
    pub fn beside(&self, name: &str) -> Self {
        Self { scratch: self.scratch.clone(), root: self.root.with_file_name(name) }
    }

    pub fn clone_with(&self, options: &str) -> Self {
        self.git(&format!("clone -q {options} file://{} ../clone", self.root.display()));
        self.beside("clone")
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Replaces the first `from`, which must be there.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, text.replacen(from, to, 1))
    }

    /// Deletes the lines that hold `text`.
    #[track_caller]
    pub fn delete_line(&self, path: &str, text: &str) -> &Self {
        let before = self.read(path);
        assert!(before.contains(text), "{path} has no {text:?}");
        self.write(
            path,
            before.split_inclusive('\n').filter(|line| !line.contains(text)).collect::<String>(),
        )
    }

    pub fn remove(&self, path: &str) -> &Self {
        let path = self.root.join(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.root.join(to).parent().unwrap()).unwrap();
        fs::rename(self.root.join(from), self.root.join(to)).unwrap();
        self
    }

    /// A command that sees nothing of the caller's git, GitHub or home, and has reqgate on its path.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars().filter(|(name, _)| {
            ["GIT", "RUNNER_", "PRE_COMMIT", "CLAUDE_"].iter().any(|ours| name.starts_with(ours))
        }) {
            command.env_remove(name);
        }
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::iter::once(Path::new(BINARY).with_file_name(""))
            .chain(std::env::split_paths(&inherited));
        command.current_dir(&self.root).env("PATH", std::env::join_paths(path).unwrap());
        command.envs([("HOME", self.scratch.path()), ("XDG_CONFIG_HOME", self.scratch.path())]);
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")]);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
    }

    pub fn try_git(&self, arguments: &str) -> Output {
        Output::of(self.command("git").args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.try_git(arguments).exits(0).stdout.trim().into()
    }

    pub fn stage(&self) -> &Self {
        self.git("add -A");
        self
    }

    /// Commits everything, past any hook.
    pub fn commit(&self) -> &Self {
        self.stage().git("commit -q --no-verify --allow-empty -m change");
        self
    }

    /// Commits everything at this time.
    pub fn commit_on(&self, date: &str) -> &Self {
        let mut command = self.stage().command("git");
        command.envs([("GIT_AUTHOR_DATE", date), ("GIT_COMMITTER_DATE", date)]);
        Output::of(command.args(["commit", "-q", "--no-verify", "-m", "change"])).exits(0);
        self
    }

    pub fn run(&self, arguments: &str) -> Output {
        Output::of(self.command(BINARY).args(arguments.split_whitespace()))
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Output {
        let mut command = self.command(BINARY);
        command
            .args(arguments.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }

    /// The findings of `check` with these options that no base has.
    #[track_caller]
    pub fn new_findings(&self, options: &str) -> Vec<Value> {
        let report = self.json(&format!("check {options}"));
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["new"] == true)
            .cloned()
            .collect()
    }

    #[track_caller]
    pub fn new_rules(&self, options: &str) -> Vec<String> {
        self.new_findings(options)
            .iter()
            .map(|finding| finding["rule"].as_str().unwrap().into())
            .collect()
    }

    /// The work tree has exactly one new finding, and it is of this rule.
    #[track_caller]
    pub fn fires(&self, rule: &str) -> Finding {
        let mut findings = self.new_findings("");
        assert!(
            findings.len() == 1 && findings[0]["rule"] == rule,
            "wanted one {rule}: {findings:#?}"
        );
        let value = findings.remove(0);
        if value["fixable"] == true {
            self.prove_fix(&value);
        }
        let text =
            fs::read_to_string(self.root.join(value["path"].as_str().unwrap())).unwrap_or_default();
        let line =
            text.lines().nth(value["line"].as_u64().unwrap() as usize - 1).unwrap_or_default();
        let rest = line.chars().skip(value["column"].as_u64().unwrap() as usize - 1).collect();
        Finding { value, rest }
    }

    /// Every fix that a test meets must clear its finding, add none, and be done after one run.
    #[track_caller]
    fn prove_fix(&self, finding: &Value) {
        let copy = self.beside("fixed");
        Output::of(self.command("cp").arg("-a").arg(&self.root).arg(&copy.root)).exits(0);
        copy.run("check --fix").says("Fixed 1 finding");
        let path = finding["path"].as_str().unwrap();
        let fixed = fs::read(copy.root.join(path)).unwrap();
        // Once the citations have followed them, IDs have still moved.
        let left = copy.new_rules("");
        assert!(left.iter().all(|rule| rule == "id-moved"), "the fix left {left:?}");
        assert_eq!(copy.run("check --fix").stderr, "");
        assert_eq!(fs::read(copy.root.join(path)).unwrap(), fixed);
        copy.remove("");
    }

    /// The work tree has no new finding, though the documents that were changed in it were read.
    #[track_caller]
    pub fn silent(&self) -> &Self {
        let report = self.json("check");
        let read = report["documents"].as_array().unwrap();
        let changed = self.try_git("status --porcelain -z -uall --no-renames").stdout;
        let changed = changed.split('\0').filter_map(|entry| entry.get(3..));
        let documents = changed.filter(|path| {
            [".md", ".json", ".jsonl"].iter().any(|end| path.ends_with(end))
                && self.root.join(path).exists()
        });
        for path in documents {
            assert!(read.iter().any(|own| own["path"] == path), "{path} was never read");
        }
        assert!(!read.is_empty(), "nothing was read");
        self.has_no_new_finding()
    }

    /// As `silent`, where a changed file is meant to be passed over.
    #[track_caller]
    pub fn has_no_new_finding(&self) -> &Self {
        let findings = self.new_findings("");
        assert!(findings.is_empty(), "wanted no new finding: {findings:#?}");
        self
    }

    /// Throws away everything that is not committed.
    pub fn reset(&self) -> &Self {
        self.git("reset -q --hard");
        self.git("clean -qfd");
        self
    }
}

pub struct Finding {
    pub value: Value,
    /// The text of its line, from its column on.
    rest: String,
}

impl Finding {
    #[track_caller]
    pub fn at(self, text: &str) -> Self {
        assert!(self.rest.starts_with(text), "points at {:?}, not {text:?}", self.rest);
        self
    }

    /// Its message, help or related labels hold this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let related =
            self.value["related"].as_array().unwrap().iter().map(|related| &related["label"]);
        let parts = [&self.value["message"], &self.value["help"]].into_iter().chain(related);
        let said = parts.filter_map(Value::as_str).any(|part| part.contains(text));
        assert!(said, "no {text:?} in {:#}", self.value);
        self
    }

    #[track_caller]
    pub fn is(self, severity: &str) -> Self {
        assert_eq!(self.value["severity"], severity);
        self
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard output or standard error holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}
