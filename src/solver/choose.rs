//! The best move that can be found before being stopped.

use std::cmp::Reverse;

use super::node::Node;
use super::order::promise;
use super::score::SHORT;
use super::{Bounds, Score, Solver, Stopped};
use crate::game::{Column, Grid};

/// A legal move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub column: Column,
    /// The position's score, if the column is proven to reach it.
    pub score: Option<Score>,
}

/// A legal move, and what is known of its score for the side that plays it.
struct Candidate {
    column: Column,
    next: Grid,
    bounds: Bounds,
}

impl Solver {
    /// Of the best moves, the first in `preference`. If `stop` cuts in, the move that looks best so
    /// far. `None` once the game is over.
    pub fn choose(
        &mut self,
        position: &Grid,
        preference: [Column; 7],
        stop: &dyn Fn(u64) -> bool,
    ) -> Option<Choice> {
        let mut candidates: Vec<_> = preference
            .into_iter()
            .filter_map(|column| {
                let next = position.after(column).ok()?;
                let bounds = -self.at_a_glance(&next);
                Some(Candidate {
                    column,
                    next,
                    bounds,
                })
            })
            .collect();
        let node = Node::of(position);
        let search_order = |it: &Candidate| Reverse(promise(&node, it.column.index()));
        candidates.sort_by_cached_key(search_order);
        let known = self.at_a_glance(position);
        if let Ok(score) = self.narrow(&mut candidates, known, stop) {
            candidates.sort_by_key(|it| preference.iter().position(|&column| column == it.column));
            if let Ok(column) = self.first_to_reach(&mut candidates, score, stop) {
                let score = Some(score);
                return column.map(|column| Choice { column, score });
            }
            candidates.sort_by_cached_key(search_order);
        }
        // A sure win or draw, else a move not known to lose, else the longest defence.
        let best = candidates.iter().min_by_key(|Candidate { bounds, .. }| {
            Reverse((
                bounds.low.max(Score(-1)),
                bounds.high.min(known.low.max(Score::DRAW)),
                bounds.low,
            ))
        })?;
        let ceiling = known.and(overall(&candidates)).high;
        Some(Choice {
            column: best.column,
            score: (best.bounds.low == ceiling).then_some(ceiling),
        })
    }

    fn narrow(
        &mut self,
        candidates: &mut [Candidate],
        known: Bounds,
        stop: &dyn Fn(u64) -> bool,
    ) -> Result<Score, Stopped> {
        loop {
            // Only what a move is proven to reach counts as the low end, so that there is always
            // a move to show for it.
            let bounds = Bounds {
                low: Score::LOWEST,
                ..known
            }
            .and(overall(candidates));
            let Some(threshold) = bounds.next_test() else {
                return Ok(bounds.low);
            };
            // A draw in hand is worth more to a hurried player than a win ruled out.
            let is_unsafe =
                threshold > Score::DRAW && bounds.low < Score::DRAW && bounds.high < Score(SHORT);
            let threshold = if is_unsafe { Score::DRAW } else { threshold };
            self.first_to_reach(candidates, threshold.max(known.low), stop)?;
        }
    }

    fn first_to_reach(
        &mut self,
        candidates: &mut [Candidate],
        threshold: Score,
        stop: &dyn Fn(u64) -> bool,
    ) -> Result<Option<Column>, Stopped> {
        for Candidate {
            column,
            next,
            bounds,
        } in candidates
        {
            if bounds.low < threshold && threshold <= bounds.high {
                *bounds = bounds.and(-self.test(next, Score(1 - threshold.0), stop)?);
            }
            if bounds.low >= threshold {
                return Ok(Some(*column));
            }
        }
        Ok(None)
    }
}

/// The bounds on the best of `candidates`.
fn overall(candidates: &[Candidate]) -> Bounds {
    candidates
        .iter()
        .fold(Bounds::exactly(Score::LOWEST), |best, candidate| Bounds {
            low: best.low.max(candidate.bounds.low),
            high: best.high.max(candidate.bounds.high),
        })
}
