//! `fourney solve`.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;

use bytesize::ByteSize;
use serde::Serialize;

use super::board::{self, Board};
use super::exit::Exit;
use super::oracle::{Outcomes, moves_of};
use super::output;
use crate::error::{Error, Result};
use crate::game::{Moves, Side};
use crate::openings::MoveLists;
use crate::solver::{Score, Solver, Value, parse_memory};

const LONGEST_LINE: u64 = 4096;

/// Say what perfect play makes of a position, column by column
///
/// Without MOVES it reads a move list a line from standard input, and answers each with a line:
/// the moves, the score, and the score of each column (`.` where it is full).
#[derive(clap::Args)]
#[command(
    after_help = "A score is for the side to move: 0 is a draw, and a win is 22 less the winner's discs.

Examples:
  fourney solve -
  fourney solve 4453 --json
  fourney openings all:2 | fourney solve"
)]
pub struct Args {
    /// The game so far, such as 4453, or - for the empty board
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
}

#[derive(Serialize)]
struct Solution {
    moves: Moves,
    to_move: Side,
    score: Score,
    value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<[Option<Score>; 7]>,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.moves.is_empty() && io::stdin().is_terminal() {
        return Err(Error::new("there is no position to solve").remedy(
            "give a move list such as `4453`, or `-` for the empty board, or pipe in one a line",
        ));
    }
    let moves = moves_of(&args.moves)?;
    let mut solver = Solver::new(args.memory)?;
    let mut solve = |moves: Moves| {
        let position = moves.position();
        let columns = (!args.no_columns).then(|| solver.columns(position));
        let best = columns.into_iter().flatten().flatten().max();
        let score = best.unwrap_or_else(|| solver.score(position));
        Solution {
            moves,
            to_move: position.to_move(),
            score,
            value: score.value(),
            columns,
        }
    };
    match (args.moves.is_empty(), args.json) {
        (true, json) => output::stream(|out| answer_each(solve, json, out))?,
        (false, true) => output::print_json(&solve(moves))?,
        (false, false) => output::stream(|out| solve(moves).describe(out))?,
    }
    Ok(Exit::Done)
}

/// Answers each line as it comes, so that another program can converse with it.
fn answer_each(
    mut solve: impl FnMut(Moves) -> Solution,
    json: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut first = true;
    for moves in standard_input() {
        let solution = solve(moves.map_err(io::Error::other)?);
        if json {
            write!(
                out,
                "{}{}",
                if first { "[\n" } else { ",\n" },
                serde_json::to_string(&solution)?
            )?;
        } else {
            write!(out, "{} {}", solution.moves, solution.score)?;
            for score in solution.columns.into_iter().flatten() {
                write!(
                    out,
                    " {}",
                    score.map_or(".".to_owned(), |score| score.to_string())
                )?;
            }
            writeln!(out)?;
        }
        first = false;
        out.flush()?;
    }
    if first {
        output::warn("standard input had no move list");
    }
    if json {
        writeln!(out, "{}]", if first { "[" } else { "\n" })?;
    }
    Ok(())
}

/// The move lists on standard input. They are read as a book is.
fn standard_input() -> impl Iterator<Item = Result<Moves>> {
    let name = Path::new("standard input");
    let mut stdin = io::stdin().lock();
    // The decoder waits for three bytes, which a first line of `-` would never give it.
    let is_marked = stdin.fill_buf().is_ok_and(|start| !start.is_ascii());
    let mut input: Box<dyn BufRead> = if is_marked {
        Box::new(BufReader::new(
            encoding_rs_io::DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .build(stdin),
        ))
    } else {
        Box::new(stdin)
    };
    let mut lists = MoveLists::default();
    let lines = (1..).map_while(move |number| {
        let mut bytes = Vec::new();
        let length = input
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes);
        let line = String::from_utf8_lossy(&bytes);
        let moves = match length {
            Ok(0) => return None,
            Ok(length) if length as u64 == LONGEST_LINE => {
                Err(Error::new("the line is longer than any game")
                    .remedy("give one move list a line"))
            }
            Ok(_) => lists.read(&line),
            Err(error) => return Some(Err(Error::io("read the positions", name, &error))),
        };
        Some(moves.map_err(|error| error.at_line(name, number, &line)))
    });
    lines.filter_map(Result::transpose)
}

impl Solution {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let (state, plies) = (board::state(&self.moves), self.moves.len());
        let outcomes = self.columns.map(|scores| Outcomes { scores, plies });
        let best = outcomes.as_ref().map_or(Vec::new(), Outcomes::best);
        writeln!(out, "{}", Board::new(&self.moves).pointing_at(&best))?;
        if self.moves.position().end().is_some() {
            return writeln!(out, "{state}.");
        }
        writeln!(
            out,
            "{state} and {} (score {}).",
            self.score.in_words(plies),
            self.score
        )?;
        outcomes.map_or(Ok(()), |outcomes| write!(out, "\n{outcomes}"))
    }
}
