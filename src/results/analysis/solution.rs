//! What perfect play makes of one position, and the positions that a stream asks about.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

use crate::error::{Error, Result, WriteError};
use crate::game::{Column, MoveLists, Moves, Side};
use crate::results::event::Notice;
use crate::solver::{Score, Solver, Value, opening_table};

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

/// Reads a stream as a book is read, handing on each move list before it waits for the next.
/// The notice is about lines that were skipped.
pub fn each_move_list(
    mut stream: impl BufRead,
    name: &Path,
    mut visit: impl FnMut(Moves) -> io::Result<()>,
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
            let moves = moves.map_err(|error| error.at_line(name, number, line))?;
            moves.map_or(Ok(()), &mut visit)?;
        }
    }
}
