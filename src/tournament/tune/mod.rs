//! Playing a tuning: which values meet next, and whether the engine reads them at all.

mod response;
mod schedule;
#[cfg(test)]
mod tests;

pub use response::expect_response;
pub use schedule::TuneSchedule;
