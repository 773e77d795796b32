//! Sees every game once, and reads the files beside the journal.

use super::game::Replay;
use super::sample::{Choice, Sample};
use crate::analysis::{self, Grading};
use crate::error::Result;
use crate::events::Notice;
use crate::standings::RatedGame;
use crate::store::Run;
use crate::util::text::{printable_lines, shorten};

/// The characters kept of a forfeit's log: from its start, for the last exchange, and from its end.
const LOG_HEAD: usize = 500;
const LOG_TAIL: usize = 2000;

/// No further log is read once they take this much.
pub const LOG_BYTES: usize = 2_250_000;

/// Its size is bounded, however many games there were.
pub struct Replays {
    /// The folders among the sources.
    pub runs: Vec<Run>,
    /// For a single run that has been analysed.
    pub accuracy: Option<analysis::AnalysisSummary>,
    pub choice: Choice,
    /// What is wrong with its analysis.
    pub notice: Option<Notice>,
}

/// [`Replays`] in the making.
pub struct Collector {
    runs: Vec<Run>,
    grading: Grading,
    sample: Sample,
}

impl Collector {
    /// `runs` are the folders among the sources, which hold analyses and the logs of forfeits.
    pub fn new<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Result<Self> {
        let runs: Vec<_> = runs.into_iter().cloned().collect();
        Ok(Self {
            grading: Grading::of(&runs)?,
            runs,
            sample: Sample::default(),
        })
    }

    pub fn add(&mut self, game: &RatedGame) {
        let graded = self.grading.add(game.record);
        self.sample.add(game, graded);
    }

    /// Any game that came with moves, whether or not it is in the sample.
    pub fn replay(&self, game: &RatedGame) -> Option<Replay> {
        Replay::new(game, 0, self.grading.grades(game.record))
    }

    /// As [`Self::finish`], without logs, while games are still coming.
    pub fn so_far(&self) -> Replays {
        Replays {
            runs: self.runs.clone(),
            accuracy: self.grading.summary().cloned(),
            notice: self.grading.notice.clone(),
            choice: self.sample.clone().finish(),
        }
    }

    pub fn finish(self) -> Replays {
        let mut choice = self.sample.finish();
        let mut games: Vec<_> = choice.games.iter_mut().collect();
        games.sort_by_key(|game| !game.for_forfeit);
        let mut bytes = 0;
        for game in games {
            if bytes < LOG_BYTES {
                game.log = fault_log(&self.runs, game);
                bytes += game.log.as_ref().map_or(0, String::len);
            }
        }
        Replays {
            runs: self.runs,
            accuracy: self.grading.summary().cloned(),
            notice: self.grading.notice,
            choice,
        }
    }
}

/// The start and the end of the log of the engine that forfeited a game.
pub fn fault_log(runs: &[Run], game: &Replay) -> Option<String> {
    game.fault?;
    let mut folders = runs
        .iter()
        .filter(|run| game.run_id.as_deref() == Some(&run.manifest.run_id));
    let log = folders.find_map(|run| run.fault_log(game.number))?;
    let log = printable_lines(log.trim_end());
    Some(match log.char_indices().nth_back(LOG_TAIL) {
        Some((tail, _)) => format!("{}\n{}", shorten(&log[..tail], LOG_HEAD), &log[tail..]),
        None => log.into_owned(),
    })
}
