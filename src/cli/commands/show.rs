//! `fourney show`.

use std::path::Path;

use crate::cli::exit::Exit;
use crate::cli::flags::{ColumnFlags, RuleFlags, board_of, moves_of};
use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::game::{History, Rules};
use crate::report::jobs::game;
use crate::results::analysis::GameView;

/// Draw a move list or a stored game as a board
///
/// Red is X and yellow is O. [ ] marks the winning line and ( ) the last move. In an analysed game,
/// ? marks the move that decided it, and ^ the columns that would have held.
#[derive(clap::Args)]
#[command(
    override_usage = "fourney show [OPTIONS] <MOVES>\n       fourney show [OPTIONS] <SOURCE> [GAME]",
    after_help = "Examples:
  fourney show 4455667
  fourney show 4455667 --analyze
  fourney show 5s46 --board 9x7 --steal
  fourney show results/demo 7
  fourney show episode.json --analyze"
)]
pub struct Args {
    /// A move list such as 4453, or a board's cells; or a run's folder, a CSV of games or Kaggle's replays, and the number of a game
    #[arg(required = true, value_name = "MOVES | SOURCE GAME")]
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
    #[command(flatten)]
    columns: ColumnFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut game = args.game()?;
    game.notice.iter().for_each(output::warn);
    if let Some(ply) = args.ply {
        game.show_only(ply)
            .map_err(|error| error.at_argument("--ply"))?;
    }
    if args.analyze {
        game.grade()?;
    }
    if args.json {
        output::print_json(&game::json(&game))?;
    } else {
        output::stream(|out| game::write(&game, out))?;
    }
    Ok(Exit::Done)
}

impl Args {
    fn game(&self) -> Result<GameView> {
        let (path, rest) = (Path::new(&self.words[0]), &self.words[1..]);
        let rules = self.rules.get()?;
        if !path.exists()
            && let Some(moves) = board_of(&self.words, rules)?
        {
            if self.analyze || self.ply.is_some() {
                return Err(Error::new("a board does not tell which moves were played")
                    .remedy("give the game's moves, or ask `fourney solve` about the board"));
            }
            return Ok(GameView::of(moves));
        } else if !names_a_source(&self.words[0], rules) {
            return moves_of(&self.words, rules).map(GameView::of);
        }
        let games = self.columns.games(&[path.into()], self.rules.given()?)?;
        let number = rest.join(" ").parse().ok();
        if number.is_none() && !rest.is_empty() && games.run().is_none() {
            let error = Error::new("this is not the number of a game").at_argument(rest.join(" "));
            return Err(error.remedy("name one file or folder, and then a game's number"));
        }
        let game = GameView::stored(&*games, number)?;
        let file = (game.record.as_ref()).and_then(|record| games.file_of(record.game));
        if let Some(file) = file.filter(|&file| file != path) {
            output::note(format_args!("From {}", file.display()));
        }
        Ok(game)
    }
}

/// A run may well be in a folder such as `2027`, and a folder `4` must not hide a move list.
fn names_a_source(word: &str, rules: Rules) -> bool {
    let (path, is_moves) = (Path::new(word), History::parse(word, rules).is_ok());
    let is_path = word.contains(|c: char| c.is_alphabetic() || matches!(c, '/' | '.'));
    let has_ending = path
        .extension()
        .is_some_and(|it| it == "json" || it == "csv");
    path.join(crate::storage::MANIFEST).exists()
        || !is_moves && (path.exists() || has_ending)
        || is_path && !word.starts_with(|c: char| c.is_ascii_digit())
}
