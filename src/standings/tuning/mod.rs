//! What the games of a tuning say about its parameters.

mod hazards;
mod scale;
mod search;
mod summary;

pub use hazards::Hazard;
pub use search::TuningSearch;
pub use summary::{Edge, ParameterFinding, Tuning};
