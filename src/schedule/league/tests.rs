//! Made-up engines in the real scheduler, judged by the real standings.

use std::fmt::Write;

use super::scheduler::{LeagueScheduler, LeagueTarget};
use crate::model::{Anchor, Manifest, Match, Rounds, Schedule, games_of};
use crate::schedule::scheduler::{Next, RunHistory, Scheduler};
use crate::standings::outcomes::{Outcomes, Played};
use crate::standings::{Shortfall, Tally, testing};
use crate::stats::expected_score;
use crate::util::random::Random;

const BOOK: u64 = 7344;

struct World {
    strengths: Vec<f64>,
    names: Vec<String>,
    manifest: Manifest,
    rounds: Rounds,
    outcomes: Outcomes,
    tally: Tally,
    absent: Vec<usize>,
    seed: u64,
}

fn uniform(parts: &[u64]) -> f64 {
    Random::new(parts).below(1 << 30) as f64 / f64::from(1 << 30)
}

impl World {
    fn new(strengths: &[f64], book: u64, anchor: Option<usize>, seed: u64) -> Self {
        let mut manifest = testing::manifest(&[], 0, book, None);
        (manifest.plan.schedule, manifest.plan.seed) = (Schedule::League, seed);
        manifest.plan.anchor = anchor.map(|index| Anchor {
            name: format!("e{index}"),
            elo: strengths[index],
        });
        let mut world = Self {
            strengths: Vec::new(),
            names: Vec::new(),
            tally: Tally::new(&manifest),
            manifest,
            rounds: Rounds::default(),
            outcomes: Outcomes::default(),
            absent: Vec::new(),
            seed,
        };
        strengths.iter().for_each(|&strength| world.add(strength));
        world
    }

    fn add(&mut self, strength: f64) {
        let name = format!("e{}", self.names.len());
        self.tally.enrol(&name);
        self.manifest
            .plan
            .engines
            .extend(testing::manifest(&[&name], 0, 1, None).plan.engines);
        self.names.push(name);
        self.strengths.push(strength);
    }

    /// A tenth of the games of equals are drawn, red is worth 30 Elo, an opening favours a colour by
    /// up to 200, and each engine has a liking for it with a deviation of 40.
    fn play_pair(&mut self, pair: u64) {
        let (game, before) = self.rounds.find(pair).unwrap();
        let (a, b, opening) = (
            game.a,
            game.b,
            (game.opening + before) % self.manifest.plan.book.size,
        );
        let spread = |what: u64| 2.0 * uniform(&[self.seed, 0, opening, what]) - 1.0;
        let strength = |engine: usize| self.strengths[engine] + 69.0 * spread(1 + engine as u64);
        let points = [1.0, -1.0].map(|side: f64| {
            let score =
                expected_score(strength(a) - strength(b) + side * (30.0 + 200.0 * spread(0)));
            let (half_draws, luck) = (
                0.2 * score * (1.0 - score),
                uniform(&[self.seed, pair, side.to_bits()]),
            );
            u8::from(luck < score - half_draws) + u8::from(luck < score + half_draws)
        });
        for (game, half_points) in games_of(pair).into_iter().zip(points) {
            self.outcomes.set(
                game,
                Played {
                    half_points,
                    fault: None,
                },
            );
        }
        for game in testing::pair(pair, (&self.names[a], &self.names[b]), opening, points) {
            game.add_to(&mut self.tally);
        }
    }

    /// Plays toward the goal, and returns the games that it took. `eager` has every pair end at
    /// once, as on a very wide machine; otherwise one ends only when the scheduler waits.
    fn play(&mut self, precision: f64, eager: bool) -> (u64, Option<Shortfall>) {
        let goal = LeagueTarget {
            precision,
            last_pair: u64::MAX,
            shortest_match: 1,
        };
        let (mut pairing, before) = (
            LeagueScheduler::new(&self.manifest.plan, goal),
            self.tally.games(),
        );
        loop {
            let history = RunHistory {
                rounds: &self.rounds,
                outcomes: &self.outcomes,
                tally: &self.tally,
                absent: &self.absent,
            };
            match pairing.next(history) {
                Next::Play(matches) => _ = self.rounds.push(matches),
                Next::Wait => self.play_pair(self.outcomes.settled() + 1),
                Next::Done => return (self.tally.games() - before, pairing.obstacle),
            }
            while eager && self.outcomes.settled() < self.rounds.pairs() {
                self.play_pair(self.outcomes.settled() + 1);
            }
        }
    }

    /// The same goal for the `wanted` engines, against opponents that are drawn by lot.
    fn play_blindly(&mut self, precision: f64, wanted: std::ops::Range<usize>) -> u64 {
        let (mut random, before) = (Random::new(&[self.seed, 1]), self.tally.games());
        loop {
            let widths = self
                .tally
                .summary()
                .half_widths(&self.names[wanted.clone()]);
            let widest = widths.into_iter().fold(0.0, f64::max);
            if widest <= precision {
                return self.tally.games() - before;
            }
            // Steps shrink near the goal, so that it is passed by half a percent at most.
            let share = ((widest / precision - 1.0) / 2.0).clamp(0.005, 0.5);
            for _ in 0..=(share * (self.tally.games() - before) as f64 / 2.0) as u64 {
                let own = wanted.start + random.below(wanted.len());
                let other = (own + 1 + random.below(self.names.len() - 1)) % self.names.len();
                let opening = random.below(BOOK as usize) as u64;
                self.rounds.push(vec![Match {
                    a: own.min(other),
                    b: own.max(other),
                    pairs: 1,
                    opening,
                    ..Match::default()
                }]);
                self.play_pair(self.rounds.pairs());
            }
        }
    }

    fn widest(&self) -> f64 {
        let widths = self
            .tally
            .summary()
            .half_widths(&self.names)
            .into_iter()
            .enumerate();
        widths
            .filter(|(engine, _)| !self.absent.contains(engine))
            .fold(0.0, |most, (_, width)| width.max(most))
    }

    /// For each engine, whether its interval holds what endless games would give. The openings'
    /// bias and the likings draw scores toward even, so that is less than its `strength`.
    fn covered(&self) -> Vec<bool> {
        let (summary, truth) = (self.tally.summary(), self.endless_ratings());
        let holds = |(name, truth): (&String, f64)| {
            let elo = summary
                .engines
                .iter()
                .find(|it| it.name == *name)
                .unwrap()
                .rating
                .elo;
            (elo.low.unwrap()..=elo.high.unwrap()).contains(&truth)
        };
        self.names.iter().zip(truth).map(holds).collect()
    }

    /// The fit to the expected scores of the matchups that were played, in their proportions.
    fn endless_ratings(&self) -> Vec<f64> {
        let mut pairs = std::collections::BTreeMap::<_, f64>::new();
        for game in self.rounds.all().iter().flat_map(|round| &round.matches) {
            *pairs.entry((game.a, game.b)).or_default() += game.pairs as f64;
        }
        let steps = |count: u32| {
            (0..count).map(move |step| (2.0 * f64::from(step) + 1.0) / f64::from(count) - 1.0)
        };
        let blur: Vec<_> = steps(8)
            .flat_map(|bias| {
                steps(4).flat_map(move |a| steps(4).map(move |b| 200.0 * bias + 69.0 * (a - b)))
            })
            .collect();
        let totals = pairs.into_iter().flat_map(|((a, b), pairs)| {
            [(a, b), (b, a)].map(|(red, yellow)| {
                let lead = self.strengths[red] - self.strengths[yellow] + 30.0;
                let score = blur
                    .iter()
                    .map(|blur| expected_score(lead + blur))
                    .sum::<f64>()
                    / blur.len() as f64;
                crate::stats::Totals {
                    red,
                    yellow,
                    games: 1e4 * pairs,
                    red_points: 1e4 * pairs * score,
                }
            })
        });
        let fit = crate::stats::Fit::new(
            self.names.len(),
            &totals.collect::<Vec<_>>(),
            &[],
            &mut |_| {},
        );
        let centre = fit.centre();
        (0..self.names.len())
            .map(|engine| fit.value(engine, &centre))
            .collect()
    }
}

/// In no order, so that the engine before a newcomer tells nothing of it.
fn field(engines: u64, spread: f64, seed: u64) -> Vec<f64> {
    let mut strengths: Vec<_> = (0..engines)
        .map(|it| spread * it as f64 / (engines - 1) as f64)
        .collect();
    Random::new(&[seed]).shuffle(&mut strengths);
    strengths
}

#[test]
fn the_goal_is_met_with_little_to_spare_and_a_second_play_adds_nothing() {
    for (strengths, anchor) in [
        (field(2, 100.0, 1), None),
        (field(6, 600.0, 2), None),
        (field(5, 600.0, 3), Some(0)),
    ] {
        let mut world = World::new(&strengths, BOOK, anchor, 1);
        assert_eq!(world.play(50.0, false).1, None);
        assert!(
            (45.0..=50.0).contains(&world.widest()),
            "{}",
            world.widest()
        );
        assert_eq!(world.play(50.0, false), (0, None));
    }
}

#[test]
fn the_pairs_do_not_depend_on_how_soon_games_end() {
    let rounds = [false, true].map(|eager| {
        let mut world = World::new(&field(5, 500.0, 1), BOOK, None, 1);
        world.play(60.0, eager);
        world.rounds
    });
    assert_eq!(rounds[0], rounds[1]);
}

#[test]
fn choosing_beats_drawing_lots() {
    let world = || World::new(&field(10, 1500.0, 1), BOOK, None, 1);
    let (chosen, blind) = (
        world().play(100.0, true).0,
        world().play_blindly(100.0, 0..10),
    );
    assert!(3 * chosen < 2 * blind, "{chosen} against {blind}");
}

#[test]
fn a_goal_out_of_reach_is_named_and_the_rest_is_still_measured() {
    let mut world = World::new(&[0.0, 50.0, 100.0, 3000.0], BOOK, None, 1);
    let (games, obstacle) = world.play(50.0, true);
    assert!(matches!(obstacle, Some(Shortfall::Gap { above, .. }) if above == "e3"));
    assert!(games < 1500, "{games}");
    assert!(
        world
            .tally
            .summary()
            .half_widths(&world.names[..3])
            .iter()
            .all(|&width| width <= 50.0)
    );

    let mut world = World::new(&[0.0, 50.0, 100.0], 7, None, 1);
    assert_eq!(
        world.play(25.0, true),
        (3 * 14, Some(Shortfall::BookUsedUp { openings: 7 }))
    );
    assert!(!world.tally.summary().book_repeats);

    let mut world = World::new(&[0.0, 50.0, 100.0], BOOK, Some(0), 1);
    world.play(100.0, true);
    world.absent.push(0);
    let (games, obstacle) = world.play(40.0, true);
    assert_eq!(obstacle, Some(Shortfall::Absent(vec!["e0".into()])));
    assert!(games < 500, "{games}");
    world.absent.push(1);
    assert_eq!(world.play(40.0, true), (0, Some(Shortfall::NoOpponent)));
}

#[test]
fn a_retired_engine_without_games_is_no_obstacle() {
    let mut world = World::new(&[0.0, 50.0, 100.0, 150.0], BOOK, None, 1);
    world.absent.push(1);
    assert_eq!(world.play(60.0, true).1, None);
    assert!(world.widest() <= 60.0);
}

/// The games that a goal took in several leagues, and how many intervals held the truth.
#[derive(Default)]
struct Row {
    chosen: Vec<u64>,
    blind: Vec<u64>,
    covered: Vec<bool>,
}

impl Row {
    /// Adds ten newcomers to `league`, each to a copy of its own.
    fn add_newcomers(&mut self, league: &World) {
        for turn in 0..10 {
            let copy = || {
                let mut copy = World::new(&league.strengths, BOOK, None, league.seed);
                copy.rounds = league.rounds.clone();
                (1..=copy.rounds.pairs()).for_each(|pair| copy.play_pair(pair));
                copy.add(SPREAD * uniform(&[league.seed, turn]));
                // Each has luck of its own.
                copy.seed = 1000 + 10 * league.seed + turn;
                copy
            };
            let mut chosen = copy();
            self.chosen.push(chosen.play(25.0, true).0);
            self.covered.push(chosen.covered()[30]);
            self.blind.push(copy().play_blindly(25.0, 30..31));
        }
    }
}

/// Strengths that span this much are rated 1,500 Elo apart.
const SPREAD: f64 = 1660.0;

#[test]
#[ignore = "makes the table in docs/league.md, which takes minutes"]
fn league_coverage_table() {
    let [mut everyone, mut grown, mut at_once] = [(); 3].map(|()| Row::default());
    for seed in 0..40 {
        let strengths = field(30, SPREAD, seed);
        let world = |engines| World::new(&strengths[..engines], BOOK, None, seed);
        let mut league = world(30);
        everyone.chosen.push(league.play(50.0, true).0);
        everyone.covered.extend(league.covered());
        everyone.blind.push(world(30).play_blindly(50.0, 0..30));
        let truth = league.endless_ratings().into_iter();
        let span = truth.clone().fold(0.0, f64::max) - truth.fold(0.0, f64::min);
        assert!((span - 1500.0).abs() < 25.0, "{span}");

        league.play(25.0, true);
        at_once.add_newcomers(&league);

        let mut league = world(1);
        for &strength in &strengths[1..] {
            league.add(strength);
            league.play(25.0, true);
        }
        grown.add_newcomers(&league);
    }
    let rows = [
        ("everyone to ±50", everyone, Some(0.4)),
        ("a newcomer to ±25, in a league that grew", grown, Some(0.5)),
        // The worst case, which the table shows and no target binds.
        ("a newcomer to ±25, in one rated at once", at_once, None),
    ];
    let (mut table, mut is_good) = (String::new(), true);
    for (goal, row, most) in rows {
        let mean = |games: &[u64]| games.iter().sum::<u64>() as f64 / games.len() as f64;
        let (chosen, blind, intervals) = (mean(&row.chosen), mean(&row.blind), row.covered.len());
        let coverage = row.covered.iter().filter(|&&is| is).count() as f64 / intervals as f64;
        writeln!(
            table,
            "{goal}: {chosen:.0} games against {blind:.0} ({:.3}), covering {coverage:.3} of {intervals}",
            chosen / blind,
        )
        .unwrap();
        is_good &=
            most.is_none_or(|most| chosen <= most * blind && (0.93..=0.97).contains(&coverage));
    }
    std::io::Write::write_all(&mut std::io::stdout(), table.as_bytes()).unwrap();
    assert!(is_good);
}
