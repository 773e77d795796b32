//! The matchup whose next pair does most for the ratings that need it.

use super::estimate::Estimate;

/// `need` is 1 for the `target`, 0 for an engine that is precise enough, and between for the rest.
///
/// The best matchup need not include the target: against a distant anchor, its rating is only as
/// good as every link between the two.
pub fn best(estimate: &Estimate, target: usize, need: &[f64]) -> Option<(usize, usize)> {
    let covariance = &estimate.covariance;
    let with_target = covariance.row(target);
    let variances: Vec<_> = (0..need.len()).map(|it| covariance[(it, it)]).collect();
    let (mut most, mut best) = (0.0, None);
    for a in 0..need.len() {
        let with_a = covariance.row(a);
        for b in (a + 1..need.len()).filter(|&b| estimate.is_useful(a, b)) {
            // A pair cuts the variance of rating i by w·(Cx)ᵢ² / (1 + w·xᵀCx), where x is a less b.
            let (of_a, of_b) = (variances[a] - with_a[b], variances[b] - with_a[b]);
            let own = |engine: usize, moved: f64| {
                if engine == target {
                    0.0
                } else {
                    need[engine] * moved * moved
                }
            };
            let squares = (with_target[a] - with_target[b]).powi(2) + own(a, of_a) + own(b, of_b);
            let information = estimate.information(a, b);
            let cut = information * squares / (1.0 + information * (of_a + of_b));
            if cut > most {
                (most, best) = (cut, Some((a, b)));
            }
        }
    }
    best
}
