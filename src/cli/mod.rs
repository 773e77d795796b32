//! The command line, which parses and prints.

mod commands;
mod exit;
mod flags;
mod scaffold;
mod ui;
mod usage;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, Parser};
use tracing_subscriber::EnvFilter;

use self::commands::Command;
use self::exit::Exit;
use self::ui::output;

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

/// Runs the `fourney` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage::explain(&error).into(),
    };
    start_logging(cli.verbose);
    let exit = cli.command.run(Cli::command).unwrap_or_else(|error| {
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
