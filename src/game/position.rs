use super::{CELLS, Column, Side};

/// Sets of cells as bitboards: cell (column, row) is bit 7·column + row, both counted from 0.
///
/// The seventh bit of each column stays empty, so that a shifted line never wraps round.
pub mod bits {
    use super::Column;

    pub const BOTTOM: u64 = 0x0408_1020_4081;
    pub const BOARD: u64 = BOTTOM * 0x3f;
    /// The shifts to the next cell up, across and along each diagonal.
    pub const DIRECTIONS: [u32; 4] = [1, 7, 6, 8];

    pub const fn column(column: Column) -> u64 {
        0x3f << (7 * column.index())
    }

    pub const fn cell(column: Column, row: usize) -> u64 {
        1 << (7 * column.index() + row)
    }

    /// The cells of `discs` that lie in a line of four or more.
    pub fn fours(discs: u64) -> u64 {
        DIRECTIONS.iter().fold(0, |cells, step| {
            let twos = discs & (discs >> step);
            let starts = twos & (twos >> (2 * step));
            let halves = starts | (starts << step);
            cells | halves | (halves << (2 * step))
        })
    }

    /// The cells, empty or not, that would complete a four of `discs`.
    #[inline]
    pub fn completions(discs: u64) -> u64 {
        let mut cells = (discs << 1) & (discs << 2) & (discs << 3);
        for step in [7, 6, 8] {
            let two_before = (discs << step) & (discs << (2 * step));
            let two_after = (discs >> step) & (discs >> (2 * step));
            cells |= two_before & ((discs << (3 * step)) | (discs >> step));
            cells |= two_after & ((discs >> (3 * step)) | (discs << step));
        }
        cells & BOARD
    }

    pub fn mirrored(cells: u64) -> u64 {
        (0..7).fold(0, |mirror, index| {
            mirror | ((cells >> (7 * index)) & 0x7f) << (7 * (6 - index))
        })
    }
}

/// How a game ends on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// A line of four, or of as many as the rules ask.
    Four {
        winner: Side,
    },
    Full,
}

/// The ways for a move to be illegal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("column {0} is full")]
    FullColumn(Column),
    #[error("the game is already over")]
    GameOver,
    #[error("only the second move of a game can be a steal")]
    Steal,
}

/// A standard board that legal play can reach. The default is the empty board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The discs of the side to move.
    own: u64,
    occupied: u64,
}

impl Position {
    pub(super) fn from_bits(own: u64, occupied: u64) -> Self {
        Self { own, occupied }
    }

    pub fn plies(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    pub fn to_move(self) -> Side {
        Side::at_ply(self.plies())
    }

    /// The discs of the side to move.
    pub fn own(&self) -> u64 {
        self.own
    }

    pub fn occupied(&self) -> u64 {
        self.occupied
    }

    pub fn discs(&self, side: Side) -> u64 {
        if side == self.to_move() {
            self.own
        } else {
            self.own ^ self.occupied
        }
    }

    /// The lowest empty cell of every column.
    pub fn playable(&self) -> u64 {
        (self.occupied + bits::BOTTOM) & bits::BOARD
    }

    /// The empty cells, playable now or not, where a disc of `side` would make a four.
    pub fn threats(&self, side: Side) -> u64 {
        bits::completions(self.discs(side)) & !self.occupied
    }

    /// The columns with room, from left to right; none once the game is over.
    pub fn legal(&self) -> impl Iterator<Item = Column> + Clone + use<> {
        let playable = if self.end().is_some() {
            0
        } else {
            self.playable()
        };
        Column::ALL
            .into_iter()
            .filter(move |&column| playable & bits::column(column) != 0)
    }

    /// The position after the side to move plays `column`.
    pub fn after(&self, column: Column) -> Result<Self, IllegalMove> {
        if self.end().is_some() {
            return Err(IllegalMove::GameOver);
        }
        match self.playable() & bits::column(column) {
            0 => Err(IllegalMove::FullColumn(column)),
            cell => Ok(Self {
                own: self.own ^ self.occupied,
                occupied: self.occupied | cell,
            }),
        }
    }

    /// The cells of every winning line.
    pub fn winning_cells(&self) -> u64 {
        bits::fours(self.own ^ self.occupied)
    }

    pub fn end(&self) -> Option<End> {
        if self.winning_cells() != 0 {
            Some(End::Four {
                winner: !self.to_move(),
            })
        } else {
            (self.plies() == CELLS).then_some(End::Full)
        }
    }

    /// A number below 2⁴⁹ that no other position has.
    pub fn key(&self) -> u64 {
        self.own + self.occupied
    }

    /// The key that a position shares with its mirror image.
    pub fn folded_key(&self) -> u64 {
        self.key().min(bits::mirrored(self.key()))
    }
}
