//! The oracle's long jobs: grading the games of a run, and computing the opening table.

mod checkpoint;
mod game;
mod mistake;
mod stored;
mod summary;

pub use game::{GradedGame, GradedMove};
pub use mistake::{Mistake, MistakeKind, Phase};
pub use stored::{Analysis, Analyzer};
pub use summary::{Accuracy, EngineSummary, Summary};
