//! Ratings fitted jointly: the Bradley–Terry model with a first-mover term, by Newton's method,
//! and with cluster-robust ("sandwich") errors.
//!
//! The parameters are the players' ratings and then the first mover's advantage, all as log-odds.

use super::matrix::{Cholesky, Matrix};
use super::scale::{ELO_PER_LOGIT, logistic, widened_z};

const MAX_STEPS: usize = 100;
const CONVERGED: f64 = 1e-10;

/// An error below this many Elo means that every cluster ended alike, not that we are sure.
const NO_SPREAD: f64 = 1e-4;

/// All the games in which one player had red against another.
#[derive(Clone, Copy, Debug)]
pub struct Totals {
    pub red: usize,
    pub yellow: usize,
    pub games: f64,
    pub red_points: f64,
}

/// The likeliest ratings, which sum to zero.
pub struct Fit {
    parameters: Vec<f64>,
    information: Cholesky,
}

/// Gathers a fit's errors from its games, one cluster after another.
pub struct Residuals<'a> {
    fit: &'a Fit,
    cluster: Vec<(usize, f64)>,
    /// Where each parameter stands in `cluster`.
    places: Vec<Option<usize>>,
    spread: Matrix,
    clusters: u64,
}

/// The uncertainty of a fit. An error is `None` where the games show no spread to measure it by.
pub struct Covariance {
    matrix: Matrix,
    players: usize,
    /// The multiplier that turns an error into a 95% interval.
    pub z: f64,
}

impl Fit {
    /// `None` where no finite ratings are best, as when red won every game.
    pub fn new(players: usize, totals: &[Totals]) -> Option<Self> {
        let mut parameters = vec![0.0; players + 1];
        for _ in 0..MAX_STEPS {
            let (mut step, information) = derivatives(&parameters, totals);
            let information = information.factor()?;
            information.solve(&mut step);
            if step.iter().all(|change| change.abs() < CONVERGED) {
                return Some(Self {
                    parameters,
                    information,
                });
            }
            parameters = climb(&parameters, &step, totals)?;
        }
        None
    }

    pub fn rating(&self, player: usize) -> f64 {
        ELO_PER_LOGIT * self.parameters[player]
    }

    /// What moving first is worth, in Elo.
    pub fn first_mover(&self) -> f64 {
        self.rating(self.parameters.len() - 1)
    }

    pub fn residuals(&self) -> Residuals<'_> {
        let size = self.parameters.len();
        Residuals {
            fit: self,
            cluster: Vec::new(),
            places: vec![None; size],
            spread: Matrix::zero(size),
            clusters: 0,
        }
    }
}

impl Residuals<'_> {
    /// Adds a game to the current cluster.
    pub fn add(&mut self, red: usize, yellow: usize, red_score: f64) {
        let parameters = &self.fit.parameters;
        let surprise = red_score - logistic(lead(parameters, red, yellow));
        for (parameter, sign) in design(parameters, red, yellow) {
            let place = *self.places[parameter].get_or_insert_with(|| {
                self.cluster.push((parameter, 0.0));
                self.cluster.len() - 1
            });
            self.cluster[place].1 += sign * surprise;
        }
    }

    /// Closes the current cluster. One without games does not count.
    pub fn end_cluster(&mut self) {
        self.clusters += u64::from(!self.cluster.is_empty());
        self.spread.add_outer(1.0, &self.cluster);
        for (parameter, _) in self.cluster.drain(..) {
            self.places[parameter] = None;
        }
    }

    /// `None` with fewer than two clusters.
    pub fn covariance(self) -> Option<Covariance> {
        let z = widened_z(self.clusters)?;
        let mut matrix = self.fit.information.sandwich(self.spread);
        let clusters = self.clusters as f64;
        matrix.scale(ELO_PER_LOGIT.powi(2) * clusters / (clusters - 1.0));
        Some(Covariance {
            matrix,
            players: self.places.len() - 1,
            z,
        })
    }
}

impl Covariance {
    /// The standard error of a rating, against the average.
    pub fn error(&self, player: usize) -> Option<f64> {
        deviation(self.matrix[(player, player)])
    }

    /// The standard error of the gap between two ratings.
    pub fn gap_error(&self, a: usize, b: usize) -> Option<f64> {
        deviation(self.matrix[(a, a)] + self.matrix[(b, b)] - 2.0 * self.matrix[(a, b)])
    }

    pub fn first_mover_error(&self) -> Option<f64> {
        self.error(self.players)
    }
}

fn deviation(variance: f64) -> Option<f64> {
    Some(variance.sqrt()).filter(|&error| error > NO_SPREAD)
}

/// The parameters that bear on a game, with their signs.
fn design(parameters: &[f64], red: usize, yellow: usize) -> [(usize, f64); 3] {
    [(red, 1.0), (yellow, -1.0), (parameters.len() - 1, 1.0)]
}

fn lead(parameters: &[f64], red: usize, yellow: usize) -> f64 {
    design(parameters, red, yellow)
        .iter()
        .map(|&(parameter, sign)| sign * parameters[parameter])
        .sum()
}

fn log_likelihood(parameters: &[f64], totals: &[Totals]) -> f64 {
    let term = |totals: &Totals| {
        let lead = lead(parameters, totals.red, totals.yellow);
        totals.red_points * logistic(lead).ln()
            + (totals.games - totals.red_points) * logistic(-lead).ln()
    };
    totals.iter().map(term).sum()
}

/// The gradient and the information matrix, the latter pinned so that ratings sum to zero.
fn derivatives(parameters: &[f64], totals: &[Totals]) -> (Vec<f64>, Matrix) {
    let mut gradient = vec![0.0; parameters.len()];
    let mut information = Matrix::zero(parameters.len());
    let everyone: Vec<_> = (0..parameters.len() - 1)
        .map(|player| (player, 1.0))
        .collect();
    information.add_outer(1.0, &everyone);
    for totals in totals {
        let lead = lead(parameters, totals.red, totals.yellow);
        // Not `1 - red`, which would round to zero and pass a runaway fit off as converged.
        let (red, yellow) = (logistic(lead), logistic(-lead));
        let surprise = totals.red_points * yellow - (totals.games - totals.red_points) * red;
        let design = design(parameters, totals.red, totals.yellow);
        for (parameter, sign) in design {
            gradient[parameter] += sign * surprise;
        }
        information.add_outer(totals.games * red * yellow, &design);
    }
    (gradient, information)
}

/// Takes the step, halved until it does no harm beyond rounding.
fn climb(from: &[f64], step: &[f64], totals: &[Totals]) -> Option<Vec<f64>> {
    let start = log_likelihood(from, totals);
    let floor = start - 1e-9 - 1e-12 * start.abs();
    (0..64)
        .map(|halvings| 0.5_f64.powi(halvings))
        .map(|length| {
            from.iter()
                .zip(step)
                .map(|(from, step)| from + length * step)
                .collect::<Vec<_>>()
        })
        .find(|to| log_likelihood(to, totals) >= floor)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn duel(first_as_red: f64, second_as_red: f64) -> Option<Fit> {
        let totals = |red, red_points| Totals {
            red,
            yellow: 1 - red,
            games: 100.0,
            red_points,
        };
        Fit::new(2, &[totals(0, first_as_red), totals(1, second_as_red)])
    }

    #[test]
    fn a_duel_has_a_closed_form() {
        let elo = |points: f64| 400.0 * (points / (100.0 - points)).log10();
        let fit = duel(80.0, 55.0).unwrap();
        assert!((fit.rating(0) - (elo(80.0) - elo(55.0)) / 4.0).abs() < 1e-6);
        assert!((fit.first_mover() - (elo(80.0) + elo(55.0)) / 2.0).abs() < 1e-6);
    }

    #[test]
    fn runaway_ratings_are_no_fit() {
        assert!(duel(100.0, 100.0).is_none());
        assert!(duel(100.0, 50.0).is_none());
        assert!(duel(0.0, 0.5).is_none());
        assert!(duel(99.5, 0.5).is_some());
    }

    #[test]
    fn strength_and_colour_cannot_be_told_apart_without_a_change_of_colour() {
        assert!(
            Fit::new(
                2,
                &[Totals {
                    red: 0,
                    yellow: 1,
                    games: 10.0,
                    red_points: 6.0
                }]
            )
            .is_none()
        );
    }
}
