//! Time arithmetic: the limits on a move, and one side's clock through a game.

mod notation;

use std::fmt;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use notation::{TimeControl, brief, parse_duration, parse_positive_duration};

use crate::util::text::count;

/// What an engine is asked to keep to when no limit is set. Overrunning it forfeits nothing.
pub const ADVISED_BUDGET: Duration = Duration::from_millis(100);

/// What Kaggle gives an agent for each move, and as its bank for a game.
pub const KAGGLE_MOVETIME: Duration = Duration::from_secs(2);
pub const KAGGLE_OVERAGE: Duration = Duration::from_secs(60);

/// The time banks of Riddles.io and TheAIGames.
pub const RIDDLES_BANK: TimeControl = TimeControl {
    base: Duration::from_secs(10),
    increment: Duration::from_millis(200),
};
pub const THEAIGAMES_BANK: TimeControl = TimeControl {
    increment: Duration::from_millis(500),
    ..RIDDLES_BANK
};

/// A strict limit on time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeLimit {
    Clock(TimeControl),
    MoveTime(#[serde(with = "humantime_serde")] Duration),
}

/// Everything that bounds one engine's moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub time: Option<TimeLimit>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// The watchdog on a move when there is no `time`.
    #[serde(with = "humantime_serde")]
    pub timeout: Duration,
    /// Grace before a loss on time.
    #[serde(with = "humantime_serde")]
    pub margin: Duration,
    /// A bank for each game, which pays for what a move takes beyond its move time. Zero under any
    /// other limit.
    #[serde(
        default,
        with = "humantime_serde",
        skip_serializing_if = "Duration::is_zero"
    )]
    pub overage: Duration,
    /// What a side's first move may take for free, if that is more than its move time.
    #[serde(
        default,
        with = "humantime_serde",
        skip_serializing_if = "Duration::is_zero"
    )]
    pub first_move: Duration,
    /// What the engine is told in place of [`ADVISED_BUDGET`]. It follows from the other settings,
    /// so it is no part of the `run_id`, and a run that began without it goes on without.
    #[serde(
        default,
        with = "humantime_serde",
        skip_serializing_if = "Option::is_none"
    )]
    pub advised: Option<Duration>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: None,
            nodes: None,
            depth: None,
            timeout: Duration::from_secs(10),
            margin: Duration::from_millis(25),
            overage: Duration::ZERO,
            first_move: Duration::ZERO,
            advised: None,
        }
    }
}

impl Limits {
    /// Whether nothing is set, so that engines are only asked for [`ADVISED_BUDGET`].
    pub fn is_advisory(&self) -> bool {
        self.time.is_none() && self.nodes.is_none() && self.depth.is_none()
    }

    /// Whether they fix the amount of search, whatever time it takes.
    pub fn is_fixed(&self) -> bool {
        self.nodes.is_some() || self.depth.is_some()
    }

    /// The limits for `percent` of the search. All of them grow, since an engine may keep to any one.
    /// A ply counts as four times the search, and `luck`, from 0 to 1, rounds a depth so that it is
    /// right on average.
    pub fn scaled(self, percent: u32, luck: f64) -> Self {
        let factor = f64::from(percent) / 100.0;
        let plies = (factor.log(4.0) + luck) as u32;
        let time = self.time.map(|time| match time {
            TimeLimit::MoveTime(time) => TimeLimit::MoveTime(time.mul_f64(factor)),
            TimeLimit::Clock(control) => TimeLimit::Clock(TimeControl {
                base: control.base.mul_f64(factor),
                increment: control.increment.mul_f64(factor),
            }),
        });
        Self {
            time,
            nodes: (self.nodes).map(|nodes| nodes.max((nodes as f64 * factor + luck) as u64)),
            depth: self.depth.map(|depth| depth + plies),
            timeout: self.timeout.mul_f64(factor),
            ..self
        }
    }

    /// Whether only format 3 can store them.
    pub fn need_format_3(&self) -> bool {
        !self.overage.is_zero() || !self.first_move.is_zero()
    }

    /// How much longer the first move may take than it could without `first_move`.
    fn head_start(&self) -> Duration {
        match self.time {
            Some(TimeLimit::MoveTime(time)) => self.first_move.saturating_sub(time),
            Some(TimeLimit::Clock(_)) => self.first_move,
            None => Duration::ZERO,
        }
    }

    fn advised_budget(&self) -> Duration {
        self.advised.unwrap_or(ADVISED_BUDGET)
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_advisory() {
            return write!(f, "{} a move, not enforced", brief(self.advised_budget()));
        }
        let time = self.time.map(|time| match time {
            TimeLimit::Clock(control) => control.to_string(),
            TimeLimit::MoveTime(time) if self.overage.is_zero() => {
                format!("{} a move", brief(time))
            }
            TimeLimit::MoveTime(time) => {
                format!(
                    "{} a move and {} of overage",
                    brief(time),
                    brief(self.overage)
                )
            }
        });
        let first = (!self.head_start().is_zero())
            .then(|| format!("{} for the first move", brief(self.first_move)));
        let nodes = self.nodes.map(|nodes| count(nodes, "node"));
        let depth = self.depth.map(|depth| format!("depth {depth}"));
        f.write_str(&[time, first, nodes, depth].into_iter().flatten().join(", "))
    }
}

/// One side's time through a game.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    limits: Limits,
    /// How long the next move may take, with the margin and without the bank.
    /// Under a running clock the margin is
    /// lent, not given: otherwise an engine could live on it with no time left.
    deadline: Duration,
    /// What is left of the bank.
    overage: Duration,
    /// Time that the next move gets for free, and that is gone after it.
    head_start: Duration,
    /// The most that `deadline` can grow to.
    most: Duration,
}

impl Clock {
    pub fn start(limits: Limits) -> Self {
        let deadline = match limits.time {
            Some(TimeLimit::Clock(control)) => control.base + limits.margin,
            Some(TimeLimit::MoveTime(time)) => time + limits.margin,
            None => limits.timeout,
        };
        Self {
            limits,
            deadline,
            overage: limits.overage,
            head_start: limits.head_start(),
            most: Duration::MAX,
        }
    }

    /// A clock that never holds more than it has now.
    pub fn capped(self) -> Self {
        Self {
            most: self.deadline,
            ..self
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// How long the next move may take before it forfeits.
    pub fn deadline(&self) -> Duration {
        self.deadline + self.overage + self.head_start
    }

    /// What is left of the bank, if there is one.
    pub fn overage(&self) -> Option<Duration> {
        (!self.limits.overage.is_zero()).then_some(self.overage)
    }

    /// The time left and the increment, under a running clock.
    pub fn reading(&self) -> Option<TimeControl> {
        match self.limits.time? {
            TimeLimit::Clock(control) => Some(TimeControl {
                base: self.deadline.saturating_sub(self.limits.margin),
                ..control
            }),
            TimeLimit::MoveTime(_) => None,
        }
    }

    /// What an engine can safely spend on its move when so many cells are empty.
    pub fn budget(&self, empty_cells: usize) -> Option<Duration> {
        if let Some(TimeControl {
            base: left,
            increment,
        }) = self.reading()
        {
            // Late moves are quick, so plan for at most twelve more, with two in reserve.
            let shares = empty_cells.div_ceil(2).min(12) as u32 + 2;
            return Some((left / shares + increment * 3 / 4).min(left / 2) + self.head_start);
        }
        match self.limits.time {
            Some(TimeLimit::MoveTime(time)) => Some(time + self.head_start),
            _ => self
                .limits
                .is_advisory()
                .then(|| self.limits.advised_budget()),
        }
    }

    /// Whether a move with no limit took longer than [`ADVISED_BUDGET`]. That goes for an engine
    /// that is told more too, since its opponent may not be.
    pub fn is_overrun(&self, elapsed: Duration) -> bool {
        self.limits.is_advisory() && elapsed > ADVISED_BUDGET + self.limits.margin
    }

    /// Takes a move made in time off the clock.
    pub fn charge(&mut self, elapsed: Duration) {
        let elapsed = elapsed.saturating_sub(std::mem::take(&mut self.head_start));
        match self.limits.time {
            Some(TimeLimit::Clock(control)) => {
                let left = self.deadline.saturating_sub(elapsed);
                self.deadline = (left + control.increment).min(self.most);
            }
            Some(TimeLimit::MoveTime(time)) => {
                self.overage = self.overage.saturating_sub(elapsed.saturating_sub(time));
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(n: u64) -> Duration {
        Duration::from_millis(n)
    }

    fn running(control: &str) -> Clock {
        Clock::start(Limits {
            time: Some(TimeLimit::Clock(control.parse().unwrap())),
            ..Limits::default()
        })
    }

    #[test]
    fn the_increment_follows_the_move() {
        let mut clock = running("1s+10ms");
        assert_eq!(clock.deadline(), ms(1025));
        clock.charge(ms(300));
        assert_eq!(clock.reading().unwrap().base, ms(710));
    }

    #[test]
    fn every_limit_grows_with_the_search() {
        let limits = Limits {
            time: Some(TimeLimit::MoveTime(ms(20))),
            nodes: Some(1000),
            depth: Some(6),
            ..Limits::default()
        };
        let doubled = |luck| limits.scaled(200, luck).to_string();
        assert_eq!(doubled(0.4), "40ms a move, 2,000 nodes, depth 6");
        assert_eq!(doubled(0.6), "40ms a move, 2,000 nodes, depth 7");
        assert_eq!(limits.scaled(200, 0.0).timeout, 2 * limits.timeout);
        assert_eq!(limits.scaled(100, 0.99), limits);
    }

    #[test]
    fn the_margin_cannot_be_spent_twice() {
        let mut clock = running("100ms");
        clock.charge(ms(120));
        assert_eq!(
            (clock.reading().unwrap().base, clock.deadline()),
            (ms(0), ms(5))
        );
    }

    #[test]
    fn the_bank_pays_for_what_is_beyond_the_move_time_and_never_grows() {
        let mut clock = Clock::start(Limits {
            time: Some(TimeLimit::MoveTime(KAGGLE_MOVETIME)),
            overage: KAGGLE_OVERAGE,
            ..Limits::default()
        });
        assert_eq!(
            (clock.budget(0), clock.deadline()),
            (Some(ms(2000)), ms(62_025))
        );
        for (elapsed, left) in [(2400, 59_600), (10, 59_600), (2000, 59_600), (61_620, 0)] {
            clock.charge(ms(elapsed));
            assert_eq!(clock.overage(), Some(ms(left)));
            assert_eq!(clock.deadline(), ms(2025 + left));
        }
    }

    #[test]
    fn a_longer_first_move_leaves_nothing_for_the_second() {
        let with_first = |time| {
            Clock::start(Limits {
                time: Some(time),
                first_move: ms(1000),
                ..Limits::default()
            })
        };
        let mut clock = with_first(TimeLimit::MoveTime(ms(100)));
        assert_eq!(
            (clock.budget(63), clock.deadline()),
            (Some(ms(1000)), ms(1025))
        );
        clock.charge(ms(5));
        assert_eq!(
            (clock.budget(61), clock.deadline()),
            (Some(ms(100)), ms(125))
        );
        assert_eq!(
            with_first(TimeLimit::MoveTime(ms(3000))).deadline(),
            ms(3025)
        );

        let mut clock = with_first(TimeLimit::Clock("2s".parse().unwrap()));
        assert_eq!(clock.deadline(), ms(3025));
        clock.charge(ms(1300));
        assert_eq!(clock.deadline(), ms(1725));
    }

    #[test]
    fn a_capped_clock_fills_up_to_its_start() {
        let mut clock = running("10s+200ms").capped();
        for (elapsed, left) in [(10, 10_000), (500, 9700), (0, 9900), (0, 10_000)] {
            clock.charge(ms(elapsed));
            assert_eq!(clock.reading().unwrap().base, ms(left));
        }
    }

    #[test]
    fn spending_every_budget_never_empties_the_clock() {
        for control in ["1s", "100ms+1s", "1s+10ms"] {
            let mut clock = running(control);
            for empty_cells in (1..=42).rev().step_by(2) {
                let budget = clock.budget(empty_cells).unwrap();
                assert!(budget > ms(5) && budget < clock.reading().unwrap().base);
                clock.charge(budget);
            }
        }
    }

    #[test]
    fn a_depth_limit_has_a_watchdog_and_no_budget() {
        let clock = Clock::start(Limits {
            depth: Some(4),
            ..Limits::default()
        });
        assert_eq!((clock.budget(42), clock.deadline()), (None, ms(10_000)));
        assert!(!clock.is_overrun(ms(900)));
        assert!(Clock::start(Limits::default()).is_overrun(ms(900)));
    }
}
