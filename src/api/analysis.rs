//! Grading a run's moves, from Rust.

use std::fmt::{self, Display};
use std::path::Path;

use crate::engine::Context;
use crate::error::Result;
use crate::events::Event;
use crate::jobs::{self, AnalyzeOptions, Analyzed};
use crate::pool::Sources;
use crate::report::jobs::analysis;

/// What the solver made of a run. It displays as the tables that `fourney analyze` prints.
#[derive(Debug, Clone)]
pub struct Analysis(Analyzed);

/// One engine's moves in an [`Analysis`], not counting those of the book.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The engine's name.
    pub name: String,
    /// Moves where some column would have given away a win or a draw.
    pub chances: u64,
    /// The chances at which it did.
    pub mistakes: u64,
    /// The share of its chances that it got right, from 0 to 1; `None` without a chance.
    pub accuracy: Option<f64>,
}

/// Grades every move of the run in `dir` with the solver, on all cores, as `fourney analyze` does.
/// `dir` may also be a CSV of games, one of Kaggle's replays or a folder of them.
///
/// ```
/// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
/// use fourney::{Context, Tournament};
///
/// Tournament::new().engine("builtin:greedy").engine("builtin:random").pairs(1).run("match")?;
/// let analysis = fourney::analyze("match", &Context::new(), |_| {})?;
/// assert_eq!(analysis.games(), 2);
/// assert!(analysis.engines().iter().any(|engine| engine.mistakes > 0));
/// # Ok::<(), fourney::Error>(())
/// ```
///
/// # Errors
///
/// The folder holds no games, or the job is cancelled. What has been graded is kept for the next call.
pub fn analyze(
    dir: impl AsRef<Path>,
    context: &Context,
    mut on_event: impl FnMut(Event),
) -> Result<Analysis> {
    let (games, _) = Sources::open(&[dir.as_ref().into()])?.into_games()?;
    jobs::analyze(
        &*games,
        &AnalyzeOptions::default(),
        &context.cancel,
        &mut on_event,
    )
    .map(Analysis)
}

impl Analysis {
    /// How many games are graded.
    pub fn games(&self) -> u64 {
        self.0.summary.games
    }

    /// Every engine, in the order in which they were entered.
    pub fn engines(&self) -> Vec<Accuracy> {
        let engines = self.0.summary.engines.iter().map(|engine| Accuracy {
            name: engine.name.clone(),
            chances: engine.overall.chances,
            mistakes: engine.overall.mistakes,
            accuracy: engine.overall.accuracy,
        });
        engines.collect()
    }

    /// Every figure, as the document that `fourney analyze --json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0.summary).expect("its keys are all text") + "\n"
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        analysis::report(&self.0.summary, &self.0.dir, self.0.example).fmt(f)
    }
}
