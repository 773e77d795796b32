//! From settings to a played run.

pub mod config;
pub mod git;
pub mod openings;
mod referee;
pub mod runner;
mod schedule;
