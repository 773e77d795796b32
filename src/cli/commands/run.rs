//! `fourney run`

use crate::cli::exit::Exit;
use crate::cli::flags::{
    ENGINE_HELP, EntryFlags, FeedbackFlags, FieldFlags, MatchFlags, ScheduleFlags, SeriesFlags,
};
use crate::error::Result;

const EXAMPLES: &str = "Examples:
  fourney run \"python3 bot.py\" builtin:greedy
  fourney run old=./bot-1 new=./bot-2 --time 1s+10ms --pairs 500
  fourney run --each 'ckpt/*.pt' \"python3 agent.py --weights {}\" builtin:greedy
  fourney run --each 'submissions/*' builtin:greedy --keep-going --feedback notes
  fourney run --ref v1 --ref v2 --ref HEAD --build make ./bot builtin:greedy
  fourney run tournament.toml --out results/nightly";

/// Play a tournament and rate the engines
#[derive(clap::Args)]
#[command(after_help = format!("{ENGINE_HELP}\n\n{EXAMPLES}"))]
pub struct Args {
    /// A configuration file, engines, or both
    #[arg(value_name = "CONFIG.toml | ENGINE")]
    entries: Vec<String>,
    #[command(flatten)]
    field: FieldFlags,
    #[command(flatten)]
    flags: MatchFlags,
    #[command(flatten)]
    schedule: ScheduleFlags,
    #[command(flatten)]
    contest: EntryFlags,
    #[command(flatten)]
    feedback: FeedbackFlags,
    #[command(flatten)]
    series: SeriesFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let more = [
        args.field.0,
        args.schedule.0,
        args.contest.0,
        args.feedback.0,
        args.series.0,
    ];
    let builder = args.flags.builder(&args.entries, &more.concat())?;
    args.flags.play(builder.into_tournament()?)
}
