//! The keys of a run as a whole.

use std::path::PathBuf;
use std::time::Duration;

use super::limits::{self, LimitLayer};
use super::setting::Setting;
use super::{engine, gate};
use crate::error::Result;
use crate::game::clock::Limits;
use crate::storage::schema::{MAX_GAMES, Schedule, Shard};

const KEYS: [&str; 12] = [
    "name",
    "schedule",
    "pairs",
    "openings",
    "seed",
    "anchor",
    "shard",
    "out",
    "junit",
    "concurrency",
    "pin",
    "max-time",
];
const MOST_SLOTS: u64 = 1024;

pub fn is_key(name: &str) -> bool {
    KEYS.contains(&name)
}

/// How a run uses the machine. None of it changes which games are played.
#[derive(Debug, Clone, Copy, Default)]
pub struct RunOptions {
    pub concurrency: Option<usize>,
    pub pin: bool,
    pub max_time: Option<Duration>,
}

/// The run's keys so far. Those that can only be checked later stay settings.
#[derive(Debug, Default)]
pub struct RunKeys {
    pub name: Option<String>,
    pub schedule: Schedule,
    pub pairs: Option<u64>,
    pub openings: Option<Setting>,
    pub seed: u64,
    pub anchor: Option<Setting>,
    pub shard: Option<Shard>,
    pub out: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub options: RunOptions,
    pub limits: Limits,
}

impl RunKeys {
    /// Takes the settings of one place, over those of any place before.
    pub fn apply<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        let mut layer = LimitLayer::default();
        for setting in settings {
            if !layer.accept(setting)? {
                self.set(setting)?;
            }
        }
        self.limits = layer.over(self.limits);
        Ok(())
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        match setting.name().as_str() {
            "name" => {
                self.name = Some(setting.text()?.trim().to_owned()).filter(|name| !name.is_empty())
            }
            "schedule" => {
                self.schedule = setting.choice(&[
                    ("round-robin", Schedule::RoundRobin),
                    ("gauntlet", Schedule::Gauntlet),
                ])?
            }
            "pairs" => self.pairs = Some(setting.whole(1..=MAX_GAMES / 2)?),
            "openings" => self.openings = Some(setting.clone()),
            "seed" => self.seed = setting.whole(0..=u64::MAX)?,
            "anchor" => self.anchor = Some(setting.clone()),
            "shard" => self.shard = Some(setting.parse(str::parse)?),
            "out" => self.out = Some(setting.path()?),
            "junit" => self.junit = Some(setting.path()?),
            "concurrency" => {
                self.options.concurrency = Some(setting.whole(1..=MOST_SLOTS)? as usize)
            }
            "pin" => self.options.pin = setting.truth()?,
            "max-time" => self.options.max_time = Some(setting.duration()?),
            name if engine::is_key(name) => {
                return Err(setting
                    .error(format!("`{name}` is a key of an engine"))
                    .remedy("put it below a line `[[engine]]`"));
            }
            name if gate::KEYS.contains(&name) => {
                return Err(setting
                    .error(format!("`{name}` is a key of the gate"))
                    .remedy("put it below a line `[gate]`"));
            }
            _ => {
                return Err(
                    setting.unknown(&[&KEYS[..], &limits::KEYS, &["engine", "gate"]].concat())
                );
            }
        }
        Ok(())
    }
}
