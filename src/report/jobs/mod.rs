//! The wording of everything but standings.

pub mod analysis;
pub mod board;
pub mod calculator;
pub mod check;
pub mod events;
pub mod game;
pub mod grade;
pub mod mistakes;
pub mod solution;
