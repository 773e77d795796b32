//! The rules of Connect Four, and its notation.
//!
//! [`Grid`] and [`History`] are a board and a move list under any [`Rules`]. [`Position`] and
//! [`Moves`] are the same for the standard game alone, which is all that the solver knows.
//! [`History::standard`] leads from the one to the other.

mod cells;
pub mod clock;
mod column;
mod distinct;
mod grid;
mod lists;
mod moves;
mod notation;
mod position;
mod rules;
pub mod samples;
pub mod shape;
mod side;
pub mod tactics;

pub use cells::read_board;
pub use column::{Column, Move};
pub use distinct::{each_distinct, each_distinct_after};
pub use grid::Grid;
pub use lists::MoveLists;
pub use moves::{History, Moves, MovesError};
pub use notation::{NotAMove, Notation};
pub use position::{End, IllegalMove, Position, bits};
pub use rules::{Rules, WIDTHS};
pub use side::{BySide, Side};

/// Rows on the standard board.
pub const ROWS: usize = 6;
/// Cells on the standard board, which is also the length of the longest game.
pub const CELLS: usize = 42;

#[cfg(test)]
mod rules_tests;
#[cfg(test)]
mod tests;
