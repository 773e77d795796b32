//! What reaches the terminal, and how.

pub mod output;
pub mod progress;
pub mod results;
