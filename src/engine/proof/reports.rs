//! Finding and reading the test reports that `--results` or `results:` names.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use globset::GlobBuilder;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::code::junit::{self, BadReport, REPORT_BYTES};
use crate::engine::config::{self, Config};
use crate::engine::load::Loader;
use crate::error::{Error, Result};
use crate::git::{File, ReadError, Workspace};
use crate::model::results::{TestOutcome, TestReport};
use crate::text::path;
use crate::text::prose::list;

#[derive(Default)]
pub struct Reports {
    pub read: Vec<TestReport>,
    /// What the configuration names and is not there, as before the tests have been run.
    pub absent: Vec<String>,
    /// What it names and cannot be used.
    pub damaged: Vec<String>,
    /// XML of other kinds, which a folder or a pattern took in beside the reports.
    passed_over: Vec<String>,
}

impl Reports {
    /// `--results` stands in for the configuration, and any fault in what it names is an error.
    pub fn read(loader: &Loader, config: &Config) -> Result<Self> {
        let (workspace, is_given) = (loader.workspace, !loader.results.is_empty());
        let (patterns, from) = match is_given {
            true => (&loader.results, Path::new(".")),
            false => (&config.results, workspace.root.as_path()),
        };
        let mut reports = Self::default();
        // Each file, with the places of the patterns that find it.
        let mut files: BTreeMap<String, (PathBuf, Vec<usize>)> = BTreeMap::new();
        let mut is_empty = vec![true; patterns.len()];
        for (place, pattern) in patterns.iter().enumerate() {
            let found = matching(from, pattern).unwrap_or_else(|cause| {
                reports.damaged.push(format!("{pattern}: {cause}"));
                is_empty[place] = false;
                Vec::new()
            });
            for file in found {
                files.entry(name(workspace, &file)).or_insert((file, Vec::new())).1.push(place);
            }
        }
        let read: Vec<_> = files.par_iter().map(|(name, (file, _))| report(name, file)).collect();
        for (report, (name, (file, places))) in read.into_iter().zip(files) {
            let is_named = places.iter().any(|&place| from.join(&patterns[place]) == file);
            match report {
                Ok(report) => reports.read.push(report),
                Err((_, is_foreign)) if is_foreign && !is_named => {
                    reports.passed_over.push(name);
                    continue;
                }
                Err((fault, _)) => reports.damaged.push(fault),
            }
            places.into_iter().for_each(|place| is_empty[place] = false);
        }
        for (pattern, _) in patterns.iter().zip(is_empty).filter(|(_, is_empty)| *is_empty) {
            reports.absent.push(match is_given {
                true => format!("--results {pattern} matches no report"),
                false => format!("{pattern}, which {} names, matches no report", config::FILE),
            });
        }
        // Surefire writes an empty report for some classes, so only all of them together are a fault.
        if reports.read.iter().all(|report| report.cases.is_empty()) {
            for report in reports.read.drain(..) {
                reports.damaged.push(format!("{}: it holds no test case", report.path));
            }
        }
        if is_given {
            refuse(reports.faults())?;
        }
        Ok(reports)
    }

    fn faults(&self) -> impl Iterator<Item = &String> {
        self.damaged.iter().chain(&self.absent)
    }

    /// What is named and cannot be used.
    pub fn missing(&self) -> impl Iterator<Item = String> {
        self.faults().map(|fault| format!("Test results are missing: {fault}."))
    }

    pub fn passed_over(&self) -> Option<String> {
        let files = Some(list(&self.passed_over, 5)).filter(|files| !files.is_empty())?;
        Some(format!("Passed over among the results, as not JUnit XML: {files}."))
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.missing().chain(self.passed_over())
    }

    pub fn has_failure(&self) -> bool {
        let mut cases = self.read.iter().flat_map(|report| &report.cases);
        cases.any(|case| case.result.outcome == TestOutcome::Failed)
    }

    /// For a command whose whole answer rests on the results.
    pub fn whole(self) -> Result<Self> {
        refuse(self.damaged.iter()).map(|()| self)
    }
}

fn refuse<'a>(faults: impl Iterator<Item = &'a String>) -> Result<()> {
    match crate::text::prose::join(faults, "\n") {
        faults if faults.is_empty() => Ok(()),
        faults => Err(Error::new(faults).help(
            "results are JUnit XML: a file, a folder, or a pattern such as 'reports/TEST-*.xml'",
        )),
    }
}

fn name(workspace: &Workspace, file: &Path) -> String {
    let full = file.canonicalize().unwrap_or_else(|_| file.into());
    workspace.locate(&full).unwrap_or_else(|| file.display().to_string())
}

/// The files that a path or pattern means, whether or not git ignores them.
fn matching(from: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    let whole = from.join(pattern);
    let (folder, rest) = match pattern.find(['*', '?', '[', '{']) {
        _ if whole.is_dir() => (whole, "**/*.xml"),
        _ if whole.exists() => return Ok(vec![whole]),
        None => return Ok(Vec::new()),
        Some(wildcard) => {
            let (folder, rest) =
                pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
            (from.join(folder), rest)
        }
    };
    let glob = GlobBuilder::new(rest).literal_separator(true).build();
    let glob = glob.map_err(|error| error.kind().to_string())?.compile_matcher();
    let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
    let entries = WalkDir::new(&folder).min_depth(1).max_depth(depth).into_iter();
    let entries = entries
        .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules");
    let mut found = Vec::new();
    for entry in entries.take_while(|_| folder.is_dir()) {
        let file = entry.map_err(|error| error.to_string())?.into_path();
        let is_match = glob.is_match(file.strip_prefix(&folder).unwrap_or(&file));
        if is_match && !file.is_dir() {
            found.push(file);
        } else if is_match && !path::file_name(rest).starts_with('*') {
            // As in `*/target/surefire-reports`.
            found.extend(matching(&file, "**/*.xml")?);
        }
    }
    Ok(found)
}

fn open(file: &Path) -> Result<Box<dyn BufRead>, String> {
    let file = File::Disk(file.into(), None);
    let cause = |error: ReadError| error.cause().unwrap_or_else(|error| error.to_string());
    let mut input = file.stream(None, REPORT_BYTES).map_err(cause)?;
    let encoding = encoding(input.fill_buf().unwrap_or_default());
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding)).bom_override(true).strip_bom(true);
    Ok(Box::new(BufReader::new(decoder.build(input.take(REPORT_BYTES)))))
}

/// The encoding that XML which starts so is in, unless a byte-order mark says otherwise.
fn encoding(start: &[u8]) -> &'static Encoding {
    let declared = || {
        let declaration = start.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
        let after = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
        Encoding::for_label(after.split(|byte| b"\"'".contains(byte)).nth(1)?)
    };
    match start {
        [b'<', 0, ..] => UTF_16LE,
        [0, b'<', ..] => UTF_16BE,
        // A declaration that can be read as it is cannot be in UTF-16, whatever it says.
        _ => declared().map_or(UTF_8, Encoding::output_encoding),
    }
}

/// A fault comes with whether the file is XML of some other kind.
fn report(path: &str, file: &Path) -> Result<TestReport, (String, bool)> {
    let input = open(file).map_err(|cause| (format!("{path}: {cause}"), false))?;
    let written =
        file.metadata().ok().filter(|own| own.is_file()).and_then(|own| own.modified().ok());
    match junit::read(input) {
        Ok(report) => Ok(TestReport { path: path.into(), written, ..report }),
        Err(BadReport { offset, cause, is_foreign }) => {
            // Counting lines is left to the rare report that needs it. A pipe cannot be read twice.
            let again = file.is_file().then(|| open(file).ok()).flatten();
            let before = again.map(|input| input.take(offset).bytes().map_while(Result::ok));
            let line =
                before.map(|bytes| format!(":{}", bytes.filter(|&byte| byte == b'\n').count() + 1));
            Err((format!("{path}{}: {cause}", line.unwrap_or_default()), is_foreign))
        }
    }
}
