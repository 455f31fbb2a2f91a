//! A check from end to end: snapshots, parsing, rules, policy.

mod base;
mod code;
mod extent;
pub mod ignored;
mod report;

pub use crate::model::rule::Outcome;
pub use report::{Check, Guarded, Report, Summary, skipped_note};

use crate::engine::code::authors::LACKS_HISTORY;
use crate::engine::config::Config;
use crate::engine::history::GitHistory;
use crate::engine::load::Loader;
use crate::engine::policy::{Judged, Policy};
use crate::engine::proof::Reports;
use crate::engine::snapshot::Snapshot;
use crate::engine::status::Status;
use crate::engine::subject::{Subject, Target};
use crate::engine::{follow_on, out_of_sight};
use crate::error::{Error, Result};
use crate::formats::project::{Base, Change};
use crate::formats::{FORMATS, PLACES, Project};
use crate::git::{Origin, Workspace, short};
use crate::index::history::Timeline;
use crate::index::revisions::{Context, Lineage, Moves};
use crate::model::document::Document;
use crate::model::finding::{Finding, Raised};
use crate::stability;
use crate::stability::rules::HISTORY_INCOMPLETE;
use crate::text::{path, prose};
use extent::Workload;
use ignored::Ignored;

#[derive(Debug, Default)]
pub struct Request {
    pub target: Target,
    pub base: Option<String>,
    pub all: bool,
    pub strict: bool,
    /// Only findings at or below these paths are reported. Empty for all.
    pub paths: Vec<String>,
    /// The caller wants the documents even when the change touches none.
    pub thorough: bool,
    pub interest: Interest,
}

/// Which findings of the work tree the caller will look at. The others may be left out.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Interest {
    #[default]
    All,
    New,
    /// The new ones that block. Test results are not read.
    Blocking,
}

pub struct Run {
    pub subject: Subject,
    pub lineage: Lineage,
    pub head: Project,
    pub bases: Vec<Base>,
    pub report: Report,
    /// The findings that the configuration waives or turns off.
    pub suppressed: Vec<Finding>,
    pub reports: Reports,
}

/// What a check found, before anything is written.
struct Analysis {
    run: Run,
    findings: Vec<Judged>,
    notes: Vec<String>,
    /// Why the rules that need history could not run in full.
    gap: Option<&'static str>,
    ignored: Option<Ignored>,
}

/// Analyses the subject, and records in the journal what passed.
pub fn run(loader: &Loader, request: &Request) -> Result<Run> {
    let workspace = loader.workspace;
    let mut run = Run::start(workspace, request)?;
    let (all, staged) = match run.extent(loader, request)? {
        Workload::Nothing => {
            run.report.scope = "The staged changes touch no artifact".into();
            return Ok(run);
        }
        Workload::Staged(tests) => (false, Some(tests)),
        Workload::NewFindings => (false, None),
        Workload::AllFindings => (true, None),
    };
    // The reports on disk are older than a commit that is being made.
    if staged.is_none() || request.thorough {
        run.reports = Reports::read(loader, &run.subject.config)?;
    }
    let Analysis { mut run, mut findings, mut notes, gap, mut ignored } =
        analyse(run, loader, request, all, staged.as_deref())?;
    if let Some((ignored, base)) = ignored.as_mut().zip(run.bases.first()) {
        let policy = Policy { config: &run.subject.config, all, strict: request.strict };
        let unrecorded = ignored.settle(&run.head, base, &mut findings, &mut notes);
        findings.extend(unrecorded.and_then(|finding| policy.judge(finding, true)));
    }
    run.report = Report { notes, ..run.report(findings, gap, request) };
    Ok(run)
}

/// The subject with all its code, and its bases. No rule is run, and nothing is written.
pub fn load(loader: &Loader, request: &Request) -> Result<Run> {
    let mut run = Run::start(loader.workspace, request)?;
    load_revisions(&mut run, loader)?;
    crate::engine::code::attach(loader, &run.subject, &mut run.head, &run.bases)?;
    run.refuse_unmatched(&request.paths)?;
    run.reports = Reports::read(loader, &run.subject.config)?;
    Ok(run)
}

fn load_revisions(run: &mut Run, loader: &Loader) -> Result<(Snapshot, Option<Ignored>)> {
    let workspace = loader.workspace;
    let snapshot = run.subject.snapshot(workspace)?;
    run.head = loader.load(&snapshot)?;
    run.subject.config.waivers.bind(&run.head);
    let mut ignored = Ignored::open(workspace, &snapshot, &run.subject.config)?;
    let mut commits: Vec<_> = run.lineage.bases.iter().copied().map(Some).collect();
    if commits.is_empty() && ignored.is_some() {
        commits.push(None);
    }
    let load = |commit| {
        let mut earlier = run.subject.base_snapshot(workspace, commit)?;
        match &mut ignored {
            Some(ignored) => ignored.base(loader, commit, &mut earlier, &run.head),
            None => Ok(base::of(commit, loader.load(&earlier)?, &run.head)),
        }
    };
    run.bases = run.head.preparing(|| commits.into_iter().map(load).collect::<Result<_>>())?;
    Ok((snapshot, ignored))
}

/// Writes nothing. With `all`, existing findings count too.
fn analyse(
    mut run: Run,
    loader: &Loader,
    request: &Request,
    all: bool,
    staged: Option<&[String]>,
) -> Result<Analysis> {
    let workspace = loader.workspace;
    let (snapshot, ignored) = load_revisions(&mut run, loader)?;
    run.attach_code(loader, request, staged)?;
    run.refuse_unmatched(&request.paths)?;

    let config = &run.subject.config;
    let mut findings = base::findings(&run.head, &run.bases, &workspace.cache)?;
    findings.extend(run.code_findings(loader, request, all)?);
    let cx = Context {
        index: &run.head,
        bases: run.bases.iter().map(Base::view).collect(),
        lineage: &run.lineage,
        settings: config,
        changed_only: !all
            && (run.subject.origin == Origin::Index || request.interest != Interest::All),
    };
    let history = GitHistory { loader, config, journal: ignored.as_ref().map(Ignored::journal) };
    let mut found = Change { cx: &cx, head: &run.head, bases: &run.bases, history: &history }
        .check(&mut findings)?;
    found.extend(out_of_sight::check(&cx, workspace, run.subject.origin)?);
    follow_on::merge(&mut findings, found, config);

    let policy = Policy { config, all, strict: request.strict };
    let raised = || findings.iter().map(|raised| &raised.finding);
    run.suppressed = raised().filter(|finding| policy.suppresses(finding)).cloned().collect();
    let gap = gap(workspace, raised());
    let findings = run.judge(workspace, findings, policy)?;
    let notes = snapshot
        .ignored_note()
        .into_iter()
        .chain(run.reports.notes())
        .chain(run.head.code().lacks_history.then(|| LACKS_HISTORY.into()))
        .collect();
    Ok(Analysis { run, findings, notes, gap, ignored })
}

/// The rules that need history cannot be said to pass without all of it.
fn gap<'a>(
    workspace: &Workspace,
    mut findings: impl Iterator<Item = &'a Finding>,
) -> Option<&'static str> {
    if workspace.git().is_none() {
        return Some("outside git there is no history to compare with");
    }
    let is_cut = findings.any(|finding| *finding.rule == HISTORY_INCOMPLETE);
    is_cut.then_some("some history is not in this clone")
}

impl Run {
    fn start(workspace: &Workspace, request: &Request) -> Result<Self> {
        let subject = Subject::find(workspace, &request.target)?;
        let lineage = subject.lineage(workspace, request.base.as_deref())?;
        let (head, bases, report, suppressed, reports) = Default::default();
        Ok(Self { subject, lineage, head, bases, report, suppressed, reports })
    }

    fn refuse_unmatched(&self, paths: &[String]) -> Result<()> {
        let known = || {
            self.head
                .documents()
                .map(Document::path)
                .chain(crate::engine::code::citing(&self.head))
                .chain(self.subject.config.sources.iter().map(|s| &s.path))
        };
        let unmatched = paths
            .iter()
            .find(|wanted| !wanted.is_empty() && !known().any(|p| path::is_within(p, wanted)));
        let Some(wanted) = unmatched else { return Ok(()) };
        let error = Error::new(format!("{wanted} matches no artifact in {}", self.subject));
        Err(
            match prose::nearest(
                wanted,
                known().flat_map(|p| [&**p, path::parent(p)]).filter(|p| !p.is_empty()),
            ) {
                Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
                None => error.help(format_args!("reqgate reads {}", PLACES)),
            },
        )
    }

    fn judge(
        &self,
        workspace: &Workspace,
        findings: Vec<Raised>,
        policy: Policy,
    ) -> Result<Vec<Judged>> {
        let config = policy.config;
        let mut findings = findings;
        findings.retain(|raised| !config.excludes(raised.finding.at.path()));
        let unused = policy.unused_waivers(findings.iter().map(|raised| &raised.finding));
        let is_new = !unused.is_empty() && self.config_changed(workspace)?;
        findings.extend(unused.into_iter().map(|finding| Raised { finding, is_new }));
        let mut judged: Vec<_> = findings
            .into_iter()
            .filter_map(|raised| policy.judge(raised.finding, raised.is_new))
            .collect();
        judged.sort_by_cached_key(|Judged { finding, .. }| {
            (finding.at.path().clone(), finding.at.start(), finding.rule.name)
        });
        Ok(judged)
    }

    /// The configuration of the first base. One that is invalid there counts as none.
    pub fn base_config(&self, workspace: &Workspace) -> Result<Config> {
        let (Some(git), Some(&base)) = (workspace.git(), self.lineage.bases.first()) else {
            return Ok(Config::default());
        };
        let tree = git.commit(base)?.tree;
        // Finding a tree's nested files takes a walk of all of it, which the index can spare.
        let is_staged_so = self.subject.commit.is_none()
            && !workspace
                .index()?
                .differences(git, tree)?
                .iter()
                .any(|own| Config::is_file(&own.path));
        let origin = if is_staged_so { Origin::Index } else { Origin::Tree(tree) };
        Ok(Config::read(workspace, origin).unwrap_or_default())
    }

    pub fn config_changed(&self, workspace: &Workspace) -> Result<bool> {
        let lines = |config: &Config| {
            config
                .sources
                .iter()
                .map(|s| (s.path.clone(), s.text.replace('\r', "")))
                .collect::<Vec<_>>()
        };
        Ok(lines(&self.base_config(workspace)?) != lines(&self.subject.config))
    }

    /// The status tables, with stale proofs marked.
    pub fn status(&self, loader: &Loader) -> Result<Status> {
        self.with_timeline(loader, |timeline| Status::of(&self.head, Some(timeline)))
    }

    fn with_timeline<T>(&self, loader: &Loader, read: impl FnOnce(&Timeline) -> T) -> T {
        let history = &GitHistory { loader, config: &self.subject.config, journal: None };
        let unmoved = Moves::default();
        let uncommitted =
            self.bases.first().filter(|base| base.commit.as_ref() == self.lineage.own.first());
        let moves = uncommitted.map_or(&unmoved, |base| &base.moves);
        read(&Timeline { history, tips: &self.lineage.own, moves })
    }

    /// The IDs that were added, reworded, moved and removed since the first base.
    pub fn id_changes(&self) -> Vec<stability::ItemChange> {
        let mut changes = stability::changes(self.bases.first().map(Base::view), &self.head);
        changes
            .extend(FORMATS.iter().flat_map(|own| (own.proposals)(self.bases.first(), &self.head)));
        changes
    }

    /// The documents that were checked, as opposed to those read only because another links to them.
    pub fn documents(&self) -> Vec<&Document> {
        self.head
            .documents()
            .filter(|document| !self.subject.config.excludes(document.path()))
            .collect()
    }

    fn report(&self, mut findings: Vec<Judged>, gap: Option<&str>, request: &Request) -> Report {
        let wanted = |path: &str| {
            request.paths.is_empty()
                || request.paths.iter().any(|folder| path::is_within(path, folder))
        };
        findings.retain(|judged| wanted(judged.finding.at.path()));
        let mut documents = self.documents();
        documents.retain(|document| wanted(document.path()));
        let against = match self.lineage.bases.as_slice() {
            [] => String::new(),
            bases => {
                format!(", against {}", prose::join(bases.iter().map(|&base| short(base)), " and "))
            }
        };
        let mut skipped = self.head.skipped.clone();
        skipped.retain(|file| wanted(&file.path));
        let guarded = Guarded::of(&self.head, &documents);
        let scope = match documents.as_slice() {
            [] => format!("No artifacts in {}. Looked for {}", self.subject, PLACES),
            _ => format!(
                "Read {} in {}{against}{guarded}",
                report::inventory(&documents),
                self.subject
            ),
        };
        let scope = scope + &skipped_note(&skipped);
        let checks = report::checks(&findings, &documents, gap, &self.subject.config);
        Report {
            findings,
            checks,
            scope,
            is_audit: false,
            guarded,
            skipped,
            notes: Vec::new(),
            base: request.base.clone(),
        }
    }
}
