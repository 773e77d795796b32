//! Time arithmetic: the limits on a move, and one side's clock through a game.

mod notation;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use notation::{TimeControl, brief, parse_duration, parse_positive_duration};

use crate::util::text::count;

/// What an engine is asked to keep to when no limit is set. Overrunning it forfeits nothing.
pub const ADVISED_BUDGET: Duration = Duration::from_millis(100);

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
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: None,
            nodes: None,
            depth: None,
            timeout: Duration::from_secs(10),
            margin: Duration::from_millis(25),
        }
    }
}

impl Limits {
    /// Whether nothing is set, so that engines are only asked for [`ADVISED_BUDGET`].
    pub fn is_advisory(&self) -> bool {
        self.time.is_none() && self.nodes.is_none() && self.depth.is_none()
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_advisory() {
            return write!(f, "{} a move, not enforced", brief(ADVISED_BUDGET));
        }
        let time = self.time.map(|time| match time {
            TimeLimit::Clock(control) => control.to_string(),
            TimeLimit::MoveTime(time) => format!("{} a move", brief(time)),
        });
        let nodes = self.nodes.map(|nodes| count(nodes, "node"));
        let depth = self.depth.map(|depth| format!("depth {depth}"));
        f.write_str(
            &[time, nodes, depth]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}

/// One side's time through a game.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    limits: Limits,
    /// How long the next move may take, margin included. Under a running clock the margin is
    /// lent, not given: otherwise an engine could live on it with no time left.
    deadline: Duration,
}

impl Clock {
    pub fn start(limits: Limits) -> Self {
        let deadline = match limits.time {
            Some(TimeLimit::Clock(control)) => control.base + limits.margin,
            Some(TimeLimit::MoveTime(time)) => time + limits.margin,
            None => limits.timeout,
        };
        Self { limits, deadline }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// How long the next move may take before it forfeits.
    pub fn deadline(&self) -> Duration {
        self.deadline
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
            return Some((left / shares + increment * 3 / 4).min(left / 2));
        }
        match self.limits.time {
            Some(TimeLimit::MoveTime(time)) => Some(time),
            _ => self.limits.is_advisory().then_some(ADVISED_BUDGET),
        }
    }

    /// Whether a move that took `elapsed` ignored a budget that was only advised.
    pub fn is_overrun(&self, elapsed: Duration) -> bool {
        self.limits.is_advisory() && elapsed > ADVISED_BUDGET + self.limits.margin
    }

    /// Takes a move made in time off the clock.
    pub fn charge(&mut self, elapsed: Duration) {
        if let Some(TimeLimit::Clock(control)) = self.limits.time {
            self.deadline = self.deadline.saturating_sub(elapsed) + control.increment;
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
    fn the_margin_cannot_be_spent_twice() {
        let mut clock = running("100ms");
        clock.charge(ms(120));
        assert_eq!(
            (clock.reading().unwrap().base, clock.deadline()),
            (ms(0), ms(5))
        );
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
