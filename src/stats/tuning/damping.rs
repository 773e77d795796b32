//! Shorter steps in the directions where they overshoot.
//!
//! Parameters that act together make a narrow valley, and with results that come late the steps
//! swing across it. The gradients of two stretches in a row then point against each other.

use crate::stats::ratings::{Matrix, add_scaled, dot};

/// The variance of a pair's lead between equals who seldom draw. Gradients are scaled to it.
pub const NOISE: f64 = 1.8;
/// How many standard deviations of disagreement count as a swing.
const SWING: f64 = 0.8;
/// Times the root of the number of parameters, since more of them make a narrower valley.
const STRENGTH: f64 = 0.005;

pub struct Damping {
    /// What each gradient is multiplied by.
    matrix: Matrix,
    /// The gradients of this stretch and of the one before.
    current: Vec<f64>,
    previous: Vec<f64>,
    trials: u64,
    earlier_trials: u64,
}

impl Damping {
    pub fn new(size: usize) -> Self {
        Self {
            matrix: Matrix::from_fn(size, |row, column| f64::from(row == column)),
            current: vec![0.0; size],
            previous: vec![0.0; size],
            trials: 0,
            earlier_trials: 0,
        }
    }

    /// The direction of the step for the `gradient` of so many `trials`.
    pub fn apply(&mut self, gradient: &[f64], trials: u64) -> Vec<f64> {
        let direction = self.matrix.times(gradient);
        add_scaled(&mut self.current, 1.0, gradient);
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
            let image = self.matrix.times(&swing);
            let strength = STRENGTH * (swing.len() as f64).sqrt();
            let divisor = variance / strength + dot(&image, &swing);
            let cell =
                |row, column| self.matrix[(row, column)] - image[row] * image[column] / divisor;
            self.matrix = Matrix::from_fn(image.len(), cell);
        }
        self.previous.copy_from_slice(&self.current);
        self.current.fill(0.0);
        self.earlier_trials += std::mem::take(&mut self.trials);
    }
}
