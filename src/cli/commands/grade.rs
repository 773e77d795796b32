//! `fourney grade`.

use crate::cli::exit::Exit;
use crate::cli::flags::{OneEngine, RuleFlags};
use crate::cli::ui::output;
use crate::cli::ui::progress::Progress;
use crate::engine::Context;
use crate::error::Result;
use crate::report::jobs::grade;
use crate::results::analysis;

/// Measure an engine on a fixed suite of 1,000 solved positions
///
/// An answer is right if it keeps the position's value: a win stays a win, and a draw a draw. It
/// needs no opponent, and the suite never changes, so grades under the same limit always compare.
#[derive(clap::Args)]
#[command(mut_args = RuleFlags::hide, after_help = "Examples:
  fourney grade builtin:greedy
  fourney grade \"python3 bot.py\" --depth 6")]
pub struct Args {
    #[command(flatten)]
    engine: OneEngine,
    /// How many of the worst misses to list; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 5)]
    misses: usize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (spec, context) = (args.engine.spec()?, Context::of_this_executable());
    let graded = Progress::during("position", |on_event| {
        analysis::grade(spec, &context, on_event)
    })?;
    if args.json {
        output::print_json(&graded)?;
    } else {
        output::stream(|out| grade::write(&graded, args.misses, out))?;
    }
    grade::warnings(&graded).for_each(output::warn);
    Ok(Exit::Done)
}
