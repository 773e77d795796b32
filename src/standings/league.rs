//! How near a league has come to the precision that it was played for.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct LeagueGoal {
    /// In Elo, either side of a rating.
    pub precision: f64,
    /// Set if only the order of the best so many engines was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<usize>,
    /// Whether every engine that is not retired is within the precision, or that order is settled.
    pub reached: bool,
}

/// Why some ratings are less precise than was asked.
#[derive(Debug, Clone, PartialEq)]
pub enum Shortfall {
    /// The pairs or the time ran out, with about so many games to go.
    Stopped {
        games: u64,
    },
    NoOpponent,
    /// The matchups that would help have played all these openings.
    BookUsedUp {
        openings: u64,
    },
    /// The matchups that would help have no book, and mostly repeat their games.
    Repeats,
    /// These neighbours in the list are too far apart for their games to tell how far.
    Gap {
        above: String,
        below: String,
    },
    /// The scale rests on these engines, which do not play.
    Absent(Vec<String>),
}
