//! How a win comes about, read from its perfect line.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use crate::game::{Column, Grid, History, Side};

/// Why a mistake is one.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cause {
    /// Each of the winner's moves connects or threatens to.
    Forcing,
    /// Quiet moves come first, and then such a chain.
    Attack,
    /// The loser is not threatened, and yet has no move but under a winning cell.
    Zugzwang,
}

/// The cell in which a zugzwang is won.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct WinningCell {
    pub column: Column,
    /// From 1 at the bottom.
    pub row: usize,
    pub parity: Parity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Parity {
    Odd,
    Even,
}

/// One move of a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// Counts from 1 at the empty board.
    pub number: usize,
    pub side: Side,
    pub column: Column,
    /// It takes a cell in which the opponent would have connected.
    pub blocks: bool,
    pub effect: Effect,
}

/// What a move leaves on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Quiet,
    /// The mover could connect with its next disc.
    Threat,
    /// It could whatever the reply.
    DoubleThreat,
    /// The opponent can connect on top of it.
    UnderThreat,
    Four,
}

impl Cause {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Of the last `horizon` moves of a game that ends in a four.
    pub fn of(line: &History, horizon: usize) -> (Self, Option<WinningCell>) {
        let steps = Step::last(line, horizon);
        let mut winners = steps.iter().rev().step_by(2);
        match steps[..] {
            [.., prepares, _, four] if prepares.effect == Effect::Quiet => {
                let row = line.position().height(four.column);
                let cell = WinningCell {
                    column: four.column,
                    row,
                    parity: [Parity::Even, Parity::Odd][row % 2],
                };
                (Self::Zugzwang, Some(cell))
            }
            _ if winners.any(|step| step.effect == Effect::Quiet) => (Self::Attack, None),
            _ => (Self::Forcing, None),
        }
    }
}

impl Step {
    /// The last `count` moves of `line`.
    pub fn last(line: &History, count: usize) -> Vec<Self> {
        let start = line.len().saturating_sub(count);
        let mut position = *line.prefix(start).position();
        let steps = line.columns().skip(start).map(|column| {
            let next = position.after(column).expect("the line is legal");
            Self::between(&std::mem::replace(&mut position, next), column, &next)
        });
        steps.collect()
    }

    fn between(before: &Grid, column: Column, after: &Grid) -> Self {
        let (side, cell) = (before.to_move(), before.occupied() ^ after.occupied());
        let (threats, at_once) = (after.threats(side), after.wins(side));
        let effect = if after.winning_cells() != 0 {
            Effect::Four
        } else if after.threats(!side) & (cell << 1) != 0 {
            Effect::UnderThreat
        } else if at_once == 0 || after.wins(!side) != 0 {
            Effect::Quiet
        } else if at_once.count_ones() > 1 || threats & (at_once << 1) != 0 {
            Effect::DoubleThreat
        } else {
            Effect::Threat
        };
        Self {
            number: after.plies(),
            side,
            column,
            blocks: before.threats(!side) & cell != 0,
            effect,
        }
    }
}
