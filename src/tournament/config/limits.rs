//! Limits on moves, as one place gives them: a file, the flags, or an engine's own keys.

use std::time::Duration;

use super::setting::Setting;
use crate::error::Result;
use crate::game::clock::{Limits, TimeLimit, parse_duration};

pub const KEYS: [&str; 6] = ["time", "movetime", "nodes", "depth", "timeout", "margin"];

#[derive(Debug, Clone, Copy, Default)]
pub struct LimitLayer {
    time: Option<TimeLimit>,
    nodes: Option<u64>,
    depth: Option<u32>,
    timeout: Option<Duration>,
    margin: Option<Duration>,
}

impl LimitLayer {
    /// Takes the setting if it is a limit, and says whether it was.
    pub fn accept(&mut self, setting: &Setting) -> Result<bool> {
        match (setting.name().as_str(), self.time) {
            ("time", Some(TimeLimit::MoveTime(_))) | ("movetime", Some(TimeLimit::Clock(_))) => {
                return Err(setting
                    .error("`time` and `movetime` are both given")
                    .remedy("keep one: a clock for the game, or a fixed time for each move"));
            }
            ("time", _) => self.time = Some(TimeLimit::Clock(setting.parse(str::parse)?)),
            ("movetime", _) => self.time = Some(TimeLimit::MoveTime(setting.duration()?)),
            ("nodes", _) => self.nodes = Some(setting.whole(1..=u64::MAX)?),
            ("depth", _) => self.depth = Some(setting.whole(1..=1000)? as u32),
            ("timeout", _) => self.timeout = Some(setting.duration()?),
            ("margin", _) => self.margin = Some(setting.parse(parse_duration)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Time, nodes and depth replace those below as one, so that `--depth 4` does not leave a
    /// file's clock running, nor an engine's own `movetime` leave it at the others' depth.
    pub fn over(self, below: Limits) -> Limits {
        let Self {
            time,
            nodes,
            depth,
            timeout,
            margin,
        } = self;
        let below = if time.is_some() || nodes.is_some() || depth.is_some() {
            Limits {
                time,
                nodes,
                depth,
                ..below
            }
        } else {
            below
        };
        Limits {
            timeout: timeout.unwrap_or(below.timeout),
            margin: margin.unwrap_or(below.margin),
            ..below
        }
    }
}
