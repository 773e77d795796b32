//! From settings to a played run.

mod analyze;
mod broken;
mod build;
pub mod config;
mod contest;
mod derived;
mod engine;
mod feedback;
mod first_pass;
mod git;
pub mod league;
mod merge;
pub mod openings;
mod outputs;
mod referee;
mod revive;
mod run;
mod runner;
mod schedule;
mod scheduler;
mod screening;
mod submissions;
mod tune;

pub use analyze::{AnalyzeOptions, Analyzed, MistakesFile, analyze};
pub use engine::identified;
pub use feedback::write_feedback;
pub use merge::merge;
pub use outputs::Ended;
pub use revive::{is_harmless, revive};
pub use run::{resume, run};
