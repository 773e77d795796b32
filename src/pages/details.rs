//! What the script shows of a game beyond its moves. `script/data.js` describes the same fields.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::analysis::replays::{Replay, Report};
use crate::analysis::{Effect, GradedGame, Mistake, Step};
use crate::game::{Column, History, Side, shape};
use crate::util::text::printable;

#[derive(Serialize)]
struct Details<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cow<'a, str>>,
    times: &'a [u64],
    reports: &'a [Report],
    #[serde(skip_serializing_if = "Option::is_none")]
    grades: Option<Grades<'a>>,
}

#[derive(Serialize)]
struct Grades<'a> {
    /// For each position from the end of the opening: the moves that red needs to win, negative if
    /// yellow wins, and `None` in a draw.
    values: Vec<Option<i8>>,
    mistakes: Vec<Slip<'a>>,
    deciding: Option<usize>,
}

#[derive(Serialize)]
struct Slip<'a> {
    number: usize,
    words: String,
    held: &'a [Column],
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Why<'a>>,
}

#[derive(Serialize)]
struct Why<'a> {
    words: String,
    moves: &'a str,
    steps: String,
    cells: Vec<usize>,
}

fn why(mistake: &Mistake) -> Option<Why<'_>> {
    let line = mistake.line.as_ref()?;
    Some(Why {
        words: mistake.cause_in_words()?,
        moves: &line.as_str()[line.len() - mistake.horizon..],
        steps: mistake.steps().iter().map(letter).collect(),
        cells: winning_cells(&line.into()),
    })
}

/// Words for every step would double the page. `script/line.js` has them.
fn letter(step: &Step) -> char {
    match (step.effect, step.blocks) {
        (Effect::Four, _) => 'f',
        (Effect::DoubleThreat, _) => 'd',
        (Effect::Threat, true) => 'T',
        (Effect::Threat, false) => 't',
        (_, true) => 'b',
        (Effect::UnderThreat, _) => 'u',
        (Effect::Quiet, _) => '.',
    }
}

/// Cells count up each column, from the left.
pub fn winning_cells(moves: &History) -> Vec<usize> {
    let height = moves.rules().height();
    let cells = shape::places(moves.rules(), moves.position().winning_cells());
    cells
        .map(|(column, row)| column.index() * height + row)
        .collect()
}

fn grades(game: &GradedGame) -> Grades<'_> {
    let before = game.moves.iter().map(|it| (it.before, it.number - 1));
    let last = game.moves.last().map(|it| (-it.after, it.number));
    let values = before.chain(last).map(|(score, plies)| {
        let is_red = Side::at_ply(plies) == Side::Red;
        score
            .moves_left(plies)
            .map(|it| if is_red { it } else { -it })
    });
    let mistakes = game.moves.iter().filter_map(|played| {
        played.mistake.as_ref().map(|mistake| Slip {
            number: played.number,
            words: mistake.in_words(),
            held: &mistake.held,
            why: why(mistake),
        })
    });
    Grades {
        values: values.collect(),
        mistakes: mistakes.collect(),
        deciding: game.deciding().map(|played| played.number),
    }
}

pub fn json(game: &Replay) -> serde_json::Result<Box<RawValue>> {
    to_raw_value(&Details {
        cause: game.cause.as_deref().map(printable),
        times: &game.times_us,
        reports: &game.reports,
        grades: game.graded.as_ref().map(grades),
    })
}
