//! Going on with a stored run, and reporting on stored games.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::settings::{setting, time};
use super::standings::Standings;
use super::tournament::log;
use crate::config::Setting;
use crate::engine::Context;
use crate::error::Result;
use crate::events::Event;
use crate::jobs::{self};
use crate::pool;

/// The rest of a run or a gate that was stopped, or more of one, as `fourney resume` plays it.
///
/// ```
/// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
/// use fourney::{Resume, Tournament};
///
/// Tournament::new().engine("builtin:greedy").engine("builtin:random").pairs(2).run("match")?;
/// assert_eq!(Resume::new("match").pairs(5).run()?.games(), 10);
/// assert_eq!(fourney::report(["match"])?.games(), 10);
/// # Ok::<(), fourney::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Resume {
    dir: PathBuf,
    settings: Vec<Setting>,
}

impl Resume {
    /// The run in the folder `dir`.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self {
            dir: dir.into(),
            settings: Vec::new(),
        }
    }

    /// Extends the run to this many pairs a matchup in all.
    pub fn pairs(self, pairs: u64) -> Self {
        self.set("pairs", pairs)
    }

    /// Games at a time. The default is what the run last had on this machine.
    pub fn concurrency(self, games: usize) -> Self {
        self.set("concurrency", games)
    }

    /// Stops again after this long.
    pub fn max_time(self, limit: Duration) -> Self {
        self.set("max-time", time(limit))
    }

    /// Also writes the result to this file, as JUnit XML.
    pub fn junit(self, file: impl AsRef<Path>) -> Self {
        self.set("junit", file.as_ref().display())
    }

    /// Plays until the run is finished, as [`Tournament::run`](crate::Tournament::run) does.
    ///
    /// # Errors
    ///
    /// The folder holds no run or a decided gate, or an engine has changed or cannot start.
    pub fn run(self) -> Result<Standings> {
        self.run_with(&Context::new(), log)
    }

    /// As [`Resume::run`], with the context and the events of
    /// [`Tournament::run_with`](crate::Tournament::run_with).
    ///
    /// # Errors
    ///
    /// As for [`Resume::run`].
    pub fn run_with(self, context: &Context, mut on_event: impl FnMut(Event)) -> Result<Standings> {
        Standings::of_run(jobs::resume(
            &self.dir,
            &self.settings,
            context,
            &mut on_event,
        )?)
    }

    fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.push(setting(key, value));
        self
    }
}

/// The standings of a run, or of several runs and CSV files of games pooled, as `fourney report`
/// gives them. A run may still be going.
///
/// # Errors
///
/// A source is missing, damaged or no table of games.
pub fn report(sources: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Standings> {
    let paths: Vec<_> = sources
        .into_iter()
        .map(|path| path.as_ref().to_owned())
        .collect();
    pool::summarise(&paths, None).map(Standings::new)
}
