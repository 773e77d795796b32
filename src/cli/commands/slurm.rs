//! `fourney slurm`

use crate::cli::exit::Exit;
use crate::cli::ui::output;
use crate::error::Result;

/// Print a script that plays a run or a gate as a Slurm job array
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney slurm > slurm.sh
  bash slurm.sh 20 results/big --cpus-per-task=4 run tournament.toml --pairs 10000")]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    output::print(include_str!("../../../configs/slurm.sh")).map(|()| Exit::Done)
}
