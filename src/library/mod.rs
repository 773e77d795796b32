//! The public items, which every later release has to keep.

mod tournament;

pub use tournament::{Rating, Standings, Tournament};
