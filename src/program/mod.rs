//! What an engine is made of: its sources, files, builds and identity.

pub mod broken;
mod build;
mod contents;
mod freeze;
pub mod git;
pub mod likeness;
mod origin;
mod restore;
mod screening;
pub mod submissions;

pub use contents::{Surroundings, plain};
pub use freeze::{Newcomer, freeze};
pub use restore::{is_harmless, restore_engine};
pub use screening::Screening;
