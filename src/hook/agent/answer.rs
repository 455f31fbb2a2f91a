//! What the hook says at each event, and when it keeps quiet.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::briefing::Briefing;
use super::payload::{AgentEvent, LoopMarker, Payload};
use super::reply::Reply;
use super::session::{Session, SessionMemory};
use super::{advice, repositories};
use crate::engine::check::{self, Interest, Request, Run};
use crate::engine::config::Config;
use crate::engine::load::Loader;
use crate::engine::policy::Judged;
use crate::error::Result;
use crate::git::Workspace;
use crate::report::digest::loosening::{self, Loosening};
use crate::text::path;

/// How many times in a row an agent is sent back to work when its host gives no loop marker. Without
/// a limit, one whose every repair makes a new finding could never stop.
const MOST_UNMARKED_HOLDS: u8 = 3;

pub fn to(payload: &Payload) -> Reply {
    let mut reply = Reply::default();
    let answered = match &payload.event {
        AgentEvent::SessionStart => brief(payload, &mut reply),
        AgentEvent::Edit(files) => after_edit(payload, files, &mut reply),
        AgentEvent::Stop(marker) => at_stop(payload, *marker, &mut reply),
        AgentEvent::Idle => Ok(()),
        AgentEvent::Unknown => Err(payload.unknown_event()),
    };
    reply.errors.extend(answered.err());
    reply
}

/// One work tree, checked against its last commit.
struct Checked {
    workspace: Workspace,
    run: Run,
    session: Session,
}

impl Checked {
    fn at(root: &Path, payload: &Payload) -> Result<Self> {
        let workspace = repositories::enter(root)?;
        let is_edit = matches!(payload.event, AgentEvent::Edit(_));
        let interest = if is_edit { Interest::Blocking } else { Interest::New };
        let loader = Loader::new(&workspace, None);
        let run = check::run(&loader, &Request { interest, ..Request::default() })?;
        // The process is about to end, and freeing every parsed document would only take time.
        std::mem::forget(loader);
        Ok(Self { session: open_session(&workspace, payload)?, workspace, run })
    }

    fn loosenings(&self) -> Result<Vec<Loosening>> {
        loosening::since_base(&self.run, &self.workspace)
    }
}

fn open_session(workspace: &Workspace, payload: &Payload) -> Result<Session> {
    Ok(Session::open(workspace.require_git("a session")?, &payload.session))
}

fn brief(payload: &Payload, reply: &mut Reply) -> Result<()> {
    let mut briefing = Briefing::default();
    for root in repositories::of_project(payload)? {
        let added = Checked::at(&root, payload).and_then(|mut checked| {
            briefing.add(&root, &checked.run);
            let earlier = checked.loosenings()?.into_iter().map(|own| own.text);
            checked.session.memory.earlier_loosenings = earlier.collect();
            checked.session.save();
            Ok(())
        });
        reply.errors.extend(added.err());
    }
    reply.for_agent = briefing.lines();
    Ok(())
}

fn after_edit(payload: &Payload, named: &[PathBuf], reply: &mut Reply) -> Result<()> {
    let mut edited: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for (file, root) in named.iter().filter_map(|file| repositories::of_file(payload, file)) {
        edited.entry(root).or_default().push(file);
    }
    let project = repositories::of_project(payload);
    if edited.is_empty() {
        edited.extend(project?.into_iter().map(|root| (root, Vec::new())));
    } else if let Ok(project) = project {
        // A stop names no file, and has to check these too.
        let mut session = open_session(&repositories::enter(&project[0])?, payload)?;
        let elsewhere = edited.keys().filter(|root| !project.contains(root));
        session.memory.edited_elsewhere.extend(elsewhere.cloned());
        session.save();
    }
    for (root, files) in edited {
        match Checked::at(&root, payload).and_then(|checked| advise_on_edit(&checked, &files)) {
            Ok(advice) => reply.for_agent.extend(advice),
            Err(error) => reply.errors.push(error),
        }
    }
    Ok(())
}

fn advise_on_edit(checked: &Checked, files: &[PathBuf]) -> Result<Vec<String>> {
    let Checked { workspace, run, session } = checked;
    let findings = run.report.findings.iter();
    let blocking: Vec<_> = findings.filter(|own| own.new && own.severity.blocks()).collect();
    let mut advice = advice::on_findings(&workspace.root, &blocking);
    let folders: Vec<_> = files.iter().filter_map(|file| config_folder(workspace, file)).collect();
    if !folders.is_empty() {
        let mut loosenings = checked.loosenings()?;
        loosenings.retain(|own| {
            folders.iter().any(|folder| path::is_within(&own.place, folder))
                && !session.memory.earlier_loosenings.contains(&own.text)
        });
        advice.extend(advice::on_own_loosening(&loosenings));
    }
    Ok(advice)
}

/// The folder that a file configures, if it is a `.reqgate.yaml`.
fn config_folder(workspace: &Workspace, file: &Path) -> Option<String> {
    Config::is_file(file.file_name()?.to_str()?).then(|| workspace.locate(file.parent()?))?
}

fn at_stop(payload: &Payload, marker: LoopMarker, reply: &mut Reply) -> Result<()> {
    let mut roots = repositories::of_project(payload)?;
    let home = open_session(&repositories::enter(&roots[0])?, payload)?;
    let mut elsewhere = home.memory.edited_elsewhere;
    elsewhere.retain(|root| !roots.contains(root) && root.join(".git").exists());
    roots.extend(elsewhere);
    for root in roots {
        let advised =
            Checked::at(&root, payload).and_then(|checked| advise_at_stop(checked, marker, reply));
        reply.errors.extend(advised.err());
    }
    Ok(())
}

fn advise_at_stop(checked: Checked, marker: LoopMarker, reply: &mut Reply) -> Result<()> {
    let loosenings = checked.loosenings()?;
    let Checked { workspace, run, mut session } = checked;
    let memory = &mut session.memory;
    let marker = effective_marker(marker, memory);
    let is_due = |judged: &&Judged| {
        let (blocks, is_news) = (judged.severity.blocks(), !memory.was_told(&judged.finding));
        let matters = judged.new && (blocks || advice::is_about_a_claim(judged));
        matters && (is_news || (blocks && marker == LoopMarker::FirstStop))
    };
    let findings = run.report.findings.iter().filter(|_| marker != LoopMarker::SentBack);
    let due: Vec<_> = findings.filter(is_due).collect();
    due.iter().for_each(|judged| memory.note_told(&judged.finding));
    let is_unmarked_hold = marker == LoopMarker::Absent && !due.is_empty();
    memory.unmarked_holds = if is_unmarked_hold { memory.unmarked_holds + 1 } else { 0 };

    // With neither a marker nor a record, the next stop would look just like this one.
    let could_loop = !session.save() && is_unmarked_hold;
    let listener = if could_loop { &mut reply.for_person } else { &mut reply.for_agent };
    listener.extend(advice::on_findings(&workspace.root, &due));
    reply.for_person.extend(advice::on_uncommitted_loosening(&workspace.root, &loosenings));
    Ok(())
}

/// The host's marker, in the light of the session's earlier stops.
fn effective_marker(marker: LoopMarker, memory: &mut SessionMemory) -> LoopMarker {
    let marker = match marker {
        LoopMarker::FollowUps(count) => match std::mem::replace(&mut memory.follow_ups, count) {
            _ if count == 0 => LoopMarker::FirstStop,
            before if count > before => LoopMarker::SentBack,
            _ => LoopMarker::Absent,
        },
        other => other,
    };
    let is_spent = marker == LoopMarker::Absent && memory.unmarked_holds >= MOST_UNMARKED_HOLDS;
    if is_spent { LoopMarker::SentBack } else { marker }
}
