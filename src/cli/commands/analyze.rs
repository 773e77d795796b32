//! `fourney analyze`.

use std::path::PathBuf;

use crate::cli::exit::Exit;
use crate::cli::flags::{ColumnFlags, JsonFlag, RuleFlags, SolverFlags};
use crate::cli::ui::output;
use crate::cli::ui::progress::Progress;
use crate::error::Result;
use crate::jobs::{self, AnalyzeOptions, MistakesFile};
use crate::os;
use crate::report::jobs::analysis;
use crate::util::cancel::CancelToken;
use crate::util::text::{count, printable};

/// Grade every move of a run, a CSV of games or Kaggle's replays with the solver
///
/// The result is stored beside the games, where `show` and the HTML report find it. Stop it at
/// any time: the same command resumes, and later grades only the games that are new.
#[derive(clap::Args)]
#[command(mut_args = RuleFlags::hide, after_help = "Examples:
  fourney analyze results/demo
  fourney analyze replays
  fourney analyze results/demo --export positions.csv
  fourney analyze results/demo --mistakes mistakes.csv --engine mine")]
pub struct Args {
    /// A run's folder, a CSV with a moves column, or Kaggle's replays: a file or a folder
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Also write each position with its exact score to this CSV file, for training
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Also write the positions of the mistakes to this CSV file, as a suite for `fourney grade`
    #[arg(long, value_name = "FILE")]
    mistakes: Option<PathBuf>,
    /// Write only the mistakes of this engine
    #[arg(long, value_name = "NAME", requires = "mistakes")]
    engine: Option<String>,
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    args.rules.get()?.ensure_solver("`analyze`")?;
    let options = AnalyzeOptions {
        memory: args.solver.memory,
        threads: args.solver.threads(),
        export: args.export,
        mistakes: args.mistakes.map(|path| MistakesFile {
            path,
            engine: args.engine,
        }),
    };
    options.ensure_apart_from(&os::expand_wildcards(&args.sources))?;
    let games = args.columns.games(&args.sources, None)?;
    let mut analyzed = Progress::during("game", |on_event| {
        jobs::analyze(&*games, &options, &CancelToken::new(), on_event)
    })?;
    // `show` takes one source, and games are numbered within that.
    analyzed.example.take_if(|_| args.sources.len() > 1);
    if !analyzed.is_kept {
        output::note("Nothing can be stored beside these games, so `show` needs --analyze.");
    }
    if analyzed.is_live {
        output::note("The run is still going; its report.html gets the analysis when it ends.");
    }
    let mut written = Vec::from_iter(options.export.as_ref().zip(analyzed.exported));
    if let Some((file, mistakes)) = options.mistakes.as_ref().zip(analyzed.mistakes.as_ref()) {
        let positions = Progress::during("position", |on_event| {
            file.write(mistakes, &options, on_event)
        })?;
        written.push((&file.path, positions));
    }
    for (path, positions) in written {
        output::note(format_args!(
            "Wrote {} to {}",
            count(positions, "position"),
            path.display()
        ));
    }
    if args.json.is_on {
        output::print_json(&analyzed.summary)?;
    } else {
        if let Some(owner) = games.owner() {
            analyzed
                .summary
                .engines
                .retain(|engine| engine.name == owner);
            output::note(format_args!(
                "{} is in every game; --json has its opponents too.",
                printable(&owner)
            ));
        }
        let text = analysis::report(&analyzed.summary, &analyzed.dir, analyzed.example);
        output::print(text)?;
    }
    Ok(Exit::Done)
}
