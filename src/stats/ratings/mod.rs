//! Ratings for several players, fitted jointly, with their intervals.

mod firth;
mod fit;
mod groups;
mod matrix;
mod model;
mod noise;
mod profile;

pub use fit::{Bound, Figure, Fit};
pub use groups::groups;
pub use matrix::{Matrix, add_scaled, dot};
pub use model::Totals;
pub use noise::{ClusterGames, Noise};

#[cfg(test)]
mod tests;
