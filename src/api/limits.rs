//! How long an engine may think.

use std::fmt::Display;
use std::time::Duration;

use super::settings::{setting, time};
use crate::config::Setting;

/// Limits on each move. With none, engines are asked for 100 ms a move, which is not enforced.
///
/// ```
/// use std::time::Duration;
///
/// let limits = fourney::Limits::new().depth(6).timeout(Duration::from_secs(2));
/// let tournament = fourney::Tournament::new().limits(limits);
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Limits(pub(super) Vec<Setting>);

impl Limits {
    /// No limit yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A clock: `start` for the whole game, and `increment` more after each move.
    pub fn clock(self, start: Duration, increment: Duration) -> Self {
        self.with("time", format!("{}+{}", time(start), time(increment)))
    }

    /// A fixed time for each move.
    pub fn movetime(self, each: Duration) -> Self {
        self.with("movetime", time(each))
    }

    /// With a move time, a bank for each game that pays for longer moves, as on Kaggle.
    pub fn overage(self, bank: Duration) -> Self {
        self.with("overage", time(bank))
    }

    /// With a move time or a clock, what each side's first move may take, as on CodinGame.
    pub fn first_move(self, longer: Duration) -> Self {
        self.with("first-move", time(longer))
    }

    /// Nodes for each move.
    pub fn nodes(self, nodes: u64) -> Self {
        self.with("nodes", nodes)
    }

    /// The search depth for each move.
    pub fn depth(self, plies: u32) -> Self {
        self.with("depth", plies)
    }

    /// How long to wait for a move where no time is given. The default is 10 s.
    pub fn timeout(self, watchdog: Duration) -> Self {
        self.with("timeout", time(watchdog))
    }

    /// The grace before a loss on time. The default is 25 ms.
    pub fn margin(self, grace: Duration) -> Self {
        self.with("margin", time(grace))
    }

    fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.push(setting(key, value));
        self
    }
}
