//! `fourney show`.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::cli::exit::Exit;
use crate::cli::oracle::moves_of;
use crate::cli::ui::board::{self, Board};
use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::game::{Column, Moves, ROWS, Side, bits};
use crate::results::analysis::{Analysis, GradedGame, GradedMove};
use crate::solver::{DEFAULT_MEMORY, Solver};
use crate::storage::Run;
use crate::storage::schema::{GameRecord, Outcome};
use crate::util::text::{count, printable};

/// Draw a move list or a stored game as a board
///
/// Red is X and yellow is O. [ ] marks the winning line and ( ) the last move. In an analysed game,
/// ? marks the move that decided it, and ^ the columns that would have held.
#[derive(clap::Args)]
#[command(
    override_usage = "fourney show [OPTIONS] <MOVES>\n       fourney show [OPTIONS] <DIR> <GAME>",
    after_help = "Examples:
  fourney show 4455667
  fourney show 4455667 --analyze
  fourney show results/demo 7"
)]
pub struct Args {
    /// A move list such as 4453, or a run's folder and the number of a game
    #[arg(required = true, value_name = "MOVES | DIR GAME")]
    words: Vec<String>,
    /// Solve the game now and mark its mistakes; after `fourney analyze` that is not needed
    #[arg(long)]
    analyze: bool,
    /// Show only the first N moves
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

struct Game {
    /// As far as they are shown.
    moves: Moves,
    record: Option<GameRecord>,
    graded: Option<GradedGame>,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut game = match &args.words[..] {
        [dir, rest @ ..] if names_a_run(dir) => Game::stored(&Run::open(Path::new(dir))?, rest)?,
        words => Game {
            moves: moves_of(words)?,
            record: None,
            graded: None,
        },
    };
    if args.ply.is_some_and(|ply| ply > game.moves.len()) {
        return Err(Error::new(format!(
            "the game has only {}",
            count(game.moves.len() as u64, "move")
        ))
        .at_argument("--ply")
        .remedy("give a smaller number, or leave it out to see the end"));
    }
    if args.analyze && game.graded.is_none() {
        let opening = game
            .record
            .as_ref()
            .map_or(0, |record| record.opening.len());
        game.graded = Some(GradedGame::solve(
            &mut Solver::new(DEFAULT_MEMORY)?,
            &game.moves,
            opening,
        ));
    }
    game.moves = game.moves.prefix(args.ply.unwrap_or(usize::MAX));
    if args.json {
        output::print_json(&game.to_json())?;
    } else {
        output::stream(|out| game.describe(out))?;
    }
    Ok(Exit::Done)
}

/// A run may well be in a folder such as `2027`, and a folder `4` must not hide a move list.
fn names_a_run(word: &str) -> bool {
    let is_path = word.contains(|c: char| c.is_alphabetic() || matches!(c, '/' | '.'));
    Path::new(word).join(crate::storage::MANIFEST).exists()
        || is_path && !word.starts_with(|c: char| c.is_ascii_digit())
}

impl Game {
    fn stored(run: &Run, words: &[String]) -> Result<Self> {
        let dir = run.dir.display();
        let Ok(number) = words.join(" ").parse::<u64>() else {
            return Err(Error::new("the number of a game has to follow the folder")
                .in_file(&run.dir)
                .remedy(format!("as in `fourney show {dir} 1`")));
        };
        let mut games = 0;
        for record in run.games()? {
            let record = record?;
            if record.game == number {
                let graded = Analysis::read(run)?.and_then(|analysis| analysis.of(&record));
                return Ok(Self {
                    moves: record.moves,
                    record: Some(record),
                    graded,
                });
            }
            games += 1;
        }
        Err(Error::new(format!(
            "there is no game {number} among its {}",
            count(games, "game")
        ))
        .in_file(&run.dir)
        .remedy("games count from 1, and games.csv lists them"))
    }

    /// The graded moves that are on the board.
    fn graded_moves(&self) -> Option<&[GradedMove]> {
        let moves = &self.graded.as_ref()?.moves;
        Some(&moves[..moves.partition_point(|graded| graded.number <= self.moves.len())])
    }

    fn deciding(&self) -> Option<&GradedMove> {
        let deciding = self.graded.as_ref()?.deciding();
        deciding.filter(|graded| graded.number <= self.moves.len())
    }

    fn name(&self, side: Side) -> String {
        match &self.record {
            Some(record) => format!(
                "{} as {}",
                printable(&record.players[side]),
                board::player(side)
            ),
            None => board::player(side),
        }
    }

    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(record) = &self.record {
            writeln!(
                out,
                "Game {}: {} against {}, from the opening {}\n",
                record.game,
                self.name(Side::Red),
                self.name(Side::Yellow),
                record.opening
            )?;
        }
        let board = Board::new(&self.moves).blaming(self.deciding().map(|graded| graded.number));
        writeln!(out, "{board}\nMoves: {}", self.moves)?;
        match self
            .record
            .as_ref()
            .filter(|record| record.moves == self.moves)
            .map(|record| &record.outcome)
        {
            Some(Outcome::Forfeit {
                loser,
                fault,
                detail,
            }) => {
                writeln!(
                    out,
                    "Forfeited by {} ({}): {}",
                    self.name(*loser),
                    fault.name(),
                    printable(detail)
                )?;
            }
            _ => writeln!(out, "{}.", board::state(&self.moves))?,
        }
        self.graded_moves()
            .map_or(Ok(()), |moves| self.describe_mistakes(moves, out))
    }

    fn describe_mistakes(&self, moves: &[GradedMove], out: &mut dyn Write) -> io::Result<()> {
        let Some(first) = moves.first() else {
            return Ok(());
        };
        let start = first.before.in_words(first.number - 1);
        writeln!(
            out,
            "\nWith perfect play from move {}, {} {start}.",
            first.number, first.side
        )?;
        if moves.iter().all(|graded| graded.mistake.is_none()) {
            return writeln!(out, "Neither side made a mistake.");
        }
        for graded in moves {
            if let Some(mistake) = &graded.mistake {
                writeln!(
                    out,
                    "  Move {:>2}, column {}: {} {}.",
                    graded.number,
                    graded.column,
                    graded.side,
                    mistake.in_words()
                )?;
            }
        }
        if let Some(GradedMove {
            number,
            side,
            mistake: Some(mistake),
            ..
        }) = self.deciding()
        {
            let moves = self.moves.prefix(*number);
            writeln!(
                out,
                "\nMove {number} (?), by {}, decided the game; ^ would have held.\n",
                self.name(*side)
            )?;
            write!(
                out,
                "{}",
                Board::new(&moves)
                    .blaming(Some(*number))
                    .pointing_at(&mistake.held)
            )?;
        }
        Ok(())
    }

    fn to_json(&self) -> Json<'_> {
        let position = self.moves.position();
        let cells = Column::ALL
            .into_iter()
            .flat_map(|column| (0..ROWS).map(move |row| (column, row)));
        Json {
            moves: self.moves,
            board: (0..ROWS)
                .rev()
                .map(|row| Column::ALL.map(|column| position.disc(column, row)))
                .collect(),
            to_move: position.end().is_none().then(|| position.to_move()),
            result: position.end().map(|end| Outcome::Board(end).result()),
            winning_cells: cells
                .filter(|&(column, row)| position.winning_cells() & bits::cell(column, row) != 0)
                .map(|(column, row)| Cell {
                    column,
                    row: row + 1,
                })
                .collect(),
            record: self.record.as_ref(),
            analysis: self.graded_moves(),
            deciding_move: self.deciding().map(|graded| graded.number),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    moves: Moves,
    /// Top row first.
    board: Vec<[Option<Side>; 7]>,
    to_move: Option<Side>,
    /// On the board as shown; a forfeit is in `record`.
    result: Option<&'static str>,
    winning_cells: Vec<Cell>,
    record: Option<&'a GameRecord>,
    analysis: Option<&'a [GradedMove]>,
    deciding_move: Option<usize>,
}

#[derive(Serialize)]
struct Cell {
    column: Column,
    /// From 1 at the bottom.
    row: usize,
}
