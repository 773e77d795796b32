//! Who is stronger and by how much, or what it would take to tell. `report` words it.

use std::cmp::Ordering;

use serde::Serialize;

use super::figures::{Elo, Forfeits};
use super::gate::Verdict;
use super::gate_files::GateFiles;
use crate::model::Fault;
use crate::stats::Model;

/// What the games show.
#[derive(Debug, Clone, PartialEq)]
pub enum Conclusion {
    NoGames,
    Duel(Duel),
    /// The opponents never met, so this sorts them by how they compare with the first engine.
    Gauntlet {
        name: String,
        weaker: Vec<String>,
        stronger: Vec<String>,
        unclear: Vec<String>,
    },
    /// No chain of results leads from the leader to `other`.
    Unlinked {
        leader: String,
        other: String,
    },
    /// The joint fit puts the leader clearly ahead of the second of so many engines.
    ClearLeader {
        leader: String,
        second: String,
        gap: Elo,
        engines: usize,
        /// Further engines, which have no games and so may be stronger still.
        unplayed: usize,
    },
    /// The joint fit cannot tell the leader from `rival`.
    UnclearLeader {
        leader: String,
        rival: String,
        gap: Elo,
        advice: Advice,
    },
    Gate(GateConclusion),
}

/// Two engines' own games. `a` is not behind.
#[derive(Debug, Clone, PartialEq)]
pub struct Duel {
    pub a: String,
    pub b: String,
    pub finding: Finding,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    NoPair,
    IdenticalPlay {
        openings: u64,
    },
    /// A sweep that shows a lead of `at_least` so many Elo.
    Sweep {
        won: Sweep,
        at_least: f64,
    },
    /// A sweep that could be chance.
    ShortSweep {
        won: Sweep,
        advice: Advice,
    },
    /// The games give no interval.
    SingleTrial {
        replayed: bool,
    },
    Stronger(Elo),
    Undecided {
        lead: Elo,
        /// The interval excludes zero, but rests on too few wins.
        few_wins: bool,
        advice: Advice,
    },
}

/// What the winner of a sweep won all of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sweep {
    Games(u64),
    /// It did not win some game whose partner is missing.
    Pairs(u64),
}

/// What would settle an open question.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Advice {
    /// Replays of the same openings add little.
    LargerBook,
    /// This run cannot be extended.
    NewRun,
    Play(Forecast),
}

/// About how many more games it would take to reach a goal, if they go as those so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// Games on top of those played.
    pub games: u64,
    /// What they would achieve.
    pub goal: Goal,
}

/// What the games of a [`Forecast`] would achieve.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// An interval that excludes zero.
    ShowLead,
    /// An interval half as wide, for a lead so small that it may be none.
    HalveInterval,
    /// A verdict.
    DecideGate,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GateConclusion {
    pub verdict: Verdict,
    pub candidate: String,
    pub base: String,
    /// The candidate's lead, over all the games.
    pub estimate: Option<Elo>,
    pub finding: GateFinding,
    /// For a gate from git that ends in identical play.
    pub files: Option<Box<GateFiles>>,
    /// Whether it is known to be playing on toward a verdict.
    pub is_under_way: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GateFinding {
    /// Crossing a bound rules out the hypothesis on the other side, and shows no more than that.
    Crossed {
        /// That hypothesis: the candidate's lead after a pass, and its deficit after a fail.
        excluded: f64,
        model: Model,
        /// `Equal` unless the games clearly show the candidate to be stronger or weaker.
        clear: Ordering,
    },
    IdenticalPlay {
        openings: u64,
    },
    CandidateForfeit {
        game: u64,
        fault: Fault,
    },
    BaseForfeits {
        forfeits: Forfeits,
        games: u64,
    },
    /// A missing pair holds the test up, with `waiting` pairs behind it.
    Gap {
        read: u64,
        waiting: u64,
        identical_play: bool,
    },
    /// The cap came before identical play could show anything.
    IdenticalTooBriefly {
        pairs: u64,
    },
    /// The engines played alike, but in too few `distinct` pairs, however often they repeated them.
    IdenticalRepeats {
        pairs: u64,
        distinct: u64,
    },
    IdenticalSoFar {
        openings: u64,
    },
    NoPair,
    Undecided {
        pairs: u64,
        at_cap: bool,
        /// `None` if the ratio has barely moved.
        advice: Option<Advice>,
    },
    Shard,
}

impl Conclusion {
    /// For a run that can get no more games than it has planned.
    pub(super) fn advise_new_run(&mut self) {
        if let Self::UnclearLeader { advice, .. }
        | Self::Duel(Duel {
            finding: Finding::ShortSweep { advice, .. } | Finding::Undecided { advice, .. },
            ..
        }) = self
        {
            *advice = Advice::NewRun;
        }
    }

    pub(super) fn forecast(&self) -> Option<Forecast> {
        let advice = match self {
            Self::Duel(duel) => match duel.finding {
                Finding::ShortSweep { advice, .. } | Finding::Undecided { advice, .. } => advice,
                _ => return None,
            },
            Self::UnclearLeader { advice, .. } => *advice,
            Self::Gate(GateConclusion {
                finding: GateFinding::Undecided { advice, .. },
                ..
            }) => (*advice)?,
            _ => return None,
        };
        match advice {
            Advice::Play(forecast) => Some(forecast),
            Advice::LargerBook | Advice::NewRun => None,
        }
    }
}
