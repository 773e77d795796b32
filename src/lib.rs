//! A tournament harness for Connect Four engines.
//!
//! Most people use the `fourney` command. This library runs the same tournaments from Rust:
//!
//! ```no_run
//! let standings = fourney::Tournament::new()
//!     .engine("mine=python3 bot.py")
//!     .engine("builtin:greedy")
//!     .set("pairs", 50)
//!     .set("time", "1s+10ms")
//!     .run("results/from-rust")?;
//!
//! println!("{}", standings.conclusion());
//! for engine in standings.ratings() {
//!     println!("{}: {} wins, {} losses", engine.name, engine.wins, engine.losses);
//! }
//! # Ok::<(), fourney::Error>(())
//! ```
//!
//! A `builtin:` engine is a process like any other, so it needs a `fourney` executable: the one on
//! the `PATH`, or the one given to [`Tournament::bundled_bots`].

mod analysis;
mod bots;
mod check;
mod cli;
mod clock;
mod config;
mod engine;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod game;
mod git;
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
mod tournament;

pub use cli::main;
pub use error::{Error, Result};
#[doc(hidden)]
pub use solver::solver_for_benchmark;
pub use tournament::{Rating, Standings, Tournament};
