//! A tournament harness for Connect Four engines.

mod analysis;
mod bots;
mod check;
mod cli;
mod clock;
mod config;
mod engine;
mod error;
mod game;
mod openings;
mod process;
mod protocol;
mod random;
mod record;
mod referee;
mod report;
mod runner;
mod scaffold;
mod schedule;
mod solver;
mod sources;
mod standings;
mod stats;
mod store;
#[cfg(test)]
mod testing;
mod text;

pub use cli::main;
pub use error::{Error, Result};
#[doc(hidden)]
pub use solver::solver_for_benchmark;
