//! One rating list from all the matchups: groups, a fit for each, and the order of the table.

use super::counts::EngineCounts;
use super::figures::Rating;
use super::matchups::Meetings;
use super::pairs::Sorted;
use crate::stats::{Covariance, Fit, Reach, Totals};

/// The ratings of a tally's engines, which are given by their indices in it.
pub struct Ratings {
    groups: Vec<Group>,
    /// For each engine, its group and its index in that group's fit.
    seats: Vec<(usize, usize)>,
    reach: Reach,
    /// The strongest first.
    pub ranking: Vec<usize>,
}

struct Group {
    size: usize,
    games: f64,
    fit: Option<Fit>,
    covariance: Option<Covariance>,
}

impl Ratings {
    pub fn new(engines: &[EngineCounts], meetings: &Meetings, sorted: &Sorted) -> Self {
        let arrows = meetings.iter().flat_map(|(&(a, b), meeting)| {
            let record = meeting.record();
            [
                (record.losses < record.games).then_some((a, b)),
                (record.wins < record.games).then_some((b, a)),
            ]
        });
        let reach = Reach::new(engines.len(), arrows.flatten());
        let mut members = reach.groups();
        members.sort_by_key(|group| engines[group[0]].record.games == 0);
        let mut seats = vec![(0, 0); engines.len()];
        for (group, members) in members.iter().enumerate() {
            for (seat, &engine) in members.iter().enumerate() {
                seats[engine] = (group, seat);
            }
        }

        let mut totals = vec![Vec::new(); members.len()];
        for (&(a, b), meeting) in meetings
            .iter()
            .filter(|((a, b), _)| seats[*a].0 == seats[*b].0)
        {
            totals[seats[a].0].extend(meeting.totals((seats[a].1, seats[b].1)));
        }
        let groups = members
            .iter()
            .zip(&totals)
            .map(|(members, totals)| Group::new(members.len(), totals))
            .collect();

        let mut ratings = Self {
            groups,
            seats,
            reach,
            ranking: (0..engines.len()).collect(),
        };
        ratings.measure_errors(sorted);
        let mut ranking = std::mem::take(&mut ratings.ranking);
        // Rounded, so that equals stay in the order in which they were listed.
        let strength = |engine: usize| {
            ratings
                .fitted(engine)
                .or(engines[engine].record.score())
                .map(|value| (value * 1e6).round() as i64)
        };
        ranking.sort_by_key(|&engine| (ratings.group(engine), std::cmp::Reverse(strength(engine))));
        Self { ranking, ..ratings }
    }

    fn measure_errors(&mut self, sorted: &Sorted) {
        let mut residuals: Vec<_> = self
            .groups
            .iter()
            .map(|group| group.fit.as_ref().map(Fit::residuals))
            .collect();
        let mut touched = Vec::new();
        for cluster in sorted.clusters() {
            for game in cluster.flat_map(|pair| pair.games()) {
                let seats = game.players.map(|engine| self.seats[engine]);
                if let Some(residuals) = residuals[seats.red.0]
                    .as_mut()
                    .filter(|_| seats.red.0 == seats.yellow.0)
                {
                    residuals.add(
                        seats.red.1,
                        seats.yellow.1,
                        f64::from(game.half_points(game.players.red)) / 2.0,
                    );
                    if !touched.contains(&seats.red.0) {
                        touched.push(seats.red.0);
                    }
                }
            }
            for group in touched.drain(..) {
                residuals[group]
                    .iter_mut()
                    .for_each(|residuals| residuals.end_cluster());
            }
        }
        let covariances: Vec<_> = residuals
            .into_iter()
            .map(|residuals| residuals?.covariance())
            .collect();
        for (group, covariance) in self.groups.iter_mut().zip(covariances) {
            group.covariance = covariance;
        }
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// From 0.
    pub fn group(&self, engine: usize) -> usize {
        self.seats[engine].0
    }

    /// Whether a chain of points taken leads from one engine to the other.
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        self.reach.reaches(from, to)
    }

    /// Whether some engines that took points from one another still have no finite ratings.
    pub fn lacks_a_fit(&self) -> bool {
        self.groups
            .iter()
            .any(|group| group.size > 1 && group.fit.is_none())
    }

    fn fitted(&self, engine: usize) -> Option<f64> {
        let (group, seat) = self.seats[engine];
        Some(self.groups[group].fit.as_ref()?.rating(seat))
    }

    /// Against the group's average, or against the `anchor` and its fixed rating if it is in the group.
    pub fn rating(&self, engine: usize, anchor: Option<(usize, f64)>) -> Rating {
        let (group, seat) = self.seats[engine];
        match anchor.filter(|&(anchor, _)| self.group(anchor) == group) {
            Some((anchor, elo)) if anchor == engine => Rating::new(elo, Some((0.0, 0.0))),
            Some((anchor, elo)) => self.gap_plus(engine, anchor, elo),
            None => self.groups[group].figure(|fit| fit.rating(seat), |errors| errors.error(seat)),
        }
    }

    /// How far `a` is ahead of `b`; nothing if they are in different groups.
    pub fn gap(&self, a: usize, b: usize) -> Rating {
        if self.group(a) == self.group(b) {
            self.gap_plus(a, b, 0.0)
        } else {
            Rating::default()
        }
    }

    fn gap_plus(&self, a: usize, b: usize, offset: f64) -> Rating {
        let ((group, a), (_, b)) = (self.seats[a], self.seats[b]);
        self.groups[group].figure(
            |fit| fit.rating(a) - fit.rating(b) + offset,
            |errors| errors.gap_error(a, b),
        )
    }

    pub fn first_mover(&self) -> Rating {
        let fitted = self.groups.iter().rev().filter(|group| group.fit.is_some());
        let largest = fitted.max_by(|left, right| left.games.total_cmp(&right.games));
        largest.map_or_else(Rating::default, |group| {
            group.figure(Fit::first_mover, Covariance::first_mover_error)
        })
    }
}

impl Group {
    fn new(size: usize, totals: &[Totals]) -> Self {
        Self {
            size,
            games: totals.iter().map(|totals| totals.games).sum(),
            fit: Fit::new(size, totals),
            covariance: None,
        }
    }

    fn figure(
        &self,
        value: impl Fn(&Fit) -> f64,
        error: impl Fn(&Covariance) -> Option<f64>,
    ) -> Rating {
        let error = self
            .covariance
            .as_ref()
            .and_then(|covariance| Some((error(covariance)?, covariance.z)));
        self.fit
            .as_ref()
            .map_or_else(Rating::default, |fit| Rating::new(value(fit), error))
    }
}
