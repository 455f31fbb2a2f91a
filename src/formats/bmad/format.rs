//! BMAD, as a format.

use std::sync::Arc;

use itertools::Itertools;

use super::ids::{PLAN_SCHEME, STORY_SCHEME};
use super::plan::{self, Plan};
use super::products::{self, Product, Sprints};
use super::{copies, place, progress, status, story};
use crate::error::Result;
use crate::formats::format::{Format, Input, Reading};
use crate::formats::{File, Project};
use crate::index::history::Timeline;
use crate::model::finding::Finding;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::model::status::StatusTable;
use crate::model::task::Claim;
use crate::text::path;

pub static PLAN: Kind = Kind::new("bmad", "BMAD file", Ids::Stable, &PLAN_SCHEME).following();
pub static STORY_FILE: Kind =
    Kind::new("bmad", "BMAD file", Ids::Stable, &STORY_SCHEME).following();
pub static PAGE: Kind = Kind::new("bmad", "BMAD file", Ids::None, &PLAN_SCHEME).following();

pub static FORMAT: Format = Format {
    chapter: Chapter { heading: "BMAD", rules: &[&progress::STORY_STATUS] },
    kinds: &[&PLAN, &STORY_FILE, &PAGE],
    status_key: Some("bmad"),
    classify,
    read: |input| Ok(read(input).map(Reading::Sure)),
    link,
    check,
    check_change: plan::block_new_repeats,
    claims,
    status,
    ..Format::PLAIN
};

/// A file that is named as a PRD is classified as any PRD is, and offered here first.
fn classify(path: &str) -> Option<Classification> {
    let is_placed = place::is_output(path) || place::is_named_as_story(path);
    let reason = if is_placed { Reason::Likely } else { Reason::Possible };
    let kind = match () {
        _ if place::is_sprint_status(path) => &PAGE,
        _ if !path::is_markdown(path) => return None,
        _ if place::may_be_story(path) => &STORY_FILE,
        _ if place::may_be_epics(path) || place::is_product_spec(path) => &PLAN,
        _ => place::is_output(path).then_some(&PAGE)?,
    };
    (!place::is_installed(path)).then(|| kind.because(reason))
}

fn read(input: &Input) -> Option<File> {
    let source = input.source;
    match input.markdown {
        _ if place::is_installed(&source.path) => None,
        Some(markdown) => story::read(source, markdown)
            .or_else(|| plan::spec(source, markdown))
            .or_else(|| plan::read(source, markdown))
            .or_else(|| plan::other(source, markdown)),
        None if place::is_sprint_status(&source.path) => progress::read_sprint(input),
        None => None,
    }
}

fn link(project: &mut Project) {
    project.index.links.copies = copies::find(project);
    let (mut ties, mut built) = (Vec::new(), Vec::new());
    for folder in project.folders(&PAGE, place::root) {
        let specs = folder.files.iter().filter(|file| place::is_product_spec(file.path()));
        let specs = specs.map(|spec| (path::parent(spec.path()), spec.path())).collect();
        for product in products::of(project, &folder) {
            ties.extend(product.ties(&specs));
            let ids = Arc::new(progress::built(product.stories().map(|(_, story)| story)));
            built.extend(product.plans.iter().map(|(own, _)| (own.path().clone(), ids.clone())));
        }
    }
    project.index.links.built.extend(built);
    project.tie(ties);
}

fn check(project: &Project, out: &mut Vec<Finding>) {
    project.with::<Plan>().for_each(|(document, plan)| out.extend(plan.repeated_stories(document)));
    each_product(project, |_, product, sprints| {
        out.extend(product.unpaired());
        for (file, story) in product.stories() {
            out.extend(progress::disagreements(file, story, sprints.entry(Some(file), &story.id)));
        }
    });
}

fn claims(project: &Project) -> Vec<Claim> {
    let mut claims = Vec::new();
    each_product(project, |_, product, sprints| {
        for (file, story) in product.stories() {
            claims.extend(progress::claims(file, story, sprints.entry(Some(file), &story.id)));
        }
    });
    claims
}

fn status(project: &Project, timeline: Option<&Timeline>) -> Result<Vec<StatusTable>> {
    let mut tables = Vec::new();
    each_product(project, |root, product, sprints| {
        tables.push(status::tables(project, root, product, sprints, timeline));
    });
    tables.into_iter().flatten_ok().collect()
}

/// Visits each product, with its root folder and that folder's sprint.
fn each_product(project: &Project, mut visit: impl FnMut(&str, &Product, &Sprints)) {
    for folder in project.folders(&PAGE, place::root) {
        let products = products::of(project, &folder);
        let sprints = Sprints::of(&folder, products.len());
        products.iter().for_each(|product| visit(folder.path, product, &sprints));
    }
}
