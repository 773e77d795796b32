//! One game, as the script reads it. `script/data.js` describes the same fields.

use serde::Serialize;
use serde_json::Number;
use serde_json::value::{RawValue, to_raw_value};

use crate::game::{BySide, Column, Moves, Side};
use crate::results::analysis::{Analysis, GradedGame};
use crate::results::standings::Entry;
use crate::storage::schema::{Fault, GameRecord};
use crate::util::text::{printable, shorten};

const LONGEST_CAUSE: usize = 400;

/// What it takes to list a game and replay it.
pub struct Outline {
    /// `None` for an imported game that has no identity, and so no pair.
    pub run_id: Option<Box<str>>,
    pub number: u64,
    pub players: BySide<Box<str>>,
    pub opening: usize,
    pub moves: Moves,
    pub winner: Option<Side>,
    pub fault: Option<Fault>,
}

/// A game that the page may yet pass over.
pub struct Candidate {
    pub outline: Outline,
    cause: Option<String>,
    record: Option<GameRecord>,
}

/// A game that the page carries. Its [`Details`] wait as JSON, which takes the least memory.
pub struct Carried {
    pub outline: Outline,
    pub details: Box<RawValue>,
}

#[derive(Serialize)]
struct Details<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    times: &'a [u64],
    reports: Vec<Report<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grades: Option<Grades>,
}

/// An engine's score, mate, depth and nodes.
#[derive(Serialize)]
struct Report<'a>(&'a Option<Number>, Option<i32>, Option<u32>, Option<u64>);

#[derive(Serialize)]
struct Grades {
    /// For each position from the end of the opening: the moves that red needs to win, negative if
    /// yellow wins, and `None` in a draw.
    values: Vec<Option<i8>>,
    mistakes: Vec<Slip>,
    deciding: Option<usize>,
}

#[derive(Serialize)]
struct Slip {
    number: usize,
    words: String,
    held: Vec<Column>,
}

impl Candidate {
    /// `None` for an imported game without legal moves. One without a number gets `position`.
    pub fn new(game: &Entry, position: u64) -> Option<Self> {
        let parse = |text: Option<&str>| text?.parse::<Moves>().ok();
        let (moves, opening) = match game.record {
            Some(record) => (record.moves, Some(record.opening)),
            None => (parse(game.plies.and(game.moves))?, parse(game.opening)),
        };
        let outline = Outline {
            run_id: game.id.map(|id| id.run_id.into()),
            number: game.id.map_or(position, |id| id.game),
            players: game.players.map(Box::from),
            opening: opening
                .filter(|opening| moves.starts_with(opening))
                .map_or(0, |opening| opening.len()),
            moves,
            winner: game.winner,
            fault: game.forfeit().map(|(_, fault)| fault),
        };
        let cause = game
            .detail
            .map(|detail| shorten(detail, LONGEST_CAUSE).into_owned());
        Some(Self {
            outline,
            cause,
            record: game.record.cloned(),
        })
    }

    pub fn carry(self, analysis: Option<&Analysis>) -> Carried {
        let record = self.record.as_ref();
        let reports = record.iter().flat_map(|record| &record.reports);
        let details = Details {
            cause: self.cause.map(|cause| printable(&cause).into_owned()),
            times: record.map_or(&[], |record| &record.times_us),
            reports: reports
                .map(|report| Report(&report.score, report.mate, report.depth, report.nodes))
                .collect(),
            grades: analysis
                .zip(record)
                .and_then(|(analysis, record)| analysis.of(record))
                .map(|graded| Grades::new(&graded)),
        };
        Carried {
            details: to_raw_value(&details).expect("numbers and texts serialize"),
            outline: self.outline,
        }
    }
}

impl Grades {
    fn new(graded: &GradedGame) -> Self {
        let before = graded
            .moves
            .iter()
            .map(|played| (played.before, played.number - 1));
        let last = graded
            .moves
            .last()
            .map(|played| (-played.after, played.number));
        let for_red = |moves: i8, plies| {
            if Side::at_ply(plies) == Side::Red {
                moves
            } else {
                -moves
            }
        };
        let mistakes = graded.moves.iter().filter_map(|played| {
            let mistake = played.mistake.as_ref()?;
            Some(Slip {
                number: played.number,
                words: mistake.in_words(),
                held: mistake.held.clone(),
            })
        });
        Self {
            values: before
                .chain(last)
                .map(|(score, plies)| score.moves_left(plies).map(|moves| for_red(moves, plies)))
                .collect(),
            mistakes: mistakes.collect(),
            deciding: graded.deciding().map(|played| played.number),
        }
    }
}
