//! A league's scheduler: it gives the least precise rating the games that tell most, until the
//! standings meet the goal or cannot.

use super::budget::PairBudget;
use super::choice;
use super::estimate::{Estimate, Field};
use super::meetings::Meetings;
use crate::events::Status;
use crate::model::{MAX_GAMES, Match, Plan};
use crate::schedule::scheduler::{Next, RunHistory, Scheduler};
use crate::standings::Shortfall;
use crate::stats::{ELO_PER_LOGIT, Z};
use crate::util::random::Random;

/// A rating that misses the goal is taken a little inside it, which spares a second look at the
/// standings, and games for everyone whenever a newcomer moves the scale.
const MARGIN: f64 = 0.99;
/// A goal is out of reach when this share of it cannot be removed by any games.
const HOPELESS: f64 = 0.9;
/// One round in so many goes to any opponent within [`NEAR`] Elo, so that a cycle can show.
const SPOT_CHECKS: usize = 16;
const NEAR: f64 = 400.0;
/// How many pairs may be under way, whose results a decision does not wait for.
const LAG: std::ops::RangeInclusive<u64> = 8..=1024;
const LONGEST_MATCH: u64 = 16;
/// What a pair of equals tells of the gap between them.
const EVEN: f64 = 0.5 / (ELO_PER_LOGIT * ELO_PER_LOGIT);

#[derive(Debug, Clone, Copy)]
pub struct LeagueTarget {
    pub precision: f64,
    /// No round goes beyond this pair.
    pub last_pair: u64,
    /// Longer matches spare engines that are slow to load.
    pub shortest_match: u64,
}

pub struct LeagueScheduler {
    goal: LeagueTarget,
    names: Vec<String>,
    seed: u64,
    field: Field,
    meetings: Meetings,
    estimate: Option<Estimate>,
    /// The last pair that was read at the start, and at the last fit.
    read_at_start: u64,
    read_at_fit: u64,
    /// For each engine, the variance that the standings show over the estimate's.
    correction: Vec<f64>,
    /// For each engine, whether it has missed the goal and is not yet within the margin.
    is_short: Vec<bool>,
    /// How many pairs there were when the standings were last looked at.
    checked: Option<u64>,
    lag: u64,
    pairs_left: u64,
    widest: Option<(usize, f64)>,
    /// Why it is done, unless that is because the goal is met.
    pub obstacle: Option<Shortfall>,
}

impl LeagueScheduler {
    pub fn new(plan: &Plan, goal: LeagueTarget) -> Self {
        let names: Vec<_> = plan.engines.iter().map(|it| it.name.clone()).collect();
        let anchor = plan
            .anchor
            .as_ref()
            .and_then(|anchor| names.iter().position(|name| *name == anchor.name));
        Self {
            goal,
            seed: plan.seed,
            field: Field {
                plays: vec![true; names.len()],
                anchor,
                room: PairBudget::new(plan),
            },
            meetings: Meetings::new(names.len()),
            estimate: None,
            read_at_start: 0,
            read_at_fit: 0,
            correction: vec![1.0; names.len()],
            is_short: vec![false; names.len()],
            checked: None,
            lag: 0,
            pairs_left: 0,
            widest: None,
            obstacle: None,
            names,
        }
    }

    /// About how many more games the goal takes, beyond those decided on.
    pub fn games_left(&self) -> u64 {
        2 * self.pairs_left
    }

    fn playing(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&engine| self.field.plays[engine])
    }

    fn estimate(&self) -> &Estimate {
        self.estimate
            .as_ref()
            .expect("every decision begins with a fit")
    }

    /// Reads the results up to the pair `last`, and fits them if `must`, or if enough is new.
    fn catch_up(&mut self, history: RunHistory<'_>, last: u64, must: bool) {
        self.meetings.read(history.rounds, history.outcomes, last);
        let read = self.meetings.read;
        // A fit takes time in the cube of the engines, but a newcomer's first results cannot wait.
        let (so_far, cost) = (
            read - self.read_at_start,
            (self.names.len() as u64).pow(3) / 60_000,
        );
        let interval = (so_far / 16).max(cost.min(so_far / 2)).max(2);
        if !must && read - self.read_at_fit < interval {
            return;
        }
        let start = self
            .estimate
            .take()
            .map(|old| old.ratings)
            .unwrap_or_default();
        let mut estimate = Estimate::new(&self.field, &self.meetings, &start);
        let mut pair = read + 1;
        while let Some((game, before)) = history.rounds.find(pair) {
            if self.field.plays[game.a] && self.field.plays[game.b] {
                estimate.expect(game.a, game.b, game.pairs - before);
            }
            pair += game.pairs - before;
        }
        (self.estimate, self.read_at_fit) = (Some(estimate), read);
    }

    /// The half-width that the standings would show for this variance of the estimate.
    fn half_width(&self, engine: usize, variance: f64) -> f64 {
        Z * (variance * self.estimate().design_effect * self.correction[engine]).sqrt()
    }

    /// The variance that games can take from an engine's rating, and how much of it may stay at
    /// this `share` of the goal. One whose goal is out of reach is still measured that closely
    /// against those it can play.
    fn excess(&self, engine: usize, share: f64) -> (f64, f64) {
        let estimate = self.estimate();
        let goal = (share * self.goal.precision / self.half_width(engine, 1.0)).powi(2);
        let floor = estimate.floor[engine];
        let allowed = if floor < HOPELESS * goal {
            goal - floor
        } else {
            goal
        };
        (estimate.covariance[(engine, engine)] - floor, allowed)
    }

    /// Looks at the real standings, corrects the estimate by them, and says if they meet the goal.
    fn check(&mut self, history: RunHistory<'_>) -> bool {
        self.checked = Some(history.rounds.pairs());
        let summary = history.tally.summary();
        if self.field.room.update(&summary, &self.names) {
            self.catch_up(history, self.meetings.read, true);
        }
        let shown = summary.half_widths(&self.names);
        for engine in self.playing().collect::<Vec<_>>() {
            let own = self.half_width(engine, self.estimate().covariance[(engine, engine)]);
            // Far from the goal the two differ for reasons that more games remove.
            if own > 0.01 && own < 1.2 * self.goal.precision {
                self.correction[engine] *=
                    (shown[engine].min(2.0 * self.goal.precision) / own).powi(2);
            }
        }
        self.playing()
            .all(|engine| shown[engine] <= self.goal.precision)
    }

    /// The next match, unless the estimate has every engine as precise as it can be.
    fn choose(&mut self, round: usize) -> Option<Match> {
        let (mut ratios, mut pairs_left) = (vec![0.0; self.names.len()], Vec::new());
        for engine in self.playing().collect::<Vec<_>>() {
            let ((excess, allowed), at_goal) =
                (self.excess(engine, MARGIN), self.excess(engine, 1.0));
            self.is_short[engine] =
                excess > allowed && (self.is_short[engine] || excess > at_goal.1);
            if self.is_short[engine] {
                ratios[engine] = excess / allowed;
                pairs_left.push((allowed.recip() - excess.recip()) / (0.85 * EVEN));
            }
        }
        // A pair serves two engines, as long as two need it.
        self.pairs_left = pairs_left
            .iter()
            .copied()
            .fold(pairs_left.iter().sum::<f64>() / 2.0, f64::max)
            .ceil() as u64;
        let target = (0..ratios.len())
            .max_by(|&a, &b| ratios[a].total_cmp(&ratios[b]))
            .filter(|&it| ratios[it] > 0.0)?;
        let estimate = self.estimate();
        let need: Vec<_> = ratios.iter().map(|ratio| ratio / ratios[target]).collect();
        let spot_check = || {
            let is_near = |&other: &usize| {
                estimate.is_useful(target, other)
                    && (estimate.ratings[target] - estimate.ratings[other]).abs() < NEAR
            };
            let near: Vec<_> = self.playing().filter(is_near).collect();
            let other = *near.get(Random::new(&[self.seed, round as u64]).below(near.len()))?;
            Some((target.min(other), target.max(other)))
        };
        let checks = (round + 1).is_multiple_of(SPOT_CHECKS);
        let (a, b) = checks
            .then(spot_check)
            .flatten()
            .or_else(|| choice::best(estimate, &need))?;
        self.widest = Some((
            target,
            self.half_width(target, estimate.covariance[(target, target)]),
        ));

        // What is known already decides how much may be staked on it.
        let decided = &self.meetings.decided;
        let pairs = (decided[a].min(decided[b]) / 32)
            .min(self.pairs_left / 4)
            .clamp(self.goal.shortest_match, LONGEST_MATCH);
        let short = self.playing().filter(|&engine| need[engine] > 0.5);
        self.lag = short
            .map(|engine| 1 + decided[engine] / 4)
            .sum::<u64>()
            .max(4 * pairs)
            .clamp(*LAG.start(), *LAG.end());

        // Each matchup goes through the book from a place of its own, as far as it has room.
        let (used, openings) = (
            self.meetings.decided_between(a, b),
            self.field.room.openings,
        );
        let first = Random::new(&[self.seed, a as u64, b as u64]).below(openings as usize) as u64;
        Some(Match {
            a,
            b,
            pairs: pairs.min(self.field.room.pairs(a, b) - used),
            opening: (first + used) % openings,
            ..Match::default()
        })
    }

    fn find_obstacle(&self) -> Shortfall {
        let estimate = self.estimate();
        let mut ranking: Vec<_> = self.playing().collect();
        ranking.sort_by(|&a, &b| estimate.ratings[b].total_cmp(&estimate.ratings[a]));
        let name = |engine: usize| self.names[engine].clone();
        let absent = estimate
            .origin
            .iter()
            .filter(|&&engine| !self.field.plays[engine]);
        let absent: Vec<_> = absent.map(|&engine| name(engine)).collect();
        let Field { plays, room, .. } = &self.field;
        let used_up = self.meetings.without_room(room);
        let used_up: Vec<_> = used_up.filter(|&(a, b)| plays[a] && plays[b]).collect();
        match ranking
            .windows(2)
            .find(|two| estimate.is_far(two[0], two[1]))
        {
            Some(two) => Shortfall::Gap {
                above: name(two[0]),
                below: name(two[1]),
            },
            None if used_up.iter().any(|&(a, b)| !room.has_book(a, b)) => Shortfall::Repeats,
            None if absent.is_empty() || !used_up.is_empty() => Shortfall::BookUsedUp {
                openings: room.openings,
            },
            None => Shortfall::Absent(absent),
        }
    }
}

impl Scheduler for LeagueScheduler {
    /// A decision rests on the results up to a pair that earlier decisions fixed, so it does not
    /// depend on the concurrency or on which game ended first.
    fn next(&mut self, history: RunHistory<'_>) -> Next {
        let (decided, settled) = (history.rounds.pairs(), history.outcomes.settled());
        let is_first = self.estimate.is_none();
        let mut has_changed = is_first;
        for &engine in history.absent {
            has_changed |= std::mem::take(&mut self.field.plays[engine]);
        }
        if self.playing().count() < 2 {
            self.obstacle = Some(Shortfall::NoOpponent);
            return Next::Done;
        }
        if is_first {
            (self.read_at_start, self.lag) = (settled, decided - settled);
        }
        let needed = decided.saturating_sub(self.lag);
        if settled < needed {
            return Next::Wait;
        }
        let is_idle = self.lag == 0;
        self.catch_up(history, needed, has_changed || is_idle);
        if is_idle && decided > 0 && self.checked != Some(decided) && self.check(history) {
            self.pairs_left = 0;
            return Next::Done;
        }
        let room = self
            .goal
            .last_pair
            .min(MAX_GAMES / 2)
            .saturating_sub(decided);
        match self.choose(history.rounds.all().len()) {
            Some(_) if room == 0 => Next::Done,
            Some(mut game) => {
                game.pairs = game.pairs.min(room);
                let is_last = self.meetings.decided_between(game.a, game.b) + game.pairs
                    == self.field.room.pairs(game.a, game.b);
                let estimate = self.estimate.as_mut().expect("it has just been fitted");
                estimate.expect(game.a, game.b, game.pairs);
                if is_last {
                    estimate.use_up(game.a, game.b);
                }
                Next::Play(vec![game])
            }
            None if is_idle => {
                self.obstacle = Some(self.find_obstacle());
                Next::Done
            }
            None => {
                self.lag = 0;
                self.next(history)
            }
        }
    }

    fn expected_pairs(&self, history: RunHistory<'_>) -> u64 {
        (history.rounds.pairs() + self.pairs_left).min(self.goal.last_pair)
    }

    fn status(&self) -> Option<Status> {
        let (engine, half_width) = self.widest?;
        Some(Status::Widest {
            engine: self.names[engine].clone(),
            half_width,
        })
    }
}
