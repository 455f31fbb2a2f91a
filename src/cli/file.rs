//! What the commands that take a FILE start from: the work tree, and that file's scope in it.

use std::collections::BTreeSet;
use std::path::Path;

use super::input::locate;
use crate::engine::code;
use crate::engine::history::{GitHistory, open_journal};
use crate::engine::load::Loader;
use crate::engine::subject::{Subject, Target};
use crate::error::{Error, Result};
use crate::formats;
use crate::formats::Project;
use crate::git::Journal;
use crate::index::revisions::Moves;
use crate::index::scope::{Item, Scope};
use crate::model::id::{Id, IdKind, Numbering};
use crate::stability::id_log::IdLog;
use crate::stability::{duplicate, moves};
use crate::text::path::{self, RepoPath};
use crate::text::source::Location;

pub struct OpenedDocument<'a> {
    loader: &'a Loader<'a>,
    pub path: String,
    pub project: Project,
    pub journal: Option<Journal>,
    pub subject: Subject,
}

/// An ID from the command line, as the scope's documents would have it.
pub fn parse_id(scope: &Scope, text: &str) -> Result<Id> {
    let own = scope.documents.iter().flat_map(|document| &document.ids).map(|own| &own.id);
    let parsed = scope.documents.first().and_then(|first| first.kind.scheme.parse_any_case(text));
    // Its kind may depend on where it is defined.
    let is_meant = |id: &&Id| {
        parsed.as_ref().map_or(id.as_str().eq_ignore_ascii_case(text), |parsed| parsed == *id)
    };
    let written_so = || own.clone().filter(|id| id.as_str().eq_ignore_ascii_case(text));
    let sole = written_so().next().filter(|first| written_so().all(|other| other == *first));
    let named =
        || (scope.numbering() == Numbering::Named).then(|| Id::new(text, IdKind::Requirement));
    own.clone().find(is_meant).or(sole).cloned().or(parsed).or_else(named).ok_or_else(|| {
        let example = own.clone().next().map_or("AC-3, REQ-002 or C4".into(), Id::to_string);
        Error::new(format!("{text} is not an ID")).help(format_args!("write one such as {example}"))
    })
}

impl<'a> OpenedDocument<'a> {
    pub fn new(loader: &'a Loader<'a>, file: &Path) -> Result<Self> {
        let workspace = loader.workspace;
        let subject = Subject::find(workspace, &Target::WorkTree)?;
        let project = loader.load(&subject.snapshot(workspace)?)?;
        let journal =
            workspace.git().filter(|git| Journal::exists(git)).map(open_journal).transpose()?;
        Ok(Self { loader, path: locate(workspace, file)?, project, journal, subject })
    }

    /// With the citations in source files too.
    pub fn with_code(mut self) -> Result<Self> {
        code::attach(self.loader, &self.subject, &mut self.project, &[])?;
        Ok(self)
    }

    /// The file's scope, or that of a feature's folder. A file may be in two, its own and its
    /// feature's: then `about`, an ID or a series, tells which is meant.
    pub fn scope(&self, about: Option<&str>) -> Result<Scope> {
        let read = self.project.get(&self.path).and_then(|document| document.folder());
        let folder = read.map(String::from).or_else(|| formats::folder_of(&self.path));
        let folder = folder.as_deref().unwrap_or(&self.path);
        let own = self.project.shared_documents();
        let own = own.filter(|own| **own.path() == *self.path || own.folder() == Some(folder));
        let mut scopes = Scope::all(own);
        let is_about =
            |id: &Id| about.is_none_or(|about| about.to_uppercase().starts_with(id.family()));
        let local =
            scopes.iter().position(|own| *own.path == *self.path && own.ids().any(is_about));
        scopes.truncate(local.map_or(usize::MAX, |place| place + 1));
        let scope = scopes.pop().ok_or_else(|| {
            let paths = self.project.documents().map(|document| &**document.path());
            Error::new(format!("{} is not a document that reqgate reads", self.path))
                .suggesting(crate::text::prose::nearest(&self.path, paths))
        })?;
        match scope.documents.iter().find(|document| {
            path::is_within(document.path(), &self.path)
                && !document.is_readable()
                && document.conflicts.is_empty()
        }) {
            Some(unread) => Err(Error::new(format!("{} cannot be read", unread.path()))
                .help("`reqgate check` says why")),
            None => Ok(scope),
        }
    }

    /// Where the citations stand that mean this definition, of an ID that has two.
    pub fn citations_meaning(
        &self,
        scope: &Scope,
        definition: &Location,
    ) -> Result<BTreeSet<(RepoPath, usize)>> {
        let is_it = |item: &Item| {
            item.at().path() == definition.path() && item.at().span == definition.span
        };
        let Some((git, item)) = self.loader.workspace.git().zip(scope.items().find(is_it)) else {
            return Ok(BTreeSet::new());
        };
        let history =
            GitHistory { loader: self.loader, config: &self.subject.config, journal: None };
        let citations = self.project.citations(&scope.path).iter();
        let citations = citations.filter(|cited| cited.citation.covers(item.id()));
        let found =
            duplicate::citations_of(&history, &self.subject.tips(git)?, scope, item, citations)?;
        Ok(found.iter().map(|cited| (cited.at.path().clone(), cited.at.span.start)).collect())
    }

    /// The scope's history, with that of every branch when `everywhere`.
    pub fn id_log(&self, scope: &Scope, everywhere: bool) -> Result<IdLog> {
        let Self { loader, subject, journal, .. } = self;
        let history = GitHistory { loader, config: &subject.config, journal: journal.as_ref() };
        // The file may have been moved since the last commit or recording.
        let (mut tips, mut moves) = (Vec::new(), Moves::default());
        if let Some(git) = loader.workspace.git() {
            tips = subject.tips(git)?;
            let mut last = subject.base_snapshot(loader.workspace, tips.first().copied())?;
            last.lay(&journal.as_ref().map(Journal::files).transpose()?.unwrap_or_default());
            moves = moves::between(&loader.load(&last)?.index, &self.project);
        }
        let path = moves.earlier(&scope.path);
        let id_log = IdLog::read(&history, &path, &tips)?;
        let id_log = if everywhere { id_log.with_branches(&history, &path)? } else { id_log };
        id_log.warning().iter().for_each(|warning| super::output::aside(warning));
        Ok(id_log)
    }
}
