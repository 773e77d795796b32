//! What a player calls a score or a mistake.

use crate::game::Column;
use crate::results::analysis::{Mistake, MistakeKind, Phase};
use crate::solver::Score;

impl Score {
    /// "wins in 3", "draws" or "loses in 2", of the side to move after `plies` discs.
    pub fn in_words(self, plies: usize) -> String {
        match self.moves_left(plies) {
            Some(moves @ 1..) => format!("wins in {moves}"),
            Some(moves) => format!("loses in {}", -moves),
            None => "draws".to_owned(),
        }
    }
}

impl Mistake {
    /// Such as "missed a block, turning a draw into a loss; column 3 would have held".
    pub fn in_words(&self) -> String {
        let change = format!("a {} into a {}", self.from, self.to);
        let what = match self.kind {
            MistakeKind::Deep => format!("turned {change}"),
            kind => format!("{}, turning {change}", kind.in_words()),
        };
        format!("{what}; {} would have held", any_of(&self.held))
    }
}

impl MistakeKind {
    pub const fn in_words(self) -> &'static str {
        match self {
            Self::MissedWin => "missed a win",
            Self::MissedBlock => "missed a block",
            Self::PlayedUnder => "played under the opponent's winning cell",
            Self::AllowedDoubleThreat => "allowed a double threat",
            Self::Deep => "made a deeper mistake",
        }
    }
}

impl Phase {
    pub const fn in_words(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middle => "middle game",
            Self::End => "endgame",
        }
    }
}

/// "column 3" or "column 2, 3 or 5".
pub fn any_of(columns: &[Column]) -> String {
    let numbers: Vec<_> = columns.iter().map(Column::to_string).collect();
    match numbers.split_last() {
        None => "no column".to_owned(),
        Some((last, [])) => format!("column {last}"),
        Some((last, others)) => format!("column {} or {last}", others.join(", ")),
    }
}
