//! An audit from end to end: every scope's history, against the citations of today.

use super::check::{Check, Guarded, Outcome, Report, Run, is_asked_for, skipped_note};
use super::code::{self, Extent, Revision};
use super::history::GitHistory;
use super::load::Loader;
use super::policy::Policy;
use super::subject::{Subject, Target};
use crate::error::Result;
use crate::git::Reach;
use crate::index::catalogue::Catalogue;
use crate::index::history::{History, Timeline};
use crate::index::revisions::Lineage;
use crate::index::scope::Scope;
use crate::model::id::Numbering;
use crate::rules::files;
use crate::stability::rules::{CITATION_STALE, HISTORY_INCOMPLETE};
use crate::stability::{audit, moves};
use crate::text::prose::count;

/// Reports the citations at or below `paths`, or all. `progress` is told how many of how many scopes
/// are done.
pub fn run(
    loader: &Loader,
    target: &Target,
    paths: &[String],
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Run> {
    let workspace = loader.workspace;
    let git = workspace.require_git("audit")?;
    let subject = Subject::find(workspace, target)?;
    let mut head = loader.load(&subject.snapshot(workspace)?)?;

    let tips = subject.tips(git)?;
    let last = loader.load(&subject.base_snapshot(workspace, tips.first().copied())?)?;
    let history = &GitHistory { loader, config: &subject.config, journal: None };
    let timeline = Timeline { history, tips: &tips, moves: &moves::between(&last, &head) };

    // A test may cite an ID that its document no longer has.
    let read = |scope: &Scope| {
        history.committed(&timeline.moves.earlier(&scope.path), &tips, Reach::default())
    };
    let pasts = head.scopes.iter().map(read).collect::<Result<Vec<_>>>()?;
    let former = pasts
        .iter()
        .enumerate()
        .flat_map(|(place, past)| past.scopes().into_iter().map(move |(_, old)| (place, old)));
    let mut catalogue = Catalogue::new(&head, &[]);
    catalogue.add_former(&former.collect::<Vec<_>>());
    let code = code::read_with(Revision::new(loader, &subject, &head), &catalogue, Extent::All)?;
    head.index.attach(code);

    let (mut found, mut citations) = (Vec::new(), 0);
    for (done, scope) in head.scopes.iter().enumerate() {
        progress(done, head.scopes.len());
        if scope.numbering() != Numbering::Named {
            let cited = head.current_citations(&scope.path);
            citations += cited.len();
            found.extend(audit::check(scope, &cited, &timeline)?);
        }
    }
    let is_cut = found.iter().any(|finding| *finding.rule == HISTORY_INCOMPLETE);
    for document in head.documents() {
        let mut own = Vec::new();
        files::check(document, &mut own);
        found.extend(own.into_iter().filter(files::hides_citations));
    }
    let is_wanted = |file: &str| !subject.config.excludes(file) && is_asked_for(file, paths);
    found.retain(|finding| is_wanted(finding.at.path()));
    found.sort_by_cached_key(|finding| (finding.at.path().clone(), finding.at.start()));
    let policy = Policy { config: &subject.config, all: true, strict: false };
    let findings: Vec<_> =
        found.into_iter().filter_map(|finding| policy.judge(finding, false)).collect();

    let stale = findings.iter().filter(|judged| *judged.finding.rule == CITATION_STALE);
    let partly = |cause| (Outcome::Warn, format!("could not run in full: {cause}"));
    let (status, detail) = match stale.clone().count() {
        0 if is_cut => partly("some history is not in this clone"),
        0 if !findings.is_empty() => partly("some files were not read"),
        0 => (Outcome::Pass, "no findings".into()),
        n if stale.clone().any(|judged| judged.fails) => (Outcome::Fail, count(n, "line")),
        n => (Outcome::Warn, count(n, "line")),
    };
    let (citations, documents) =
        (count(citations, "citation"), count(head.scopes.len(), "document"));
    let scope = format!("Followed {citations} of {documents} through the history of {subject}");
    let report = Report {
        findings,
        checks: vec![Check { rule: CITATION_STALE.name, status, detail }],
        scope: scope + &skipped_note(&head.skipped),
        is_audit: true,
        guarded: Guarded::of(&head, &head.documents().collect::<Vec<_>>()),
        skipped: head.skipped.clone(),
        ..Report::default()
    };
    let lineage = Lineage { own: tips, ..Lineage::default() };
    let (bases, suppressed, reports) = Default::default();
    Ok(Run { subject, lineage, head, bases, report, suppressed, reports })
}
