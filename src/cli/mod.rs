//! The command line: a file for each subcommand.

mod analyze;
mod board;
mod check;
mod completions;
mod delivery;
mod engine;
mod exit;
mod flags;
mod gate;
mod grade;
mod init;
mod man;
mod merge;
mod openings;
mod oracle;
mod output;
mod play;
mod progress;
mod report;
mod resume;
mod run;
mod show;
mod sitting;
mod slurm;
mod solve;
mod stats;
mod table;
mod usage;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use self::exit::Exit;
use crate::error::Result;

/// A tournament harness for Connect Four engines
#[derive(Parser)]
#[command(name = "fourney", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log more: -v each game, -vv every line exchanged (RUST_LOG works too)
    #[arg(short, long, action = ArgAction::Count, global = true, display_order = 900)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    // Tournaments.
    Run(run::Args),
    Resume(resume::Args),
    Gate(gate::Args),
    Merge(merge::Args),
    Slurm(slurm::Args),
    Openings(openings::Args),

    // Results.
    Report(report::Args),
    Stats(stats::Args),
    // Engine authors.
    Init(init::Args),
    Check(check::Args),
    Engine(engine::Args),
    // The oracle.
    Show(show::Args),
    Solve(solve::Args),
    Analyze(analyze::Args),
    Grade(grade::Args),
    Play(play::Args),
    Table(table::Args),
    // Installation.
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            // Tournaments.
            Self::Run(args) => run::run(args),
            Self::Resume(args) => resume::run(args),
            Self::Gate(args) => gate::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Slurm(args) => slurm::run(args),
            Self::Openings(args) => openings::run(args),

            // Results.
            Self::Report(args) => report::run(args),
            Self::Stats(args) => stats::run(args),
            // Engine authors.
            Self::Init(args) => init::run(args),
            Self::Check(args) => check::run(args),
            Self::Engine(args) => engine::run(args),
            // The oracle.
            Self::Show(args) => show::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Analyze(args) => analyze::run(args),
            Self::Grade(args) => grade::run(args),
            Self::Play(args) => play::run(args),
            Self::Table(args) => table::run(args),
            // Installation.
            Self::Completions(args) => completions::run(args, Cli::command()),
            Self::Man(args) => man::run(args, Cli::command()),
        }
    }
}

/// Runs the `fourney` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage::explain(&error).into(),
    };
    start_logging(cli.verbose);
    let exit = cli.command.run().unwrap_or_else(|error| {
        output::error(&error);
        Exit::Error
    });
    exit.into()
}

fn start_logging(verbosity: u8) {
    let filter = match verbosity {
        0 if std::env::var_os(EnvFilter::DEFAULT_ENV).is_none() => return,
        0 => EnvFilter::from_default_env(),
        1 => EnvFilter::new("fourney=debug"),
        _ => EnvFilter::new("fourney=trace"),
    };
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(console::colors_enabled_stderr())
        .with_target(false)
        .log_internal_errors(false)
        .init();
}
