//! Choosing the pairs of a league.

mod budget;
mod choice;
mod estimate;
mod meetings;
mod scheduler;
#[cfg(test)]
mod tests;

pub use scheduler::{LeagueScheduler, LeagueTarget};
