//! Solved positions as CSV, for training.

use std::collections::HashSet;
use std::io::{self, Write};

use super::Analysis;
use crate::error::WriteError;
use crate::game::{Column, Position, ROWS, Side};
use crate::results::source::GameSource;
use crate::util::text::spaced;

/// Writes each position in which an engine moved, once, and returns how many there were.
pub fn export_positions(
    games: &dyn GameSource,
    analysis: &Analysis,
    out: impl Write,
) -> Result<u64, WriteError> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["moves", "board", "to_move", "score", "value"])
        .map_err(io::Error::from)?;
    let mut seen = HashSet::new();
    for record in games.records()? {
        let record = record?;
        let Some(game) = record.moves.standard() else {
            continue;
        };
        for graded in analysis.of(&record).iter().flat_map(|game| &game.moves) {
            let moves = game.prefix(graded.number - 1);
            if seen.insert(moves.position().key()) {
                let score = graded.before;
                csv.serialize((
                    String::from_iter(spaced(moves.as_str())),
                    cells(moves.position()),
                    graded.side,
                    score,
                    score.value(),
                ))
                .map_err(io::Error::from)?;
            }
        }
    }
    csv.flush()?;
    Ok(seen.len() as u64)
}

/// Top row first, each from left to right.
fn cells(position: &Position) -> String {
    let cell = |column, row| match position.disc(column, row) {
        Some(Side::Red) => 'r',
        Some(Side::Yellow) => 'y',
        None => '.',
    };
    (0..ROWS)
        .rev()
        .flat_map(|row| Column::ALL.map(|column| cell(column, row)))
        .collect()
}
