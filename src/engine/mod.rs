//! One live engine with its deadlines.

mod channel;
mod confinement;
mod context;
mod executable;
mod failure;
mod handshake;
mod identity;
mod launcher;
mod player;
mod private;
pub mod program;
mod rules_trial;
mod session;
mod start;
mod startup;
mod ticker;
mod timer;
mod unpacked;

pub use context::Context;
pub use failure::{Forfeit, Interrupt, MoveError, Retries};
pub use identity::{changed_program, identify};
pub use launcher::{KAGGLE_VARIABLE, Launcher};
pub use player::{Answer, Engine, last_error};
pub use rules_trial::{evidence, remedy};
pub use session::Session;
pub use startup::quick_request;
pub use timer::Timer;
pub use unpacked::packing;
