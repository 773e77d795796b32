//! Why an engine gave no move: its own fault, or something that befell the run.

use crate::error::Error;
use crate::storage::schema::Fault;

/// What an engine did wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Forfeit {
    pub fault: Fault,
    /// Completes a sentence that starts with the engine's name.
    pub detail: String,
}

/// Why a game was dropped without a result.
#[derive(Debug)]
pub enum Interrupt {
    /// The run is ending.
    Stopped,
    /// We were suspended, so no clock can be trusted and the game is played again.
    Suspended,
    /// Our own failure, which ends the run.
    Failed(Error),
}

/// Why an engine gave no answer.
#[derive(Debug)]
pub enum MoveError {
    /// Its own doing, which costs it the game.
    Forfeit(Forfeit),
    /// Not its doing, so the game does not count.
    Interrupt(Interrupt),
}

impl From<(Fault, String)> for MoveError {
    fn from((fault, detail): (Fault, String)) -> Self {
        Self::Forfeit(Forfeit { fault, detail })
    }
}

impl From<Interrupt> for MoveError {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupt(interrupt)
    }
}

impl From<Error> for Interrupt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
