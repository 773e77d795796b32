//! The result of a tournament or a gate.

use std::fmt::{self, Display};

use crate::error::Result;
use crate::jobs::Ended;
use crate::model::Excluded;
use crate::report::{self, Format, WarningText};
use crate::standings::contest::Placing;
use crate::standings::{Forecast, Summary, Verdict};

/// The result of a [`Tournament`](crate::Tournament) or a [`Gate`](crate::Gate). It displays as
/// the tables that `fourney run` prints.
#[derive(Debug, Clone)]
pub struct Standings {
    summary: Summary,
    conclusion: String,
}

/// One engine's line in the [`Standings`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The engine's name.
    pub name: String,
    /// Ratings compare only within a group. Groups count from 1.
    pub group: usize,
    /// The rating, or `None` without games.
    pub elo: Option<f64>,
    /// The ends of the rating's 95% interval, each `None` if it is unknown, or unbounded as after
    /// winning every game.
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
    pub(super) fn new(summary: Summary) -> Self {
        Self {
            conclusion: report::conclusion(&summary),
            summary,
        }
    }

    pub(super) fn of_run(ended: Ended) -> Result<Self> {
        ended.written.map(|()| Self::new(ended.summary))
    }

    /// How many games the run has.
    pub fn games(&self) -> u64 {
        self.summary.games
    }

    /// False while games remain to be played, as after a cancellation.
    pub fn is_finished(&self) -> bool {
        self.summary.finished
    }

    /// Who is stronger and how sure that is, in plain words.
    pub fn conclusion(&self) -> &str {
        &self.conclusion
    }

    /// What a gate decided; `None` for a tournament.
    pub fn verdict(&self) -> Option<Verdict> {
        self.summary.gate.as_ref().map(|gate| gate.verdict)
    }

    /// The games still needed, where the conclusion is open and more games would help.
    pub fn forecast(&self) -> Option<Forecast> {
        self.summary.forecast()
    }

    /// Every engine, the strongest first.
    pub fn ratings(&self) -> Vec<Rating> {
        let ratings = self.summary.engines.iter().map(|engine| Rating {
            name: engine.name.clone(),
            group: engine.group,
            elo: engine.rating.elo.value,
            interval: (engine.rating.shown().low, engine.rating.shown().high),
            wins: engine.record.wins,
            draws: engine.record.draws,
            losses: engine.record.losses,
            forfeits: engine.forfeits,
        });
        ratings.collect()
    }

    /// Who came where in a Swiss, a knockout or against a panel; empty for any other schedule.
    pub fn placings(&self) -> &[Placing] {
        self.summary
            .contest
            .as_ref()
            .map_or(&[], |contest| &contest.placings)
    }

    /// The entries that were left out, in a run that keeps going.
    pub fn excluded(&self) -> &[Excluded] {
        &self.summary.excluded
    }

    /// What to know before trusting the figures.
    pub fn warnings(&self) -> Vec<WarningText> {
        self.summary.warnings.iter().map(report::warning).collect()
    }

    /// Every figure, as the document that `fourney run --json` prints.
    pub fn to_json(&self) -> String {
        self.render(Format::Json)
    }

    /// The standings as `fourney report --format` writes them.
    pub fn render(&self, format: Format) -> String {
        report::render(&self.summary, format)
    }
}

impl Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Format::Text))
    }
}
