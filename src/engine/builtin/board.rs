//! The board that the searches run on: sets of cells, with no checks.

use crate::game::{Column, Position, bits};
use crate::util::random::Random;

/// An unfinished position. Moves are cells, one bit each.
#[derive(Debug, Clone, Copy)]
pub struct Board {
    /// The discs of the side to move.
    pub own: u64,
    pub other: u64,
}

impl From<&Position> for Board {
    fn from(position: &Position) -> Self {
        Self {
            own: position.own(),
            other: position.own() ^ position.occupied(),
        }
    }
}

impl Board {
    pub fn plies(self) -> u32 {
        (self.own | self.other).count_ones()
    }

    pub fn after(self, cell: u64) -> Self {
        Self {
            own: self.other,
            other: self.own | cell,
        }
    }

    pub fn playable(self) -> u64 {
        ((self.own | self.other) + bits::BOTTOM) & bits::BOARD
    }

    /// The empty cells where the side to move would make four.
    pub fn own_threats(self) -> u64 {
        bits::completions(self.own) & !(self.own | self.other)
    }

    pub fn other_threats(self) -> u64 {
        bits::completions(self.other) & !(self.own | self.other)
    }

    pub fn wins(self) -> u64 {
        self.own_threats() & self.playable()
    }

    /// The moves after which the opponent cannot win at once.
    pub fn safe(self) -> u64 {
        self.safe_from(self.other_threats())
    }

    /// [`Self::safe`], for a caller that already has the opponent's `threats`.
    pub fn safe_from(self, threats: u64) -> u64 {
        let open = match self.playable() & threats {
            0 => self.playable(),
            block if block.is_power_of_two() => block,
            _ => 0,
        };
        open & !(threats >> 1)
    }

    /// The best moves on a look of two plies; never none.
    pub fn sensible(self) -> u64 {
        let blocks = self.playable() & self.other_threats();
        [self.wins(), self.safe(), blocks]
            .into_iter()
            .find(|&cells| cells != 0)
            .unwrap_or(self.playable())
    }
}

/// Each of `moves`, from the centre outwards.
pub fn centre_first(moves: u64) -> impl Iterator<Item = u64> {
    Column::CENTRE_FIRST
        .into_iter()
        .map(move |column| moves & bits::column(column))
        .filter(|&cell| cell != 0)
}

/// One of `moves`, each as likely as the next.
pub fn pick(mut moves: u64, random: &mut Random) -> u64 {
    for _ in 0..random.below(moves.count_ones() as usize) {
        moves &= moves - 1;
    }
    moves & moves.wrapping_neg()
}

pub fn column_of(cell: u64) -> Column {
    Column::ALL[cell.trailing_zeros() as usize / 7]
}

/// How many columns lie between a cell and the nearer edge: 0 to 3.
pub fn centrality(cell: u64) -> usize {
    3 - column_of(cell).index().abs_diff(3)
}
