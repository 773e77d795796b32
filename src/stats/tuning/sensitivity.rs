//! How far a parameter has to move to cost 100 Elo, as a share of its range: its scale.

use std::f64::consts::LN_2;

/// The scales that are weighed, from 4 down to 1/8000, each √2 times the next.
const SCALES: usize = 31;

fn log_scale(index: usize) -> f64 {
    (2.0 - index as f64 / 2.0) * LN_2
}

/// A posterior over the scales.
pub struct Sensitivity {
    weights: [f64; SCALES],
    scale: f64,
}

impl Sensitivity {
    /// The more `parameters` there are, the less each is expected to matter. The prior is
    /// Student's, whose tails leave room for a range that is far too wide.
    pub fn new(parameters: usize) -> Self {
        let typical = (0.27 * (parameters as f64).sqrt()).ln();
        let prior = |index| (1.0 + (log_scale(index) - typical).powi(2) / 5.0).powi(-2);
        Self::of(std::array::from_fn(prior))
    }

    fn of(weights: [f64; SCALES]) -> Self {
        let total: f64 = weights.iter().sum();
        // No scale is ruled out for good, since the centre moves.
        let weights = weights.map(|weight| (weight / total).max(1e-12));
        let logs = (0..SCALES).map(|index| weights[index] * log_scale(index));
        Self {
            scale: logs.sum::<f64>().exp(),
            weights,
        }
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Takes a probe: the centre led a seat so far away by `lead`, from -2 to 2.
    pub fn add(&mut self, distance: f64, lead: f64) {
        let games = [lead.clamp(-1.0, 1.0), lead - lead.clamp(-1.0, 1.0)];
        // Half the log-odds of the Elo that it costs at the largest scale, doubled for each next.
        let mut cost = (distance / 4.0).powi(2) * 100.0 / 347.0;
        *self = Self::of(self.weights.map(|weight| {
            // A game's expected lead. Other parameters differ too, so no game is certain.
            let edge = 0.9 * cost / (1.0 + cost * cost).sqrt();
            cost *= 2.0;
            let [first, second] = if lead == 0.0 { [1.0, -1.0] } else { games };
            weight * (1.0 + first * edge) * (1.0 + second * edge)
        }));
    }
}
