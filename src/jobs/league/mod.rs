//! Adding engines to a league, and playing it.

mod add;
mod play;
mod roster;

pub use add::add;
pub use play::play;
pub use roster::{conditions, retire};
