//! From games to ratings, warnings and a verdict.
//!
//! Every caller folds games into a [`Tally`] and asks it for a [`Summary`]. The order in which
//! games arrive never changes the result.

mod anchor;
mod conclusion;
mod counts;
mod entry;
mod gate;
mod hosts;
mod lead;
mod matchups;
mod pairs;
mod ratings;
mod summary;
mod tally;
mod warnings;

pub use crate::report::words;
pub use entry::{Entry, GameId};
pub use gate::{GateSummary, Reason, Verdict};
pub use lead::Lead;
pub use summary::{Basis, Elo, Forfeits, Matchup, Standing, Summary};
pub use tally::Tally;
pub use warnings::{Warning, WarningKind};

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
