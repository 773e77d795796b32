//! Games from a CSV file: ours, or anyone's with a column for each player and one for the result.

mod cells;
mod columns;
mod games;
mod row;
mod seats;

pub use columns::Headings;
pub use games::Games;
