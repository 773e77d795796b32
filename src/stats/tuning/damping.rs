//! Shorter steps in the directions where they overshoot.
//!
//! Parameters that act together make a narrow valley, and with results that come late the steps
//! swing across it. The gradients of two stretches in a row then point against each other.

use crate::stats::ratings::dot;

/// The variance of a pair's lead between equals who seldom draw. Gradients are scaled to it.
pub const NOISE: f64 = 1.8;
/// How many standard deviations of disagreement count as a swing.
const SWING: f64 = 0.8;
/// Times the root of the number of parameters, since more of them make a narrower valley.
const STRENGTH: f64 = 0.005;

pub struct Damping {
    /// What each gradient is multiplied by, row by row.
    matrix: Vec<Vec<f64>>,
    /// The gradients of this stretch and of the one before.
    current: Vec<f64>,
    previous: Vec<f64>,
    trials: u64,
    earlier_trials: u64,
}

impl Damping {
    pub fn new(size: usize) -> Self {
        let row = |row| (0..size).map(|column| f64::from(row == column)).collect();
        Self {
            matrix: (0..size).map(row).collect(),
            current: vec![0.0; size],
            previous: vec![0.0; size],
            trials: 0,
            earlier_trials: 0,
        }
    }

    /// The direction of the step for the `gradient` of so many `trials`.
    pub fn apply(&mut self, gradient: &[f64], trials: u64) -> Vec<f64> {
        let direction = self.times(gradient);
        for (sum, part) in self.current.iter_mut().zip(gradient) {
            *sum += part;
        }
        self.trials += trials;
        // A stretch keeps pace with the delay of results.
        if self.trials >= (self.earlier_trials / 16).clamp(48, 256) {
            self.end_stretch();
        }
        direction
    }

    fn end_stretch(&mut self) {
        let variance = NOISE * self.trials as f64;
        let deviation = variance * (self.current.len() as f64).sqrt();
        if dot(&self.current, &self.previous) < -SWING * deviation {
            let both = self.current.iter().zip(&self.previous);
            let swing: Vec<_> = both.map(|(now, before)| now - before).collect();
            // Sherman and Morrison's formula adds the swing's square to the inverse.
            let image = self.times(&swing);
            let strength = STRENGTH * (swing.len() as f64).sqrt();
            let divisor = variance / strength + dot(&image, &swing);
            for (row, left) in self.matrix.iter_mut().zip(&image) {
                for (cell, right) in row.iter_mut().zip(&image) {
                    *cell -= left * right / divisor;
                }
            }
        }
        self.previous.copy_from_slice(&self.current);
        self.current.fill(0.0);
        self.earlier_trials += std::mem::take(&mut self.trials);
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.matrix.iter().map(|row| dot(row, vector)).collect()
    }
}
