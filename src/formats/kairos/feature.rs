//! A feature's folder: its files, seen together.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::criteria::Criterion;
use super::mapping::{MappedCoverage, MappedCriterion};
use super::phase::Effort;
use super::place::{FileKind, KairosPath};
use super::requirements::Requirements;
use super::slices::Slices;
use super::{Artifact, FrontMatter, KairosFile, Ledger, LedgerFile, Phase, Variant};
use crate::formats::{File, Project};
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::id::Id;
use crate::text::path;
use crate::text::vocabulary::Vocabulary;

pub struct Feature<'a> {
    /// `.kairos` itself for the files that belong to no feature.
    pub folder: &'a str,
    pub documents: Vec<&'a File>,
    citable: OnceCell<Option<BTreeSet<Id>>>,
}

pub fn features<'a>(files: impl IntoIterator<Item = &'a File>) -> Vec<Feature<'a>> {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files.into_iter().filter(|file| *file.kind == super::KAIROS) {
        folders.entry(file.folder().unwrap_or_default()).or_default().push(file);
    }
    let feature = |(folder, documents)| Feature { folder, documents, citable: OnceCell::new() };
    folders.into_iter().map(feature).collect()
}

impl<'a> Feature<'a> {
    /// The feature that is this scope of `project`.
    pub fn of(project: &'a Project, scope: &Scope) -> Option<Self> {
        features(scope.documents.iter().filter_map(|document| project.file(document.path()))).pop()
    }

    pub fn name(&self) -> &'a str {
        path::file_name(self.folder)
    }

    /// Otherwise it is `.kairos` itself.
    pub fn has_own_folder(&self) -> bool {
        self.name() != super::FOLDER
    }

    pub fn files(&self) -> impl Iterator<Item = (&'a Document, &'a KairosFile)> {
        self.documents.iter().filter_map(|&file| Some((&**file, file.detail()?)))
    }

    fn all_artifacts(&self) -> impl Iterator<Item = (&'a Document, &'a Artifact)> {
        self.files().filter_map(|(document, file)| Some((document, file.artifact()?)))
    }

    /// Those of the current run.
    pub fn artifacts(&self) -> impl Iterator<Item = (&'a Document, &'a Artifact)> {
        self.all_artifacts().filter(|(_, artifact)| artifact.archived.is_none())
    }

    pub fn artifact(&self, phase: Phase, variant: Variant) -> Option<(&'a Document, &'a Artifact)> {
        self.artifacts().find(|(_, own)| own.phase == phase && own.variant == variant)
    }

    pub fn requirements(&self) -> Option<(&'a Document, &'a Requirements)> {
        let (document, artifact) = self.artifact(Phase::Requirements, Variant::Current)?;
        Some((document, artifact.requirements.as_ref()?))
    }

    /// The requirements of each run, oldest first.
    pub fn runs(&self) -> Vec<(&'a Document, &'a Requirements)> {
        self.all_artifacts()
            .filter(|(_, artifact)| artifact.variant == Variant::Current)
            .sorted_by_key(|(_, artifact)| artifact.archived.unwrap_or(u32::MAX))
            .filter_map(|(document, artifact)| Some((document, artifact.requirements.as_ref()?)))
            .collect()
    }

    /// The Slices table of each run that has one, newest first.
    pub fn slices(&self) -> Vec<&'a Slices> {
        self.runs().iter().rev().filter_map(|(_, own)| own.slices.as_ref()).collect()
    }

    /// The criteria of every run, with the newest text of each.
    pub fn criteria(&self) -> BTreeMap<&'a Id, &'a Criterion> {
        let all = self.runs().into_iter().flat_map(|(_, requirements)| &requirements.criteria);
        all.map(|criterion| (&criterion.definition.id, criterion)).collect()
    }

    pub fn criterion_ids(&self) -> BTreeSet<Id> {
        self.criteria().into_keys().cloned().collect()
    }

    /// The mapping's rows for each of the `known` criteria, and their file. A recheck is newer than its base file.
    pub fn mapped(
        &self,
        known: &'a BTreeSet<Id>,
    ) -> BTreeMap<&'a Id, (&'a Document, Vec<&'a MappedCriterion>)> {
        let mut mapped = BTreeMap::new();
        for variant in [Variant::Current, Variant::Recheck] {
            let Some((document, tests)) = self.artifact(Phase::Tests, variant) else { continue };
            let rows = tests.mapping.iter().flat_map(|mapping| mapping.by_criterion(known));
            mapped.extend(rows.map(|(id, rows)| (id, (document, rows))));
        }
        mapped
    }

    /// The criteria and use cases that citations resolve against. `None` when that cannot be told:
    /// the requirements are gone, are damaged, or build on those of another folder.
    pub fn citable(&self) -> Option<&BTreeSet<Id>> {
        let is_requirements =
            |place: KairosPath| matches!(place.file, FileKind::Artifact(Phase::Requirements, _));
        let work_out = || {
            let mut unreadable = self.documents.iter().filter(|file| !file.is_readable());
            let damaged = unreadable.any(|f| KairosPath::of(f.path()).is_some_and(is_requirements));
            let borrows = self.run().and_then(|run| run.word("analysis_ref")).is_some_and(is_set);
            let runs: Vec<_> = self.runs().into_iter().map(|(_, run)| run).collect();
            let numbered = runs.iter().any(|r| r.has("success criteria") || !r.criteria.is_empty());
            let legacy = runs.iter().any(|run| run.legacy);
            let ids = runs.iter().flat_map(|run| run.definitions()).map(|own| own.id.clone());
            (numbered && !damaged && !borrows && !legacy).then(|| ids.collect())
        };
        self.citable.get_or_init(work_out).as_ref()
    }

    pub fn ledgers(&self) -> impl Iterator<Item = (&'a Document, &'a LedgerFile)> {
        self.files().filter_map(|(document, file)| Some((document, file.ledger()?)))
    }

    pub fn ledger(&self, ledger: Ledger) -> Option<&'a LedgerFile> {
        self.ledgers().map(|(_, file)| file).find(|file| file.ledger == ledger)
    }

    /// A ledger that other files can be judged by.
    pub fn complete_ledger(&self, ledger: Ledger) -> Option<&'a LedgerFile> {
        let (document, file) = self.ledgers().find(|(_, file)| file.ledger == ledger)?;
        (document.is_readable() && file.is_complete()).then_some(file)
    }

    fn run(&self) -> Option<&'a FrontMatter> {
        self.files()
            .find_map(|(_, file)| if let KairosFile::Run(run) = file { Some(run) } else { None })
    }

    pub fn effort(&self) -> Option<Effort> {
        let assessed = || self.artifact(Phase::Impact, Variant::Current)?.1.front.word("effort");
        Effort::parse(self.run().and_then(|run| run.word("effort")).or_else(assessed)?)
    }

    /// Whether it holds anything that came with KAIROS 9 or later, as slices did. No file records its version.
    pub fn knows_slices(&self) -> bool {
        const FIELDS: [&str; 5] =
            ["size", "domains", "contract_change", "tests_written", "delivery"];
        let is_recent = |front: &FrontMatter| FIELDS.iter().any(|name| front.get(name).is_some());
        self.run().is_some_and(is_recent)
            || self.artifacts().any(|(_, artifact)| {
                let mut mapped = artifact.mapping.iter().flat_map(|mapping| &mapping.rows);
                is_recent(&artifact.front)
                    || mapped.any(|row| row.coverage == MappedCoverage::Later)
                    || artifact.requirements.as_ref().is_some_and(|own| own.has("scope contract"))
            })
    }

    /// An agent or a gate is at work, so the artifacts and the ledgers may rightly disagree.
    pub fn is_in_flight(&self) -> bool {
        let fields = ["in_flight", "gate_pending"].into_iter();
        fields.filter_map(|name| self.run()?.get(name)).any(|node| {
            node.as_scalar().is_some_and(is_set)
                || node.as_list().is_some_and(|list| !list.is_empty())
                || !node.entries().is_empty()
        })
    }
}

fn is_set(value: &str) -> bool {
    !matches!(value, "" | "-" | "—" | "none")
}
