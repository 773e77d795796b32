//! Positions as the search sees them.
//!
//! Whatever is worked out for a move is free of branches, so that the compiler can do all seven
//! columns at once in vector registers.

use crate::game::Grid;
use crate::game::bits::{BOARD, BOTTOM, completions};

/// A value for each column, and one of padding to fill a vector.
pub type Lanes<T> = [T; 8];

pub const COLUMNS: Lanes<u64> = {
    let mut columns = [0; 8];
    let mut index = 0;
    while index < 7 {
        columns[index] = 0x3f << (7 * index);
        index += 1;
    }
    columns
};

/// A position in which the side to move cannot win at once.
#[derive(Clone, Copy)]
pub struct Node {
    pub own: u64,
    pub occupied: u64,
    /// The empty cells where the opponent would connect.
    pub dangers: u64,
    /// The playable cells after which the opponent cannot win at once.
    pub moves: u64,
    pub last_move: u64,
    pub plies: i32,
}

impl Node {
    /// Panics under other rules than the standard ones, whose scores would be wrong.
    #[inline]
    pub fn of(position: &Grid) -> Self {
        assert!(
            position.rules().is_standard(),
            "the solver was given other rules"
        );
        let own = position.discs(position.to_move());
        Self::new(own as u64, position.occupied() as u64)
    }

    #[inline(always)]
    pub fn new(own: u64, occupied: u64) -> Self {
        let dangers = completions(own ^ occupied) & !occupied;
        Self {
            own,
            occupied,
            dangers,
            moves: safe_moves(occupied, dangers),
            last_move: 0,
            plies: occupied.count_ones() as i32,
        }
    }

    #[inline(always)]
    pub fn opponent(&self) -> u64 {
        self.own ^ self.occupied
    }

    /// The move in a lane. Its `cell` is 0 where there is none, and the rest then means nothing.
    #[inline(always)]
    pub fn play(&self, lane: usize) -> Move {
        let cell = self.moves & COLUMNS[lane];
        let (own, occupied) = (self.own | cell, self.occupied | cell);
        Move {
            cell,
            own,
            occupied,
            threats: completions(own) & !occupied,
        }
    }
}

/// The board after a move, still from the side that made it.
#[derive(Clone, Copy)]
pub struct Move {
    pub cell: u64,
    pub own: u64,
    pub occupied: u64,
    pub threats: u64,
}

impl Move {
    #[inline(always)]
    pub fn opponent(&self) -> u64 {
        self.own ^ self.occupied
    }

    #[inline(always)]
    pub fn empty(&self) -> u64 {
        BOARD & !self.occupied
    }

    #[inline(always)]
    pub fn playable(&self) -> u64 {
        playable(self.occupied)
    }

    #[inline(always)]
    pub fn replies(&self) -> u64 {
        safe_moves(self.occupied, self.threats)
    }
}

#[inline(always)]
fn playable(occupied: u64) -> u64 {
    occupied.wrapping_add(BOTTOM) & BOARD
}

#[inline(always)]
fn safe_moves(occupied: u64, dangers: u64) -> u64 {
    let forced = playable(occupied) & dangers;
    let moves = if forced == 0 {
        playable(occupied)
    } else {
        forced
    };
    let moves = if without_lowest(forced) == 0 {
        moves
    } else {
        0
    };
    moves & !(dangers >> 1)
}

#[inline(always)]
pub fn without_lowest(cells: u64) -> u64 {
    cells & cells.wrapping_sub(1)
}

/// The first cell of every line of four within `cells`, along the direction `step`.
#[inline(always)]
pub fn lines(cells: u64, step: u32) -> u64 {
    let twos = cells & (cells >> step);
    twos & (twos >> (2 * step))
}
