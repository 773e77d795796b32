//! The decisions of an adaptive schedule, each written down before its games start.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

/// Pairs in a row between two engines, on openings in a row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Match {
    /// Indices into the plan's engines. `a` is the lower, and red in each pair's first game.
    pub a: usize,
    pub b: usize,
    pub pairs: u64,
    /// The first pair's place in the shuffled book, which starts again at its end.
    pub opening: u64,
    /// In a tuning, the values of `a`, and then those of `b` unless it is an opponent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Vec<f64>>,
    /// Whether it is part of a tuning's check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub check: bool,
}

/// One decision. One without matches says that the schedule was complete at that point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// Pairs are numbered on from round to round, and from match to match.
    pub first_pair: u64,
    pub matches: Vec<Match>,
}

impl Round {
    /// Each match with the number of its first pair.
    pub fn numbered(&self) -> impl Iterator<Item = (u64, &Match)> {
        self.matches.iter().scan(self.first_pair, |next, game| {
            Some((std::mem::replace(next, *next + game.pairs), game))
        })
    }
}

/// Every decision so far. A fixed schedule has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rounds {
    rounds: Vec<Round>,
    pairs: u64,
    /// How much of their file they came from.
    pub(crate) bytes: u64,
}

impl Rounds {
    pub fn all(&self) -> &[Round] {
        &self.rounds
    }

    /// How many pairs have been decided on.
    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    /// The pairs of those matches whose engines have had one before.
    pub fn rematches(&self) -> u64 {
        let mut met = HashSet::new();
        let matches = self.rounds.iter().flat_map(|round| &round.matches);
        matches
            .filter(|game| !met.insert((game.a, game.b)))
            .map(|game| game.pairs)
            .sum()
    }

    /// Whether the schedule has said that no round follows.
    pub fn is_complete(&self) -> bool {
        self.rounds
            .last()
            .is_some_and(|round| round.matches.is_empty())
    }

    pub fn push(&mut self, matches: Vec<Match>) -> &Round {
        let first_pair = self.pairs + 1;
        self.pairs += matches.iter().map(|game| game.pairs).sum::<u64>();
        self.rounds.push_mut(Round {
            first_pair,
            matches,
        })
    }

    /// The match of a pair, and how many of its pairs come before that one.
    pub fn find(&self, pair: u64) -> Option<(&Match, u64)> {
        let earlier = self
            .rounds
            .partition_point(|round| round.first_pair <= pair);
        let mut matches = self.rounds[..earlier].last()?.numbered();
        let (first, game) = matches.find(|(first, game)| pair < first + game.pairs)?;
        Some((game, pair - first))
    }
}
