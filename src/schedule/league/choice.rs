//! The matchup whose next pair does most for the figures that need it.

use super::estimate::Estimate;
use super::targets::Figure;

/// Only so many figures are weighed, which keeps a decision's time to the square of the engines.
const NEEDIEST: usize = 48;
/// Play ends with the last figure, so those furthest from the goal count for far more.
const URGENCY: i32 = 4;

/// The best matchup need not include a needy engine: against a distant anchor, a rating is only as
/// good as every link between the two.
pub fn best(estimate: &Estimate, figures: &[Figure]) -> Option<(usize, usize)> {
    let engines = estimate.ratings.len();
    let mut needy: Vec<_> = figures.iter().map(|it| (it.need(estimate), it)).collect();
    needy.retain(|&(need, _)| need > 1.0);
    needy.sort_by(|a, b| b.0.total_cmp(&a.0));
    needy.truncate(NEEDIEST);
    // For each figure, its weight and its covariance with every rating.
    let rows = needy.iter().map(|&(need, figure)| {
        let with = (0..engines).map(|other| figure.covariance(&estimate.covariance, other));
        let weight = (need / needy[0].0).powi(URGENCY) / figure.goal.powi(2);
        (weight, with.collect::<Vec<_>>())
    });
    let rows: Vec<_> = rows.collect();
    let (mut most, mut best, mut squares) = (0.0, None, vec![0.0; engines]);
    for a in 0..engines {
        // A pair cuts the variance of rating i by w·(Cx)ᵢ² / (1 + w·xᵀCx), where x is a less b.
        squares.fill(0.0);
        for (weight, with) in &rows {
            for (sum, with_b) in squares.iter_mut().zip(with).skip(a + 1) {
                *sum += weight * (with[a] - with_b).powi(2);
            }
        }
        for b in (a + 1..engines).filter(|&b| estimate.is_useful(a, b)) {
            let information = estimate.information(a, b);
            let cut = information * squares[b] / (1.0 + information * estimate.gap_variance(a, b));
            if cut > most {
                (most, best) = (cut, Some((a, b)));
            }
        }
    }
    best
}
