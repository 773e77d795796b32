//! The generalized sequential probability ratio test on pairs, in the exact form that fishtest uses.
//!
//! The usual shortcut divides by the sample variance, and so stops far too early when the first
//! pairs happen to end alike. This one fits a five-bin distribution under each hypothesis.

use std::array::from_fn;
use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

use super::pairs::{Pentanomial, SCORES, mean, moment};
use super::scale::{ELO_PER_LOGIT, expected_score};

/// The scale that a test's hypotheses are stated on.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Model {
    /// Ordinary Elo, which follows from the score alone
    #[default]
    Logistic,
    /// Normalized Elo, with which a test's length does not depend on the draw rate
    Normalized,
}

/// Why two Elo bounds do not make a test.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadHypotheses {
    #[error("elo0 ({0}) must be below elo1 ({1})")]
    Order(f64, f64),
    #[error("the {model} model takes bounds from -{limit} to {limit}, not {elo}", limit = model.limit())]
    Range { model: Model, elo: f64 },
}

/// The two strengths that a test chooses between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hypotheses {
    model: Model,
    elo0: f64,
    elo1: f64,
}

impl Model {
    /// Past these the score is clamped, or the normalized fit no longer settles.
    fn limit(self) -> f64 {
        match self {
            Self::Logistic => 1200.0,
            Self::Normalized => 150.0,
        }
    }

    /// The likeliest distribution of that strength, given the shares seen.
    fn fit(self, shares: &[f64; 5], elo: f64) -> [f64; 5] {
        match self {
            Self::Logistic => {
                let expected = expected_score(elo);
                tilt(shares, SCORES.map(|score| score - expected)).unwrap_or(*shares)
            }
            Self::Normalized => fit_normalized(shares, elo / (SQRT_2 * ELO_PER_LOGIT)),
        }
    }
}

impl Hypotheses {
    pub fn new(model: Model, elo0: f64, elo1: f64) -> Result<Self, BadHypotheses> {
        let allowed = -model.limit()..=model.limit();
        if let Some(elo) = [elo0, elo1].into_iter().find(|elo| !allowed.contains(elo)) {
            return Err(BadHypotheses::Range { model, elo });
        }
        if elo0 >= elo1 {
            return Err(BadHypotheses::Order(elo0, elo1));
        }
        Ok(Self { model, elo0, elo1 })
    }

    /// The log-likelihood ratio: positive where the pairs favour `elo1`.
    pub fn llr(&self, counts: &Pentanomial, design_effect: f64) -> f64 {
        if counts.pairs() == 0 {
            return 0.0;
        }
        let weights = counts.weights(design_effect);
        let total: f64 = weights.iter().sum();
        let shares = weights.map(|weight| weight / total);
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| self.model.fit(&shares, elo));
        (0..5)
            .map(|bin| weights[bin] * (alternative[bin] / null[bin]).ln())
            .sum()
    }
}

/// The ratios at which a test fails and passes, for false passes `alpha` and false failures `beta`.
pub fn wald_bounds(alpha: f64, beta: f64) -> (f64, f64) {
    ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln())
}

/// The constraint `(mean - ½) / deviation = ratio` is not linear, so it is linearized in rounds.
fn fit_normalized(shares: &[f64; 5], ratio: f64) -> [f64; 5] {
    let mut fitted = [0.2; 5];
    for _ in 0..10 {
        let centre = mean(&fitted);
        let variance = moment(&fitted, centre, 2);
        let constraint = SCORES.map(|score| {
            score - 0.5 - ratio * (variance + (score - centre).powi(2)) / (2.0 * variance.sqrt())
        });
        let Some(next) = tilt(shares, constraint) else {
            break;
        };
        let settled = next
            .iter()
            .zip(fitted)
            .all(|(new, old)| (new - old).abs() < 1e-9);
        fitted = next;
        if settled {
            break;
        }
    }
    fitted
}

/// The likeliest distribution under which `g` averages zero; `None` if `g` never changes sign.
fn tilt(shares: &[f64; 5], g: [f64; 5]) -> Option<[f64; 5]> {
    let (least, most) = g.iter().fold((0.0_f64, 0.0_f64), |(least, most), &g| {
        (least.min(g), most.max(g))
    });
    if least == 0.0 || most == 0.0 {
        return None;
    }
    let tilted = |lambda: f64| -> [f64; 5] { from_fn(|bin| shares[bin] / (1.0 + lambda * g[bin])) };
    // The ends are poles, and are never evaluated.
    let (mut low, mut high, mut lambda) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..100 {
        let middle = (low + high) / 2.0;
        if middle <= low || middle >= high {
            break;
        }
        lambda = middle;
        let average: f64 = tilted(lambda)
            .iter()
            .zip(g)
            .map(|(share, g)| share * g)
            .sum();
        (low, high) = if average > 0.0 {
            (lambda, high)
        } else {
            (low, lambda)
        };
    }
    Some(tilted(lambda))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_default_bounds() {
        let (lower, upper) = wald_bounds(0.05, 0.05);
        assert!((upper - 2.944439).abs() < 1e-6 && (lower + upper).abs() < 1e-12);
        assert!((wald_bounds(0.05, 0.1).0 + 2.251292).abs() < 1e-6);
    }

    #[test]
    fn senseless_hypotheses_are_refused() {
        assert!(Hypotheses::new(Model::Logistic, 5.0, 5.0).is_err());
        assert!(Hypotheses::new(Model::Logistic, f64::NAN, 5.0).is_err());
        assert!(Hypotheses::new(Model::Logistic, 0.0, 151.0).is_ok());
        let error = Hypotheses::new(Model::Normalized, 0.0, 151.0).unwrap_err();
        assert_eq!(
            error.to_string(),
            "the normalized model takes bounds from -150 to 150, not 151"
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_ratio_is_finite_and_changes_sign_with_the_point_of_view(
            counts in prop::array::uniform5(prop_oneof![Just(0_u64), 0..5_u64, 0..1_000_000_u64]),
            elo0 in -150.0..100.0,
            gap in 0.5..50.0,
            normalized: bool,
        ) {
            let model = if normalized { Model::Normalized } else { Model::Logistic };
            let llr = |elo0, elo1, counts| Hypotheses::new(model, elo0, elo1).unwrap().llr(&Pentanomial(counts), 1.0);
            let ours = llr(elo0, elo0 + gap, counts);
            let theirs = llr(-elo0 - gap, -elo0, from_fn(|bin| counts[4 - bin]));
            prop_assert!((ours + theirs).abs() <= 1e-4 * (1.0 + ours.abs()), "{ours} {theirs}");
        }
    }
}
