//! One live engine, with a deadline on everything that is asked of it.

pub mod builtin;
mod channel;
pub mod check;
mod identity;
mod launcher;
mod player;
pub mod protocol;
mod session;
mod startup;
mod timer;
mod transcript;

pub use identity::{changed_program, hash_files};
pub use launcher::Launcher;
pub use player::{Answer, Engine};
pub use session::Session;
pub use timer::{Interrupt, Timer};
pub use transcript::Transcript;

use crate::error::Error;
use crate::storage::schema::Fault;

/// What an engine did wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Forfeit {
    pub fault: Fault,
    /// Completes a sentence that starts with the engine's name.
    pub detail: String,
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
