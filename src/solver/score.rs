//! What a position is worth.

use std::fmt;
use std::ops::Neg;

use serde::{Deserialize, Serialize};

/// The result of perfect play for one side, without its length.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Value {
    Loss,
    Draw,
    Win,
}

impl Value {
    /// The lowest score that has this value.
    pub const fn floor(self) -> Score {
        match self {
            Self::Loss => Score::LOWEST,
            Self::Draw => Score::DRAW,
            Self::Win => Score(1),
        }
    }
}

/// The result of perfect play for one side: 0 for a draw, and for a win 22 less the discs that the
/// winner has played when it connects. A loss is the negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "i8", try_from = "i8")]
pub struct Score(pub(super) i8);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const LOWEST: Self = Self(-18);

    /// The score of connecting with the next disc when `plies` are on the board.
    pub const fn win_at(plies: usize) -> Self {
        Self((43 - plies as i8) / 2)
    }

    pub const fn get(self) -> i8 {
        self.0
    }

    pub const fn value(self) -> Value {
        match self.0 {
            ..0 => Value::Loss,
            0 => Value::Draw,
            1.. => Value::Win,
        }
    }

    /// The winner's moves still to come, for a score of the side to move after `plies` discs.
    /// Negative if the opponent is the winner, and `None` in a draw.
    pub fn moves_left(self, plies: usize) -> Option<i8> {
        match self.value() {
            Value::Win => Some(Self::win_at(plies).0 - self.0 + 1),
            Value::Draw => None,
            Value::Loss => Some(-(Self::win_at(plies + 1).0 + self.0 + 1)),
        }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl From<Score> for i8 {
    fn from(score: Score) -> Self {
        score.0
    }
}

impl TryFrom<i8> for Score {
    type Error = &'static str;

    fn try_from(score: i8) -> Result<Self, Self::Error> {
        let possible = (Self::LOWEST.0..=-Self::LOWEST.0).contains(&score);
        possible
            .then_some(Self(score))
            .ok_or("scores run from -18 to 18")
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A win of this score or more comes early enough for a shallow search to find it.
pub const SHORT: i8 = 9;

/// A range that holds a score, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub low: Score,
    pub high: Score,
}

impl Bounds {
    pub const ANY: Self = Self::at_least(Score::LOWEST);

    pub const fn at_least(low: Score) -> Self {
        Self {
            low,
            high: Score(-Score::LOWEST.0),
        }
    }

    pub const fn exactly(score: Score) -> Self {
        Self {
            low: score,
            high: score,
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    /// The threshold to test next, or `None` once the score is known.
    ///
    /// Short wins and losses come first, since ruling them out takes a shallow search. Past those,
    /// every test is dear, and stepping outward from the draw wastes the fewest.
    pub fn next_test(self) -> Option<Score> {
        let (low, high) = (self.low.0, self.high.0);
        let threshold = if low >= high {
            return None;
        } else if low >= SHORT || high <= -SHORT {
            (low + high + 1).div_euclid(2)
        } else if high >= SHORT {
            SHORT
        } else if low <= -SHORT {
            1 - SHORT
        } else {
            1.clamp(low + 1, high)
        };
        Some(Score(threshold))
    }
}

impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
        }
    }
}
