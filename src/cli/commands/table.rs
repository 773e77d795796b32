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
use crate::events::Event;
use crate::os::write_atomically;
use crate::solver::deep_table::{self, DeepTable};
use crate::solver::{Prover, Solver, Tabulator, opening_table, parse_memory};
use crate::util::text::printable;

/// Compute the solver's tables again, to check those that are built in
///
/// It solves all 91,295 positions of eight discs, and proves each bound of the deep table. Stop
/// it at any time: the same command resumes.
#[derive(clap::Args)]
#[command(after_help = "Example:
  nice fourney table results/table --memory 8GiB")]
pub struct Args {
    /// The folder for the checkpoints, opening_table.bin and deep_table.bin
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
    let deep_checkpoint = args.dir.join("deep_checkpoint.txt");
    let prover = Prover::resume(&deep_checkpoint, DeepTable::built_in())?;
    let (solver, threads) = (Solver::new(args.memory)?, args.threads.get());
    let opening = with_progress(tabulator.waiting(), |step| {
        tabulator.run(&solver, threads, step)
    })?;
    let opening = Written::new(&args, "opening_table.bin", &opening, opening_table::BYTES)?;
    let deep = with_progress(prover.waiting(), |step| prover.run(&solver, threads, step))?;
    let deep = Written::new(&args, "deep_table.bin", &deep, deep_table::BYTES)?;
    let same = opening.is_same && deep.is_same;
    if args.json {
        output::print_json(&json!({
            "file": opening.file,
            "deep_file": deep.file,
            "same_as_built_in": same,
        }))?;
    }
    Ok(if same { Exit::Done } else { Exit::Failed })
}

fn with_progress<T>(total: u64, job: impl FnOnce(&mut dyn FnMut()) -> T) -> T {
    let mut done = 0;
    Progress::during("position", |on_event| {
        job(&mut || {
            done += 1;
            on_event(Event::step(done, total));
        })
    })
}

/// A table's file, and whether it is the same as the one built in.
struct Written {
    file: String,
    is_same: bool,
}

impl Written {
    fn new(args: &Args, name: &str, table: &[u8], built_in: &[u8]) -> Result<Self> {
        let path = args.dir.join(name);
        write_atomically(&path, |out| out.write_all(table))?;
        let (file, is_same) = (path.to_string_lossy().into_owned(), table == built_in);
        if !args.json {
            let verdict = if is_same {
                "is the same as"
            } else {
                "differs from"
            };
            output::print(format_args!(
                "{} {verdict} the table that is built in.\n",
                printable(&file)
            ))?;
        }
        Ok(Self { file, is_same })
    }
}
