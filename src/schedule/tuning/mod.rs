//! The rounds of a tuning.

mod schedule;
#[cfg(test)]
mod tests;

pub use schedule::TuneSchedule;
