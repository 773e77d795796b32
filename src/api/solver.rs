//! The solver, from Rust.

use std::fmt;

use crate::analysis;
use crate::error::{Error, Result};
use crate::game::{History, MovesError};
use crate::solver::{self, DEFAULT_MEMORY, Score};

/// Finds the exact value of positions. It remembers what it proved, so keep one for many.
///
/// ```
/// let mut solver = fourney::Solver::new()?;
/// let solution = solver.solve("")?;
/// assert_eq!((solution.score, solution.best), (1, vec![4]));
/// assert_eq!(solver.score("4455")?, 18);
/// # Ok::<(), fourney::Error>(())
/// ```
pub struct Solver(solver::Solver);

/// What perfect play makes of a position, for the side to move.
///
/// A score is 0 for a draw, and for a win 22 less the discs that the winner has played when it
/// connects. A loss is the negative.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The score of the position.
    pub score: i8,
    /// The score after playing each column, from the left; `None` where it cannot be played.
    pub columns: [Option<i8>; 7],
    /// The columns with the highest score, counted from 1.
    pub best: Vec<u8>,
}

impl Solver {
    /// A solver with 64 MiB of memory.
    ///
    /// # Errors
    ///
    /// The system refuses the memory.
    pub fn new() -> Result<Self> {
        solver::Solver::new(DEFAULT_MEMORY).map(Self)
    }

    /// Solves the position after `moves`, such as `4453`, and each of its columns.
    ///
    /// # Errors
    ///
    /// `moves` is no legal game.
    pub fn solve(&mut self, moves: &str) -> Result<Solution> {
        let solution = analysis::Solution::new(&mut self.0, parse(moves)?, true);
        Ok(Solution {
            score: solution.score.get(),
            columns: solution
                .columns
                .unwrap_or_default()
                .map(|score| score.map(Score::get)),
            best: solution
                .best()
                .iter()
                .map(|column| column.index() as u8 + 1)
                .collect(),
        })
    }

    /// The [score](Solution) alone, which is several times quicker.
    ///
    /// # Errors
    ///
    /// `moves` is no legal game.
    pub fn score(&mut self, moves: &str) -> Result<i8> {
        Ok(self.0.score(parse(moves)?.position()).get())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

fn parse(moves: &str) -> Result<History> {
    moves.parse().map_err(|error: MovesError| {
        Error::new(error)
            .at_argument(moves)
            .remedy("write the game's columns in order, as in `4453`")
    })
}
