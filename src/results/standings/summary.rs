//! Every figure that a report shows. Serialized, this is the JSON that scripts rely on: add keys
//! freely, and rename none. `None` is a value that does not exist or is unbounded.

use serde::Serialize;

use super::{GateSummary, Lead, Warning};
use crate::stats::{Estimate, Pentanomial, Proportion, bounded_elo};
use crate::storage::schema::{Anchor, Fault, Shard};

/// The standings of one run, or of several pooled.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    pub name: Option<String>,
    /// `None` for a pool of different runs and for imported games.
    pub run_id: Option<String>,
    pub shard: Option<Shard>,
    /// From a merge alone: the shards that have to play on before the run is finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_shards: Option<Vec<Shard>>,
    /// The answer in plain words. Like every text here, it holds engines' names unescaped.
    pub conclusion: String,
    pub warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<GateSummary>,
    pub games: u64,
    /// For a gate, the cap.
    pub planned_games: Option<u64>,
    /// False while games remain to be played.
    pub finished: bool,
    /// `None` if some games came without their moves.
    pub distinct_games: Option<u64>,
    /// `None` if some games came without their opening.
    pub openings: Option<u64>,
    /// Whether any matchup played an opening more than once.
    pub book_repeats: bool,
    pub results: Results,
    pub draw_rate: Proportion,
    /// What having red is worth, from the fit of the group with the most games.
    pub first_mover: Rating,
    pub forfeits_by_kind: Forfeits,
    /// In discs, the opening included.
    pub mean_length: Option<f64>,
    /// Games by their number of discs, from 0 to 42.
    pub lengths: Vec<u64>,
    pub anchor: Option<Anchor>,
    /// Whether the ratings that are shown are on the anchor's scale.
    #[serde(skip)]
    pub is_anchored: bool,
    /// How many rating groups there are.
    pub groups: usize,
    /// The strongest first.
    pub engines: Vec<Standing>,
    /// Those with games, in the order in which their engines were listed.
    pub matchups: Vec<Matchup>,
    /// For two engines, the estimate as it grew, in at most 200 points.
    #[serde(skip)]
    pub trend: Vec<TrendPoint>,
}

/// Games by their winner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    pub red: u64,
    pub yellow: u64,
    pub draw: u64,
}

/// Games from one engine's side.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Record {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

/// Forfeits by kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Forfeits([u64; Fault::ALL.len()]);

/// A figure in Elo, with its 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Elo {
    #[serde(rename = "elo")]
    pub value: Option<f64>,
    #[serde(rename = "elo_low")]
    pub low: Option<f64>,
    #[serde(rename = "elo_high")]
    pub high: Option<f64>,
}

/// A figure from the joint fit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Rating {
    #[serde(flatten)]
    pub elo: Elo,
    pub se: Option<f64>,
}

/// One engine's line in the table.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standing {
    pub name: String,
    /// From 1, as are the groups.
    pub rank: usize,
    /// Ratings compare only within a group. A group comes before any that it beat.
    pub group: usize,
    #[serde(flatten)]
    pub rating: Rating,
    /// The rating as people read it, which differs only where there is an anchor.
    #[serde(skip)]
    pub shown: Elo,
    #[serde(flatten)]
    pub record: Record,
    pub score: Option<f64>,
    pub draw_rate: Proportion,
    pub forfeits: u64,
    pub forfeits_by_kind: Forfeits,
    pub time: Option<MoveTimes>,
    pub off_turn: Option<OffTurnCpu>,
}

/// How long an engine took over its moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct MoveTimes {
    pub moves: u64,
    pub mean_us: f64,
    pub longest_us: u64,
    /// Moves over a budget that was only advised.
    pub overruns: u64,
}

/// CPU time that an engine was seen to use on its opponents' turns.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct OffTurnCpu {
    pub cpu_us: u64,
    /// The cores that it kept busy while it was watched.
    pub cores: f64,
}

/// What a matchup's estimate counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Whole pairs. A game whose partner is missing is left out.
    Pairs,
    /// Single games, for imports that do not come in pairs.
    Games,
}

/// Two engines' games, all from `a`'s side.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Matchup {
    pub a: String,
    pub b: String,
    /// Where `a` and `b` stand in [`Summary::engines`].
    #[serde(skip)]
    pub places: (usize, usize),
    #[serde(flatten)]
    pub record: Record,
    pub score: Option<f64>,
    pub draw_rate: Proportion,
    pub games_as_red: u64,
    pub pairs: u64,
    pub pentanomial: Pentanomial,
    pub basis: Basis,
    /// The openings behind the estimate; with one opening in the whole run, the distinct pairs.
    pub clusters: u64,
    pub design_effect: f64,
    /// After a clean sweep, only one end of the interval exists.
    #[serde(flatten)]
    pub elo: Elo,
    pub nelo: Option<f64>,
    pub nelo_low: Option<f64>,
    pub nelo_high: Option<f64>,
    pub los: Option<f64>,
    /// Both games of every pair had the same moves, and none was forfeited.
    pub identical_play: bool,
    /// The figures above as people read them.
    #[serde(flatten)]
    pub lead: Lead,
}

/// The estimate of the only matchup after so many pairs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrendPoint {
    pub pairs: u64,
    pub elo: Elo,
}

impl Summary {
    /// The anchor, if it gives any other engine a figure.
    pub fn shown_anchor(&self) -> Option<&Anchor> {
        self.anchor.as_ref().filter(|_| self.is_anchored)
    }

    /// The matchup that a report on two engines leads with, in place of their joint ratings.
    ///
    /// Games that are not in pairs may be uneven in colour, which only the joint fit corrects.
    pub fn duel(&self) -> Option<&Matchup> {
        let [first, _] = self.engines.as_slice() else {
            return None;
        };
        self.matchups
            .first()
            .filter(|matchup| !matchup.has_uneven_colours() || first.rating.elo.value.is_none())
    }

    /// The games of two engines, by their places in `engines`, from the first one's side.
    pub fn between(&self, first: usize, second: usize) -> Option<Matchup> {
        let find = |places| {
            self.matchups
                .iter()
                .find(|matchup| matchup.places == places)
        };
        find((first, second))
            .cloned()
            .or_else(|| find((second, first)).map(Matchup::reversed))
    }
}

impl Matchup {
    /// The same games from `b`'s side.
    pub fn reversed(&self) -> Self {
        let complement = |value: Option<f64>| value.map(|value| 1.0 - value);
        let record = Record {
            wins: self.record.losses,
            losses: self.record.wins,
            ..self.record
        };
        let mut pentanomial = self.pentanomial;
        pentanomial.0.reverse();
        Self {
            a: self.b.clone(),
            b: self.a.clone(),
            places: (self.places.1, self.places.0),
            record,
            score: record.score(),
            games_as_red: self.record.games - self.games_as_red,
            pentanomial,
            elo: self.elo.negated(),
            nelo: negated(self.nelo),
            nelo_low: negated(self.nelo_high),
            nelo_high: negated(self.nelo_low),
            los: complement(self.los),
            lead: self.lead.reversed(),
            ..*self
        }
    }

    /// Whether one engine had red in over 55% of games that were not played in pairs.
    pub fn has_uneven_colours(&self) -> bool {
        let games = self.record.games;
        self.basis == Basis::Games && (2 * self.games_as_red).abs_diff(games) > (games / 10).max(1)
    }
}

fn negated(value: Option<f64>) -> Option<f64> {
    value.map(|value| 0.0 - value)
}

impl Elo {
    pub(super) fn negated(self) -> Self {
        Self {
            value: negated(self.value),
            low: negated(self.high),
            high: negated(self.low),
        }
    }
}

impl Record {
    pub(super) fn add(&mut self, half_points: u8) {
        self.games += 1;
        *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(half_points)] += 1;
    }

    pub(super) fn score(&self) -> Option<f64> {
        (self.games > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games as f64)
    }

    pub(super) fn draw_rate(&self) -> Proportion {
        Proportion::new(self.draws, self.games)
    }
}

impl Forfeits {
    pub(super) fn add(&mut self, fault: Fault) {
        self.0[fault as usize] += 1;
    }

    pub fn of(&self, fault: Fault) -> u64 {
        self.0[fault as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The kinds that occurred, with their counts.
    pub fn kinds(&self) -> impl Iterator<Item = (Fault, u64)> {
        Fault::ALL
            .into_iter()
            .map(|fault| (fault, self.of(fault)))
            .filter(|&(_, count)| count > 0)
    }
}

impl Serialize for Forfeits {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Fault::ALL.map(|fault| (fault, self.of(fault))))
    }
}

impl From<Option<Estimate>> for Elo {
    fn from(estimate: Option<Estimate>) -> Self {
        let interval = estimate.and_then(|estimate| estimate.interval);
        Self {
            value: estimate.and_then(|estimate| bounded_elo(estimate.score)),
            low: interval.and_then(|interval| bounded_elo(interval.low)),
            high: interval.and_then(|interval| bounded_elo(interval.high)),
        }
    }
}

impl Rating {
    /// `error` is a standard error, with the multiplier for a 95% interval.
    pub(super) fn new(value: f64, error: Option<(f64, f64)>) -> Self {
        let end = |sign: f64| error.map(|(se, z)| value + sign * z * se);
        Self {
            elo: Elo {
                value: Some(value),
                low: end(-1.0),
                high: end(1.0),
            },
            se: error.map(|(se, _)| se),
        }
    }
}
