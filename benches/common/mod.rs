//! Scratch repositories for the benchmarks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// The program just built, unless `REQGATE` names another build.
pub fn binary() -> String {
    std::env::var("REQGATE").unwrap_or(env!("CARGO_BIN_EXE_reqgate").into())
}

pub struct Repository(tempfile::TempDir);

impl Repository {
    pub fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git("init -q -b main");
        repository
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// A program and its arguments, split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(
            words
                .next()
                .map(|name| if name == "reqgate" { binary() } else { name.into() })
                .unwrap(),
        );
        command.args(words).current_dir(self.root());
        command
    }

    pub fn git(&self, arguments: &str) -> Output {
        let settings = "-c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0";
        let output = self.command(&format!("git {settings} {arguments}")).output().unwrap();
        assert!(
            output.status.success(),
            "git {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --no-verify --allow-empty -m change");
    }
}

/// The files below the folder that the first free argument names, with their paths inside it.
pub fn files_of_argument() -> Vec<(String, PathBuf)> {
    let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        return Vec::new();
    };
    let entries = walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let files = entries
        .filter(|path| path.is_file() && !path.components().any(|part| part.as_os_str() == ".git"));
    files
        .map(|path| (path.strip_prefix(&folder).unwrap().to_str().unwrap().to_owned(), path))
        .collect()
}
