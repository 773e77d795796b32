//! Choosing the pairs of a league.

mod budget;
mod choice;
mod estimate;
mod meetings;
mod planner;
mod scheduler;
mod targets;
#[cfg(test)]
mod tests;

pub use scheduler::LeagueScheduler;
pub use targets::LeagueTarget;
