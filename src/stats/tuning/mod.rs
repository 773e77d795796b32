//! Finding the best values of some parameters from noisy games. `docs/tuning.md` has the method.

mod damping;
mod evidence;
mod region;
mod sensitivity;
mod tuner;

pub use region::{Region, failing_region};
pub use tuner::Tuner;
