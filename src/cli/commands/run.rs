//! `fourney run`

use crate::cli::exit::Exit;
use crate::cli::flags::{ENGINE_HELP, MatchFlags, given};
use crate::cli::sitting;
use crate::error::Result;

const EXAMPLES: &str = "Examples:
  fourney run \"python3 bot.py\" builtin:greedy
  fourney run old=./bot-1 new=./bot-2 --time 1s+10ms --pairs 500
  fourney run tournament.toml --out results/nightly";

/// Play a tournament and rate the engines
#[derive(clap::Args)]
#[command(after_help = format!("{ENGINE_HELP}\n\n{EXAMPLES}"))]
pub struct Args {
    /// A configuration file, engines, or both
    #[arg(value_name = "CONFIG.toml | ENGINE")]
    entries: Vec<String>,
    /// round-robin, or gauntlet: the first engine against the rest [default: round-robin]
    #[arg(long, value_name = "KIND")]
    schedule: Option<String>,
    /// Fix this engine's rating, at 0 or at ELO
    #[arg(long, value_name = "NAME[=ELO]")]
    anchor: Option<String>,
    #[command(flatten)]
    flags: MatchFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut builder = args.flags.builder(&args.entries)?;
    builder.set_run(&given(&[
        ("schedule", args.schedule.as_deref()),
        ("anchor", args.anchor.as_deref()),
    ]))?;
    sitting::play(builder.into_tournament()?, args.flags.json)
}
