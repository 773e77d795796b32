//! From settings to a played run.

pub mod config;
mod derived;
pub mod git;
pub mod openings;
mod referee;
pub mod runner;
mod schedule;

pub use derived::write_derived;
