//! One row of a games file, understood.

use super::cells;
use super::columns::Columns;
use super::seats::{Seats, Spelling};
use crate::error::{Error, Result};
use crate::game::{BySide, History, Rules, Side};
use crate::model::{Fault, Outcome};
use crate::standings::{GameId, RatedGame};
use crate::table::cell::is_missing;
use crate::table::sheet::Sheet;

/// In characters, as for an engine in a configuration.
const LONGEST_NAME: usize = 200;
const LONGEST_CELL: usize = 10_000;

pub struct ImportedGame<'a> {
    id: Option<GameId<'a>>,
    players: BySide<String>,
    rules: Rules,
    winner: Option<Side>,
    opening: Option<String>,
    moves: Option<String>,
    ending: Option<String>,
    detail: Option<&'a str>,
}

impl<'a> ImportedGame<'a> {
    pub fn read(
        sheet: &'a Sheet,
        columns: &Columns,
        given: Option<Rules>,
    ) -> Result<(Self, Spelling)> {
        let within = |column: Option<usize>, limit| {
            let cell = column.map(|column| sheet.cell(column, limit)).transpose()?;
            Ok::<_, Error>(cell.filter(|cell| !cell.is_empty()))
        };
        let filled = |column| within(column, LONGEST_CELL);
        let player = |side: Side| {
            let missing = || {
                Error::new(format!("the row names no {side} engine"))
                    .remedy("fill it in, or delete the row if it is not a game")
            };
            let column = columns.players[side];
            // Our own files put an apostrophe before a name that looks like a formula.
            let is_guarded = sheet.cell(column, usize::MAX)?.starts_with('\'');
            let limit = LONGEST_NAME + usize::from(is_guarded);
            within(Some(column), limit)?
                .map(cells::name)
                .ok_or_else(missing)
        };
        let mut players = BySide {
            red: player(Side::Red)?,
            yellow: player(Side::Yellow)?,
        };
        if players.red == players.yellow {
            return Err(Error::new(format!(
                "`{}` plays itself, which says nothing of its strength",
                players.red
            ))
            .remedy("give the two sides different names, or delete the row"));
        }
        let seats = Seats {
            names: BySide::from_fn(|side| players[side].as_str()),
            headings: columns
                .players
                .map(|column| sheet.header()[column].as_str()),
        };
        let starter = match columns.starter {
            Some(column) => seats.starter(sheet.cell(column, LONGEST_CELL)?)?,
            None => Side::Red,
        };
        let result = sheet.cell(columns.result, LONGEST_CELL)?;
        let (mut winner, spelling) =
            seats.winner(result, &sheet.header()[columns.result], starter)?;
        // From here on, red is the side that moved first.
        if starter == Side::Yellow {
            std::mem::swap(&mut players.red, &mut players.yellow);
            winner = winner.map(|side| !side);
        }

        let rules = match filled(columns.rules)?.and_then(cells::rules).transpose()? {
            Some(own) => own.ensure_same(given).map(|()| own)?,
            None => given.unwrap_or_default(),
        };
        let line = |cell| cells::game(cell, rules);
        let id = match (within(columns.run_id, LONGEST_NAME)?, filled(columns.game)?) {
            (Some(run_id), Some(game)) => Some(GameId {
                run_id,
                game: cells::game_number(game)?,
            }),
            _ => None,
        };
        // Many programs put a game's length under `moves`; no game is over in so few.
        let digits_of_a_length = if rules.cells() < 100 { 2 } else { 3 };
        let moves = match filled(columns.moves)? {
            Some(cell) if is_missing(cell) => None,
            Some(cell) => {
                line(cell).filter(|moves| id.is_some() || moves.len() > digits_of_a_length)
            }
            None => id.and(columns.moves).map(|_| String::new()),
        };
        let opening = match filled(columns.opening)? {
            Some(cell) if is_missing(cell) => None,
            Some(cell) => Some(line(cell).ok_or_else(|| {
                Error::new(format!("a spreadsheet has rounded the opening to `{cell}`")).remedy(
                    "export it again with that column as text, or with spaces between the moves",
                )
            })?),
            // Beside a game's moves, an empty opening is the empty board.
            None => columns.opening.and(moves.as_ref()).map(|_| String::new()),
        };
        if let Some(moves) = &moves {
            check_result(opening.as_deref(), moves, winner, rules)?;
        }
        let ending = filled(columns.ending)?.map(str::to_lowercase);
        let detail = within(columns.detail, usize::MAX)
            .unwrap_or_default()
            .map(cells::unguarded);
        Ok((
            Self {
                id,
                players,
                rules,
                winner,
                opening,
                moves,
                ending,
                detail,
            },
            spelling,
        ))
    }

    pub fn entry(&self) -> RatedGame<'_> {
        let (moves, ending) = (self.moves.as_deref(), self.ending.as_deref());
        RatedGame {
            id: self.id,
            players: BySide::from_fn(|side| self.players[side].as_str()),
            rules: self.rules,
            winner: self.winner,
            opening: self.opening.as_deref(),
            moves,
            plies: moves
                .and_then(|moves| History::parse(moves, self.rules).ok())
                .map(|moves| moves.len()),
            ending,
            fault: Fault::ALL
                .into_iter()
                .find(|fault| Some(fault.name()) == ending),
            detail: self.detail,
            record: None,
            is_single: false,
            episode: None,
        }
    }
}

/// Refuses a result that the board contradicts. Moves that finish no game prove nothing.
fn check_result(
    opening: Option<&str>,
    moves: &str,
    winner: Option<Side>,
    rules: Rules,
) -> Result<()> {
    let on_board = |moves: &str| {
        let end = History::parse(moves, rules).ok()?.position().end()?;
        Some(Outcome::Board(end).winner())
    };
    // Some programs list only the moves after the opening.
    let fits_after = |opening: &str| on_board(&format!("{opening}{moves}")) == Some(winner);
    let spell =
        |winner: Option<Side>| winner.map_or("a draw".into(), |side| format!("a win for {side}"));
    match on_board(moves) {
        Some(shown) if shown != winner && !opening.is_some_and(fits_after) => {
            Err(Error::new(format!(
                "the result is {}, but the moves end in {}",
                spell(winner),
                spell(shown)
            ))
            .remedy("correct the result or the moves; red is the side that moves first"))
        }
        _ => Ok(()),
    }
}
