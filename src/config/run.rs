//! The keys of a run as a whole.

use std::path::PathBuf;
use std::time::Duration;

use super::contest::{ContestKeys, ENTRIES, SCHEDULES};
use super::feedback::{FEEDBACK, FeedbackKeys};
use super::key::{self, Key, append, put};
use super::limits::{LIMITS, LimitLayer};
use super::refs::Refs;
use super::rules::{self, RULES, RuleKeys};
use super::setting::Setting;
use crate::error::Result;
use crate::game::clock::Limits;
use crate::model::{MAX_GAMES, Protocol, Schedule, Shard};

const MOST_SLOTS: u64 = 1024;

/// What makes no sense for the two engines of a gate.
pub const FIELD: &[Key<RunKeys>] = &[
    Key::value(
        "schedule",
        "KIND",
        "round-robin, gauntlet (the first engine against the rest), swiss, knockout, or panel (each entry against a few references) [default: round-robin]",
        |run, it| put(&mut run.schedule, it.one_of(Schedule::CHOICES)?),
    ),
    Key::value(
        "anchor",
        "NAME[=ELO]",
        "Fix this engine's rating, at 0 or at ELO",
        |run, it| put(&mut run.anchor, Some(it.clone())),
    ),
];

/// What enters one engine several times.
pub const SERIES: &[Key<RunKeys>] = &[
    Key::list(
        "each",
        "PATTERN",
        "Enter the ENGINE that has {} once for each match, as of 'ckpt/*.pt'; with no {}, each match is a submission to build. May be repeated",
        |run, it| append(&mut run.each, it),
    ),
    Key::value(
        "build-time",
        "TIME",
        "Time to build each submission [default: 2min]",
        |run, it| put(&mut run.build_time, Some(it.duration()?)),
    ),
    Key::list(
        "ref",
        "REF",
        "Enter your ENGINE as it is in this branch, tag or commit; may be repeated",
        |run, it| append(&mut run.git.refs, it),
    ),
    Key::value(
        "build",
        "COMMAND",
        "A shell command that builds the engine, run in a temporary checkout of each ref",
        |run, it| put(&mut run.git.build, Some(it.without_credential()?)),
    ),
    Key::list(
        "copy",
        "PATH",
        "Bring a file or folder that git ignores into every checkout; may be repeated",
        |run, it| append(&mut run.git.copies, it),
    ),
];

pub const GAMES: &[Key<RunKeys>] = &[
    Key::value(
        "pairs",
        "N",
        "Pairs of games for each matchup [default: 100]",
        |run, it| put(&mut run.pairs, Some(it.whole(1..=MAX_GAMES / 2)?)),
    ),
    Key::value(
        "openings",
        "BOOK",
        "balanced, sharp, generated, all:N, none, or a file with a move list on each line [default: balanced; under other rules, generated]",
        |run, it| {
            (run.openings, run.has_preset_openings) = (Some(it.clone()), false);
            Ok(())
        },
    ),
    Key::value(
        "seed",
        "N",
        "Fixes the order of the openings and the engines' seeds [default: 0]",
        |run, it| put(&mut run.seed, it.whole(0..=u64::MAX)?),
    ),
];

pub const OUTPUT: &[Key<RunKeys>] = &[
    Key::value(
        "shard",
        "K/N",
        "Play share K of N, for `fourney merge` to join",
        |run, it| put(&mut run.shard, Some(it.parse(str::parse)?)),
    ),
    Key::value("name", "NAME", "A name for the run", |run, it| {
        let name = Some(it.text()?.trim()).filter(|name| !name.is_empty());
        put(&mut run.name, name.map(str::to_owned))
    }),
    Key::value(
        "out",
        "DIR",
        "The run's folder; an unfinished run there is resumed [default: a new one under results/]",
        |run, it| put(&mut run.out, Some(it.path()?)),
    ),
    Key::value(
        "junit",
        "FILE",
        "Also write the result as JUnit XML",
        |run, it| put(&mut run.junit, Some(it.path()?)),
    ),
];

pub const MACHINE: &[Key<RunKeys>] = &[
    Key::value(
        "concurrency",
        "N",
        "Games at a time [default: the usable cores divided by the engines' threads]",
        |run, it| {
            put(
                &mut run.options.concurrency,
                Some(it.whole(1..=MOST_SLOTS)? as usize),
            )
        },
    ),
    Key::toggle(
        "pin",
        "Keep each game and its engines on cores of their own [default: in timed games of submissions or confined engines]",
        |run, it| put(&mut run.options.pin, Some(it.truth()?)),
    ),
    Key::value(
        "max-loaded",
        "N",
        "Engine processes alive at a time, for engines that need much memory [default: 12 for each game at a time]",
        |run, it| {
            put(
                &mut run.options.max_loaded,
                Some(it.whole(2..=100_000)? as usize),
            )
        },
    ),
    Key::value(
        "max-time",
        "TIME",
        "Stop after this long; the run can be resumed",
        |run, it| put(&mut run.options.max_time, Some(it.duration()?)),
    ),
];

pub const ALL: [&[Key<RunKeys>]; 5] = [SERIES, FIELD, GAMES, OUTPUT, MACHINE];

pub fn keys() -> Vec<&'static str> {
    [
        ALL.map(key::names).concat(),
        key::names(LIMITS),
        key::names(RULES),
        key::names(SCHEDULES),
        key::names(ENTRIES),
        key::names(FEEDBACK),
        vec!["engine", "gate", "tune"],
    ]
    .concat()
}

/// How a run uses the machine. None of it changes which games are played.
#[derive(Debug, Clone, Copy, Default)]
pub struct RunOptions {
    pub concurrency: Option<usize>,
    pub pin: Option<bool>,
    pub max_loaded: Option<usize>,
    pub max_time: Option<Duration>,
}

/// The run's keys so far. Those that can only be checked later stay settings.
#[derive(Debug, Default)]
pub struct RunKeys {
    pub name: Option<String>,
    pub each: Vec<Setting>,
    pub git: Refs,
    pub schedule: Schedule,
    pub pairs: Option<u64>,
    pub openings: Option<Setting>,
    pub has_preset_openings: bool,
    /// Whether the rules and limits are final, whatever engines are entered.
    pub is_settled: bool,
    pub rules: RuleKeys,
    pub seed: u64,
    pub anchor: Option<Setting>,
    pub shard: Option<Shard>,
    pub out: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub options: RunOptions,
    pub limits: Limits,
    pub contest: ContestKeys,
    pub feedback: FeedbackKeys,
    /// Every setting so far, to point at if a league has fixed it otherwise.
    pub given: Vec<Setting>,
    pub sandbox: Option<bool>,
    pub build_time: Option<Duration>,
}

impl RunKeys {
    /// Takes the settings of one place, over those of any place before.
    pub fn apply<'a>(&mut self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        let settings: Vec<_> = settings.into_iter().collect();
        let preset = rules::preset(&settings)?;
        self.apply_layer(preset.iter().collect())?;
        self.has_preset_openings |= preset.iter().any(|setting| setting.key == "openings");
        self.apply_layer(settings)
    }

    /// Takes what the bots of `protocol` are written for, below all that has been given.
    pub fn adopt(&mut self, protocol: Protocol) -> Result<()> {
        const ONE_LIMIT: [&str; 4] = ["time", "movetime", "nodes", "depth"];
        let given: Vec<_> = self.given.iter().map(Setting::name).collect();
        let has = |key: &str| given.iter().any(|it| it == key);
        if self.is_settled || has("rules") {
            return Ok(());
        }
        let has_limit = ONE_LIMIT.into_iter().any(has);
        let mut usual = rules::usual_for(protocol)?;
        usual.retain(|it| !(has(&it.key) || has_limit && ONE_LIMIT.contains(&&*it.key)));
        self.apply_layer(usual.iter().collect())?;
        self.has_preset_openings |= usual.iter().any(|setting| setting.key == "openings");
        Ok(())
    }

    /// Whether `--rules kaggle` was given, or a bank of overage, which is all that a league keeps of it.
    pub fn has_kaggle_rules(&self) -> bool {
        let site = self.given.iter().rfind(|it| it.name() == "rules");
        let names_kaggle =
            |it: &Setting| it.text().is_ok_and(|it| it.eq_ignore_ascii_case("kaggle"));
        site.is_some_and(names_kaggle) || !self.limits.overage.is_zero()
    }

    fn apply_layer(&mut self, settings: Vec<&Setting>) -> Result<()> {
        let mut layer = LimitLayer::default();
        for setting in settings {
            self.given.push(setting.clone());
            if !layer.accept(setting)?
                && !key::accept(RULES, &mut self.rules, setting)?
                && !key::accept(SCHEDULES, &mut self.contest, setting)?
                && !key::accept(ENTRIES, &mut self.contest, setting)?
                && !key::accept(FEEDBACK, &mut self.feedback, setting)?
            {
                self.set(setting)?;
            }
        }
        self.limits = layer.over(self.limits);
        self.sandbox = layer.sandbox.or(self.sandbox);
        Ok(())
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        for keys in ALL {
            if key::accept(keys, self, setting)? {
                return Ok(());
            }
        }
        Err(setting.unknown(&keys()))
    }
}
