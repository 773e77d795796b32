//! How many pairs each matchup of a league may play before it would only repeat itself.

use std::collections::HashMap;

use crate::model::Plan;
use crate::standings::Summary;

/// A matchup without a book plays so many pairs, and then on for as long as one in [`REPEATS`] has
/// been a new trial.
const FIRST_PAIRS: u64 = 8;
const REPEATS: u64 = 4;

pub struct PairBudget {
    pub openings: u64,
    /// For each engine, whether it plays all its games from one position.
    is_bookless: Vec<bool>,
    /// The trials that each matchup of such an engine had when the standings were last looked at.
    trials: HashMap<(usize, usize), u64>,
}

impl PairBudget {
    pub fn new(plan: &Plan) -> Self {
        let engines = plan.engines.iter();
        Self {
            openings: plan.book.size,
            is_bookless: Vec::from_iter(
                engines.map(|it| plan.book.size == 1 || it.needs_empty_board()),
            ),
            trials: HashMap::new(),
        }
    }

    pub fn has_book(&self, a: usize, b: usize) -> bool {
        !self.is_bookless[a] && !self.is_bookless[b]
    }

    /// `a` is the lower.
    pub fn pairs(&self, a: usize, b: usize) -> u64 {
        match self.has_book(a, b) {
            true => self.openings,
            false => FIRST_PAIRS.max(REPEATS * self.trials.get(&(a, b)).unwrap_or(&0)),
        }
    }

    /// Reads the standings of the engines with these `names`, and says if that changed anything.
    pub fn update(&mut self, summary: &Summary, names: &[String]) -> bool {
        let indices: HashMap<_, _> = names.iter().zip(0..).collect();
        let trials = summary.matchups.iter().filter_map(|matchup| {
            let (a, b) = (*indices.get(&matchup.a)?, *indices.get(&matchup.b)?);
            (!self.has_book(a, b)).then_some(((a.min(b), a.max(b)), matchup.clusters))
        });
        let trials = trials.collect();
        std::mem::replace(&mut self.trials, trials) != self.trials
    }
}
