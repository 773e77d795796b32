//! Flags that several commands share. They pass their values on as text, so that a flag and the
//! key of the same name in a file are checked by the same code.

use crate::error::Result;
use crate::storage::schema::EngineSpec;
use crate::tournament::config::{ConfigBuilder, Setting};

pub const ENGINE_HELP: &str = "An ENGINE is [NAME=][PROTOCOL:]COMMAND, such as ./bot, \"old=python3 bot.py\", ugi:./engine,\n\
    kaggle:submission.py or \"builtin:alphabeta --depth 6\".";

/// The settings of those flags that were given.
pub fn given(flags: &[(&str, Option<&str>)]) -> Vec<Setting> {
    flags
        .iter()
        .filter_map(|&(key, value)| Some(Setting::flag(key, value?)))
        .collect()
}

pub fn switch(is_on: bool) -> Option<&'static str> {
    is_on.then_some("true")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Time for a game and increment, as 1s+10ms or 10+0.1 (seconds). With no limit at all, engines are asked for 100ms a move, which is not enforced
    #[arg(long, value_name = "CLOCK", allow_negative_numbers = true)]
    time: Option<String>,
    /// Time for each move, as 50ms
    #[arg(long, value_name = "TIME")]
    movetime: Option<String>,
    /// Nodes for each move
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    nodes: Option<String>,
    /// Search depth for each move
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    depth: Option<String>,
    /// Watchdog on a move where no time is given [default: 10s]
    #[arg(long, value_name = "TIME")]
    timeout: Option<String>,
    /// Grace before a loss on time [default: 25ms]
    #[arg(long, value_name = "TIME")]
    margin: Option<String>,
}

impl LimitFlags {
    pub fn settings(&self) -> Vec<Setting> {
        given(&[
            ("time", self.time.as_deref()),
            ("movetime", self.movetime.as_deref()),
            ("nodes", self.nodes.as_deref()),
            ("depth", self.depth.as_deref()),
            ("timeout", self.timeout.as_deref()),
            ("margin", self.margin.as_deref()),
        ])
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "This machine")]
pub struct OptionFlags {
    /// Games at a time [default: the usable cores divided by the engines' threads]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    concurrency: Option<String>,
    /// Keep each game and its engines on cores of their own
    #[arg(long)]
    pin: bool,
    /// Stop after this long; the run can be resumed
    #[arg(long, value_name = "TIME")]
    max_time: Option<String>,
}

impl OptionFlags {
    pub fn settings(&self) -> Vec<Setting> {
        given(&[
            ("concurrency", self.concurrency.as_deref()),
            ("pin", switch(self.pin)),
            ("max-time", self.max_time.as_deref()),
        ])
    }
}

/// The flags of both `run` and `gate`.
#[derive(clap::Args)]
pub struct MatchFlags {
    /// Pairs of games for each matchup [default: 100; for a gate, the book's size]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pairs: Option<String>,
    /// balanced, sharp, all:N, none, or a file with a move list on each line [default: balanced]
    #[arg(long, value_name = "BOOK")]
    openings: Option<String>,
    /// Fixes the order of the openings and the engines' seeds [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Set a key of one engine, or with the name * of all, as mine.notation=0-6
    #[arg(long, value_name = "NAME.KEY=VALUE")]
    set: Vec<String>,
    /// Play share K of N, for `fourney merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<String>,
    /// A name for the run
    #[arg(long)]
    name: Option<String>,
    /// The run's folder; an unfinished run there is resumed [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<String>,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    options: OptionFlags,
}

impl MatchFlags {
    /// Reads `[CONFIG.toml] [ENGINE]...`, with these flags over it.
    pub fn builder(&self, arguments: &[String]) -> Result<ConfigBuilder> {
        let own = given(&[
            ("pairs", self.pairs.as_deref()),
            ("openings", self.openings.as_deref()),
            ("seed", self.seed.as_deref()),
            ("shard", self.shard.as_deref()),
            ("name", self.name.as_deref()),
            ("out", self.out.as_deref()),
            ("junit", self.junit.as_deref()),
        ]);
        let mut builder = ConfigBuilder::from_arguments(arguments)?;
        builder.set_run(&[own, self.limits.settings(), self.options.settings()].concat())?;
        builder.set_engines(&self.set);
        Ok(builder)
    }
}

/// The engine of a command that takes just one.
#[derive(clap::Args)]
pub struct OneEngine {
    /// The engine, as [NAME=][PROTOCOL:]COMMAND, or a TOML file with one engine
    engine: String,
    /// Set a key of the engine, as notation=0-6
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl OneEngine {
    pub fn spec(&self) -> Result<EngineSpec> {
        let mut builder = ConfigBuilder::from_arguments(std::slice::from_ref(&self.engine))?;
        builder.set_run(&self.limits.settings())?;
        builder.set_engines(&self.set);
        builder.into_engine()
    }
}
