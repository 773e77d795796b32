//! What perfect play makes of one position, and the positions that a stream asks about.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroUsize;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

use crate::error::{Error, Result, WriteError};
use crate::events::Notice;
use crate::game::{Column, MoveLists, Moves, Side};
use crate::solver::{Score, Solver, Value, opening_table};
use crate::table::sheet::Header;

const LONGEST_LINE: u64 = 4096;

/// Every score is for the side to move.
#[derive(Debug, Clone, Serialize)]
pub struct Solution {
    pub moves: Moves,
    pub to_move: Side,
    pub score: Score,
    pub value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<[Option<Score>; 7]>,
}

impl Solution {
    /// Without the score of each column it is several times quicker.
    pub fn new(solver: &mut Solver, moves: Moves, with_columns: bool) -> Self {
        let position = moves.position();
        let columns = with_columns.then(|| solver.columns(position));
        let best = columns.into_iter().flatten().flatten().max();
        let score = best.unwrap_or_else(|| solver.score(position));
        Self {
            moves,
            to_move: position.to_move(),
            score,
            value: score.value(),
            columns,
        }
    }

    /// The columns with the highest score, if the columns were solved.
    pub fn best(&self) -> Vec<Column> {
        let scores = self.columns.unwrap_or_default();
        let is_best = |column: &Column| scores[column.index()] == Some(self.score);
        Column::ALL.into_iter().filter(is_best).collect()
    }
}

/// Solves on several threads, and hands on each solution with its index, in order.
pub fn solve_in_order(
    solver: &Solver,
    threads: NonZeroUsize,
    positions: impl Iterator<Item = Moves> + Send,
    with_columns: bool,
    mut visit: impl FnMut(usize, Solution) -> io::Result<()>,
) -> Result<(), WriteError> {
    let (mut early, mut next, mut failure) = (BTreeMap::new(), 0, None);
    let solved = solver.in_parallel(
        threads,
        positions.enumerate().map(Ok),
        |solver, (index, moves)| (index, Solution::new(solver, moves, with_columns)),
        |(index, solution)| {
            early.insert(index, solution);
            while let Some(solution) = early.remove(&next) {
                if let Err(error) = visit(next, solution) {
                    failure = Some(error);
                    return Err(Error::new("the output failed"));
                }
                next += 1;
            }
            Ok(())
        },
    );
    Ok(failure.map_or(Ok(solved), Err)??)
}

/// A line that holds a move list.
pub struct Row<'a> {
    pub moves: Moves,
    /// If the line is a row of a table.
    pub header: Option<&'a Header>,
    line: &'a str,
}

impl Row<'_> {
    /// One for each name in the header.
    pub fn cells(&self) -> Result<Vec<String>> {
        let Some(header) = self.header else {
            return Ok(Vec::new());
        };
        let (mut cells, width) = (header.cells(self.line), header.names.len());
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let cause = format!(
                "the row has {} cells, and the header only {width}",
                cells.len()
            );
            return Err(Error::new(cause)
                .remedy("put double quotes around any cell that holds the separator"));
        }
        cells.resize(width, String::new());
        Ok(cells)
    }
}

/// Reads a stream as a book is read, handing on each move list before it waits for the next.
/// The notice is about lines that were skipped.
pub fn each_move_list(
    mut stream: impl BufRead,
    name: &Path,
    mut visit: impl FnMut(Row) -> Result<(), WriteError>,
) -> Result<Option<Notice>, WriteError> {
    // The decoder waits for three bytes, which a first line of `-` would never give it.
    let mut input: Box<dyn BufRead> = if stream.fill_buf().is_ok_and(|start| start.is_ascii()) {
        Box::new(stream)
    } else {
        Box::new(BufReader::new(
            DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .build(stream),
        ))
    };
    let (mut lists, mut number) = (MoveLists::new(opening_table::raw_score), 0);
    loop {
        let mut bytes = Vec::new();
        let length = input
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes);
        let length = length.map_err(|error| Error::io("read the positions", name, &error))?;
        if length == 0 {
            lists.finish().map_err(|error| error.in_file(name))?;
            let lines = lists.titles;
            return Ok((lines > 0).then(|| Notice::BookTitles {
                file: name.into(),
                lines,
            }));
        }
        for line in String::from_utf8_lossy(&bytes).trim_end().split('\r') {
            number += 1;
            let moves = if (length as u64) < LONGEST_LINE {
                lists.read(line)
            } else {
                Err(Error::new("the line is longer than any game")
                    .remedy("end each move list with a line feed"))
            };
            let at_line = |error: Error| error.at_line(name, number, line);
            let Some(moves) = moves.map_err(at_line)? else {
                continue;
            };
            let header = lists.header();
            visit(Row {
                moves,
                header,
                line,
            })
            .map_err(|error| match error {
                WriteError::Source(error) => at_line(error).into(),
                output => output,
            })?;
        }
    }
}
