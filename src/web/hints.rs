//! The true value of a move, a little search at a time.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::error::{Error, Result};
use crate::game::{Column, History};
use crate::solver::{DEFAULT_MEMORY, Solver};
use crate::util::lock::lock;

/// The search for one request. A page that still wants the value asks again, so one that has moved
/// on, or was closed, leaves no search behind.
const SLICE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Hints(Mutex<Option<Solver>>);

#[derive(Serialize)]
#[serde(tag = "value", content = "moves", rename_all = "lowercase")]
pub enum Hint {
    /// With the winner's moves still to come, this one included.
    Win(u8),
    Loss(u8),
    Draw,
    Unknown,
}

impl Hints {
    pub fn of(&self, moves: History, column: Column) -> Result<Hint> {
        moves.rules().ensure_solver("a hint")?;
        let position = moves.position().after(column).map_err(Error::new)?;
        let mut solver = lock(&self.0);
        let solver = match &mut *solver {
            Some(solver) => solver,
            none => none.insert(Solver::new(DEFAULT_MEMORY)?),
        };
        let (end, mut bounds) = (Instant::now() + SLICE, solver.at_a_glance(&position));
        while let Some(threshold) = bounds.next_test() {
            match solver.test(&position, threshold, &|_| Instant::now() >= end) {
                Ok(found) => bounds = bounds.and(found),
                Err(_) => return Ok(Hint::Unknown),
            }
        }
        Ok(match (-bounds.low).moves_left(moves.len()) {
            None => Hint::Draw,
            Some(moves @ 1..) => Hint::Win(moves.unsigned_abs()),
            Some(moves) => Hint::Loss(moves.unsigned_abs()),
        })
    }
}
