//! The edits that give one definition another ID, and take its citations along.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Plan;
use crate::formats::Project;
use crate::index::Cited;
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::finding::Edit;
use crate::model::id::{Citation, Id};
use crate::stability::anchors;
use crate::stability::rewrite::{Rewrite, respell};
use crate::stability::shift::{Shift, names};
use crate::text::markdown::Markdown;
use crate::text::path::RepoPath;
use crate::text::source::{Location, Source};

pub struct Rename<'a> {
    pub old: &'a Id,
    pub new: &'a Id,
    /// Where the ID is defined.
    pub definition: Location,
    /// Every ID of its scope.
    pub known: &'a BTreeSet<Id>,
}

/// How far the new ID is carried.
pub enum RenameReach {
    Definition,
    ItsFile,
    Everywhere,
    /// To the citations at these places. The others may mean a second definition of the ID.
    Only(BTreeSet<(RepoPath, usize)>),
}

/// By file, and then by place.
type Citations = BTreeMap<RepoPath, (Arc<Source>, BTreeMap<usize, Citation>)>;

impl Rename<'_> {
    /// The edits, and what is within their extent but must be left to the user.
    pub fn plan(
        &self,
        project: &Project,
        scope: &Scope,
        extent: RenameReach,
    ) -> (Plan, Vec<Cited>) {
        let mut plan = Plan::default();
        let Location { source, span } = &self.definition;
        let text = respell(source.slice(*span), self.old, self.new);
        plan.add(&[Edit { at: self.definition.clone(), text }]);
        plan.add(anchors::edit(source, *span, self.old, self.new).as_slice());

        let in_its_file = project.get(self.definition.path()).into_iter().flat_map(|own| &own.ids);
        let is_alone = in_its_file.filter(|own| own.id == *self.old).count() <= 1;
        let place = |cited: &Cited| (cited.at.path().clone(), cited.at.span.start);
        let is_reached = |cited: &Cited| match &extent {
            RenameReach::Definition => false,
            _ if is_alone && cited.at.path() == self.definition.path() => {
                cited.at.span != self.definition.span
            }
            RenameReach::Only(places) => places.contains(&place(cited)),
            RenameReach::ItsFile => false,
            RenameReach::Everywhere => true,
        };
        let all = project.citations(&scope.path);
        let resolved = all.iter().filter(|cited| {
            let owner = scope.documents.iter().find(|own| own.path() == cited.at.path());
            owner.is_none_or(|document| self.is_shared(project, document)) && is_reached(cited)
        });
        let (mut edited, mut left): (Vec<_>, _) =
            resolved.cloned().partition(|own| own.is_editable);
        let places: BTreeSet<_> = edited.iter().map(place).collect();
        let mut in_prose = self.mentions(project, scope);
        in_prose.retain(|cited| is_reached(cited) && !places.contains(&place(cited)));
        (if self.is_short() { &mut left } else { &mut edited }).extend(in_prose);
        if let RenameReach::Only(_) = extent {
            left.extend(all.iter().filter(|cited| !is_reached(cited)).cloned());
        }
        left.retain(|cited| names(&cited.citation, self.old));

        let mut files = Citations::new();
        for Cited { citation, at, .. } in edited {
            let (_, citations) =
                files.entry(at.path().clone()).or_insert((at.source, BTreeMap::new()));
            citations.insert(at.span.start, citation);
        }
        let shift = &Shift::of_moves([(self.old.clone(), self.new.clone())]);
        let mut defined = self.known.clone();
        if !matches!(extent, RenameReach::Only(_)) {
            defined.remove(self.old);
        }
        defined.insert(self.new.clone());
        let rewrite = Rewrite::new(shift, &defined, Some(" to "));
        for (source, citations) in files.values() {
            for edit in rewrite.edits(source, &citations.values().collect::<Vec<_>>()) {
                plan.add(&[edit]);
            }
        }
        (plan, left)
    }

    /// `Q1` and `S3` are a quarter and a service too, so prose that has one may not mean the ID.
    fn is_short(&self) -> bool {
        let text = self.old.as_str();
        text.len() <= 3 && text.bytes().filter(u8::is_ascii_alphabetic).count() <= 1
    }

    fn is_shared(&self, project: &Project, document: &Document) -> bool {
        document.path() == self.definition.path()
            || crate::formats::shares(project, document, self.old)
    }

    /// Every ID of this kind in the scope's documents and those written from them, outside code blocks
    /// and comments.
    fn mentions(&self, project: &Project, scope: &Scope) -> Vec<Cited> {
        let borrowers = (project.dependants(&scope.path))
            .filter(|document| document.ids.iter().all(|own| own.id != *self.old));
        let mut found = Vec::new();
        let documents = scope.documents.iter().map(|own| &**own).chain(borrowers);
        for document in documents.filter(|own| self.is_shared(project, own)) {
            let Ok(markdown) = Markdown::parse(&document.source.text) else { continue };
            let texts = markdown.blocks.iter().flat_map(|block| block.texts());
            let citations =
                texts.flat_map(|text| document.kind.scheme.citations(text, text, self.old.kind()));
            // Next to a feature's name, only the resolver can tell whose an ID is.
            let named = document.references.iter().filter(|own| !own.feature.is_empty());
            let named: BTreeSet<_> = named.map(|own| own.citation.first.span).collect();
            for citation in citations.filter(|own| !named.contains(&own.first.span)) {
                let at = document.source.at(citation.first.span);
                let by = "prose that may not mean the ID".into();
                found.push(Cited { citation, at, by, anchor: String::new(), is_editable: true });
            }
        }
        found
    }
}
