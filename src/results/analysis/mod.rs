//! The solver put to work: grading games and engines.

mod export;
mod game;
mod grader;
mod grading;
mod mistake;
mod solution;
mod stored;
mod suite;
mod summary;
#[cfg(test)]
mod tests;
mod view;

pub use export::export_positions;
pub use game::{GradedGame, GradedMove};
pub use grader::{Graded, grade};
pub use grading::Grading;
pub use mistake::{Mistake, MistakeKind, Phase};
pub use solution::{Solution, each_move_list};
pub use stored::{Analysis, Analyzer};
pub use suite::{Grade, Tally};
pub use summary::{Accuracy, EngineSummary, Summary};
pub use view::GameView;
