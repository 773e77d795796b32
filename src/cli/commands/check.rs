//! `fourney check`.

use crate::cli::exit::Exit;
use crate::cli::flags::OneEngine;
use crate::cli::ui::output;
use crate::engine::Context;
use crate::error::Result;
use crate::probe::check::check;
use crate::report::jobs::check::{conclusion, write_finding};

/// Try an engine on all that a tournament asks, and say what to mend
///
/// With --movetime or --time, every trial keeps to that limit.
/// Exits 0 if the engine passes and 1 if it does not.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney check \"python3 bot.py\"
  fourney check ugi:./engine --set notation=a-g
  fourney check kaggle:submission.py --set python=.venv/bin/python")]
pub struct Args {
    #[command(flatten)]
    engine: OneEngine,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = args.engine.spec()?;
    let checkup = check(
        &spec,
        args.engine.has_site(),
        &Context::of_this_executable(),
        |finding| match args.json {
            true => Ok(()),
            false => output::stream(|out| write_finding(finding, out)),
        },
    )?;
    if args.json {
        output::print_json(&checkup)?;
    } else {
        output::print(format_args!("\n{}\n", conclusion(&checkup)))?;
    }
    Ok(if checkup.passed {
        Exit::Done
    } else {
        Exit::Failed
    })
}
