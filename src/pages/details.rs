//! What the script shows of a game beyond its moves. `script/data.js` describes the same fields.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::analysis::replays::Replay;
use crate::analysis::{Effect, Mistake, Step};
use crate::game::{Column, Grid, Moves, ROWS};
use crate::util::text::printable;

#[derive(Serialize)]
struct Details<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cow<'a, str>>,
    times: &'a [u64],
    reports: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    grades: Option<Grades<'a>>,
}

#[derive(Serialize)]
struct Grades<'a> {
    values: &'a [Option<i8>],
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
        cells: four(line),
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
fn four(line: &Moves) -> Vec<usize> {
    let grid = Grid::from(line.position());
    let index = |(column, row): (Column, usize)| column.index() * ROWS + row;
    grid.winning_cells().map(index).collect()
}

pub fn json(game: &Replay) -> serde_json::Result<Box<RawValue>> {
    let grades = game.grades.as_ref().map(|grades| {
        let mistakes = grades.mistakes.iter().map(|(number, mistake)| Slip {
            number: *number,
            words: mistake.in_words(),
            held: &mistake.held,
            why: why(mistake),
        });
        Grades {
            values: &grades.values,
            mistakes: mistakes.collect(),
            deciding: grades.deciding,
        }
    });
    to_raw_value(&Details {
        cause: game.cause.as_deref().map(printable),
        times: &game.times_us,
        reports: &game.reports,
        grades,
    })
}
