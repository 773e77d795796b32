//! `fourney solve`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use bytesize::ByteSize;

use crate::cli::exit::Exit;
use crate::cli::flags::{RuleFlags, board_of, moves_of};
use crate::cli::ui::output;
use crate::error::{Error, Result, WriteError};
use crate::game::Moves;
use crate::report::jobs::solution;
use crate::results::analysis::{Solution, each_move_list};
use crate::solver::{Solver, parse_memory};

/// Say what perfect play makes of a position, column by column
///
/// Without MOVES it reads a move list or a board a line from standard input, and answers each with a line:
/// the moves, the score, and the score of each column (`.` where it is full).
#[derive(clap::Args)]
#[command(
    mut_args = RuleFlags::hide,
    after_help = "A score is for the side to move: 0 is a draw, and a win is 22 less the winner's discs.

Examples:
  fourney solve -
  fourney solve 4453 --json
  fourney solve < connect-4.data
  fourney openings all:2 | fourney solve"
)]
pub struct Args {
    /// The game so far, such as 4453, - for the empty board, or a board's 42 cells
    moves: Vec<String>,
    /// Solve only the position and not each column, which is several times quicker
    #[arg(long)]
    no_columns: bool,
    /// The size of the hash table
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = parse_memory)]
    memory: ByteSize,
    /// Print the result as JSON; for standard input, an array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let rules = args.rules.get()?;
    rules.expect_solver("`solve`")?;
    if args.moves.is_empty() && io::stdin().is_terminal() {
        return Err(Error::new("there is no position to solve").remedy(
            "give a move list such as `4453`, or `-` for the empty board, or pipe in one a line",
        ));
    }
    let board = board_of(&args.moves, rules)?;
    let moves = board
        .map_or_else(|| moves_of(&args.moves, rules), Ok)?
        .for_solver("`solve`")?;
    let mut solver = Solver::new(args.memory)?;
    let mut solve = |moves| Solution::new(&mut solver, moves, !args.no_columns);
    match (args.moves.is_empty(), args.json) {
        (true, json) => output::try_stream(|out| answer_each(solve, json, out))?,
        (false, true) => output::print_json(&solve(moves))?,
        (false, false) => output::stream(|out| solution::write(&solve(moves), out))?,
    }
    Ok(Exit::Done)
}

/// Answers each line as it comes, so that another program can converse with it.
fn answer_each(
    mut solve: impl FnMut(Moves) -> Solution,
    json: bool,
    out: &mut dyn Write,
) -> Result<(), WriteError> {
    let mut first = true;
    let answered = each_move_list(io::stdin().lock(), Path::new("standard input"), |moves| {
        let solution = solve(moves);
        if json {
            let lead = if first { '[' } else { ',' };
            write!(out, "{lead}\n{}", serde_json::to_string(&solution)?)?;
        } else {
            writeln!(out, "{}", solution::line(&solution))?;
        }
        first = false;
        out.flush()
    });
    if first && answered.is_ok() {
        output::warn("standard input had no move list");
    }
    if json {
        writeln!(out, "{}]", if first { '[' } else { '\n' })?;
    }
    // The answers before a bad line are still a whole document.
    out.flush()?;
    answered?.iter().for_each(output::warn);
    Ok(())
}
