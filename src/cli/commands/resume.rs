//! `fourney resume`

use std::path::{Path, PathBuf};

use crate::cli::exit::Exit;
use crate::cli::flags::{OptionFlags, given};
use crate::cli::sitting;
use crate::engine;
use crate::error::Result;
use crate::storage::Run;
use crate::tournament::config::{self, RunConfig, RunOptions};
use crate::tournament::openings::Book;
use crate::tournament::runner;

/// Finish a run or a gate that was stopped, or extend one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney resume results/nightly
  fourney resume results/nightly --pairs 1000")]
pub struct Args {
    /// The run's folder
    dir: PathBuf,
    /// Extend the run to this many pairs a matchup in all
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pairs: Option<String>,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let Run { dir, manifest } = Run::open(&args.dir)?;
    // On the same machine, the remaining games get the conditions that the others had.
    let last_host = manifest
        .hosts
        .last()
        .filter(|host| host.name == runner::host_name());
    let last_options = last_host.map_or(RunOptions::default(), |host| RunOptions {
        concurrency: Some(host.concurrency),
        pin: host.pin,
        max_time: None,
    });
    let mut plan = manifest.plan;
    let options = config::resume(
        &mut plan,
        last_options,
        &[
            given(&[("pairs", args.pairs.as_deref())]),
            args.options.settings(),
        ]
        .concat(),
    )?;

    // The plan is brought up to date, and the store refuses it if anything has changed.
    let book = Book::load(&plan.book.name, Path::new(""))?;
    plan.book = book.info.clone();
    for spec in plan.engines.iter_mut().filter(|spec| spec.git.is_none()) {
        spec.hashes = engine::hash_files(spec).map_err(|error| error.about_engine(&spec.name))?;
    }
    sitting::play(
        RunConfig {
            plan,
            book,
            shard: manifest.shard,
            options,
            out: Some(dir),
            junit: args.junit,
        },
        args.json,
    )
}
