//! A tournament, described from Rust.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::engine::Engine;
use super::limits::Limits;
use super::settings::{setting, time};
use super::standings::Standings;
use crate::config::{ConfigBuilder, RunConfig, Setting, absolute};
use crate::engine::Context;
use crate::error::{Error, Result};
use crate::events::Event;
use crate::model::Schedule;

/// A tournament to be played, described as `fourney run` takes it.
///
/// Nothing is checked until [`Tournament::run`]. The [crate's page](crate) has an example.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Tournament {
    file: Option<PathBuf>,
    engines: Vec<Engine>,
    settings: Vec<Setting>,
    engine_settings: Vec<String>,
    fourney: Option<PathBuf>,
}

impl Tournament {
    /// A tournament with no engines yet, and every setting at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// The tournament in a configuration file. Later calls add to it and override it.
    pub fn from_file(path: impl Into<PathBuf>) -> Self {
        Self {
            file: Some(path.into()),
            ..Self::default()
        }
    }

    /// Enters an engine, written `[NAME=][PROTOCOL:]COMMAND`.
    pub fn engine(self, engine: impl Into<String>) -> Self {
        self.enter(Engine::new(engine))
    }

    /// Enters an engine that has settings of its own.
    pub fn enter(mut self, engine: Engine) -> Self {
        self.engines.push(engine);
        self
    }

    /// Pairs of games for each matchup. The default is 100, and for a gate the book's size.
    pub fn pairs(self, pairs: u64) -> Self {
        self.set("pairs", pairs)
    }

    /// Who plays whom.
    pub fn schedule(self, schedule: Schedule) -> Self {
        self.set("schedule", <&str>::from(schedule))
    }

    /// A board of 4 to 9 columns and 4 to 12 rows. The default is 7 by 6.
    ///
    /// ```
    /// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
    /// let standings = fourney::Tournament::new()
    ///     .engine("builtin:greedy")
    ///     .engine("builtin:random")
    ///     .board(8, 8)
    ///     .connect(5)
    ///     .pairs(10)
    ///     .run("larger")?;
    /// assert_eq!(standings.games(), 20);
    /// # Ok::<(), fourney::Error>(())
    /// ```
    pub fn board(self, columns: usize, rows: usize) -> Self {
        self.set("board", format!("{columns}x{rows}"))
    }

    /// How many discs in a row win. The default is 4.
    pub fn connect(self, discs: usize) -> Self {
        self.set("connect", discs)
    }

    /// Whether the second move may take over the first disc, in place of adding one.
    pub fn steal(self, is_allowed: bool) -> Self {
        self.set("steal", is_allowed)
    }

    /// The board, the time limit and the usual opening of `codingame` or `kaggle`. Other calls
    /// override them, in any order.
    pub fn rules(self, site: &str) -> Self {
        self.set("rules", site)
    }

    /// `balanced`, `sharp`, `generated`, `all:N`, `none`, or the path of a book. The default is
    /// `balanced` for the standard game, and `generated` for any other.
    pub fn openings(self, book: &str) -> Self {
        self.set("openings", book)
    }

    /// Fixes the order of the openings and the engines' seeds.
    pub fn seed(self, seed: u64) -> Self {
        self.set("seed", seed)
    }

    /// The limits of every engine that has none of its own.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.extend(limits.0);
        self
    }

    /// Fixes the rating of the engine called `name`.
    pub fn anchor(self, name: &str, elo: f64) -> Self {
        self.set("anchor", format!("{name}={elo}"))
    }

    /// Games at a time. The default is the usable cores divided by the engines' threads.
    pub fn concurrency(self, games: usize) -> Self {
        self.set("concurrency", games)
    }

    /// Stops after this long. The run can be resumed.
    pub fn max_time(self, limit: Duration) -> Self {
        self.set("max-time", time(limit))
    }

    /// Also writes the result to this file, as JUnit XML.
    pub fn junit(self, file: impl AsRef<Path>) -> Self {
        self.set("junit", file.as_ref().display())
    }

    /// Sets any key of the run as a configuration file has it, such as `shard` or `time`.
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.push(setting(key, value));
        self
    }

    /// Sets a key of the engine called `name`, such as `notation` or `depth`.
    pub fn set_engine(mut self, name: &str, key: &str, value: impl Display) -> Self {
        self.engine_settings.push(format!("{name}.{key}={value}"));
        self
    }

    /// Names the `fourney` executable that plays `builtin:` engines, in place of the one on the
    /// `PATH`. Other engines need none.
    pub fn bundled_bots(mut self, fourney: impl Into<PathBuf>) -> Self {
        self.fourney = Some(fourney.into());
        self
    }

    /// Plays the tournament in the folder `dir`, or resumes it there, and blocks until it ends.
    /// `dir` overrides the `out` of a configuration file.
    ///
    /// It prints nothing and installs no signal handler; warnings go to [`tracing`]. No engine
    /// outlives the call, or this process.
    ///
    /// # Errors
    ///
    /// A wrong setting, an engine that cannot start, or a failed write. An engine's fault in a
    /// game is no error: it loses that game.
    pub fn run(self, dir: impl AsRef<Path>) -> Result<Standings> {
        self.run_with(dir, &Context::new(), log)
    }

    /// As [`Tournament::run`], with a context that can cancel it, and with each event given to
    /// `on_event`. That is called on this thread, and never while a clock depends on it.
    ///
    /// ```
    /// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
    /// use fourney::{CancelToken, Context, Event, Tournament};
    ///
    /// let token = CancelToken::new();
    /// let standings = Tournament::new()
    ///     .engine("builtin:greedy")
    ///     .engine("builtin:random")
    ///     .pairs(1_000_000)
    ///     .run_with("endless", &Context::new().cancelled_by(&token), |event| {
    ///         if matches!(event, Event::Game(game) if game.winner() == Some("greedy")) {
    ///             token.cancel();
    ///         }
    ///     })?;
    /// assert!(standings.games() > 0 && !standings.is_finished());
    /// # Ok::<(), fourney::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Tournament::run`]. A run that is cancelled returns its standings so far, or
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) if it has no folder yet.
    pub fn run_with(
        self,
        dir: impl AsRef<Path>,
        context: &Context,
        on_event: impl FnMut(Event),
    ) -> Result<Standings> {
        self.play(
            self.builder()?.into_tournament()?,
            dir.as_ref(),
            context,
            on_event,
        )
    }

    pub(super) fn builder(&self) -> Result<ConfigBuilder> {
        let mut builder = match &self.file {
            Some(file) => ConfigBuilder::from_file(file)?,
            None => ConfigBuilder::default(),
        };
        for engine in &self.engines {
            builder.add(engine.builder()?);
        }
        builder.set_run(&self.settings)?;
        builder.set_engines(&self.engine_settings);
        Ok(builder)
    }

    pub(super) fn play(
        &self,
        config: RunConfig,
        dir: &Path,
        context: &Context,
        mut on_event: impl FnMut(Event),
    ) -> Result<Standings> {
        if let Some(out) = self
            .settings
            .iter()
            .rfind(|setting| setting.name() == "out")
            && absolute(&out.path()?)? != absolute(dir)?
        {
            return Err(two_folders(out, dir));
        }
        let config = RunConfig {
            out: Some(dir.to_owned()),
            ..config
        };
        let context = match &self.fourney {
            Some(fourney) => context.clone().bundled_bots(fourney),
            None => context.clone(),
        };
        Standings::of_run(crate::jobs::run(config, &context, &mut on_event)?)
    }
}

fn two_folders(out: &Setting, dir: &Path) -> Error {
    out.error(format!(
        "the run is also given the folder {}",
        dir.display()
    ))
    .remedy("leave out `out`, and give the folder to `run`")
}

/// What becomes of events that the caller does not take.
pub(super) fn log(event: Event) {
    if let Event::Notice(notice) = event {
        tracing::warn!("{notice}");
    }
}
