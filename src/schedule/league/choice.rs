//! The matchup whose next pair does most for the ratings that need it.

use super::estimate::Estimate;

/// Only so many ratings are weighed, which keeps a decision's time to the square of the engines.
const NEEDIEST: usize = 48;
/// Play ends with the last rating, so those furthest from the goal count for far more.
const URGENCY: i32 = 4;

/// `need` is 1 for the engine furthest from the goal, and 0 for one that is precise enough.
///
/// The best matchup need not include a needy engine: against a distant anchor, a rating is only as
/// good as every link between the two.
pub fn best(estimate: &Estimate, need: &[f64]) -> Option<(usize, usize)> {
    let mut needy: Vec<_> = (0..need.len()).filter(|&it| need[it] > 0.0).collect();
    needy.sort_by(|&a, &b| need[b].total_cmp(&need[a]));
    needy.truncate(NEEDIEST);
    let (mut most, mut best, mut squares) = (0.0, None, vec![0.0; need.len()]);
    for a in 0..need.len() {
        // A pair cuts the variance of rating i by w·(Cx)ᵢ² / (1 + w·xᵀCx), where x is a less b.
        squares.fill(0.0);
        for &engine in &needy {
            let (with, weight) = (estimate.covariance.row(engine), need[engine].powi(URGENCY));
            for (sum, with_b) in squares.iter_mut().zip(with).skip(a + 1) {
                *sum += weight * (with[a] - with_b).powi(2);
            }
        }
        for b in (a + 1..need.len()).filter(|&b| estimate.is_useful(a, b)) {
            let information = estimate.information(a, b);
            let cut = information * squares[b] / (1.0 + information * estimate.gap_variance(a, b));
            if cut > most {
                (most, best) = (cut, Some((a, b)));
            }
        }
    }
    best
}
