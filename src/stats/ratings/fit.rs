//! One group's fit, and the figures that are read from it, in Elo.

use serde::Serialize;

use super::firth;
use super::groups::{Reach, shows_first_mover};
use super::matrix::{Matrix, add_scaled, dot};
use super::model::{Model, Totals};
use super::noise::{Noise, Residuals};
use super::profile::Profile;
use crate::stats::scale::ELO_PER_LOGIT;

/// The ratings of players whom games join. They are always finite.
#[derive(Clone, Debug)]
pub struct Fit {
    model: Model,
    parameters: Vec<f64>,
    profile: Profile,
    /// An arrow leads from a player to each opponent that it took any points from.
    reach: Reach,
    colour_bound: Option<Bound>,
}

/// The players whose average is the zero of a scale.
#[derive(Clone, Debug)]
pub struct Origin {
    pub players: Vec<usize>,
    weights: Vec<f64>,
    /// Each parameter's covariance with that average.
    covariances: Vec<f64>,
}

/// A figure in Elo, with its standard error and its 95% interval, which may be lopsided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure {
    pub value: f64,
    pub se: f64,
    pub low: f64,
    pub high: f64,
    pub bound: Option<Bound>,
}

/// Which end of an interval the games set, where sweeps leave the rest to the penalty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Bound {
    /// The truth could be any amount higher.
    Lower,
    /// The truth could be any amount lower.
    Upper,
    /// Sweeps lie on both sides.
    Neither,
}

impl Bound {
    fn new(has_lower: bool, has_upper: bool) -> Option<Self> {
        match (has_lower, has_upper) {
            (true, true) => None,
            (true, false) => Some(Self::Lower),
            (false, true) => Some(Self::Upper),
            (false, false) => Some(Self::Neither),
        }
    }
}

impl Fit {
    /// `totals` must join all the `players`, of whom there are at least two: see [`super::groups`].
    ///
    /// `progress` hears what share of the work is done.
    pub fn new(players: usize, totals: &[Totals], progress: &mut dyn FnMut(f64)) -> Self {
        let model = Model {
            players,
            has_first_mover: shows_first_mover(players, totals),
        };
        let mut parameters = vec![0.0; model.size()];
        let padded = firth::maximise(model, totals, &mut parameters, progress);
        let red_scored = |totals: &&Totals| totals.red_points > 0.0;
        let yellow_scored = |totals: &&Totals| totals.red_points < totals.games;
        let by_red = totals.iter().filter(red_scored);
        let by_yellow = totals.iter().filter(yellow_scored);
        let colour_bound = Bound::new(
            by_red.clone().next().is_some(),
            by_yellow.clone().next().is_some(),
        );
        let arrows = (by_red.map(|totals| (totals.red, totals.yellow)))
            .chain(by_yellow.map(|totals| (totals.yellow, totals.red)));
        Self {
            profile: Profile::new(model, padded, &parameters),
            reach: Reach::new(players, arrows),
            colour_bound,
            model,
            parameters,
        }
    }

    /// The usual zero: the average of the largest set of players that no sweep divides, or of all
    /// if sweeps divide everyone. A rating that is only a bound would blur every other.
    pub fn centre(&self) -> Origin {
        let components = self.reach.components().into_iter().rev();
        let largest = components.max_by_key(Vec::len).filter(|set| set.len() > 1);
        self.origin(largest.unwrap_or_else(|| (0..self.model.players).collect()))
    }

    /// The scale on which these players average zero. One player makes it that of gaps to it.
    pub fn origin(&self, players: Vec<usize>) -> Origin {
        let mut weights = vec![0.0; self.model.size()];
        for &player in &players {
            weights[player] = 1.0 / players.len() as f64;
        }
        Origin {
            covariances: self.profile.covariance.times(&weights),
            players,
            weights,
        }
    }

    /// A rating without its interval, which costs far more.
    pub fn value(&self, player: usize, origin: &Origin) -> f64 {
        ELO_PER_LOGIT * (self.parameters[player] - dot(&origin.weights, &self.parameters))
    }

    /// Whether a chain of points taken leads from one player to the other.
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        self.reach.reaches(from, to)
    }

    pub fn rating(&self, player: usize, origin: &Origin, noise: &Noise) -> Figure {
        if origin.players == [player] {
            return Figure::default();
        }
        let mut weights: Vec<_> = origin.weights.iter().map(|weight| -weight).collect();
        weights[player] += 1.0;
        let mut line = self.profile.covariance.row(player).to_vec();
        add_scaled(&mut line, -1.0, &origin.covariances);
        let effect = noise.effect_at(dot(&weights, &line));
        let others = || origin.players.iter();
        let bound = Bound::new(
            others().all(|&other| self.reach.reaches(player, other)),
            others().all(|&other| self.reach.reaches(other, player)),
        );
        self.figure(&weights, &line, (effect, noise.t), bound)
    }

    /// What moving first is worth, if the games tell it from strength.
    pub fn first_mover_value(&self) -> Option<f64> {
        let value = ELO_PER_LOGIT * self.parameters[self.model.players];
        self.model.has_first_mover.then_some(value)
    }

    /// The same with its interval, which also takes two clusters.
    pub fn first_mover(&self, noise: &Noise) -> Option<Figure> {
        let (own, t) = noise.first_mover.filter(|_| self.model.has_first_mover)?;
        let index = self.model.players;
        let mut weights = vec![0.0; self.model.size()];
        weights[index] = 1.0;
        let line = self.profile.covariance.row(index);
        let effect = own.max(noise.effect_at(line[index]));
        Some(self.figure(&weights, line, (effect, t), self.colour_bound))
    }

    /// The covariance of the ratings on a scale, in Elo², with the design effect.
    pub fn covariance(&self, origin: &Origin, noise: &Noise) -> Matrix {
        let shared = dot(&origin.weights, &origin.covariances);
        let scale = noise.design_effect * ELO_PER_LOGIT.powi(2);
        Matrix::from_fn(self.model.players, |a, b| {
            let with_origin = origin.covariances[a] + origin.covariances[b];
            scale * (self.profile.covariance[(a, b)] - with_origin + shared)
        })
    }

    pub fn residuals(&self) -> Residuals<'_> {
        Residuals::new(self.model, &self.parameters)
    }

    fn figure(
        &self,
        weights: &[f64],
        line: &[f64],
        (effect, t): (f64, f64),
        bound: Option<Bound>,
    ) -> Figure {
        let value = dot(weights, &self.parameters);
        let [below, above] = self.profile.reach(weights, line, effect * t * t / 2.0);
        Figure {
            value: ELO_PER_LOGIT * value,
            se: ELO_PER_LOGIT * (effect * dot(weights, line)).sqrt(),
            low: ELO_PER_LOGIT * (value - below),
            high: ELO_PER_LOGIT * (value + above),
            bound,
        }
    }
}
