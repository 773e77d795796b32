//! A rate with its 95% interval.

use serde::Serialize;

use super::scale::Z;

/// A share between 0 and 1, with its Wilson score interval. All `None` without trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Proportion {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Proportion {
    /// `hits` among so many independent `trials`.
    pub fn new(hits: u64, trials: u64) -> Self {
        if trials == 0 {
            return Self::default();
        }
        let (d, n, z2) = (hits as f64, trials as f64, Z * Z);
        let centre = (d + z2 / 2.0) / (n + z2);
        let radius = Z * (d * (n - d) / n + z2 / 4.0).sqrt() / (n + z2);
        Self {
            value: Some(d / n),
            // Rounding must not push an end past the rate itself.
            low: Some(if hits == 0 { 0.0 } else { centre - radius }),
            high: Some(if hits == trials { 1.0 } else { centre + radius }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_in_two_hundred() {
        let rate = Proportion::new(3, 200);
        assert!((rate.low.unwrap() - 0.005114).abs() < 1e-6);
        assert!((rate.high.unwrap() - 0.043166).abs() < 1e-6);
    }

    #[test]
    fn the_ends_are_exact() {
        assert_eq!(Proportion::new(0, 7).low, Some(0.0));
        assert_eq!(Proportion::new(7, 7).high, Some(1.0));
        assert_eq!(Proportion::new(0, 0).value, None);
    }
}
