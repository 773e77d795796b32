//! A tournament harness for Connect Four engines.

mod analysis;
mod bots;
mod cli;
mod clock;
mod error;
mod game;
mod protocol;
mod random;
mod record;
mod report;
mod scaffold;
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
