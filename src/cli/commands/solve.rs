//! `fourney solve`.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

use crate::cli::exit::Exit;
use crate::cli::oracle::{Outcomes, moves_of};
use crate::cli::ui::board::{self, Board};
use crate::cli::ui::output;
use crate::error::{Error, Result, WriteError};
use crate::game::MoveLists;
use crate::game::{Moves, Side};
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
        (true, json) => output::try_stream(|out| answer_each(solve, json, out))?,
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
) -> Result<(), WriteError> {
    let mut first = true;
    let answered = each_move_list(|moves| {
        let solution = solve(moves);
        if json {
            let lead = if first { '[' } else { ',' };
            write!(out, "{lead}\n{}", serde_json::to_string(&solution)?)?;
        } else {
            writeln!(out, "{}", solution.on_one_line())?;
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
    answered
}

/// Reads standard input as a book is read.
fn each_move_list(mut visit: impl FnMut(Moves) -> io::Result<()>) -> Result<(), WriteError> {
    let name = Path::new("standard input");
    let mut stdin = io::stdin().lock();
    // The decoder waits for three bytes, which a first line of `-` would never give it.
    let mut input: Box<dyn BufRead> = if stdin.fill_buf().is_ok_and(|start| start.is_ascii()) {
        Box::new(stdin)
    } else {
        Box::new(BufReader::new(
            DecodeReaderBytesBuilder::new().strip_bom(true).build(stdin),
        ))
    };
    let (mut lists, mut number) = (MoveLists::new(crate::solver::opening_table::raw_score), 0);
    loop {
        let mut bytes = Vec::new();
        let length = input
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes);
        let length = length.map_err(|error| Error::io("read the positions", name, &error))?;
        if length == 0 {
            return Ok(lists.finish().map_err(|error| error.in_file(name))?);
        }
        for line in String::from_utf8_lossy(&bytes).trim_end().split('\r') {
            number += 1;
            let moves = if (length as u64) < LONGEST_LINE {
                lists.read(line)
            } else {
                Err(Error::new("the line is longer than any game")
                    .remedy("end each move list with a line feed"))
            };
            let moves = moves.map_err(|error| error.at_line(name, number, line))?;
            moves.map_or(Ok(()), &mut visit)?;
        }
    }
}

impl Solution {
    fn on_one_line(&self) -> String {
        let columns = self.columns.into_iter().flatten();
        let columns =
            columns.map(|score| score.map_or(" .".to_owned(), |score| format!(" {score}")));
        format!(
            "{} {}{}",
            self.moves,
            self.score,
            String::from_iter(columns)
        )
    }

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
