//! The kind of pipeline that a job is in, and what that says to compare with.

use gix::ObjectId;

use super::merge_request;
use crate::error::{Error, Result};
use crate::git::{Commit, Git};
use crate::host::pipeline::{ComparedWith, Pipeline, fetched, is_null};
use crate::host::{ChangeRequest, address, variable};

const SHALLOW_HELP: &str = "set `GIT_DEPTH: \"0\"` in the job's variables";

pub enum Job {
    /// A merge request's own head.
    Detached,
    /// A temporary merge into the target.
    MergedResult,
    /// A temporary merge into the target and the requests ahead of it.
    MergeTrain,
    DefaultBranch,
    OtherBranch,
    /// A tag, for one.
    NoBranch,
}

/// A variable that names a commit.
fn sha(name: &str) -> Option<String> {
    variable(name).filter(|sha| !is_null(sha))
}

/// A schedule, a button, the API or a tag runs a pipeline on a commit that was there already.
fn brings_no_commit() -> bool {
    variable("CI_PIPELINE_SOURCE")
        .is_some_and(|source| source != "push" || variable("CI_COMMIT_TAG").is_some())
}

impl Job {
    /// `None` outside GitLab CI.
    pub fn of_this_run() -> Option<Self> {
        variable("GITLAB_CI").filter(|value| value == "true")?;
        let event = variable("CI_MERGE_REQUEST_EVENT_TYPE");
        Some(match (event.as_deref(), variable("CI_COMMIT_BRANCH")) {
            (Some("merged_result"), _) => Self::MergedResult,
            (Some("merge_train"), _) => Self::MergeTrain,
            _ if event.is_some() || variable("CI_MERGE_REQUEST_IID").is_some() => Self::Detached,
            (_, None) => Self::NoBranch,
            (_, branch) if branch == variable("CI_DEFAULT_BRANCH") => Self::DefaultBranch,
            (_, Some(_)) => Self::OtherBranch,
        })
    }
}

impl Pipeline for Job {
    fn change_request(&self) -> Result<Option<ChangeRequest>> {
        let refuse = |cause: &str| Error::new(format!("cannot comment: {cause}"));
        let parse = |project: &str, iid: &str| merge_request(project, iid.parse().ok()?).ok();
        match self {
            // What is checked there is one push, and not all that a merge request holds.
            Self::DefaultBranch | Self::NoBranch => Ok(None),
            Self::OtherBranch => {
                let Some(open) = variable("CI_OPEN_MERGE_REQUESTS") else { return Ok(None) };
                let only = open.split_once('!').and_then(|(project, iid)| parse(project, iid));
                only.map(Some).ok_or_else(|| {
                    refuse(&format!("this branch's pipeline is not for one merge request ({open})"))
                        .help("run the job in merge request pipelines")
                })
            }
            Self::Detached | Self::MergedResult | Self::MergeTrain => {
                let project = variable("CI_MERGE_REQUEST_PROJECT_ID").unwrap_or_default();
                let iid = variable("CI_MERGE_REQUEST_IID").unwrap_or_default();
                let request = parse(&project, &iid).ok_or_else(|| {
                    refuse("CI_MERGE_REQUEST_PROJECT_ID or CI_MERGE_REQUEST_IID is not a number")
                })?;
                let page =
                    address("CI_MERGE_REQUEST_PROJECT_URL").or_else(|| address("CI_PROJECT_URL"));
                Ok(Some(ChangeRequest { web_url: page.map(|page| page + "/-"), ..request }))
            }
        }
    }

    fn proposed(&self) -> Option<ObjectId> {
        ObjectId::from_hex(sha("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")?.as_bytes()).ok()
    }

    fn comparison(&self, git: &Git, checked: &Commit, base: Option<&str>) -> Result<ComparedWith> {
        let checkout = Checkout { git, checked };
        if let Some(base) = base {
            return checkout.require(base).map(|_| ComparedWith::Revision(base.into()));
        }
        let target = || sha("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
        let first_parent = || checked.parents.first().map(ObjectId::to_string);
        let base = match self {
            Self::Detached => return checkout.target_branch().map(ComparedWith::commit),
            Self::MergeTrain if checked.parents.len() > 1 => first_parent(),
            // A fast-forward train rebases, and the first parent is then the request's own commit.
            Self::MergedResult | Self::MergeTrain => target().or_else(first_parent),
            // Compared with itself, a commit has only existing findings.
            Self::DefaultBranch if brings_no_commit() && sha("CI_COMMIT_BEFORE_SHA").is_none() => {
                Some(checked.id.to_string())
            }
            Self::NoBranch if brings_no_commit() => Some(checked.id.to_string()),
            Self::DefaultBranch => return checkout.last_push(),
            Self::OtherBranch => return checkout.default_branch(),
            Self::NoBranch => None,
        };
        match base {
            Some(base) => checkout.require(&base).map(ComparedWith::commit),
            None => Ok(ComparedWith::Nothing("This pipeline has no base".into())),
        }
    }

    fn note(&self, git: &Git) -> Option<String> {
        let shallow = "This clone is shallow, so the reuse of an old ID can be missed";
        git.is_shallow().then(|| format!("{shallow}: {SHALLOW_HELP}."))
    }
}

struct Checkout<'a> {
    git: &'a Git,
    checked: &'a Commit,
}

impl Checkout<'_> {
    /// The commit, if it shares history with what is checked. A shallow clone cannot say that it
    /// does not.
    fn find(&self, revision: &str) -> Result<Option<ObjectId>> {
        if let Some(base) = self.git.try_resolve(revision)?
            && self.git.merge_base(self.checked.id, base)?.is_some()
        {
            return Ok(Some(base));
        }
        if self.git.is_shallow() {
            let message = format!("this clone is too shallow to compare with {revision}");
            return Err(Error::new(message).help(SHALLOW_HELP));
        }
        Ok(None)
    }

    fn require(&self, revision: &str) -> Result<ObjectId> {
        let cause = format!("{revision} is not in this clone, or shares no history with it");
        self.find(revision)?.ok_or_else(|| self.git.absent(cause))
    }

    /// The tip of a branch that was left at `fork`, since only the tip shows the IDs that it has
    /// taken meanwhile. The ref may be a fork's or an earlier job's, so it must agree with `fork`.
    fn tip_beyond(&self, fork: ObjectId, branch_variable: &str) -> Result<ObjectId> {
        let tip = variable(branch_variable).map(|name| fetched(self.git, &name)).transpose()?;
        match tip.flatten() {
            Some(tip) if self.git.merge_base(self.checked.id, tip)? == Some(fork) => Ok(tip),
            _ => Ok(fork),
        }
    }

    fn target_branch(&self) -> Result<ObjectId> {
        const TARGET: &str = "CI_MERGE_REQUEST_TARGET_BRANCH_NAME";
        if let Some(fork) = sha("CI_MERGE_REQUEST_DIFF_BASE_SHA") {
            return self.tip_beyond(self.require(&fork)?, TARGET);
        }
        // GitLab names no base when it has no diff, as for a request with no commits. Only the target
        // branch can show that there really are none.
        let unset =
            "this is a merge request's pipeline, but CI_MERGE_REQUEST_DIFF_BASE_SHA is not set";
        let name = variable(TARGET)
            .ok_or_else(|| Error::new(unset).help("name what to compare with in `--base`"))?;
        let is_local =
            fetched(self.git, &name)?.is_none() && self.git.try_resolve(&name)?.is_some();
        self.require(&if is_local { name } else { format!("origin/{name}") })
    }

    fn last_push(&self) -> Result<ComparedWith> {
        let before = sha("CI_COMMIT_BEFORE_SHA").map(|sha| self.find(&sha)).transpose()?.flatten();
        let alone =
            || ComparedWith::Nothing("This pipeline has no earlier commit to compare with".into());
        Ok(before.map_or_else(alone, ComparedWith::commit))
    }

    fn default_branch(&self) -> Result<ComparedWith> {
        if let Some(fork) = sha("CI_COMMIT_DEFAULT_BRANCH_BASE_SHA") {
            let tip = self.tip_beyond(self.require(&fork)?, "CI_DEFAULT_BRANCH")?;
            return Ok(ComparedWith::commit(tip));
        }
        let tip = variable("CI_DEFAULT_BRANCH").map(|name| self.find(&format!("origin/{name}")));
        match tip.transpose()?.flatten() {
            Some(tip) => Ok(ComparedWith::commit(tip)),
            None => self.last_push(),
        }
    }
}
