//! Why an engine gave no move: its own fault, or something that befell the run.

use crate::error::{Error, ErrorKind};
use crate::model::Fault;

/// What an engine did wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Forfeit {
    pub fault: Fault,
    /// Completes a sentence that starts with the engine's name.
    pub detail: String,
}

impl Forfeit {
    /// What the engine did, without the hint at a cause, which in a trial is seldom the right one.
    pub fn without_hint(&self) -> &str {
        self.detail.split("; ").next().unwrap_or_default()
    }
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

/// Counts the suspensions that one game, start or move has met. Under a CPU throttle they never end.
#[derive(Debug, Default)]
pub struct Retries(u32);

impl Retries {
    const MOST: u32 = 10;

    /// Fails if there is no sense in trying again.
    pub fn allow(&mut self) -> Result<(), Error> {
        self.0 += 1;
        if self.0 < Self::MOST {
            return Ok(());
        }
        Err(Error::new(format!(
            "fourney was paused or held up in {} tries in a row, so it cannot time the engines",
            Self::MOST
        ))
        .remedy("lift the CPU limit on it (cpulimit, a container's quota), or lower --concurrency")
        .of_kind(ErrorKind::System))
    }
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
