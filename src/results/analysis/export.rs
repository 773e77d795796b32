//! A run's positions as CSV: all of them for training, and its mistakes as a suite.

use std::collections::HashSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use super::solution::solve_in_order;
use super::suite::MISTAKE_OF;
use super::table::{POSITION, SolvedTable, position_cells};
use super::{Analysis, Cause};
use crate::error::{Result, WriteError};
use crate::game::Moves;
use crate::results::event::Event;
use crate::results::source::GameSource;
use crate::solver::Solver;
use crate::util::text::spreadsheet_cell;

/// Writes each position in which an engine moved, once, and returns how many there were.
pub fn export_positions(
    games: &dyn GameSource,
    analysis: &Analysis,
    out: impl Write,
) -> Result<u64, WriteError> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(POSITION).map_err(io::Error::from)?;
    let mut seen = HashSet::new();
    for record in games.records()? {
        let record = record?;
        let Some(game) = record.moves.standard() else {
            continue;
        };
        for graded in analysis.of(&record).iter().flat_map(|game| &game.moves) {
            let moves = game.prefix(graded.number - 1);
            if seen.insert(moves.position().key()) {
                csv.write_record(position_cells(&moves, graded.before))
                    .map_err(io::Error::from)?;
            }
        }
    }
    csv.flush()?;
    Ok(seen.len() as u64)
}

/// The distinct positions in which a mistake was made, each with the cells under [`Self::MORE`].
#[derive(Debug, Clone)]
pub struct Mistakes(Vec<(Moves, [String; 5])>);

impl Mistakes {
    const MORE: [&str; 5] = [MISTAKE_OF, "game", "played", "horizon", "cause"];

    /// Those of one `engine` or of all, in the order of the games.
    pub fn of(games: &dyn GameSource, analysis: &Analysis, engine: Option<&str>) -> Result<Self> {
        let mut found = Vec::new();
        for record in games.records()? {
            let record = record?;
            for played in analysis.of(&record).iter().flat_map(|game| &game.moves) {
                let name = &record.players[played.side];
                if let Some(mistake) = &played.mistake
                    && engine.is_none_or(|engine| engine == name)
                    && let Some(moves) = record.moves.prefix(played.number - 1).standard()
                {
                    let cells = [
                        spreadsheet_cell(name).into_owned(),
                        record.game.to_string(),
                        played.column.to_string(),
                        mistake.horizon.to_string(),
                        mistake.cause.map_or("", Cause::name).to_owned(),
                    ];
                    found.push((record.game, (moves, cells)));
                }
            }
        }
        found.sort_by_key(|&(game, _)| game);
        let mut seen = HashSet::new();
        let distinct = (found.into_iter().map(|(_, mistake)| mistake))
            .filter(|(moves, _)| seen.insert(moves.position().key()));
        Ok(Self(distinct.collect()))
    }

    /// Solves every column, so that grading needs no solver. Returns how many positions there were.
    pub fn write(
        &self,
        solver: &Solver,
        threads: NonZeroUsize,
        out: impl Write,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<u64, WriteError> {
        let (mut table, total) = (SolvedTable::new(out, true), self.0.len() as u64);
        table.start(&Self::MORE)?;
        let positions = self.0.iter().map(|&(moves, _)| moves);
        solve_in_order(solver, threads, positions, true, |index, solution| {
            on_event(Event::step(index as u64 + 1, total));
            table.push(&solution, &self.0[index].1)
        })?;
        Ok(total)
    }
}
