//! What reaches the terminal, and how.

pub mod board;
pub mod output;
pub mod progress;
pub mod results;
