//! Limits on engines, as one place gives them: a file, the flags, or an engine's own keys.

use std::mem::discriminant;
use std::time::Duration;

use super::key::{self, Key, put};
use super::setting::Setting;
use crate::error::Result;
use crate::game::clock::{Limits, TimeLimit, parse_duration};
use crate::model::EngineSpec;

pub const LIMITS: &[Key<LimitLayer>] = &[
    Key::value(
        "time",
        "CLOCK",
        "Time for a game and increment, as 1s+10ms or 10+0.1 (seconds). With no limit at all, engines are asked for 100ms a move, which is not enforced",
        |layer, it| layer.set_time(it, TimeLimit::Clock(it.parse(str::parse)?)),
    ),
    Key::value(
        "movetime",
        "TIME",
        "Time for each move, as 50ms",
        |layer, it| layer.set_time(it, TimeLimit::MoveTime(it.duration()?)),
    ),
    Key::value(
        "overage",
        "TIME",
        "With --movetime, a bank for each game that pays for longer moves, as on Kaggle",
        |layer, it| put(&mut layer.overage, Some(it.parse(parse_duration)?)),
    ),
    Key::value(
        "first-move",
        "TIME",
        "With --movetime or --time, what each side's first move may take, as on CodinGame",
        |layer, it| put(&mut layer.first_move, Some(it.parse(parse_duration)?)),
    ),
    Key::value("nodes", "N", "Nodes for each move", |layer, it| {
        put(&mut layer.nodes, Some(it.whole(1..=u64::MAX)?))
    }),
    Key::value("depth", "N", "Search depth for each move", |layer, it| {
        put(&mut layer.depth, Some(it.whole(1..=1000)? as u32))
    }),
    Key::value(
        "timeout",
        "TIME",
        "Watchdog on a move where no time is given [default: 10s]",
        |layer, it| put(&mut layer.timeout, Some(it.duration()?)),
    ),
    Key::value(
        "margin",
        "TIME",
        "Grace before a loss on time [default: 25ms]",
        |layer, it| put(&mut layer.margin, Some(it.parse(parse_duration)?)),
    ),
    Key::toggle(
        "sandbox",
        "Confine engines and their builds: no network, no other files, no thinking off turn. Needs Linux and bubblewrap [default: only submissions]",
        |layer, it| put(&mut layer.sandbox, Some(it.truth()?)),
    ),
];

#[derive(Debug, Clone, Copy, Default)]
pub struct LimitLayer {
    time: Option<TimeLimit>,
    nodes: Option<u64>,
    depth: Option<u32>,
    timeout: Option<Duration>,
    margin: Option<Duration>,
    overage: Option<Duration>,
    first_move: Option<Duration>,
    pub sandbox: Option<bool>,
}

impl LimitLayer {
    /// The limit that a bundled bot's own `--depth` or `--playouts` sets.
    pub fn of_bot(spec: &EngineSpec) -> Self {
        let (depth, nodes) = spec.own_effort();
        Self {
            depth,
            nodes,
            ..Self::default()
        }
    }

    /// Takes the setting if it is a limit, and says whether it was.
    pub fn accept(&mut self, setting: &Setting) -> Result<bool> {
        key::accept(LIMITS, self, setting)
    }

    fn set_time(&mut self, setting: &Setting, time: TimeLimit) -> Result<()> {
        if self
            .time
            .is_some_and(|old| discriminant(&old) != discriminant(&time))
        {
            return Err(setting
                .error("`time` and `movetime` are both given")
                .remedy("keep one: a clock for the game, or a fixed time for each move"));
        }
        put(&mut self.time, Some(time))
    }

    /// Time, nodes and depth replace those below as one, so that `--depth 4` does not leave a
    /// file's clock running, nor an engine's own `movetime` leave it at the others' depth. The
    /// bank stays for as long as there is a move time.
    pub fn over(self, below: Limits) -> Limits {
        let (time, nodes, depth) = (self.time, self.nodes, self.depth);
        let mut limits = below;
        if time.is_some() || nodes.is_some() || depth.is_some() {
            (limits.time, limits.nodes, limits.depth) = (time, nodes, depth);
            if below.time.is_some() && !matches!(time, Some(TimeLimit::MoveTime(_))) {
                limits.overage = Duration::ZERO;
            }
        }
        Limits {
            timeout: self.timeout.unwrap_or(limits.timeout),
            margin: self.margin.unwrap_or(limits.margin),
            overage: self.overage.unwrap_or(limits.overage),
            first_move: self.first_move.unwrap_or(limits.first_move),
            ..limits
        }
    }
}
