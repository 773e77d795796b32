//! Each matchup's games and what they say, and a duel's estimate over time.

use std::collections::BTreeMap;

use super::figures::{Elo, Record};
use super::lead::Lead;
use super::pairs::{Pair, Sorted};
use super::summary::{Basis, Matchup, TrendPoint};
use crate::stats::{Cluster, ClusteredCount, PairScore, Sample, Totals};

const TREND_POINTS: usize = 200;

/// Imported games count singly once more than one in this many lacks a partner.
const UNPAIRED_SHARE: u64 = 10;

/// The games of two engines, from the side of the one listed first.
#[derive(Default)]
pub struct Meeting {
    record: Record,
    /// With the first engine as red and then with the second: games, and red's half-points.
    by_colour: [(u64, u64); 2],
    pairs: Sample,
    singles: Sample,
    identical_pairs: u64,
    /// Games that are no copy of another on their opening.
    distinct: u64,
    draws: ClusteredCount,
}

/// Meetings by their engines' indices, the lower first.
pub type Meetings = BTreeMap<(usize, usize), Meeting>;

pub fn meetings(sorted: &Sorted) -> Meetings {
    let mut meetings = Meetings::new();
    let mut courses = Vec::new();
    for cluster in sorted.clusters() {
        let mut pairs = cluster.peekable();
        while let Some(engines) = pairs.peek().map(|pair| pair.engines()) {
            let meeting = meetings.entry(engines).or_default();
            let (mut of_pairs, mut of_singles) = <(Cluster, Cluster)>::default();
            // For each colour, its games and draws.
            let mut draws = [(0, 0); 2];
            while let Some(pair) = pairs.next_if(|pair| pair.engines() == engines) {
                if let Some(score) = pair.score() {
                    meeting.pairs.add(&mut of_pairs, score, pair.digests());
                    meeting.identical_pairs += u64::from(pair.has_identical_games());
                }
                for game in pair.games() {
                    let points = game.half_points(engines.0);
                    meeting.record.add(points);
                    let score = PairScore::new(points, points);
                    meeting
                        .singles
                        .add(&mut of_singles, score, [game.digest(); 2]);
                    let colour = usize::from(game.players.red != engines.0);
                    draws[colour].0 += 1;
                    draws[colour].1 += u64::from(points == 1);
                    courses.push(game.course());
                    let (games, red_points) = &mut meeting.by_colour[colour];
                    *games += 1;
                    *red_points += u64::from(game.half_points(game.players.red));
                }
            }
            for (games, draws) in draws {
                meeting.draws.add(games, draws);
            }
            meeting.draws.end_cluster();
            courses.sort_unstable();
            courses.dedup();
            meeting.distinct += courses.drain(..).len() as u64;
        }
    }
    meetings
}

impl Meeting {
    /// What the joint fit needs, for the colours that were played.
    pub fn totals(&self, (a, b): (usize, usize)) -> impl Iterator<Item = Totals> {
        let weight = self.weight();
        [(a, b), (b, a)]
            .into_iter()
            .zip(self.by_colour)
            .filter(|(_, (games, _))| *games > 0)
            .map(move |((red, yellow), (games, half_points))| Totals {
                red,
                yellow,
                games: weight * games as f64,
                red_points: weight * (half_points as f64 / 2.0),
            })
    }

    /// What each game counts for in the joint fit, so that copies of a game add nothing to it.
    pub fn weight(&self) -> f64 {
        self.distinct as f64 / self.record.games as f64
    }

    /// `imported` says that some games had no number, so that a missing partner may never have existed.
    pub fn matchup(&self, (a, b): (&str, &str), places: (usize, usize), imported: bool) -> Matchup {
        let pairs = self.pairs.counts().pairs();
        let unpaired = self.record.games - 2 * pairs;
        let basis = if imported && unpaired * UNPAIRED_SHARE > self.record.games {
            Basis::Games
        } else {
            Basis::Pairs
        };
        let sample = self.sample(basis);
        let estimate = sample.estimate();
        // Normalized Elo is defined by the spread of pairs.
        let of_pairs = estimate.filter(|_| basis == Basis::Pairs);
        let nelo_interval = of_pairs.and_then(|estimate| estimate.nelo_interval);
        let mut lead = Lead::of(sample);
        if basis == Basis::Games {
            lead.normalized = Elo::default();
        }
        Matchup {
            a: a.to_owned(),
            b: b.to_owned(),
            places,
            record: self.record,
            score: self.record.score(),
            draw_rate: self.draws.proportion(),
            games_as_red: self.by_colour[0].0,
            pairs,
            pentanomial: self.pairs.counts(),
            basis,
            clusters: sample.clusters(),
            design_effect: sample.design_effect(),
            elo: estimate.into(),
            nelo: of_pairs.and_then(|estimate| estimate.nelo),
            nelo_low: nelo_interval.map(|interval| interval.low),
            nelo_high: nelo_interval.map(|interval| interval.high),
            los: estimate.and_then(|estimate| estimate.los),
            identical_play: basis == Basis::Pairs && pairs > 0 && self.identical_pairs == pairs,
            identical_pairs: self.identical_pairs,
            lead,
        }
    }

    pub fn sample(&self, basis: Basis) -> &Sample {
        match basis {
            Basis::Games => &self.singles,
            Basis::Pairs => &self.pairs,
        }
    }

    pub fn repeats_an_opening(&self) -> bool {
        self.pairs.clusters() < self.pairs.counts().pairs()
    }
}

/// The estimate of a run of two engines, pair by pair in the order of their numbers.
pub fn trend(sorted: &Sorted) -> Vec<TrendPoint> {
    let mut clusters = Vec::new();
    let mut steps = Vec::new();
    for pairs in sorted.clusters() {
        let cluster = clusters.len() as u32;
        clusters.push(Cluster::default());
        steps.extend(pairs.filter_map(|pair| Some((pair.number, cluster, pair.score()?, pair))));
    }
    steps.sort_unstable();
    let mut sample = Sample::default();
    let point = |stretch: &[(u32, u32, PairScore, &Pair)]| {
        for &(_, cluster, score, pair) in stretch {
            sample.add(&mut clusters[cluster as usize], score, pair.digests());
        }
        TrendPoint {
            pairs: sample.counts().pairs(),
            elo: Lead::of(&sample).elo(),
        }
    };
    steps
        .chunks(steps.len().div_ceil(TREND_POINTS).max(1))
        .map(point)
        .collect()
}
