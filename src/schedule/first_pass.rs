//! The pairs that are played ahead of their turn, so that a run that is stopped at a quarter has
//! games for every engine.

use crate::model::{Fixture, Plan, Schedule};

/// The first rounds of some matchups. It starts each engine about once more in each slot.
#[derive(Default)]
pub struct FirstPass {
    /// In the order of play.
    pub matchups: Vec<usize>,
    pub rounds: u64,
    is_chosen: Vec<bool>,
}

impl FirstPass {
    /// Without it, the `matchups` are played in `order`, each for `block` rounds in a row. A slot
    /// keeps `group` engines alive while another plays them.
    pub fn new(
        plan: &Plan,
        matchups: &[(usize, usize)],
        order: &[usize],
        block: u64,
        group: usize,
    ) -> Self {
        let (engines, block) = (plan.engines.len(), block.min(plan.pairs));
        let quarter = plan.pairs * matchups.len() as u64 / 4;
        let mut is_seen = vec![false; engines];
        let mut is_new = |engine: usize| !std::mem::replace(&mut is_seen[engine], true);
        let debuts = (0..)
            .zip(order)
            .filter(|&(_, &it)| is_new(matchups[it].0) | is_new(matchups[it].1));
        if debuts
            .last()
            .is_none_or(|(before, _)| before * block < quarter)
        {
            return Self::default();
        }

        let those = |wanted: &dyn Fn(usize, usize) -> bool| {
            let mut chosen = order.to_vec();
            chosen.retain(|&it| wanted(matchups[it].0, matchups[it].1));
            chosen
        };
        let (fuller, least) = if plan.schedule == Schedule::RoundRobin {
            // Neighbours in the list: their games join all the ratings, and they can be alive together.
            let reach = ((engines - 1) / 8).clamp(1, group);
            let mut neighbours = those(&|a, b| b - a <= reach);
            neighbours.sort_by_key(|&it| (matchups[it].1, matchups[it].0));
            let is_odd_one = |b| b == engines - 1 && engines % 2 == 1;
            (
                neighbours,
                those(&|a, b| {
                    if is_odd_one(b) {
                        a == 0
                    } else {
                        a % 2 == 0 && b == a + 1
                    }
                }),
            )
        } else {
            (order.to_vec(), those(&|a, b| a == b % plan.references()))
        };
        let chosen = if fuller.len() as u64 <= quarter {
            fuller
        } else {
            least
        };
        let mut is_chosen = vec![false; matchups.len()];
        chosen.iter().for_each(|&it| is_chosen[it] = true);
        Self {
            rounds: (quarter / chosen.len() as u64).clamp(1, block),
            matchups: chosen,
            is_chosen,
        }
    }

    pub fn has(&self, Fixture { round, matchup }: Fixture) -> bool {
        round < self.rounds && self.is_chosen[matchup]
    }
}
