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

mod cli;
mod engine;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod game;
mod library;
mod os;
mod report;
mod results;
mod solver;
mod stats;
mod storage;
#[cfg(test)]
mod testing;
mod tournament;
mod util;

pub use cli::main;
pub use error::{Error, Result};
pub use library::{Rating, Standings, Tournament};
#[doc(hidden)]
pub use solver::solver_for_benchmark;
