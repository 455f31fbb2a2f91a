//! Which PRD and which epics each file means. Two products may share the folders, each with its own
//! `FR24` and story 3.1, and a file that could be either's is neither's.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::{EPIC, GOAL, STORY};
use super::place;
use super::plan::{Gist, Plan};
use super::progress::{InSprint, Sprint};
use super::story::Story;
use crate::formats::project::Folder;
use crate::formats::{File, Project};
use crate::index::resolve::{Tie, only};
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::id::{Id, IdKind};
use crate::rules::files::NOTHING_PARSED;
use crate::syntax::wording::mostly_overlap;
use crate::text::markdown::fold;
use crate::text::path::{self, RepoPath};

/// So many PRDs of one folder are tried for an epics file.
const MOST_PRDS: usize = 32;

#[derive(Default)]
pub struct Product<'a> {
    pub name: &'a str,
    /// Its PRDs and epics files. The parts of a split PRD come before the whole, which they outlive.
    pub plans: Vec<(&'a File, &'a Plan)>,
    pub documents: Vec<&'a File>,
    /// The PRD of another product, from which its epics were made too.
    shared_prd: Vec<(&'a File, &'a Plan)>,
    /// Its epics may be from any of several PRDs.
    is_unpaired: bool,
}

pub fn of<'a>(project: &Project, folder: &Folder<'a>) -> Vec<Product<'a>> {
    let is_note =
        |file: &File| place::chief_prd(file.path()).is_some_and(|prd| project.file(&prd).is_some());
    let plans = folder.files.iter().filter_map(|&file| Some((file, file.detail::<Plan>()?)));
    let plans: Vec<_> = plans.filter(|(file, plan)| !(plan.is_prd && is_note(file))).collect();
    let have_one_name = |is_prd| {
        let of_kind = plans.iter().filter(|(_, plan)| plan.is_prd == is_prd);
        of_kind.map(|(_, plan)| &plan.product).all_equal()
    };
    let is_one = have_one_name(true) && have_one_name(false);
    let mut products: BTreeMap<&str, Product> = BTreeMap::new();
    for (document, plan) in plans {
        let name = if is_one { "" } else { plan.product.as_str() };
        let product =
            products.entry(name).or_insert_with(|| Product { name, ..Product::default() });
        product.plans.push((document, plan));
        product.documents.push(document);
    }
    let mut products: Vec<_> = products.into_values().collect();
    for product in &mut products {
        product.plans.sort_by_key(|(plan, _)| !place::is_shard(plan.path()));
    }
    pair(project, &mut products);
    let is_single = products.len() <= 1;
    let mut titles: FxHashMap<&Id, Vec<(usize, &str)>> = FxHashMap::default();
    for (index, product) in products.iter().enumerate().filter(|_| !is_single) {
        let definitions = product.plans.iter().flat_map(|(plan, _)| &plan.definitions);
        definitions.for_each(|own| titles.entry(&own.id).or_default().push((index, &own.text)));
    }
    let mut strays = Product::default();
    for &document in folder.files.iter().filter(|document| document.detail::<Plan>().is_none()) {
        let by_title = |story: &Story| {
            let mut namesakes = titles.get(&story.id)?.iter();
            namesakes.find(|(_, title)| is_same_title(title, &story.title)).map(|own| own.0)
        };
        let by_path = || {
            let named = products.iter().enumerate().filter(|(_, own)| {
                !own.name.is_empty() && document.path()[folder.path.len()..].contains(own.name)
            });
            named.max_by_key(|(_, own)| own.name.len()).map(|(index, _)| index)
        };
        let index =
            if is_single { Some(0) } else { document.detail().map_or_else(by_path, by_title) };
        let product = index.and_then(|index| products.get_mut(index)).unwrap_or(&mut strays);
        product.documents.push(document);
    }
    products.extend((!strays.documents.is_empty()).then_some(strays));
    products
}

/// Joins the epics that share their name with no PRD to the PRD that they were made from.
fn pair(project: &Project, products: &mut Vec<Product>) {
    let is_copy = |prd: &File| project.links.copies.contains_key(prd.path());
    let with_prd =
        (0..products.len()).filter(|&at| products[at].files(true).any(|prd| !is_copy(prd)));
    let with_prd: Vec<_> = with_prd.take(MOST_PRDS).collect();
    for at in 0..products.len() {
        let epics = &products[at];
        if with_prd.is_empty() || epics.files(true).next().is_some() {
            continue;
        }
        let restated: Vec<_> = epics.plans.iter().flat_map(|(_, plan)| &plan.gists).collect();
        let mut written = FxHashSet::default();
        for file in epics.files(false) {
            written.extend(file.paths.iter().flat_map(|word| path::readings(file.path(), word)));
        }
        let is_named =
            |&other: &usize| products[other].files(true).any(|prd| written.contains(&**prd.path()));
        // Epics often name a PRD and number their own requirements, so what they list again decides.
        let fits = |&other: &usize| is_restated(project, &products[other], &restated);
        let fitting = with_prd.iter().copied().filter(fits);
        match only(fitting.clone()).or_else(|| only(fitting.filter(is_named))) {
            Some(other) if products[other].files(false).next().is_none() => {
                let Product { plans, documents, .. } = std::mem::take(&mut products[at]);
                products[other].plans.extend(plans);
                products[other].documents.extend(documents);
            }
            Some(other) => products[at].shared_prd = products[other].prds().collect(),
            None => products[at].is_unpaired = with_prd.len() > 1,
        }
    }
    products.retain(|product| !product.plans.is_empty());
}

/// Whether the product's PRD has half of these requirements, under their numbers or word for word.
fn is_restated(project: &Project, product: &Product, restated: &[&Gist]) -> bool {
    let gists = || product.prds().flat_map(|(_, plan)| &plan.gists);
    let texts: FxHashSet<_> = gists().map(|own| &own.folded).collect();
    let by_id: FxHashMap<_, _> = gists().rev().map(|own| (&own.id, own)).collect();
    let scopes: Vec<_> = product.files(true).filter_map(|prd| project.scope(prd.path())).collect();
    let has = |copy: &&&Gist| {
        let numbered = scopes.iter().filter_map(|prd| by_id.get(prd.known().find(&copy.id)?));
        texts.contains(&copy.folded)
            || numbered.flat_map(|own| &own.words).any(|own| mostly_overlap(own, &copy.words[0]))
    };
    2 * restated.iter().filter(has).count() >= restated.len()
}

/// A story's file often shortens or extends the title that its epic gave it.
fn is_same_title(one: &str, other: &str) -> bool {
    let (one, other) = (fold(one), fold(other));
    let [one, other] = [&one, &other].map(|title| title.split(' ').collect::<FxHashSet<_>>());
    2 * one.intersection(&other).count() > one.len().min(other.len())
}

impl<'a> Product<'a> {
    fn prds(&self) -> impl DoubleEndedIterator<Item = (&'a File, &'a Plan)> {
        self.plans.iter().copied().filter(|(_, plan)| plan.is_prd)
    }

    /// Its PRDs, or its epics files.
    pub fn files(&self, is_prd: bool) -> impl Iterator<Item = &'a File> {
        self.plans.iter().filter(move |(_, plan)| plan.is_prd == is_prd).map(|(file, _)| *file)
    }

    /// Says so when the requirements that its epics cite are checked against no PRD.
    pub fn unpaired(&self) -> Option<Finding> {
        let (epics, first) = self.files(false).filter(|_| self.is_unpaired).find_map(|file| {
            let mut cited = file.references.iter().map(|own| &own.citation.first);
            Some((file, cited.find(|own| own.id.kind() == IdKind::Requirement)?))
        })?;
        let message = "these epics may be from any of several PRDs, so the requirements that they cite are not checked";
        let help = "name the PRD's path under `inputDocuments`, or name the files `prd-X.md` and `epics-X.md`";
        Some(NOTHING_PARSED.at(epics.source.at(first.span), message).subject("product").help(help))
    }

    pub fn stories(&self) -> impl Iterator<Item = (&'a Document, &'a Story)> {
        self.documents.iter().filter_map(|&document| Some((&**document, document.detail()?)))
    }

    /// A story's criteria are its own, and so is what a plan defines itself. Otherwise requirements
    /// are the PRD's, stories the epics', and capabilities those of the nearest of `specs`, by folder.
    pub fn ties(&self, specs: &BTreeMap<&str, &RepoPath>) -> Vec<(RepoPath, Vec<Tie>)> {
        let is_requirement: fn(IdKind) -> bool = |kind| kind == IdKind::Requirement || kind == GOAL;
        let is_story: fn(IdKind) -> bool = |kind| kind == STORY || kind == EPIC;
        let order =
            [(true, is_requirement), (false, is_requirement), (false, is_story), (true, is_story)];
        let to_plans = order.into_iter().flat_map(|(is_prd, covers)| {
            let plans = self.plans.iter().chain(&self.shared_prd);
            let plans = plans.filter(move |(_, plan)| plan.is_prd == is_prd);
            plans.map(move |(document, _)| Tie { covers, ..Tie::to(document.path()) })
        });
        let to_plans: Vec<_> = to_plans.collect();
        let ties = |file: &&File| {
            let to_itself = |covers| Tie { covers, ..Tie::to(file.path()) };
            let as_plan = file.detail::<Plan>().map(|_| to_itself(|_| true));
            let as_story =
                file.detail::<Story>().map(|_| to_itself(|own| own == IdKind::Criterion));
            let spec = path::ancestors(file.path()).find_map(|folder| specs.get(folder));
            let spec = spec.or(only(specs.values()));
            let spec = spec.map(|spec| Tie { covers: is_requirement, ..Tie::to(spec) });
            let ties = as_plan.or(as_story).into_iter().chain(to_plans.iter().cloned()).chain(spec);
            (file.path().clone(), ties.collect())
        };
        self.documents.iter().map(ties).collect()
    }
}

/// The entries of a folder's `sprint-status.yaml`.
#[derive(Default)]
pub struct Sprints<'a> {
    by_key: FxHashMap<&'a str, InSprint<'a>>,
    /// `None` where a number comes twice.
    by_story: FxHashMap<&'a Id, Option<InSprint<'a>>>,
}

impl<'a> Sprints<'a> {
    /// Among several products, a number alone does not say whose story it is.
    pub fn of(folder: &Folder<'a>, products: usize) -> Self {
        let mut all = Self::default();
        for &file in &folder.files {
            for entry in file.detail::<Sprint>().iter().flat_map(|sprint| &sprint.0) {
                let status = (&**file, &entry.declared);
                all.by_key.insert(&entry.key, status);
                let by_number = (products == 1).then_some(status);
                all.by_story.entry(&entry.story).and_modify(|own| *own = None).or_insert(by_number);
            }
        }
        all
    }

    /// A story's entry: by the name of its file if it has one, or else by its number.
    pub fn entry(&self, file: Option<&Document>, story: &Id) -> Option<InSprint<'a>> {
        let named = file
            .and_then(|file| self.by_key.get(path::stem(file.path()).trim_start_matches("spec-")));
        named.copied().or_else(|| *self.by_story.get(story)?)
    }
}
