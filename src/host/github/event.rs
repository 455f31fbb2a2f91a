//! The event that started a workflow, and what it says to compare with.

use gix::ObjectId;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Context, Error, Result};
use crate::git::{Commit, Git, short};
use crate::host::pipeline::{ComparedWith, Pipeline, fetched, is_null};
use crate::host::{ChangeRequest, variable};

const CLOSED: &str = "closed";

pub enum Event {
    PullRequest(PullRequest),
    Push(Push),
    MergeGroup(MergeGroup),
    /// `workflow_run`, with the commit of the run that it follows.
    FollowUp(String),
    /// One that describes no change, such as `schedule`.
    Other(String),
}

#[derive(Deserialize)]
pub struct PullRequest {
    number: u64,
    state: Option<String>,
    base: Branch,
    head: Branch,
}

#[derive(Deserialize)]
struct Branch {
    sha: String,
    #[serde(rename = "ref", default)]
    name: String,
}

#[derive(Deserialize)]
pub struct Push {
    before: String,
    after: String,
    #[serde(rename = "ref", default)]
    name: String,
    #[serde(default)]
    forced: bool,
    #[serde(default)]
    repository: PushedTo,
}

#[derive(Deserialize, Default)]
struct PushedTo {
    default_branch: Option<String>,
}

#[derive(Deserialize)]
pub struct MergeGroup {
    base_sha: String,
    head_sha: String,
}

fn read<T: DeserializeOwned>(pointer: &str) -> Result<T> {
    let path = variable("GITHUB_EVENT_PATH").ok_or(Error::new("GITHUB_EVENT_PATH is not set"))?;
    let doing = format!("cannot read the event in {path}");
    let event: Value =
        serde_json::from_slice(&std::fs::read(&path).context(&doing)?).context(&doing)?;
    T::deserialize(event.pointer(pointer).unwrap_or(&Value::Null)).context(doing)
}

impl Event {
    /// Goes by the name, because payloads overlap: a pull request's may have `before` too.
    /// `None` outside GitHub Actions.
    pub fn of_this_run() -> Result<Option<Self>> {
        let Some(name) = variable("GITHUB_EVENT_NAME") else { return Ok(None) };
        Ok(Some(match name.as_str() {
            name if name.starts_with("pull_request") => {
                let mut pull_request: PullRequest = read("/pull_request")?;
                if read::<Option<String>>("/action")?.is_some_and(|action| action == CLOSED) {
                    pull_request.state = Some(CLOSED.into());
                }
                Self::PullRequest(pull_request)
            }
            "push" => Self::Push(read("")?),
            "merge_group" => Self::MergeGroup(read("/merge_group")?),
            "workflow_run" => Self::FollowUp(read("/workflow_run/head_sha")?),
            _ => Self::Other(name),
        }))
    }

    pub fn deletes_a_ref(&self) -> bool {
        matches!(self, Self::Push(push) if is_null(&push.after))
    }

    fn is_closed(&self) -> bool {
        matches!(self, Self::PullRequest(request) if request.state.as_deref() == Some(CLOSED))
    }

    fn proposed_name(&self) -> Option<&str> {
        match self {
            Self::PullRequest(pull_request) => Some(&pull_request.head.sha),
            Self::MergeGroup(group) => Some(&group.head_sha),
            Self::FollowUp(head) => Some(head),
            Self::Push(_) | Self::Other(_) => None,
        }
    }

    /// The commit that the event proposes, if `checked` does not hold it.
    fn missing_content(&self, git: &Git, checked: &Commit) -> Result<Option<&str>> {
        let is_held = match self.proposed() {
            Some(head) => checked.parents.contains(&head) || contains(git, checked.id, head)?,
            None => false,
        };
        Ok(self.proposed_name().filter(|_| !is_held))
    }

    fn own_base(&self, git: &Git, checked: &Commit) -> Result<ComparedWith> {
        let no_base = |name| Ok(ComparedWith::Nothing(format!("A {name} event has no base")));
        match self {
            Self::PullRequest(pull_request) => match checked.parents[..] {
                // `base.sha` may be older than what the test merge was made on.
                [base, head] if Some(head) == self.proposed() => {
                    Ok(ComparedWith::commit(git.commit(base)?.id))
                }
                _ => pull_request.base.tip(git).map(ComparedWith::commit),
            },
            Self::Push(push) => push.comparison(git, checked),
            Self::MergeGroup(group) => git.resolve(&group.base_sha).map(ComparedWith::commit),
            Self::FollowUp(_) => no_base("workflow_run"),
            Self::Other(name) => no_base(name),
        }
    }
}

impl Pipeline for Event {
    fn number(&self) -> Option<u64> {
        if let Self::PullRequest(pull_request) = self { Some(pull_request.number) } else { None }
    }

    /// The comment on a closed pull request is the record of what was merged, and stays as it is.
    fn change_request(&self) -> Result<Option<ChangeRequest>> {
        let Some(number) = self.number().filter(|_| !self.is_closed()) else { return Ok(None) };
        let repository = variable("GITHUB_REPOSITORY").unwrap_or_default();
        let invalid = |_| Error::new("cannot comment: GITHUB_REPOSITORY is not OWNER/NAME");
        super::pull_request(&repository, number).map(Some).map_err(invalid)
    }

    fn proposed(&self) -> Option<ObjectId> {
        ObjectId::from_hex(self.proposed_name()?.as_bytes()).ok()
    }

    fn comparison(&self, git: &Git, checked: &Commit, base: Option<&str>) -> Result<ComparedWith> {
        match (self.missing_content(git, checked)?, base) {
            (None, Some(base)) => Ok(ComparedWith::Revision(base.into())),
            (None, None) => self.own_base(git, checked),
            // A squash or a rebase leaves none of its commits on the branch that is checked out.
            (Some(_), _) if self.is_closed() => {
                Ok(ComparedWith::NothingToCheck("the pull request is closed"))
            }
            // Some events check out the default branch, which would pass whatever the change holds.
            (Some(name), _) => Err(Error::new(format!(
                "commit {} does not hold the pull request's content, which is in {name}",
                short(checked.id)
            ))
            .help(
                "run on `pull_request` with the default checkout, or fetch the pull request's head \
                 and name it with `--rev` (the Action's `rev` input)",
            )),
        }
    }
}

fn contains(git: &Git, tip: ObjectId, commit: ObjectId) -> Result<bool> {
    Ok(tip == commit
        || (git.try_commit(commit)?.is_some() && git.merge_base(tip, commit)? == Some(commit)))
}

impl Branch {
    /// The later of what the event says and what was fetched.
    fn tip(&self, git: &Git) -> Result<ObjectId> {
        match (fetched(git, &self.name)?, git.try_resolve(&self.sha)?) {
            (Some(fetched), Some(named)) if !contains(git, fetched, named)? => Ok(named),
            (Some(fetched), _) => Ok(fetched),
            (None, _) => git.resolve(&self.sha),
        }
    }
}

impl Push {
    fn comparison(&self, git: &Git, checked: &Commit) -> Result<ComparedWith> {
        let created = is_null(&self.before);
        let before = if created { None } else { git.try_resolve(&self.before)? };
        let default = self.repository.default_branch.as_deref();
        let default = default.filter(|name| self.name != format!("refs/heads/{name}"));
        let default = default.map(|name| fetched(git, name)).transpose()?.flatten();
        let caught_up = match default.zip(before) {
            Some((default, before)) => {
                let fork = git.merge_base(checked.id, default)?;
                fork != Some(checked.id) && fork != git.merge_base(before, default)?
            }
            None => false,
        };
        // Against the old tip, a branch would be blamed for all that it merged or was rebased onto.
        let candidates =
            if created || self.forced || caught_up { [default, before] } else { [before, None] };
        for base in candidates.into_iter().flatten() {
            if git.merge_base(checked.id, base)?.is_some() {
                return Ok(ComparedWith::commit(base));
            }
        }
        if git.is_shallow() {
            return Err(git.absent("what this push started from is not in the clone".into()));
        }
        Ok(ComparedWith::Nothing("This push has no earlier commit to compare with".into()))
    }
}
