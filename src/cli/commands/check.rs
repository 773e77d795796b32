//! `fourney check`.

use crate::cli::exit::Exit;
use crate::cli::flags::{JsonFlag, OneEngine};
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
    #[command(flatten)]
    json: JsonFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = args.engine.spec()?;
    let checkup = check(
        &spec,
        &Context::of_this_executable(),
        |finding| match args.json.is_on {
            true => Ok(()),
            false => output::stream(|out| write_finding(finding, out)),
        },
    )?;
    args.json
        .print(&checkup, format!("\n{}\n", conclusion(&checkup)))?;
    Ok(Exit::of(checkup.passed))
}
