//! `fourney watch`

use std::path::PathBuf;

use crate::cli::exit::Exit;
use crate::cli::ui::serving::{self, Port};
use crate::error::Result;
use crate::web::Watcher;

/// Follow a run in a browser, as it is played
///
/// It only reads the run's folder, so the run may be started, stopped and resumed meanwhile.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney watch results/nightly
  fourney watch shard-1 shard-2 --port 8000")]
pub struct Args {
    /// The folder of a run, a gate, a tuning or a league; or the shards of one run
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    #[command(flatten)]
    port: Port,
}

pub fn run(args: Args) -> Result<Exit> {
    let watcher = Watcher::start(args.dirs, args.port.port)?;
    serving::until_interrupted(format_args!("Watch at {}", watcher.site.address))
}
