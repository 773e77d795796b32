//! A standing league: engines are added over time, and each gets the games that tell most.

mod add;
mod choice;
mod contents;
mod estimate;
mod freeze;
mod likeness;
mod meetings;
mod origin;
mod pairing;
mod play;
mod room;
mod roster;
#[cfg(test)]
mod tests;

pub use add::add;
pub use play::play;
pub use roster::{conditions, retire};
