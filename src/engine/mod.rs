//! Engines: their protocols, one live engine with its deadlines, the bundled bots, and `check`.

pub mod builtin;
mod channel;
pub mod check;
mod confinement;
mod context;
mod executable;
mod failure;
mod handshake;
mod identity;
mod launcher;
mod opponent;
mod player;
mod private;
pub mod program;
pub mod protocol;
mod rules_trial;
mod session;
mod start;
mod startup;
mod ticker;
mod timer;
mod transcript;
mod unpacked;

pub use context::Context;
pub use failure::{Forfeit, Interrupt, MoveError, Retries};
pub use identity::{changed_program, identify};
pub use launcher::Launcher;
pub use opponent::Opponent;
pub use player::{Answer, Engine};
pub use session::Session;
pub use timer::Timer;
pub use transcript::Transcript;
pub use unpacked::packing;
