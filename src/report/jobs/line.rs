//! The perfect line that shows why a move was a mistake.

use std::io::{self, Write};

use console::{Alignment, pad_str};

use super::board::{self, Board};
use crate::analysis::{GradedMove, Mistake, Step};
use crate::util::text::spaced;

/// So many boards side by side fit 80 columns, each with this width.
const ABREAST: usize = 3;
const WIDTH: usize = 27;

fn title(mistake: &Mistake) -> &'static str {
    match mistake.is_missed_win() {
        true => "The win that it missed",
        false => "The line that punishes it",
    }
}

/// Its moves and its last board.
pub fn write_brief(mistake: &Mistake, out: &mut dyn Write) -> io::Result<()> {
    let Some(line) = mistake.line else {
        return Ok(());
    };
    let start = line.len() - mistake.horizon;
    write!(
        out,
        "\n{}, from move {}; `--line` steps through it:\n{}\n\n{}",
        title(mistake),
        start + 1,
        String::from_iter(spaced(&line.as_str()[start..])),
        Board::new(line)
    )
}

/// A board for each move.
pub fn write(played: &GradedMove, out: &mut dyn Write) -> io::Result<()> {
    let Some((mistake, line)) = played.mistake.as_ref().and_then(|it| Some((it, it.line?))) else {
        return Ok(());
    };
    writeln!(
        out,
        "Move {}, column {}: {} {}.\n{}\n\n{}, with perfect play:\n",
        played.number,
        played.column,
        played.side,
        mistake.in_words(),
        mistake.cause_in_words().unwrap_or_default(),
        title(mistake)
    )?;
    let draw = |step: &Step| {
        let moves = line.prefix(step.number);
        let is_mistake = step.number == played.number && !mistake.is_missed_win();
        let board = Board::with_threats(moves, is_mistake.then_some(step.number));
        format!(
            "{}. {} in {}\n{}\n{board}",
            step.number,
            board::player(step.side),
            step.column,
            if is_mistake {
                "the mistake"
            } else {
                step.in_words()
            }
        )
    };
    for steps in mistake.steps().chunks(ABREAST) {
        write_abreast(&steps.iter().map(draw).collect::<Vec<_>>(), out)?;
    }
    writeln!(out, "Moves: {line}\n{}", board::THREATS)
}

/// `blocks` have equally many lines.
fn write_abreast(blocks: &[String], out: &mut dyn Write) -> io::Result<()> {
    for row in 0..blocks[0].lines().count() {
        let parts = blocks.iter().filter_map(|block| block.lines().nth(row));
        let padded = parts.map(|part| pad_str(part, WIDTH, Alignment::Left, None));
        writeln!(out, "{}", String::from_iter(padded).trim_end())?;
    }
    writeln!(out)
}
