//! From records to figures, as data and never as sentences.

pub mod analysis;
pub mod calculator;
pub mod contest;
pub mod event;
pub mod feedback;
mod import;
pub mod outcomes;
pub mod pool;
pub mod replays;
pub mod roster;
pub mod source;
pub mod standings;
pub mod tuning;
