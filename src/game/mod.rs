//! The rules of Connect Four, and its notation.

pub mod clock;
mod column;
mod distinct;
mod lists;
mod moves;
mod notation;
mod position;
mod side;

pub use column::Column;
pub use distinct::each_distinct;
pub use lists::MoveLists;
pub use moves::{Moves, MovesError, PackedMoves};
pub use notation::{NotAMove, Notation};
pub use position::{End, IllegalMove, Position, bits};
pub use side::{BySide, Side};

/// Rows on the board.
pub const ROWS: usize = 6;
/// Cells on the board, which is also the length of the longest game.
pub const CELLS: usize = 42;

#[cfg(test)]
mod tests;
