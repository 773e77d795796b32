//! The regression test, from Rust.

use std::fmt::Display;
use std::path::Path;

use super::settings::setting;
use super::standings::Standings;
use super::tournament::{Tournament, log};
use crate::config::Setting;
use crate::engine::Context;
use crate::error::Result;
use crate::events::Event;

/// A test of whether a candidate is weaker than its base, as `fourney gate` makes it.
///
/// ```
/// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
/// use fourney::{Gate, Tournament, Verdict};
///
/// let games = Tournament::new().engine("builtin:greedy").engine("builtin:random");
/// let standings = Gate::new(games).run("gate")?;
/// assert_eq!(standings.verdict(), Some(Verdict::Fail));
/// # Ok::<(), fourney::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Gate {
    games: Tournament,
    settings: Vec<Setting>,
}

impl Gate {
    /// The test of the second engine of `games` against the first. With [`Gate::base_ref`], one
    /// engine serves for both sides.
    pub fn new(games: Tournament) -> Self {
        Self {
            games,
            settings: Vec::new(),
        }
    }

    /// A candidate that is `elo0` ahead should fail, and one that is `elo1` ahead should pass.
    /// The defaults are -20 and 0.
    pub fn bounds(self, elo0: f64, elo1: f64) -> Self {
        self.set("elo0", elo0).set("elo1", elo1)
    }

    /// The chances of a false pass and of a false fail. The defaults are 0.05.
    pub fn error_rates(self, alpha: f64, beta: f64) -> Self {
        self.set("alpha", alpha).set("beta", beta)
    }

    /// Takes the base from this branch, tag or commit, and the candidate from the working tree.
    pub fn base_ref(self, reference: &str) -> Self {
        self.set("base-ref", reference)
    }

    /// Takes the candidate from this branch, tag or commit.
    pub fn candidate_ref(self, reference: &str) -> Self {
        self.set("candidate-ref", reference)
    }

    /// A shell command that builds the engine in a checkout of each side.
    pub fn build(self, command: &str) -> Self {
        self.set("build", command)
    }

    /// Sets any key of the `[gate]` table, such as `allow-forfeits`.
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.push(setting(key, value));
        self
    }

    /// Plays in the folder `dir` until there is a [verdict](Standings::verdict).
    ///
    /// # Errors
    ///
    /// As for [`Tournament::run`], or a commit that does not build. A failed test is no error.
    pub fn run(self, dir: impl AsRef<Path>) -> Result<Standings> {
        self.run_with(dir, &Context::new(), log)
    }

    /// As [`Gate::run`], with the context and the events of [`Tournament::run_with`].
    ///
    /// # Errors
    ///
    /// As for [`Gate::run`].
    pub fn run_with(
        self,
        dir: impl AsRef<Path>,
        context: &Context,
        on_event: impl FnMut(Event),
    ) -> Result<Standings> {
        let mut builder = self.games.builder()?;
        builder.set_gate(&self.settings)?;
        self.games
            .play(builder.into_gate()?, dir.as_ref(), context, on_event)
    }
}
