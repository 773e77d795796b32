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

pub use identity::{changed_program, hash_files, sha256};
pub use launcher::Launcher;
pub use player::{Answer, Engine};
pub use session::Session;
pub use timer::{Halt, Watch};
pub use transcript::Transcript;

use crate::error::Error;
use crate::storage::schema::Fault;

/// What an engine did wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offence {
    pub fault: Fault,
    /// Completes a sentence that starts with the engine's name.
    pub detail: String,
}

/// Why an engine gave no answer.
#[derive(Debug)]
pub enum Trouble {
    /// Its own doing, which costs it the game.
    Offence(Offence),
    /// Not its doing, so the game does not count.
    Halt(Halt),
}

impl From<(Fault, String)> for Trouble {
    fn from((fault, detail): (Fault, String)) -> Self {
        Self::Offence(Offence { fault, detail })
    }
}

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
