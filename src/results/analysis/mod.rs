//! The solver put to work: grading games and engines.

mod export;
mod game;
mod mistake;
mod stored;
mod suite;
mod summary;
#[cfg(test)]
mod tests;

pub use export::export_positions;
pub use game::{GradedGame, GradedMove};
pub use mistake::{Mistake, MistakeKind, Phase, any_of};
pub use stored::{Analysis, Analyzer};
pub use suite::{Grade, Problem, Tally};
pub use summary::{Accuracy, EngineSummary, Summary};
