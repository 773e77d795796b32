//! Games from a CSV file: ours, or anyone's with `red`, `yellow` and `result` columns.

mod cells;

use std::path::Path;

use self::cells::{Spelling, plain};
use crate::error::{Error, Result};
use crate::game::{BySide, Moves, Side};
use crate::results::standings::{Entry, GameId};
use crate::storage::schema::{Fault, Outcome};
use crate::util::sheet::Sheet;

/// The headings that each column goes by, in [`plain`] form, our own first.
const RED: &[&str] = &["red", "redplayer", "redengine", "white", "player1"];
const YELLOW: &[&str] = &["yellow", "yellowplayer", "yellowengine", "black", "player2"];
const RESULT: &[&str] = &["result", "winner", "outcome", "redscore"];
const NEEDED: [&[&str]; 3] = [RED, YELLOW, RESULT];
const OPENING: &[&str] = &[
    "opening",
    "openings",
    "openingid",
    "openingname",
    "openingmoves",
];

const NEEDS: &str =
    "a CSV of games needs a header with `red`, `yellow` and `result`, and may have `opening`";

/// A file's games, one at a time.
pub struct Games {
    sheet: Sheet,
    columns: Columns,
    any: bool,
    /// Whether the file has shown that its bare numbers are red's score.
    numbers_are_scores: bool,
    /// The complaint to make at the end if it never does.
    doubt: Option<Error>,
}

struct Columns {
    players: BySide<usize>,
    result: usize,
    /// A `result` is a colour; a `winner` is as likely a name.
    colours_first: bool,
    opening: Option<usize>,
    moves: Option<usize>,
    ending: Option<usize>,
    detail: Option<usize>,
    run_id: Option<usize>,
    game: Option<usize>,
}

/// One row, understood.
pub struct Game<'a> {
    id: Option<GameId<'a>>,
    players: BySide<String>,
    winner: Option<Side>,
    opening: Option<String>,
    moves: Option<String>,
    ending: Option<String>,
    detail: Option<&'a str>,
}

impl Games {
    pub fn open(path: &Path) -> Result<Self> {
        let likeness = |cells: &[String]| {
            let headings: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
            NEEDED
                .iter()
                .filter(|names| {
                    headings
                        .iter()
                        .any(|heading| names.contains(&heading.as_str()))
                })
                .count()
        };
        // One such word alone is more likely a result than a heading.
        let sheet =
            Sheet::open(path, |cells| likeness(cells).saturating_sub(1))?.ok_or_else(|| {
                Error::new("this is neither a run's folder nor a CSV of games: no header was found")
                    .in_file(path)
                    .remedy(format!("{NEEDS}; save a workbook as CSV first"))
            })?;
        let columns = Columns::find(sheet.header()).map_err(|error| sheet.blame(error))?;
        let numbers_are_scores = plain(&sheet.header()[columns.result]) == "redscore";
        Ok(Self {
            sheet,
            columns,
            any: false,
            numbers_are_scores,
            doubt: None,
        })
    }

    pub fn next(&mut self) -> Result<Option<Game<'_>>> {
        if !self.sheet.advance()? {
            return match self.doubt.take().filter(|_| !self.numbers_are_scores) {
                Some(doubt) => Err(doubt),
                None if self.any => Ok(None),
                None => Err(Error::new("the file has no games below its header")
                    .in_file(self.sheet.path())
                    .remedy("add a row for each game")),
            };
        }
        self.any = true;
        let (game, spelling) = self
            .columns
            .read(&self.sheet)
            .map_err(|error| self.sheet.blame(error))?;
        self.numbers_are_scores |= spelling == Spelling::HalfScore;
        if spelling == Spelling::WholeScore && self.doubt.is_none() {
            let doubt =
                Error::new("a result of 1 or 0 could be red's score or the winner's number");
            self.doubt = Some(self.sheet.blame(doubt.remedy("if it is red's score, name the column `red_score`; or write `red`, `yellow` and `draw`")));
        }
        Ok(Some(game))
    }
}

impl Columns {
    fn find(header: &[String]) -> Result<Self> {
        let headings: Vec<_> = header.iter().map(|heading| plain(heading)).collect();
        let optional = |names: &[&str]| {
            for name in names {
                let mut columns = (0..headings.len()).filter(|&column| headings[column] == *name);
                match (columns.next(), columns.next()) {
                    (Some(column), None) => return Ok(Some(column)),
                    (Some(column), Some(_)) => {
                        return Err(Error::new(format!(
                            "two columns are named `{}`",
                            header[column]
                        ))
                        .remedy("rename one of them"));
                    }
                    (None, _) => {}
                }
            }
            Ok(None)
        };
        let needed = |names: &[&str]| {
            optional(names)?.ok_or_else(|| {
                Error::new(format!("the header has no `{}` column", names[0])).remedy(NEEDS)
            })
        };
        let (players, result) = (
            BySide {
                red: needed(RED)?,
                yellow: needed(YELLOW)?,
            },
            needed(RESULT)?,
        );
        Ok(Self {
            players,
            result,
            colours_first: headings[result] == "result",
            opening: optional(OPENING)?,
            moves: optional(&["moves"])?,
            ending: optional(&["ending"])?,
            detail: optional(&["detail"])?,
            run_id: optional(&["runid"])?,
            game: optional(&["game"])?,
        })
    }

    fn read<'a>(&self, sheet: &'a Sheet) -> Result<(Game<'a>, Spelling)> {
        let filled = |column: Option<usize>| {
            Ok::<_, Error>(
                column
                    .map(|column| sheet.cell(column))
                    .transpose()?
                    .filter(|cell| !cell.is_empty()),
            )
        };
        let player = |side: Side| {
            let missing = || {
                Error::new(format!("the row names no {side} engine"))
                    .remedy("fill it in, or delete the row if it is not a game")
            };
            filled(Some(self.players[side]))?
                .map(cells::name)
                .ok_or_else(missing)
        };
        let players = BySide {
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
        let (winner, spelling) = cells::winner(
            sheet.cell(self.result)?,
            BySide::from_fn(|side| players[side].as_str()),
            self.colours_first,
        )?;

        let id = match (filled(self.run_id)?, filled(self.game)?) {
            (Some(run_id), Some(game)) => Some(GameId {
                run_id,
                game: cells::game_number(game)?,
            }),
            _ => None,
        };
        // Many programs put a game's length under `moves`; no game is over in fewer than seven.
        let moves = match filled(self.moves)? {
            Some(cell) if cells::is_missing(cell) => None,
            Some(cell) => cells::line(cell).filter(|moves| id.is_some() || moves.len() > 2),
            None => id.and(self.moves).map(|_| String::new()),
        };
        let opening = match filled(self.opening)? {
            Some(cell) if cells::is_missing(cell) => None,
            Some(cell) => Some(cells::line(cell).ok_or_else(|| {
                Error::new(format!("a spreadsheet has rounded the opening to `{cell}`")).remedy(
                    "export it again with that column as text, or with spaces between the moves",
                )
            })?),
            // Beside a game's moves, an empty opening is the empty board.
            None => self.opening.and(moves.as_ref()).map(|_| String::new()),
        };
        if let Some(moves) = &moves {
            check_result(opening.as_deref(), moves, winner)?;
        }
        let ending = filled(self.ending)?.map(str::to_lowercase);
        let detail = filled(self.detail)
            .unwrap_or_default()
            .map(cells::unguarded);
        Ok((
            Game {
                id,
                players,
                winner,
                opening,
                moves,
                ending,
                detail,
            },
            spelling,
        ))
    }
}

/// Refuses a result that the board contradicts. Moves that finish no game prove nothing.
fn check_result(opening: Option<&str>, moves: &str, winner: Option<Side>) -> Result<()> {
    let on_board = |moves: &str| {
        let end = moves.parse::<Moves>().ok()?.position().end()?;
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

impl Game<'_> {
    pub fn entry(&self) -> Entry<'_> {
        let (moves, ending) = (self.moves.as_deref(), self.ending.as_deref());
        Entry {
            id: self.id,
            players: BySide::from_fn(|side| self.players[side].as_str()),
            winner: self.winner,
            opening: self.opening.as_deref(),
            moves,
            plies: moves
                .and_then(|moves| moves.parse::<Moves>().ok())
                .map(|moves| moves.len()),
            ending,
            fault: Fault::ALL
                .into_iter()
                .find(|fault| Some(fault.name()) == ending),
            detail: self.detail,
            record: None,
        }
    }
}
