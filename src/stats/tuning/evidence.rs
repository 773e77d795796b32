//! Whether a series of results leans to one side, tested after every one of them.

/// The sum of squares at which the test is most sensitive is several times this.
const PRIOR_SQUARES: f64 = 20.0;
/// The chance of ever reaching these odds without a lean is at most 1 in so many.
const ODDS: f64 = 40.0;

/// Robbins's normal mixture, which holds for any symmetric results (de la Peña, 1999).
#[derive(Default)]
pub struct Evidence {
    sum: f64,
    squares: f64,
    is_clear: bool,
}

impl Evidence {
    pub fn add(&mut self, result: f64) {
        self.sum += result;
        self.squares += result * result;
        self.is_clear = self.is_clear || self.is_clear_now();
    }

    pub fn is_clear_now(&self) -> bool {
        self.z_squared() > (ODDS * ODDS * (1.0 + self.squares / PRIOR_SQUARES)).ln()
    }

    pub fn z_squared(&self) -> f64 {
        self.sum * self.sum / (self.squares + PRIOR_SQUARES)
    }

    /// In standard deviations, with the sign of the results.
    pub fn z(&self) -> f64 {
        self.z_squared().sqrt().copysign(self.sum)
    }

    /// Whether it has ever been clear.
    pub fn is_clear(&self) -> bool {
        self.is_clear
    }
}
