//! `reqgate sequences`

use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::TextMarkdownOrJson as Format;
use super::{Exit, input, output};
use crate::engine::config::Config;
use crate::engine::policy::Policy;
use crate::engine::{check, parse};
use crate::error::{Context, Error, Result};
use crate::formats::sequence::report::{StoreReport, StoreVerdict};
use crate::formats::sequence::{SAVED_REPORT, STORE, SequenceFile, Store};
use crate::model::finding::Finding;
use crate::model::kind::Reason;
use crate::report::sheet::Sheet;
use crate::report::{self, escape};
use crate::rules::files;
use crate::text::limits;
use crate::text::path::RepoPath;
use crate::text::prose::count;

#[derive(clap::Args)]
pub struct Args {
    /// A store in JSON or YAML; `-` is standard input
    file: PathBuf,
    /// FILE is a saved report: check it against its own totals
    #[arg(long)]
    verify: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    // Both are taken only so that they can be refused with the reason.
    #[arg(hide = true)]
    identifiers: Vec<String>,
    #[arg(long, alias = "ids", hide = true)]
    id: Vec<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    if !args.identifiers.is_empty() || !args.id.is_empty() {
        let reason = "this report takes no identifier list: it covers the whole store, so that \
                      it also shows the sequence that nobody thought to ask about";
        return Err(Error::new(reason).help("give FILE alone"));
    }
    let (name, bytes) = read(&args.file)?;
    let kind = if args.verify { &SAVED_REPORT } else { &STORE };
    let document = parse::Opened::decode(&name, bytes)
        .parse(&name, kind.because(Reason::Named), &Default::default())
        .file()
        .ok_or_else(|| Error::new(format!("{name} is no sequence store or report")))?;
    let mut faults = Vec::new();
    files::check(&document, &mut faults);
    match document.detail() {
        Some(SequenceFile::Store(store)) => return report(&name, store, args.format),
        Some(faulty) => faults.extend(faulty.faults(&document.source)),
        None => {}
    }
    let exit = Exit::when(faults.is_empty());
    output::result(&outcome(&name, faults, args))?;
    Ok(exit)
}

/// At most one byte past the limit, which is enough for the parser to refuse it.
fn read(file: &Path) -> Result<(RepoPath, Vec<u8>)> {
    let (name, input) = input::open(file)?;
    let mut bytes = Vec::new();
    let read = input.take(limits::DOCUMENT_BYTES + 1).read_to_end(&mut bytes);
    read.context(format_args!("cannot read {name}"))?;
    Ok((name.into(), bytes))
}

fn report(name: &str, store: &Store, format: Format) -> Result<Exit> {
    let report = StoreReport::of(store);
    output::result(&match format {
        Format::Text => report::sheets::text(&[Sheet::of(&report.shown(name))], usize::MAX),
        Format::Markdown => report::sheets::markdown(&[Sheet::of(&report.shown(name))]),
        Format::Json => report::json::versioned(&report),
    })?;
    Ok(Exit::when(report.verdict == StoreVerdict::Consistent))
}

/// What is printed in place of a report: every fault, or that a saved report has none.
fn outcome(name: &str, mut faults: Vec<Finding>, args: &Args) -> String {
    faults.sort_by_key(|fault| fault.at.span);
    let (verdict, scope) = match (faults.len(), args.verify) {
        (0, _) => ("verified", format!("{name} agrees with its own totals")),
        (_, true) => ("invalid", format!("{name} fails verification")),
        (n, false) => ("invalid", format!("No report: {name} has {}", count(n, "fault"))),
    };
    match args.format {
        Format::Json => {
            let findings = faults.iter().map(|fault| {
                let start = fault.at.start();
                json!({
                    "rule": fault.rule.name, "severity": fault.rule.severity, "ids": fault.ids,
                    "path": name, "line": start.line, "column": start.column,
                    "message": fault.message, "help": fault.help,
                })
            });
            let findings: Vec<_> = findings.collect();
            report::json::versioned(json!({"verdict": verdict, "findings": findings}))
        }
        Format::Markdown => {
            let items = faults.iter().map(|fault| {
                let (line, message) = (fault.at.line(), escape::prose(&fault.message));
                format!("- Line {line}, {}: {message}\n", fault.rule.name)
            });
            format!("{}.\n\n{}", escape::prose(&scope), items.collect::<String>())
        }
        Format::Text => {
            let policy = Policy { config: &Config::default(), all: true, strict: false };
            let findings = faults.into_iter().filter_map(|f| policy.judge(f, true)).collect();
            report::text::concise(&check::Report { findings, scope, ..Default::default() })
        }
    }
}
