//! `reqgate install` and `reqgate uninstall`

use std::path::PathBuf;

use super::{Exit, output};
use crate::engine::check::ignored;
use crate::error::Result;
use crate::git::Workspace;
use crate::hook::agent::settings::{self, AgentSettings, HookLayout};
use crate::hook::{self, manager, program};

#[derive(clap::Args)]
pub struct Args {
    /// This coding agent's hooks, in place of git's
    #[arg(long, value_enum, value_name = "AGENT")]
    agent: Option<Agent>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Agent {
    Claude,
    Cursor,
}

impl Agent {
    fn layout(self) -> &'static HookLayout {
        match self {
            Self::Claude => &settings::CLAUDE,
            Self::Cursor => &settings::CURSOR,
        }
    }
}

pub fn install(args: &Args) -> Result<Exit> {
    match args.agent {
        Some(agent) => install_for_agent(agent.layout()),
        None => install_for_git(),
    }
}

pub fn uninstall(args: &Args) -> Result<Exit> {
    match args.agent {
        Some(agent) => uninstall_for_agent(agent.layout()),
        None => uninstall_for_git(),
    }
}

/// For the advice that comes with git's hooks, which is no reason to fail.
fn project_root() -> PathBuf {
    Workspace::discover().map(|workspace| workspace.root).unwrap_or_default()
}

fn install_for_git() -> Result<Exit> {
    let (hooks, root) = (hook::hooks()?, project_root());
    for hook in &hooks {
        output::say([hook.install()?])?;
    }
    let path = program::remember()?;
    if !program::is_on_path() {
        let runs = format!("{} (git config {})", path.display(), program::KEY);
        output::aside(&format!("note: reqgate is not on PATH, so the hooks run {runs}"));
    }
    if let Some(note) = Workspace::discover().ok().as_ref().and_then(ignored::start) {
        output::aside(&format!("note: {note}"));
    }
    let warnings = hooks.iter().filter_map(|hook| manager::warning(hook, &root));
    warnings.for_each(|warning| output::aside(&warning));
    Ok(Exit::Approved)
}

fn uninstall_for_git() -> Result<Exit> {
    for hook in hook::hooks()? {
        output::say([format!("{} {}", hook.uninstall()?, hook.path().display())])?;
    }
    let root = project_root();
    for (option, layout) in [("claude", &settings::CLAUDE), ("cursor", &settings::CURSOR)] {
        if AgentSettings::open(&root, layout).is_ok_and(|settings| settings.has_hook()) {
            output::aside(&format!(
                "note: {}'s hooks stay; `reqgate uninstall --agent {option}` removes them",
                layout.agent
            ));
        }
    }
    program::forget().map(|()| Exit::Approved)
}

fn install_for_agent(layout: &'static HookLayout) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    workspace.require_git("the agent's hook")?;
    let mut settings = AgentSettings::open(&workspace.root, layout)?;
    let done = if settings.install()? { "Installed in" } else { "Already installed in" };
    output::say([format!("{done} {}", settings.path.display())])?;
    // The file is shared with the team, so it cannot name a place on this machine.
    if !program::is_on_path() {
        output::aside(&format!(
            "warning: reqgate is not on PATH, which is where {} will look for it",
            layout.agent
        ));
    }
    Ok(Exit::Approved)
}

fn uninstall_for_agent(layout: &'static HookLayout) -> Result<Exit> {
    let mut settings = AgentSettings::open(&Workspace::discover()?.root, layout)?;
    let done = if settings.uninstall()? { "Removed from" } else { "Not installed in" };
    output::say([format!("{done} {}", settings.path.display())])
}
