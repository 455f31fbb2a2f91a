//! BMAD: a PRD, the epics that break it into stories, and a file for each story.

mod copies;
mod format;
mod ids;
mod place;
mod plan;
mod products;
mod progress;
mod status;
mod story;

pub use format::FORMAT;
pub use plan::Plan;
pub use progress::Sprint;
pub use story::Story;
