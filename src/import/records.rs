//! The games of a table or a list, for their moves. Unlike a rating, that needs no names or results.

use std::path::Path;

use super::cells;
use super::columns::{Columns, Headings, MoveColumns};
use super::row::ImportedGame;
use crate::error::{Error, Result};
use crate::game::{BySide, History, MoveLists, Rules, Side, read_board};
use crate::model::{GameRecord, Outcome};
use crate::standings::RatedGame;
use crate::table::cell::is_missing;
use crate::table::sheet::Sheet;
use crate::util::file::read_file;

const LARGEST_LIST: u64 = 256 << 20;
const LONGEST_CELL: usize = 10_000;
const NEEDS: &str = "a CSV of games needs a `moves` column, with each game's columns counted from 1, as in `4 4 5 3`\nto use another heading, give --columns moves=HEADING";

/// Visits each row's game, and its entry if the row has all that a rating needs. A game has its
/// own number, or else that of its row. Returns how many rows have no moves.
pub fn each_record(
    path: &Path,
    named: &Headings,
    rules: Option<Rules>,
    mut visit: impl FnMut(GameRecord, Option<&RatedGame>) -> Result<()>,
) -> Result<u64> {
    let likeness = |cells: &[String]| named.likeness_for_moves(cells);
    let Some(mut sheet) = Sheet::open(path, likeness)? else {
        return each_line(path, rules.unwrap_or_default(), visit).map(|()| 0);
    };
    let own = MoveColumns::find(sheet.header(), named).map_err(|error| sheet.blame(error))?;
    let Some(own) = own else {
        let error = Error::new("the header has no `moves` column").remedy(NEEDS);
        return Err(sheet.blame(error));
    };
    let all = own.is_rated.then(|| Columns::find(sheet.header(), named));
    let all = all.transpose().map_err(|error| sheet.blame(error))?;
    let (mut rows, mut without_moves) = (0, 0);
    while sheet.advance()? {
        rows += 1;
        let mut read = || {
            let players = players(&sheet, &own)?;
            let game = all.as_ref().filter(|_| players.red != players.yellow);
            let game = game
                .map(|all| ImportedGame::read(&sheet, all, rules))
                .transpose()?;
            let entry = game.as_ref().map(|(game, _)| game.entry());
            let record = match &entry {
                Some(entry) if entry.moves.is_some() => Some(of_entry(entry)?),
                // This tells a cell that is spoilt from one that is empty.
                Some(_) => bare(&sheet, &own, players, rules).map(|_| None)?,
                None => bare(&sheet, &own, players, rules)?,
            };
            let game = entry.and_then(|it| it.id).map_or(rows, |id| id.game);
            without_moves += u64::from(record.is_none());
            record.map_or(Ok(()), |it| {
                visit(GameRecord { game, ..it }, entry.as_ref())
            })
        };
        read().map_err(|error| sheet.blame(error))?;
    }
    if without_moves == rows {
        let error = Error::new("no row has the moves of a game").in_file(path);
        return Err(error.remedy(NEEDS));
    }
    Ok(without_moves)
}

/// A file with one column: a game on each line.
fn each_line(
    path: &Path,
    rules: Rules,
    mut visit: impl FnMut(GameRecord, Option<&RatedGame>) -> Result<()>,
) -> Result<()> {
    let text = read_file("the games", path, LARGEST_LIST)?.replace("\r\n", "\n");
    let (mut lists, mut game) = (MoveLists::new(|_| None).under(rules), 0);
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let moves = match read_board(line, rules) {
            Some(_) => Err(Error::new("this is a board, which does not tell its moves")
                .remedy("give it to `fourney solve`")),
            None => lists.read_any(line),
        };
        if let Some(moves) = moves.map_err(|error| error.at_line(path, number, line))? {
            game += 1;
            let record = unrated(BySide::from_fn(|side| side.name().into()), None, moves);
            visit(GameRecord { game, ..record }, None)?;
        }
    }
    match game {
        0 => Err(Error::new("the file has no games")
            .in_file(path)
            .remedy(NEEDS)),
        _ => Ok(()),
    }
}

fn players(sheet: &Sheet, columns: &MoveColumns) -> Result<BySide<String>> {
    let name = |side: Side| {
        let cell = columns.players.map(|it| sheet.cell(it[side], LONGEST_CELL));
        let name = cell.transpose()?.filter(|name| !name.is_empty());
        Ok::<_, Error>(cells::name(name.unwrap_or(side.name())))
    };
    Ok(BySide {
        red: name(Side::Red)?,
        yellow: name(Side::Yellow)?,
    })
}

fn parse(moves: &str, rules: Rules) -> Result<History> {
    History::parse(moves, rules).map_err(|error| {
        // A spreadsheet keeps 15 digits of a number.
        let remedy = match moves.find('0') {
            Some(15) if moves.bytes().skip(15).all(|it| it == b'0') => {
                "a spreadsheet has rounded the moves; export them again as text, or with spaces between them"
            }
            Some(_) => "number the columns from 1, not from 0",
            None => "write the game's columns in order, as in `4 4 5 3`; for another board, give --board and --connect",
        };
        Error::new(error).remedy(remedy)
    })
}

/// The game of a row whose result is not read. `None` if it has no moves.
fn bare(
    sheet: &Sheet,
    columns: &MoveColumns,
    players: BySide<String>,
    given: Option<Rules>,
) -> Result<Option<GameRecord>> {
    let own = columns
        .rules
        .map(|it| sheet.cell(it, LONGEST_CELL))
        .transpose()?;
    let rules = match own.and_then(cells::rules).transpose()? {
        Some(own) => own.ensure_same(given).map(|()| own)?,
        None => given.unwrap_or_default(),
    };
    let cell = sheet.cell(columns.moves, LONGEST_CELL)?;
    if cell.is_empty() || is_missing(cell) {
        return Ok(None);
    }
    let moves = cells::game(cell, rules).ok_or_else(|| {
        Error::new(format!("a spreadsheet has rounded the moves to `{cell}`"))
            .remedy("export them again as text, or with spaces between the moves")
    })?;
    // Many programs put a game's length under `moves`.
    let moves = (moves.len() > 2)
        .then(|| parse(&moves, rules))
        .transpose()?;
    let opening = columns.opening.map(|it| sheet.cell(it, LONGEST_CELL));
    let opening = opening.transpose()?.and_then(|it| cells::game(it, rules));
    let opening = opening.and_then(|it| History::parse(&it, rules).ok());
    Ok(moves.map(|moves| unrated(players, opening, moves)))
}

fn unrated(players: BySide<String>, opening: Option<History>, moves: History) -> GameRecord {
    let end = moves.position().end();
    let outcome = end.map_or(Outcome::Unfinished { result: None }, Outcome::Board);
    GameRecord::imported(players, start_of(&moves, opening), moves, outcome)
}

/// An `opening` that the game does not begin with is a label.
fn start_of(moves: &History, opening: Option<History>) -> History {
    let opening = opening.filter(|it| moves.starts_with(it));
    opening.unwrap_or(History::new(moves.rules()))
}

fn of_entry(game: &RatedGame) -> Result<GameRecord> {
    let (text, rules) = (game.moves.unwrap_or_default(), game.rules);
    let opening = game.opening.and_then(|it| History::parse(it, rules).ok());
    let fits = |moves: &History| {
        let end = moves.position().end();
        end.is_some_and(|end| Outcome::Board(end).winner() == game.winner)
    };
    // Some programs list only the moves after the opening.
    let joined =
        opening.and_then(|it| History::parse(&format!("{}{text}", it.as_str()), rules).ok());
    let has_opening = |moves: &History| opening.is_some_and(|it| moves.starts_with(&it));
    let moves = match (parse(text, rules), joined) {
        (Ok(moves), Some(joined)) if fits(&joined) && !(fits(&moves) && has_opening(&moves)) => {
            joined
        }
        (Err(_), Some(joined)) => joined,
        (moves, _) => moves?,
    };
    let outcome = match (moves.position().end(), game.forfeit()) {
        (Some(end), _) => Outcome::Board(end),
        (None, Some((loser, fault))) => Outcome::Forfeit {
            loser,
            fault,
            detail: game.detail.unwrap_or_default().to_owned(),
        },
        (None, None) => Outcome::Unfinished {
            result: Some(game.winner),
        },
    };
    Ok(GameRecord::imported(
        game.players.map(str::to_owned),
        start_of(&moves, opening),
        moves,
        outcome,
    ))
}
