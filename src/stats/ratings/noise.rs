//! How much the games scatter around a fit, beside what independent wins and losses would.
//!
//! One design effect is pooled over all players, since a few openings say little about each alone.

use super::model::{Chances, Model};
use crate::stats::repeats::PRIOR_FREEDOM;
use crate::stats::scale::{Z, student, widened_z};

/// What turns the model's own variances into 95% intervals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// The true variance of a rating over the model's. Draws lower it, and replays raise it.
    pub design_effect: f64,
    /// Student's quantile: the multiplier of a standard error.
    pub t: f64,
    /// The part of the design effect that comes from playing the same game again.
    replays: f64,
    /// The first mover's own design effect and quantile. An opening's bias is shared by all who play it.
    pub(super) first_mover: Option<(f64, f64)>,
}

/// The games of one cluster in which one player had red against another.
#[derive(Clone, Copy, Debug)]
pub struct ClusterGames {
    pub red: usize,
    pub yellow: usize,
    /// Counted by red's half-points.
    pub results: [u64; 3],
    /// What each of them counted for in the fit's totals.
    pub weight: f64,
}

/// Gathers the noise from a fit's games, one cluster after another.
pub struct Residuals<'a> {
    model: Model,
    parameters: &'a [f64],
    /// For each player in the present cluster, its points less its expected points.
    surprises: Vec<Option<f64>>,
    present: Vec<usize>,
    red_surprise: f64,
    clusters: u64,
    /// The players of each cluster, less one, added up.
    comparisons: usize,
    player_squares: f64,
    red_squares: f64,
    variance: f64,
    /// Squared surprises, of replays taken together and of games taken singly.
    replay_squares: [f64; 2],
}

impl Noise {
    /// For games that are known to be independent, and never drawn.
    pub const PLAIN: Self = Self {
        design_effect: 1.0,
        t: Z,
        replays: 1.0,
        first_mover: Some((1.0, Z)),
    };

    /// The design effect for a figure with this variance in the model, in log-odds.
    ///
    /// A variance near 1 means that the figure rests on about one upset. That is as uncertain as
    /// ever, however evenly the other players share their points.
    pub(super) fn effect_at(&self, variance: f64) -> f64 {
        let shortfall = (self.replays - self.design_effect).max(0.0);
        self.design_effect + shortfall * (self.replays * variance).min(1.0)
    }
}

impl<'a> Residuals<'a> {
    pub(super) fn new(model: Model, parameters: &'a [f64]) -> Self {
        Self {
            model,
            parameters,
            surprises: vec![None; model.players],
            present: Vec::new(),
            red_surprise: 0.0,
            clusters: 0,
            comparisons: 0,
            player_squares: 0.0,
            red_squares: 0.0,
            variance: 0.0,
            replay_squares: [0.0; 2],
        }
    }

    /// Adds games to the present cluster.
    pub fn add(&mut self, games: ClusterGames) {
        let chances = Chances::new(self.model.lead(self.parameters, games.red, games.yellow));
        let (mut count, mut surprise, mut squares) = (0.0, 0.0, 0.0);
        for (score, times) in [0.0, 0.5, 1.0].into_iter().zip(games.results) {
            let times = times as f64 * games.weight;
            count += times;
            surprise += times * (score - chances.red);
            squares += times * (score - chances.red).powi(2);
        }
        self.variance += count * chances.variance();
        // Where every game ends as expected, the small terms take replays for copies.
        self.replay_squares[0] += surprise.powi(2) + 1e-12 * count * count;
        self.replay_squares[1] += squares + 1e-12 * count;
        self.red_surprise += surprise;
        for (player, sign) in [(games.red, 1.0), (games.yellow, -1.0)] {
            *self.surprises[player].get_or_insert_with(|| {
                self.present.push(player);
                0.0
            }) += sign * surprise;
        }
    }

    /// Closes the present cluster. One without games does not count.
    pub fn end_cluster(&mut self) {
        self.clusters += u64::from(!self.present.is_empty());
        self.comparisons += self.present.len().saturating_sub(1);
        self.red_squares += std::mem::take(&mut self.red_surprise).powi(2);
        for player in self.present.drain(..) {
            self.player_squares += self.surprises[player].take().unwrap_or(0.0).powi(2);
        }
    }

    pub fn noise(self) -> Noise {
        if self.clusters == 0 {
            return Noise::PLAIN;
        }
        let replays = (self.replay_squares[0] / self.replay_squares[1]).max(1.0);
        // Each game is in two players' sums.
        let expected = 2.0 * self.variance;
        let spare = (self.comparisons + 1).saturating_sub(self.model.players) as f64;
        let measured = self.player_squares / expected * self.comparisons as f64 / spare.max(1.0);
        // One-sided games show nothing of the scatter, however many they are.
        let freedom = spare.min(expected / replays);
        let shrunk = (PRIOR_FREEDOM * replays + freedom * measured) / (PRIOR_FREEDOM + freedom);
        // A large scatter is real: shrinking may take at most half its standard error off it.
        let design_effect = shrunk.max(measured / (1.0 + (2.0 / freedom).sqrt() / 2.0));
        let clusters = self.clusters as f64;
        let of_red = self.red_squares / self.variance * clusters / (clusters - 1.0);
        Noise {
            design_effect,
            t: student(PRIOR_FREEDOM + freedom),
            replays,
            first_mover: widened_z(self.clusters).map(|t| (of_red, t)),
        }
    }
}
