//! A check from end to end: snapshots, parsing, rules, policy.

mod base;
mod code;
mod extent;
pub mod ignored;
mod report;

pub use crate::model::rule::Outcome;
pub use report::{Check, Guarded, Report, Summary, skipped_note};

use std::sync::Arc;

use crate::text::source::Source;
use itertools::Itertools;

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
use crate::git::{Origin, StagedPath, Workspace, short};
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

/// Analyses the subject, and records in the journal what passed.
pub fn run(loader: &Loader, request: &Request) -> Result<Run> {
    let workspace = loader.workspace;
    let mut run = Run::start(workspace, request)?;
    let (all, staged) = match run.workload(loader, request)? {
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
    let (snapshot, mut ignored) = run.load_revisions(loader)?;
    run.attach_code(loader, request, staged.as_deref())?;
    run.refuse_unmatched(&request.paths)?;
    let raised = run.findings(loader, request, all, ignored.as_ref())?;

    let policy = Policy { config: &run.subject.config, all, strict: request.strict };
    let found = || raised.iter().map(|raised| &raised.finding);
    run.suppressed = found().filter(|finding| policy.suppresses(finding)).cloned().collect();
    // The rules that need history cannot be said to pass without all of it.
    let is_cut = found().any(|finding| *finding.rule == HISTORY_INCOMPLETE);
    let gap = match workspace.git() {
        Some(_) => is_cut.then_some("some history is not in this clone"),
        None => Some("outside git there is no history to compare with"),
    };
    let mut findings = run.judge(workspace, raised, policy)?;
    let mut notes = Vec::from_iter(snapshot.ignored_note());
    notes.extend(run.reports.notes());
    notes.extend(run.head.code().lacks_history.then(|| LACKS_HISTORY.into()));
    if let Some((ignored, base)) = ignored.as_mut().zip(run.bases.first()) {
        let unrecorded = ignored.settle(&run.head, base, &mut findings, &mut notes);
        findings.extend(unrecorded.and_then(|finding| policy.judge(finding, true)));
    }
    run.report = run.report(findings, notes, gap, request);
    Ok(run)
}

/// The subject with all its code, and its bases. No rule is run, and nothing is written.
pub fn load(loader: &Loader, request: &Request) -> Result<Run> {
    let mut run = Run::start(loader.workspace, request)?;
    run.load_revisions(loader)?;
    crate::engine::code::attach(loader, &run.subject, &mut run.head, &run.bases)?;
    run.refuse_unmatched(&request.paths)?;
    run.reports = Reports::read(loader, &run.subject.config)?;
    Ok(run)
}

/// Whether `file` is at or below one of the paths from the command line. With none, every file is.
pub fn is_asked_for(file: &str, paths: &[String]) -> bool {
    paths.is_empty() || paths.iter().any(|own| path::is_within(file, own))
}

impl Run {
    fn start(workspace: &Workspace, request: &Request) -> Result<Self> {
        let subject = Subject::find(workspace, &request.target)?;
        let lineage = subject.lineage(workspace, request.base.as_deref())?;
        let (head, bases, report, suppressed, reports) = Default::default();
        Ok(Self { subject, lineage, head, bases, report, suppressed, reports })
    }

    fn load_revisions(&mut self, loader: &Loader) -> Result<(Snapshot, Option<Ignored>)> {
        let workspace = loader.workspace;
        let snapshot = self.subject.snapshot(workspace)?;
        self.head = loader.load(&snapshot)?;
        self.subject.config.waivers.bind(&self.head);
        let mut ignored = Ignored::open(workspace, &snapshot, &self.subject.config)?;
        let mut commits: Vec<_> = self.lineage.bases.iter().copied().map(Some).collect();
        if commits.is_empty() && ignored.is_some() {
            commits.push(None);
        }
        let load = |commit| {
            let mut earlier = self.subject.base_snapshot(workspace, commit)?;
            match &mut ignored {
                Some(ignored) => ignored.base(loader, commit, &mut earlier, &self.head),
                None => Ok(base::of(commit, loader.load(&earlier)?, &self.head)),
            }
        };
        self.bases =
            self.head.preparing(|| commits.into_iter().map(load).collect::<Result<_>>())?;
        Ok((snapshot, ignored))
    }

    /// Runs every rule. With `all`, the findings that a base has are wanted too.
    fn findings(
        &self,
        loader: &Loader,
        request: &Request,
        all: bool,
        ignored: Option<&Ignored>,
    ) -> Result<Vec<Raised>> {
        let Self { subject: Subject { origin, config, .. }, lineage, head, bases, .. } = self;
        let mut findings = base::findings(head, bases, &loader.workspace.cache)?;
        findings.extend(self.code_findings(loader, request, all)?);
        let cx = &Context {
            index: head,
            bases: bases.iter().map(Base::view).collect(),
            lineage,
            settings: config,
            changed_only: !all && (*origin == Origin::Index || request.interest != Interest::All),
        };
        let history = &GitHistory { loader, config, journal: ignored.map(Ignored::journal) };
        let mut found = Change { cx, head, bases, history }.check(&mut findings)?;
        found.extend(out_of_sight::check(cx, loader.workspace, *origin)?);
        follow_on::merge(&mut findings, found, config);
        Ok(findings)
    }

    fn refuse_unmatched(&self, paths: &[String]) -> Result<()> {
        let configs = self.subject.config.sources.iter().map(|own| &own.path);
        let code = self.head.code().files.iter().map(|(file, _)| &file.source.path);
        let known = self.head.documents().map(Document::path).chain(code).chain(configs);
        let is_known = |wanted| known.clone().any(|own| path::is_within(own, wanted));
        let Some(wanted) = paths.iter().find(|own| !own.is_empty() && !is_known(own)) else {
            return Ok(());
        };
        let error = Error::new(format!("{wanted} matches no artifact in {}", self.subject));
        let places = known.flat_map(|own| [&**own, path::parent(own)]);
        Err(match prose::nearest(wanted, places.filter(|own| !own.is_empty())) {
            Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
            None => error.help(format_args!("reqgate reads {PLACES}")),
        })
    }

    fn judge(
        &self,
        workspace: &Workspace,
        mut findings: Vec<Raised>,
        policy: Policy,
    ) -> Result<Vec<Judged>> {
        findings.retain(|raised| !policy.config.excludes(raised.finding.at.path()));
        let unused = policy.unused_waivers(findings.iter().map(|raised| &raised.finding));
        let is_new = !unused.is_empty() && self.config_changed(workspace)?;
        findings.extend(unused.into_iter().map(|finding| Raised { finding, is_new }));
        let judge = |Raised { finding, is_new }| policy.judge(finding, is_new);
        let mut judged: Vec<_> = findings.into_iter().filter_map(judge).collect();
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
        let is_config = |own: &StagedPath| Config::is_file(&own.path);
        let is_staged_so = self.subject.commit.is_none()
            && !workspace.index()?.differences(git, tree)?.iter().any(is_config);
        let origin = if is_staged_so { Origin::Index } else { Origin::Tree(tree) };
        Ok(Config::read(workspace, origin).unwrap_or_default())
    }

    pub fn config_changed(&self, workspace: &Workspace) -> Result<bool> {
        let lines = |own: &Arc<Source>| (own.path.clone(), own.text.replace('\r', ""));
        let (old, new) = (self.base_config(workspace)?, &self.subject.config);
        Ok(old.sources.iter().map(lines).ne(new.sources.iter().map(lines)))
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
        let base = self.bases.first();
        let mut changes = stability::changes(base.map(Base::view), &self.head);
        changes.extend(FORMATS.iter().flat_map(|own| (own.proposals)(base, &self.head)));
        changes
    }

    /// The documents that were checked, as opposed to those read only because another links to them.
    pub fn documents(&self) -> Vec<&Document> {
        self.head.documents().filter(|own| !self.subject.config.excludes(own.path())).collect()
    }

    /// `gap` says why the rules that need history could not run in full.
    fn report(
        &self,
        mut findings: Vec<Judged>,
        notes: Vec<String>,
        gap: Option<&str>,
        request: &Request,
    ) -> Report {
        let (subject, wanted) = (&self.subject, |path: &str| is_asked_for(path, &request.paths));
        findings.retain(|judged| wanted(judged.finding.at.path()));
        let mut documents = self.documents();
        documents.retain(|document| wanted(document.path()));
        let bases = self.lineage.bases.iter().map(|&base| short(base)).join(" and ");
        let against = if bases.is_empty() { bases } else { format!(", against {bases}") };
        let mut skipped = self.head.skipped.clone();
        skipped.retain(|file| wanted(&file.path));
        let guarded = Guarded::of(&self.head, &documents);
        let scope = match documents.as_slice() {
            [] => format!("No artifacts in {subject}. Looked for {PLACES}"),
            all => format!("Read {} in {subject}{against}{guarded}", report::inventory(all)),
        };
        let scope = scope + &skipped_note(&skipped);
        let checks = report::checks(&findings, &documents, gap, &subject.config);
        let base = request.base.clone();
        Report { findings, checks, scope, is_audit: false, guarded, skipped, notes, base }
    }
}
