//! Who is stronger and by how much, or what it would take to tell. `report` words it.

use serde::Serialize;

use super::figures::Elo;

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
    /// The verdict and its reason are in the summary's `gate`.
    Gate {
        /// What would decide an open test, unless its evidence has barely moved.
        advice: Option<Advice>,
        /// Whether it is known to be playing on toward a verdict.
        is_under_way: bool,
    },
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

impl Conclusion {
    pub(super) fn forecast(&self) -> Option<Forecast> {
        let advice = match self {
            Self::Duel(duel) => match duel.finding {
                Finding::ShortSweep { advice, .. } | Finding::Undecided { advice, .. } => advice,
                _ => return None,
            },
            Self::UnclearLeader { advice, .. } => *advice,
            Self::Gate { advice, .. } => (*advice)?,
            _ => return None,
        };
        match advice {
            Advice::Play(forecast) => Some(forecast),
            Advice::LargerBook | Advice::NewRun => None,
        }
    }
}
