//! `fourney engine`.

use std::io;

use crate::cli::exit::Exit;
use crate::cli::ui::output;
use crate::engine::builtin::Settings;
use crate::error::Result;

/// Run a bundled bot on standard input and output
///
/// It speaks the line protocol, or UGI or UCI once it is sent `ugi` or `uci`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '4453 budget=100' | fourney engine mcts
  fourney engine alphabeta --depth 6 --notation a-g")]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Result<Exit> {
    output::try_stream(|out| args.settings.serve(io::stdin().lock(), out))?;
    Ok(Exit::Done)
}
