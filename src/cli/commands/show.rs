//! `fourney show`.

use std::path::Path;

use crate::cli::exit::Exit;
use crate::cli::flags::{RuleFlags, moves_of};
use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::report::jobs::game;
use crate::results::analysis::GameView;
use crate::storage::Run;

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
  fourney show 5s46 --board 9x7 --steal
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
    #[command(flatten)]
    rules: RuleFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut game = match &args.words[..] {
        [dir, number @ ..] if names_a_run(dir) => {
            let run = Run::open(Path::new(dir))?;
            let own = run.manifest.plan.rules;
            (own.expect_same(args.rules.given()?)).map_err(|error| error.in_file(&run.dir))?;
            GameView::stored(&run, game_number(&run, number)?)?
        }
        words => GameView::of(moves_of(words, args.rules.get()?)?),
    };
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

/// A run may well be in a folder such as `2027`, and a folder `4` must not hide a move list.
fn names_a_run(word: &str) -> bool {
    let is_path = word.contains(|c: char| c.is_alphabetic() || matches!(c, '/' | '.'));
    Path::new(word).join(crate::storage::MANIFEST).exists()
        || is_path && !word.starts_with(|c: char| c.is_ascii_digit())
}

fn game_number(run: &Run, words: &[String]) -> Result<u64> {
    words.join(" ").parse().map_err(|_| {
        Error::new("the number of a game has to follow the folder")
            .in_file(&run.dir)
            .remedy(format!("as in `fourney show {} 1`", run.dir.display()))
    })
}
