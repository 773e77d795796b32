//! What the script shows of a game beyond its moves. `script/data.js` describes the same fields.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::game::Column;
use crate::results::replays::Replay;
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
}

pub fn json(game: &Replay) -> serde_json::Result<Box<RawValue>> {
    let grades = game.grades.as_ref().map(|grades| {
        let mistakes = grades.mistakes.iter().map(|(number, mistake)| Slip {
            number: *number,
            words: mistake.in_words(),
            held: &mistake.held,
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
