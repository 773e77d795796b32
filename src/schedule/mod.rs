//! Which pairs are played, and in which order.

pub mod contest;
mod fixed;
pub mod league;
mod scheduler;
pub mod tuning;

pub use fixed::{Pairing, Pairings, Tiling};
pub use scheduler::{Next, RunHistory, Scheduler};
