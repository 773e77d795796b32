//! A tournament harness for Connect Four engines.
//!
//! Most people use the `fourney` command. This library does the same from Rust, with the same code:
//!
//! ```
//! # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
//! use fourney::{Limits, Tournament};
//!
//! let standings = Tournament::new()
//!     .engine("builtin:alphabeta") // or "mine=python3 bot.py"
//!     .engine("builtin:random")
//!     .limits(Limits::new().depth(4))
//!     .pairs(10)
//!     .run("results/from-rust")?;
//!
//! println!("{}", standings.conclusion());
//! assert_eq!(standings.ratings()[0].name, "alphabeta");
//! # Ok::<(), fourney::Error>(())
//! ```
//!
//! | Command | Here |
//! | --- | --- |
//! | `run` | [`Tournament`], with [`Engine`] and [`Limits`], gives [`Standings`] |
//! | `gate` | [`Gate`] gives standings with a [`Verdict`] |
//! | `resume` | [`Resume`] |
//! | `report` | [`report()`] |
//! | `check` | [`check()`], and on other boards [`check_under`] |
//! | `solve` | [`Solver`] |
//! | `analyze` | [`analyze`] |
//!
//! Every call blocks. A long one takes a [`Context`], whose [`CancelToken`] stops it, and tells of
//! its progress in [`Event`]s. An [`Error`] has a [kind](ErrorKind), a place, a cause and a remedy.
//!
//! A `builtin:` engine is a process like any other, so it needs a `fourney` executable: the one on
//! the `PATH`, or the one given to [`Context::bundled_bots`].

mod archive;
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
mod web;

pub use cli::main;
pub use engine::Context;
pub use engine::check::Status;
pub use error::{Error, ErrorKind, Result};
pub use library::{
    Accuracy, Analysis, Checkup, Engine, Finding, Gate, Limits, Rating, Resume, Solution, Solver,
    Standings, Tournament, Warning, analyze, check, check_under, report,
};
pub use report::Format;
pub use results::contest::Placing;
pub use results::event::{Event, Game, Notice, Progress, Start};
pub use results::standings::{Forecast, Goal, Verdict, WarningKind};
#[doc(hidden)]
pub use solver::solver_for_benchmark;
pub use storage::schema::{Excluded, Fault, Protocol, Schedule, Stage};
pub use util::cancel::CancelToken;
