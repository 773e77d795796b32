//! What an adaptive schedule has to answer. The runner records each answer before its games start.

use crate::events::Status;
use crate::model::{Match, Rounds};
use crate::standings::Tally;
use crate::standings::outcomes::Outcomes;

/// The run so far, earlier starts included. It only grows from call to call.
#[derive(Clone, Copy)]
pub struct RunHistory<'a> {
    pub rounds: &'a Rounds,
    pub outcomes: &'a Outcomes,
    pub tally: &'a Tally,
    /// Engines whose pairs are skipped.
    pub absent: &'a [usize],
}

#[derive(Debug, Clone, PartialEq)]
pub enum Next {
    /// A round, of at least one pair.
    Play(Vec<Match>),
    /// Ask again when more pairs are settled. It is no answer once they all are.
    Wait,
    /// No more rounds. Those on record are played to their end.
    Done,
}

pub trait Scheduler {
    /// Called on the recorder's thread, again and again until it answers `Wait` or `Done`.
    fn next(&mut self, history: RunHistory<'_>) -> Next;

    /// About how many pairs the run will have in the end.
    fn expected_pairs(&self, history: RunHistory<'_>) -> u64;

    /// What the progress line shows in place of the score.
    fn status(&self) -> Option<Status> {
        None
    }
}
