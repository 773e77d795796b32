//! One game of the sample.

use serde::Serialize;
use serde_json::Number;
use serde_json::value::{RawValue, to_raw_value};

use crate::analysis::{GradedGame, Mistake};
use crate::game::{BySide, History, Side};
use crate::model::Fault;
use crate::standings::RatedGame;
use crate::util::text::shorten;

const LONGEST_CAUSE: usize = 400;

/// What it takes to list a game and step through it.
#[derive(Clone)]
pub struct Outline {
    /// `None` for an imported game that has no identity, and so no pair.
    pub run_id: Option<String>,
    pub number: u64,
    pub players: BySide<String>,
    /// How many of the moves are the opening.
    pub opening: usize,
    pub moves: History,
    pub winner: Option<Side>,
    pub fault: Option<Fault>,
}

/// A game that was chosen, with all that is known of it.
#[derive(Clone)]
pub struct Replay {
    pub outline: Outline,
    /// Whether it was chosen for a forfeit in its pair.
    pub for_forfeit: bool,
    /// What the loser of a forfeit did.
    pub cause: Option<String>,
    /// The start and the end of a forfeit's log.
    pub log: Option<String>,
    pub times_us: Box<[u64]>,
    /// `[score, mate, depth, nodes]` for each move. As JSON they take half the memory.
    pub reports: Box<RawValue>,
    pub grades: Option<Grades>,
}

/// What the solver made of a game.
#[derive(Clone)]
pub struct Grades {
    /// For each position from the end of the opening: the moves that red needs to win, negative if
    /// yellow wins, and `None` in a draw.
    pub values: Vec<Option<i8>>,
    /// Each with the number of its move.
    pub mistakes: Vec<(usize, Mistake)>,
    pub deciding: Option<usize>,
}

/// A game that the sample may yet skip, as it does most. It is cheaper to make than a [`Replay`].
#[derive(Clone)]
pub struct Candidate {
    pub outline: Outline,
    cause: Option<String>,
    times_us: Vec<u64>,
    reports: Vec<Report>,
    graded: Option<GradedGame>,
}

#[derive(Clone, Serialize)]
struct Report(Option<Number>, Option<i32>, Option<u32>, Option<u64>);

impl Candidate {
    /// `None` for an imported game without legal moves. One without a number gets `position`.
    pub fn new(game: &RatedGame, position: u64, graded: Option<GradedGame>) -> Option<Self> {
        let parse = |text: Option<&str>| History::parse(text?, game.rules).ok();
        let (moves, opening) = match game.record {
            Some(record) => (record.moves, Some(record.opening)),
            None => (parse(game.plies.and(game.moves))?, parse(game.opening)),
        };
        let opening = opening.filter(|opening| moves.starts_with(opening));
        let outline = Outline {
            run_id: game.id.map(|id| id.run_id.to_owned()),
            number: game.id.map_or(position, |id| id.game),
            players: game.players.map(str::to_owned),
            opening: opening.map_or(0, |opening| opening.len()),
            moves,
            winner: game.winner,
            fault: game.forfeit().map(|(_, fault)| fault),
        };
        let reports = game.record.iter().flat_map(|record| &record.reports);
        let reports = reports.map(|it| Report(it.score.clone(), it.mate, it.depth, it.nodes));
        Some(Self {
            outline,
            cause: (game.detail).map(|detail| shorten(detail, LONGEST_CAUSE).into_owned()),
            times_us: (game.record).map_or_else(Vec::new, |record| record.times_us.clone()),
            reports: reports.collect(),
            graded,
        })
    }

    /// Drops what one side said of its own search.
    pub fn forget_reports_of(&mut self, side: Side) {
        for (plies, report) in (self.outline.opening..).zip(&mut self.reports) {
            if Side::at_ply(plies) == side {
                *report = Report(None, None, None, None);
            }
        }
    }

    pub fn replay(&self) -> Replay {
        Replay {
            outline: self.outline.clone(),
            for_forfeit: false,
            cause: self.cause.clone(),
            log: None,
            times_us: self.times_us.as_slice().into(),
            reports: to_raw_value(&self.reports).expect("numbers serialize"),
            grades: self.graded.as_ref().map(Grades::new),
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
        let mistakes = graded
            .moves
            .iter()
            .filter_map(|played| Some((played.number, played.mistake.clone()?)));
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
