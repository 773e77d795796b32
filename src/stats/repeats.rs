//! The correction for pairs that share an opening: the design effect of a cluster sample.

use std::collections::HashSet;

use super::pairs::{Estimate, PairScore, Pentanomial};
use super::scale::widened_z;

/// Student's quantile for 49 openings, on which a sequential test still keeps to its risks.
const SAFE_QUANTILE: f64 = 2.011;

/// The degrees of freedom that a design effect's starting value is worth, where a few clusters
/// would give an erratic one.
pub const PRIOR_FREEDOM: f64 = 8.0;

/// The pairs so far on one opening. The caller keeps one for each, in whatever way suits it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cluster {
    pairs: u32,
    points: u32,
}

/// Pairs in clusters. The sums are exact, so the order in which pairs come cannot matter.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    counts: Pentanomial,
    clusters: u64,
    /// Σk², ΣkT and ΣT² over clusters of k pairs and T half-points.
    products: [u64; 3],
    /// The different games with each colour, for as long as all pairs have ended alike.
    games: [HashSet<u64>; 2],
}

impl Cluster {
    fn products(self) -> [u64; 3] {
        let (pairs, points) = (u64::from(self.pairs), u64::from(self.points));
        [pairs * pairs, pairs * points, points * points]
    }
}

impl Sample {
    /// Adds a pair to the sample and to its cluster, in constant time. `games` are digests of its
    /// two games, which are equal for copies.
    pub fn add(&mut self, cluster: &mut Cluster, score: PairScore, games: [u64; 2]) {
        self.counts.0[score.bin()] += 1;
        for (seen, game) in self.games.iter_mut().zip(games) {
            match self.counts.only_score() {
                Some(_) => _ = seen.insert(game),
                None => *seen = HashSet::new(),
            }
        }
        self.clusters += u64::from(cluster.pairs == 0);
        let before = cluster.products();
        cluster.pairs += 1;
        cluster.points += score.bin() as u32;
        for ((sum, after), before) in self.products.iter_mut().zip(cluster.products()).zip(before) {
            *sum += after - before;
        }
    }

    pub fn counts(&self) -> Pentanomial {
        self.counts
    }

    pub fn clusters(&self) -> u64 {
        self.clusters
    }

    /// How many of these pairs are worth one independent pair: 1 without repeats.
    pub fn design_effect(&self) -> f64 {
        let pairs = self.counts.pairs();
        if self.clusters == pairs {
            return 1.0;
        }
        let (n, g) = (pairs as f64, self.clusters as f64);
        // Pairs that all ended alike show no spread, so only their moves tell them from copies.
        let distinct = self.games[0].len().min(self.games[1].len()) as f64;
        if distinct > g {
            return n / distinct;
        }
        if self.clusters == 1 || self.counts.only_score().is_some() {
            return self.products[0] as f64 / n;
        }
        let power_sum = |power| -> i128 {
            (0..5_i128)
                .zip(self.counts.0)
                .map(|(x, count)| x.pow(power) * i128::from(count))
                .sum()
        };
        let [count, sum, squares] = [0, 1, 2].map(power_sum);
        let [kk, kt, tt] = self.products.map(i128::from);
        let between = (count * count * tt - 2 * count * sum * kt + sum * sum * kk) as f64 / (n * n);
        let within = (count * squares - sum * sum) as f64 / n;
        (between * g / (g - 1.0) / (within * n / (n - 1.0))).max(1.0)
    }

    /// How many independent pairs these are worth.
    pub fn trials(&self) -> u64 {
        let worth = self.counts.pairs() as f64 / self.design_effect();
        self.clusters.max(worth.round() as u64)
    }

    /// The design effect for a sequential test. A few replayed openings measure it so roughly that
    /// it is raised in step with the interval, which then agrees with the verdict.
    pub fn cautious_design_effect(&self) -> f64 {
        let is_measured = self.clusters < self.counts.pairs() && self.counts.only_score().is_none();
        let quantile = widened_z(self.clusters).filter(|_| is_measured);
        self.design_effect() * quantile.map_or(1.0, |t| (t / SAFE_QUANTILE).max(1.0).powi(2))
    }

    /// How far the score lies above `expected`, in standard errors taken around that expectation
    /// with each cluster as one draw. It cannot exceed the root of their number, so a few lucky
    /// openings are no surprise.
    pub fn surprise(&self, expected: f64) -> f64 {
        let mean = 4.0 * expected;
        let counts = (0..5).zip(self.counts.0);
        let excess = counts.map(|(points, count)| count as f64 * (f64::from(points) - mean));
        let [kk, kt, tt] = self.products.map(|sum| sum as f64);
        let squares = tt - 2.0 * mean * kt + mean * mean * kk;
        excess.sum::<f64>() / squares.max(1.0).sqrt()
    }

    /// The estimate, with intervals as wide as the repeats call for.
    pub fn estimate(&self) -> Option<Estimate> {
        self.counts.corrected_estimate(
            self.design_effect(),
            self.trials(),
            widened_z(self.clusters),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(openings: impl IntoIterator<Item = Vec<u8>>) -> Sample {
        let mut sample = Sample::default();
        for scores in openings {
            let mut cluster = Cluster::default();
            for points in scores {
                sample.add(
                    &mut cluster,
                    PairScore::new(points / 2, points - points / 2),
                    [0; 2],
                );
            }
        }
        sample
    }

    #[test]
    fn a_worked_example() {
        let sample = sample([vec![4, 4, 4], vec![2, 2, 0], vec![0, 1]]);
        assert!((sample.design_effect() - 3.008140).abs() < 1e-6);
    }

    #[test]
    fn a_surprise_counts_each_opening_once() {
        // The openings are 6, -2 and -3 half-points from even.
        let sample = sample([vec![4, 4, 4], vec![2, 2, 0], vec![0, 1]]);
        assert!((sample.surprise(0.5) - 1.0 / 7.0).abs() < 1e-12);
    }

    #[test]
    fn exact_replays_do_not_narrow_the_interval() {
        let width = |replays| {
            let sample = sample((0..49).map(|opening| vec![[0, 2, 2, 4, 3][opening % 5]; replays]));
            let interval = sample.estimate().unwrap().interval.unwrap();
            interval.high - interval.low
        };
        assert!(width(20) >= width(1) && width(20) < 1.02 * width(1));
    }

    #[test]
    fn one_opening_is_worth_one_pair() {
        let sample = sample([vec![4, 0, 2, 4]]);
        assert_eq!(sample.design_effect(), 4.0);
        let estimate = sample.estimate().unwrap();
        assert_eq!((estimate.interval, estimate.los), (None, None));
    }

    #[test]
    fn copies_add_nothing_to_a_sweep() {
        let interval = |replays| {
            sample(vec![vec![4; replays]; 7])
                .estimate()
                .unwrap()
                .interval
        };
        assert_eq!(interval(1), interval(30));
    }
}
