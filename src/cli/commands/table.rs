//! `fourney table`.

use std::io::Write;
use std::path::PathBuf;

use bytesize::ByteSize;
use serde_json::json;

use crate::cli::exit::Exit;
use crate::cli::flags::Threads;
use crate::cli::ui::output;
use crate::cli::ui::progress::Progress;
use crate::error::{Error, Result};
use crate::results::event::Event;
use crate::solver::Tabulator;
use crate::solver::{Solver, opening_table, parse_memory};
use crate::util::atomic::write_atomically;
use crate::util::text::printable;

/// Compute the solver's opening table again, to check the one that is built in
///
/// It solves all 91,295 positions of eight discs. Stop it at any time: the same command resumes.
#[derive(clap::Args)]
#[command(after_help = "Example:
  nice fourney table results/table --memory 8GiB")]
pub struct Args {
    /// The folder for checkpoint.txt and opening_table.bin
    dir: PathBuf,
    /// The size of the hash table; more is faster
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = parse_memory)]
    memory: ByteSize,
    #[command(flatten)]
    threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    std::fs::create_dir_all(&args.dir)
        .map_err(|error| Error::io("make the folder", &args.dir, &error))?;
    let tabulator = Tabulator::resume(&args.dir.join("checkpoint.txt"))?;
    let (solver, mut done, total) = (Solver::new(args.memory)?, 0, tabulator.waiting());
    let table = Progress::during("position", |on_event| {
        tabulator.run(solver, args.threads.get(), || {
            done += 1;
            on_event(Event::step(done, total));
        })
    })?;
    let path = args.dir.join("opening_table.bin");
    write_atomically(&path, |out| out.write_all(&table))?;
    let (file, same) = (path.to_string_lossy(), table == opening_table::BYTES);
    if args.json {
        output::print_json(&json!({ "file": file, "same_as_built_in": same }))?;
    } else {
        let verdict = if same {
            "is the same as"
        } else {
            "differs from"
        };
        output::print(format_args!(
            "{} {verdict} the table that is built in.\n",
            printable(&file)
        ))?;
    }
    Ok(if same { Exit::Done } else { Exit::Failed })
}
