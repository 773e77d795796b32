//! Sees every game once, and reads the files beside the journal.

use super::game::Replay;
use super::sample::{Choice, Sample};
use crate::analysis::{Analysis, AnalysisSummary, GradedGame};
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
#[derive(Clone, Default)]
pub struct Replays {
    /// The folders among the sources.
    pub runs: Vec<Run>,
    /// For a single run that has been analysed.
    pub accuracy: Option<AnalysisSummary>,
    pub choice: Choice,
    /// What is wrong with its analysis.
    pub notice: Option<Notice>,
}

/// [`Replays`] in the making.
#[derive(Default)]
pub struct Collector {
    /// Without its choice of games.
    pub replays: Replays,
    analysis: Analysis,
    sample: Sample,
}

impl Collector {
    /// `runs` are the folders among the sources, which hold analyses and the logs of forfeits.
    /// Games are graded only if there is a single run, and that has been analysed.
    pub fn new<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Result<Self> {
        let mut collector = Self::default();
        let replays = &mut collector.replays;
        replays.runs.extend(runs.into_iter().cloned());
        if let [run] = &replays.runs[..]
            && let Some(analysis) = Analysis::read(run)?
        {
            replays.notice = analysis.notice(run);
            replays.accuracy = Some(AnalysisSummary::new(run));
            collector.analysis = analysis;
        }
        Ok(collector)
    }

    /// Counts a game in the accuracy and returns its grades, if the analysis has it.
    pub fn grade(&mut self, game: &RatedGame) -> Option<GradedGame> {
        (self.replays.accuracy.as_mut()?).grade(&self.analysis, game.record?)
    }

    pub fn add(&mut self, game: &RatedGame) {
        let graded = self.grade(game);
        self.sample.add(game, graded);
    }

    /// Any game that came with moves, whether or not it is in the sample.
    pub fn replay(&self, game: &RatedGame) -> Option<Replay> {
        Replay::new(game, 0, game.record.and_then(|it| self.analysis.of(it)))
    }

    /// As [`Self::finish`], without logs, while games are still coming.
    pub fn so_far(&self) -> Replays {
        Replays {
            choice: self.sample.clone().finish(),
            ..self.replays.clone()
        }
    }

    pub fn finish(mut self) -> Replays {
        self.replays.choice = self.sample.finish();
        let mut games: Vec<_> = self.replays.choice.games.iter_mut().collect();
        games.sort_by_key(|game| !game.for_forfeit);
        let mut bytes = 0;
        for game in games {
            if bytes < LOG_BYTES {
                game.log = fault_log(&self.replays.runs, game);
                bytes += game.log.as_ref().map_or(0, String::len);
            }
        }
        self.replays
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
