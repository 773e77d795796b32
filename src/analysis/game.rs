//! Grading the moves of one game.

use serde::{Deserialize, Serialize};

use super::Mistake;
use super::mistake::horizon;
use crate::game::{Column, Grid, History, Side};
use crate::solver::{Bounds, Score, Solver, Value};

/// A game with the solver's verdict on each move after its opening.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GradedGame {
    pub moves: Vec<GradedMove>,
    /// Whether the game reached its end on the board, as a forfeited one does not.
    finished: bool,
}

/// One move. Its scores are exact, and for the side that played it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct GradedMove {
    /// Counts from 1 at the empty board.
    #[serde(rename = "move")]
    pub number: usize,
    pub side: Side,
    pub column: Column,
    pub before: Score,
    pub after: Score,
    /// Whether some legal move would have been a mistake.
    pub could_go_wrong: bool,
    /// Boxed, since most moves are none and pages keep many games.
    pub mistake: Option<Box<Mistake>>,
}

impl GradedGame {
    /// Grades the moves that follow the first `opening`.
    pub fn solve(solver: &mut Solver, moves: &History, opening: usize) -> Self {
        Findings::solve(solver, moves, opening).grade(moves)
    }

    /// The last mistake, after which the result never changed. A game that was forfeited or is
    /// unfinished has none, nor has one that ended as its opening promised with no mistake.
    pub fn deciding(&self) -> Option<&GradedMove> {
        let last = self.moves.iter().rfind(|graded| graded.mistake.is_some());
        last.filter(|_| self.finished)
    }
}

/// All that needs the solver, which is what a run's folder stores.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    /// For the side to move, from the end of the opening to the last position.
    scores: Box<[Score]>,
    /// The numbers of the moves that kept the value where another would not have.
    kept: Box<[u8]>,
    mistakes: Box<[Slip]>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Slip {
    #[serde(rename = "move")]
    number: u8,
    held: Vec<Column>,
    /// Earlier releases stored none, and pass over it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line: Option<History>,
}

impl Findings {
    /// Goes backward: each position's score then bounds the one before, and its search is in the
    /// hash table.
    pub fn solve(solver: &mut Solver, moves: &History, opening: usize) -> Self {
        let mut scores = vec![solver.score(moves.position())];
        let (mut kept, mut mistakes) = (Vec::new(), Vec::new());
        for (plies, played) in moves.columns().enumerate().skip(opening).rev() {
            let position = *moves.prefix(plies).position();
            let after = -scores[scores.len() - 1];
            let before = solver.score_within(&position, Bounds::at_least(after));
            let (number, value) = (plies as u8 + 1, before.value());
            let others: Vec<_> = position
                .legal()
                .filter(|&column| column != played)
                .collect();
            if after.value() < value {
                let holds = |&column: &Column| solver.secures(&position, column, value);
                let held = others.into_iter().filter(holds).collect();
                mistakes.push(Slip {
                    number,
                    held,
                    line: None,
                });
            } else if value > Value::Loss && any_fails(solver, &position, others, value) {
                kept.push(number);
            }
            scores.push(before);
        }
        let findings = Self {
            scores: scores.into_iter().rev().collect(),
            kept: kept.into_iter().rev().collect(),
            mistakes: mistakes.into_iter().rev().collect(),
        };
        findings.with_lines(solver, moves)
    }

    /// Adds each mistake's line, which is cheap while the hash table holds the game's scores.
    fn with_lines(mut self, solver: &mut Solver, moves: &History) -> Self {
        for index in (0..self.mistakes.len()).rev() {
            let (mut line, score, _) = self.start_of_line(&self.mistakes[index], moves);
            for column in solver.winning_line(line.position(), score) {
                line.push(column).expect("the line is legal");
            }
            self.mistakes[index].line = Some(line);
        }
        self
    }

    pub fn has_lines(&self) -> bool {
        self.mistakes.iter().all(|slip| slip.line.is_some())
    }

    /// The game up to the winner's turn in the line of `slip`, the winner's score, and the length
    /// of the whole line.
    fn start_of_line(&self, slip: &Slip, moves: &History) -> (History, Score, usize) {
        let score = |plies: usize| self.scores[plies + self.scores.len() - 1 - moves.len()];
        let plies = usize::from(slip.number) - 1;
        let horizon = horizon(plies, score(plies), -score(plies + 1));
        let start = plies + usize::from(horizon.is_multiple_of(2));
        (moves.prefix(start), score(start), plies + horizon)
    }

    /// The number of moves that were graded, if the findings can be those of `moves`.
    pub fn graded_moves(&self, moves: &History) -> Option<usize> {
        let graded = self.scores.len().checked_sub(1)?;
        let opening = moves.len().checked_sub(graded)?;
        let drops = (opening + 1..)
            .zip(self.scores.windows(2))
            .filter(|(_, pair)| (-pair[1]).value() < pair[0].value());
        let listed = self.mistakes.iter().map(|slip| usize::from(slip.number));
        let never_rises = self.scores.windows(2).all(|pair| -pair[1] <= pair[0]);
        let fits = |slip: &Slip| {
            slip.line.is_none_or(|line| {
                let (start, _, length) = self.start_of_line(slip, moves);
                let connects = line.position().winning_cells() != 0;
                connects && line.starts_with(&start) && line.len() == length
            })
        };
        let is_sound = never_rises && drops.map(|(number, _)| number).eq(listed);
        (is_sound && self.mistakes.iter().all(fits)).then_some(graded)
    }

    pub fn grade(&self, moves: &History) -> GradedGame {
        let opening = moves.len() + 1 - self.scores.len();
        let played = moves.columns().enumerate().skip(opening);
        let graded = played
            .zip(self.scores.windows(2))
            .map(|((plies, column), scores)| {
                let (number, before, after) = (plies as u8 + 1, scores[0], -scores[1]);
                let slip = self.mistakes.iter().find(|slip| slip.number == number);
                GradedMove {
                    number: number.into(),
                    side: Side::at_ply(plies),
                    column,
                    before,
                    after,
                    could_go_wrong: slip.is_some() || self.kept.contains(&number),
                    mistake: slip.map(|slip| {
                        let position = *moves.prefix(plies).position();
                        let mistake = Mistake::new(&position, before, after, slip.held.clone());
                        Box::new(mistake.with_line(slip.line))
                    }),
                }
            });
        GradedGame {
            moves: graded.collect(),
            finished: moves.position().end().is_some(),
        }
    }
}

/// Whether one of `columns` loses `value`. The likeliest to do so are tried first.
fn any_fails(solver: &mut Solver, position: &Grid, mut columns: Vec<Column>, value: Value) -> bool {
    columns.sort_by_cached_key(|&column| {
        let best_case = position
            .after(column)
            .ok()
            .map(|next| -solver.at_a_glance(&next).low);
        (best_case, std::cmp::Reverse(column.index().abs_diff(3)))
    });
    columns
        .into_iter()
        .any(|column| !solver.secures(position, column, value))
}
