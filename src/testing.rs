//! What the unit tests share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::game::{Column, Moves};

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Legal games of any length, finished or not.
pub fn any_moves() -> impl Strategy<Value = Moves> {
    prop::collection::vec(0..7_usize, 0..70).prop_map(|columns| {
        columns.into_iter().fold(Moves::default(), |moves, index| {
            moves.then(Column::ALL[index]).unwrap_or(moves)
        })
    })
}

/// The cells of a reference file, without its header.
pub fn rows(csv: &str) -> Vec<Vec<&str>> {
    csv.lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect()
}
