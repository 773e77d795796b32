//! The library's way in: a tournament run from Rust.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use crate::engine::Launcher;
use crate::error::Result;
use crate::os::Signals;
use crate::report::{self, Format};
use crate::results::standings::Summary;
use crate::storage::Store;
use crate::storage::schema::Manifest;
use crate::tournament::config::{ConfigBuilder, RunConfig, Setting};
use crate::tournament::runner::{self, Event, Job};
use crate::util::text::printable;

/// A tournament to be played, described as `fourney run` takes it.
///
/// Nothing is checked until [`Tournament::run`]. The [crate's page](crate) has an example.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Tournament {
    file: Option<PathBuf>,
    engines: Vec<String>,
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
    pub fn engine(mut self, engine: impl Into<String>) -> Self {
        self.engines.push(engine.into());
        self
    }

    /// Sets a key of the run as a configuration file has it, such as `pairs` or `time`.
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.push(Setting::argument(
            key,
            &value.to_string(),
            format!("{key} = {value}"),
        ));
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
    ///
    /// It prints nothing and installs no signal handler; warnings go to [`tracing`]. No engine
    /// outlives the call, or this process.
    ///
    /// # Errors
    ///
    /// A wrong setting, an engine that cannot start, or a failed write. An engine's fault in a
    /// game is no error: it loses that game.
    pub fn run(self, dir: impl AsRef<Path>) -> Result<Standings> {
        let mut builder = self
            .file
            .as_deref()
            .map_or_else(|| Ok(ConfigBuilder::default()), ConfigBuilder::from_file)?;
        self.engines
            .iter()
            .try_for_each(|engine| builder.add_engine(engine))?;
        builder.set_run(&self.settings)?;
        builder.set_engines(&self.engine_settings);
        let RunConfig {
            plan,
            book,
            shard,
            options,
            ..
        } = builder.into_tournament()?;

        // Engines start in folders of their own, so the path has to be absolute.
        let fourney = which::which(self.fourney.unwrap_or_else(|| "fourney".into())).ok();
        let launcher = Launcher::new(fourney.and_then(|path| std::path::absolute(path).ok()))?;
        let mut store = Store::open(dir.as_ref(), Manifest::new(plan, shard))?;
        let job = Job {
            store: &mut store,
            book: &book,
            options,
            launcher: &launcher,
            signals: &Signals::default(),
        };
        let summary = runner::play(job, &mut |event| {
            if let Event::Warning(warning) = event {
                tracing::warn!("{}", printable(&warning));
            }
        })?;
        crate::tournament::write_derived(store.run(), &summary)?;
        Ok(Standings(summary.clone(), report::conclusion(&summary)))
    }
}

/// The result of a [`Tournament`]. It displays as the table that `fourney run` prints.
#[derive(Debug, Clone)]
pub struct Standings(Summary, String);

/// One engine's line in the [`Standings`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The engine's name.
    pub name: String,
    /// Ratings compare only within a group. Groups count from 1.
    pub group: usize,
    /// The rating, or `None` if it is unbounded, as after winning every game.
    pub elo: Option<f64>,
    /// The ends of the rating's 95% interval, each `None` if it is unbounded or unknown.
    pub interval: (Option<f64>, Option<f64>),
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost, forfeits included.
    pub losses: u64,
    /// Games lost by a crash, a timeout or another fault.
    pub forfeits: u64,
}

impl Standings {
    /// How many games the run has.
    pub fn games(&self) -> u64 {
        self.0.games
    }

    /// Who is stronger and how sure that is, in plain words.
    pub fn conclusion(&self) -> &str {
        &self.1
    }

    /// Every engine, the strongest first.
    pub fn ratings(&self) -> Vec<Rating> {
        let ratings = self.0.engines.iter().map(|engine| Rating {
            name: engine.name.clone(),
            group: engine.group,
            elo: engine.rating.elo.value,
            interval: (engine.rating.elo.low, engine.rating.elo.high),
            wins: engine.record.wins,
            draws: engine.record.draws,
            losses: engine.record.losses,
            forfeits: engine.forfeits,
        });
        ratings.collect()
    }

    /// Every figure, as the document that `fourney run --json` prints.
    pub fn to_json(&self) -> String {
        self.render(Format::Json)
    }

    fn render(&self, format: Format) -> String {
        let mut text = Vec::new();
        report::write(&self.0, format, &mut text).expect("writing to memory does not fail");
        String::from_utf8_lossy(&text).into_owned()
    }
}

impl Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Format::Text))
    }
}
