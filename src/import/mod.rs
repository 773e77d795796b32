//! Games from a CSV file: ours, or anyone's with a column for each player and one for the result.
//! And the game of one of Kaggle's replays.

mod cells;
mod columns;
mod games;
mod replay;
mod row;
mod seats;

pub use columns::Headings;
pub use games::{each_rated, each_record};
pub use replay::{KaggleReplay, is_json, is_replay};
