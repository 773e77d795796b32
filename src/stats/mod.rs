//! Estimates from counts. Nothing here knows about games, files or engines' names.
//!
//! `docs/statistics.md` gives every formula.

mod average;
mod pairs;
mod proportion;
mod ratings;
mod repeats;
mod scale;
mod sign;
mod sprt;
pub mod tuning;

pub use average::Average;
pub use pairs::{Estimate, PairScore, Pentanomial, sweep_score};
pub use proportion::{ClusteredCount, Proportion};
pub use ratings::{Bound, ClusterGames, Figure, Fit, Matrix, Noise, Totals, groups};
pub use repeats::{Cluster, Sample};
pub use scale::{ELO_LIMIT, ELO_PER_LOGIT, Z, bounded_elo, clamped_elo, expected_score, z_among};
pub use sign::sign_test;
pub use sprt::{BadHypotheses, Hypotheses, Model, wald_bounds};

/// The rows of a reference table, each a map from column to cell.
#[cfg(test)]
pub fn reference(name: &str) -> Vec<std::collections::HashMap<String, String>> {
    let path = format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let mut table = csv::Reader::from_path(path).unwrap();
    table.deserialize().map(Result::unwrap).collect()
}
