//! What happens during a job, for whoever shows it. `report` has the words.

use std::path::PathBuf;
use std::time::Duration;

use crate::game::Side;
use crate::model::{Fault, GameRecord, Manifest, Stage};
use crate::standings::{LiveScore, TimeLossCause};

/// How long an engine may take to start before the user is told that it is being waited for.
pub const SLOW_START: Duration = Duration::from_secs(5);

/// Something that happened during a job. It displays as the line that the `fourney` command shows.
///
/// Its texts may quote an engine, and only what it displays is safe for a terminal.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each variant's own line says what its fields are"
)]
pub enum Event {
    /// `engine` is being made from `commit` and so many `uncommitted_files`, by `command`.
    #[non_exhaustive]
    Building {
        engine: String,
        commit: String,
        uncommitted_files: usize,
        command: Option<String>,
    },
    /// So many `bytes` of `engine` are being copied into a league, which will take a while.
    #[non_exhaustive]
    Freezing { engine: String, bytes: u64 },
    /// So many submissions, `entries`, are being unpacked and built, `unconfined` of them outside
    /// the sandbox.
    #[non_exhaustive]
    Submissions { entries: usize, unconfined: usize },
    /// Games are about to be played. A run with none left to play has no such event.
    Started(Start),
    /// A game has been added to the journal.
    Game(Game),
    /// It comes many times a second, whether or not anything has changed.
    Progress(Progress),
    /// We were suspended or held up, so no clock could be trusted and `game` is played again.
    #[non_exhaustive]
    Replaying { game: u64 },
    /// `engine` has given no first answer yet, and has until `limit`.
    #[non_exhaustive]
    SlowStart { engine: String, limit: Duration },
    /// The run stops because its `max-time`, `limit`, is over.
    #[non_exhaustive]
    OutOfTime { limit: Duration },
    /// Something is wrong, and the job goes on.
    Notice(Notice),
}

/// A warning during a job. Those about the figures come with the standings.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each variant's own line says what its fields are"
)]
pub enum Notice {
    /// The rules have the steal, but every opening of the book is past it.
    NoSteal,
    /// A gate's base is named `new`, and its candidate `old`.
    OldCandidate,
    /// So many `lines` at the top of the book's `file` were taken for a title.
    #[non_exhaustive]
    BookTitles { file: PathBuf, lines: u64 },
    /// The book's `file` has so many `openings` twice.
    #[non_exhaustive]
    BookRepeats { file: PathBuf, openings: u64 },
    /// So many `openings` in the book's `file` reach the position of an earlier one.
    #[non_exhaustive]
    BookTranspositions { file: PathBuf, openings: u64 },
    /// The book has fewer `openings` than a matchup has `pairs`.
    #[non_exhaustive]
    BookUsedUp { openings: u64, pairs: u64 },
    /// The games at a time need more cores, `needed`, than the machine's `cores`; `fitting` games
    /// at a time would not.
    #[non_exhaustive]
    Crowded {
        needed: usize,
        cores: usize,
        fitting: usize,
    },
    /// `engine` does not read the board, as `evidence` shows, so it is given no openings.
    #[non_exhaustive]
    IgnoresBoard { engine: String, evidence: String },
    /// Between games, `engine` did what `detail` says, and was replaced.
    #[non_exhaustive]
    Lapse { engine: String, detail: String },
    /// The first `game` that `engine` forfeited by this `fault`; `detail` says what it did.
    #[non_exhaustive]
    Forfeit {
        game: u64,
        engine: String,
        fault: Fault,
        detail: String,
    },
    /// `engine` has lost on time too often for chance, most likely by this `cause`.
    #[non_exhaustive]
    TimeLosses {
        engine: String,
        cause: TimeLossCause,
    },
    /// In so many `positions`, no value of these `parameters` changed a move of `engine`. If it
    /// `is_erratic`, its moves varied by themselves.
    #[non_exhaustive]
    NoResponse {
        engine: String,
        parameters: Vec<String>,
        positions: u64,
        is_erratic: bool,
    },
    /// `engine` cannot be started, for this `cause`, and its pairs are left out.
    #[non_exhaustive]
    SetAside { engine: String, cause: String },
    /// `engine` failed at this `stage`, for this `cause`, and the run is played without it.
    #[non_exhaustive]
    Excluded {
        engine: String,
        stage: Stage,
        cause: String,
    },
    /// The submodule at `path` is not checked out in the user's tree.
    #[non_exhaustive]
    EmptySubmodule { path: String },
    /// `commit` has a submodule at `path` of which the user's repository has no copy.
    #[non_exhaustive]
    LostSubmodule { path: String, commit: String },
    /// The base of a gate, `commit`, has no bot yet, so `builtin:random` plays in its place.
    #[non_exhaustive]
    NoBaseBot { commit: String },
    /// Which files `engine`, which comes from git, loads could not be seen, for this `reason`.
    #[non_exhaustive]
    Unobserved { engine: String, reason: String },
    /// While `engine` was built from git, the user's own version of `file` was read.
    #[non_exhaustive]
    ReadInOwnTree { engine: String, file: String },
    /// So many `lines` of the analysis in `file` cannot be read, so their games count as not graded.
    #[non_exhaustive]
    UnreadAnalysis { file: PathBuf, lines: u64 },
    /// So many damaged `lines` were removed from a run's analysis, and their games are graded again.
    #[non_exhaustive]
    MendedAnalysis { lines: u64 },
    /// The folder `dir`, which was given to a merge, has no shard in it yet.
    #[non_exhaustive]
    UnstartedShard { dir: PathBuf },
}

impl From<Notice> for Event {
    fn from(notice: Notice) -> Self {
        Self::Notice(notice)
    }
}

/// A run as it begins or goes on.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Start {
    /// The run's folder.
    pub dir: PathBuf,
    /// The games that it had already.
    pub done: u64,
    /// The games that it has when it is finished; for a gate, at most.
    pub total: u64,
    /// Games at a time.
    pub concurrency: usize,
    pub(crate) manifest: Box<Manifest>,
}

/// How far a job has come, in games or in positions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Progress {
    /// How many are done.
    pub done: u64,
    /// How many there are; for a gate, at most.
    pub total: u64,
    pub(crate) status: Option<Status>,
}

/// How a run stands, for the progress line.
#[derive(Debug, Clone)]
pub enum Status {
    Score(LiveScore),
    /// A tuning's best values so far, by name.
    Values {
        values: Vec<(String, String)>,
        is_checking: bool,
    },
    /// The engine of a league that is furthest from the goal, with the reach of its interval.
    Widest {
        engine: String,
        half_width: f64,
    },
}

impl Event {
    /// The progress of a job that has no score.
    pub(crate) fn step(done: u64, total: u64) -> Self {
        Self::Progress(Progress {
            done,
            total,
            status: None,
        })
    }
}

/// A finished game.
#[derive(Debug, Clone)]
pub struct Game(pub(crate) Box<GameRecord>);

impl Game {
    /// Its number in the run, from 1.
    pub fn number(&self) -> u64 {
        self.0.game
    }

    /// The engine that had red, which moves first.
    pub fn red(&self) -> &str {
        &self.0.players[Side::Red]
    }

    /// The engine that had yellow.
    pub fn yellow(&self) -> &str {
        &self.0.players[Side::Yellow]
    }

    /// The columns from 1 to 7, the opening included.
    pub fn moves(&self) -> &str {
        self.0.moves.as_str()
    }

    /// The engine that won, or `None` after a draw.
    pub fn winner(&self) -> Option<&str> {
        Some(&self.0.players[self.0.outcome.winner()?])
    }

    /// What the loser did, if the game was forfeited.
    pub fn fault(&self) -> Option<Fault> {
        self.0.outcome.fault()
    }
}
