//! What a mistake is, and what a player would call it.

use serde::Serialize;
use strum::VariantArray;

use crate::game::{Column, Position};
use crate::solver::{Score, Value};

/// A move that turned a win into a draw or a loss, or a draw into a loss.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Mistake {
    pub kind: MistakeKind,
    /// The position's value for the mover before the move.
    pub from: Value,
    pub to: Value,
    /// Every column that would have kept the value.
    pub held: Vec<Column>,
}

impl Mistake {
    /// Describes a move from `position` after which the mover's score is `after`, not `before`.
    pub fn new(position: &Position, before: Score, after: Score, held: Vec<Column>) -> Self {
        let must_block = position.threats(!position.to_move()) & position.playable() != 0;
        let plies = position.plies();
        let kind = match (before.moves_left(plies), after.moves_left(plies)) {
            (Some(1), _) => MistakeKind::MissedWin,
            (_, Some(-1)) if must_block => MistakeKind::MissedBlock,
            (_, Some(-1)) => MistakeKind::PlayedUnder,
            (_, Some(-2)) => MistakeKind::AllowedDoubleThreat,
            _ => MistakeKind::Deep,
        };
        Self {
            kind,
            from: before.value(),
            to: after.value(),
            held,
        }
    }
}

/// A mistake has the first of these names that fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum MistakeKind {
    /// The mover could have connected four at once.
    MissedWin,
    MissedBlock,
    /// The opponent wins in the cell above the move.
    PlayedUnder,
    /// The opponent's reply leaves two winning cells, side by side or one above the other.
    AllowedDoubleThreat,
    /// The damage lies further ahead.
    Deep,
}

impl MistakeKind {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();
}

/// A third of the longest game: moves 1–14, 15–28 and 29–42.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Opening,
    Middle,
    End,
}

impl Phase {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// The phase of the move that is played on a board of `plies` discs.
    pub const fn at(plies: usize) -> Self {
        match plies {
            ..14 => Self::Opening,
            14..28 => Self::Middle,
            28.. => Self::End,
        }
    }
}
