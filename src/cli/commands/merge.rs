//! `fourney merge`

use std::path::PathBuf;

use crate::cli::exit::Exit;
use crate::cli::ui::output;
use crate::cli::ui::results::Results;
use crate::error::Result;
use crate::results::standings::{Duplicates, Tally, Warning};
use crate::storage::Merge;
use crate::storage::schema::Shard;

/// Join the shards of a run or a gate into an ordinary run's folder
#[derive(clap::Args)]
#[command(
    after_help = "Exit code: 0 complete or passed, 1 failed, 2 error or void test, 3 inconclusive, \
4 games are missing.

Examples:
  fourney run tournament.toml --shard 1/2 --out shards/1
  fourney run tournament.toml --shard 2/2 --out shards/2
  fourney merge shards/* --out results/whole"
)]
pub struct Args {
    /// The shards' folders; they may still be running
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// The merged folder; games from an earlier merge there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let results = Results::prepare(args.json, args.junit)?;
    let mut merge = Merge::prepare(&args.dirs, &args.out)?;
    for dir in &merge.unstarted {
        output::warn(format_args!("no shard has started in {}", dir.display()));
    }
    let mut tally = Tally::new(&merge.run().manifest);
    let merged = match merge.join(|record| tally.add(record)) {
        Ok(merged) => merged,
        Err(error) => {
            merge.abandon();
            return Err(error);
        }
    };
    tally.set_hosts([&merge.run().manifest]);
    let mut summary = tally.summary();
    drop(tally);

    if merged.duplicates > 0 {
        summary
            .warnings
            .push(Warning::DuplicateGames(Duplicates::Overlap(
                merged.duplicates,
            )));
    }
    let missing = if summary.finished {
        &[][..]
    } else {
        &merged.missing
    };
    summary.missing_shards = Some(missing.to_vec());
    let exit = results.write(merge.run(), &summary)?;
    if summary.finished {
        return Ok(exit);
    }

    if !missing.is_empty() {
        output::note(format_args!(
            "Shards to finish or run again, before merging again: {}",
            spell(missing)
        ));
    }
    output::note(format_args!(
        "To play the rest here: fourney resume {}",
        shell_words::quote(&args.out.to_string_lossy())
    ));
    Ok(Exit::Incomplete)
}

/// Every shard, with three or more in a row as `2/9 to 7/9`.
fn spell(shards: &[Shard]) -> String {
    let rows = shards.chunk_by(|left, right| left.index() + 1 == right.index());
    let rows = rows.flat_map(|row| match row {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.iter().map(Shard::to_string).collect(),
    });
    rows.collect::<Vec<_>>().join(", ")
}
