//! `alphabeta`: iterative deepening with no memory between moves.

use std::cmp::Reverse;

use super::board::{Board, centre_first, column_of};
use super::effort::{Effort, tighter};
use super::parameter::{Parameter, parameter};
use super::{Answer, Bot, luck};
use crate::engine::protocol::Request;
use crate::game::{CELLS, bits};
use crate::storage::schema::MoveReport;

/// A win with the Nth disc of the game scores `WIN - N`, above every evaluation.
const WIN: i32 = 10_000;
const LAST_PLY: u32 = CELLS as u32;
const CLOCK_STRIDE: u64 = 4096;

/// Whatever the weights, an evaluation stays short of a win.
const HIGHEST_EVALUATION: i32 = 9000;

/// The weights of the terms in [`worth`].
pub const PARAMETERS: [Parameter; 5] = [
    parameter("threat", 8.0),
    parameter("parity", 16.0),
    parameter("centre", 3.0),
    parameter("inner", 2.0),
    parameter("middle", 2.0),
];

type Weights = [i32; PARAMETERS.len()];

pub struct AlphaBeta {
    depth: Option<u32>,
    weights: Weights,
}

impl AlphaBeta {
    pub fn new(depth: Option<u32>) -> Self {
        let weights = PARAMETERS.map(|it| it.default as i32);
        Self { depth, weights }
    }
}

impl Bot for AlphaBeta {
    fn set_values(&mut self, values: &[f64]) {
        self.weights = std::array::from_fn(|index| values[index].round() as i32);
    }

    fn choose(&mut self, request: &Request) -> Answer {
        let board = Board::from(request.moves.position());
        let limit = tighter(self.depth, request.depth);
        let mut effort = Effort::new(request, request.nodes, limit.is_some(), CLOCK_STRIDE);
        // The first of equal moves is played, so the order breaks ties.
        let mut moves: Vec<u64> = centre_first(board.sensible()).collect();
        luck(request).shuffle(&mut moves);

        let (mut score, mut reached) = (None, 0);
        for depth in 1..=limit.unwrap_or(LAST_PLY).min(LAST_PLY - board.plies()) {
            let Some(found) = search_root(board, &mut moves, depth, &self.weights, &mut effort)
            else {
                break;
            };
            (score, reached) = (Some(found), depth);
            if mate(board, found).is_some() {
                break;
            }
        }
        Answer {
            column: column_of(moves[0]),
            report: MoveReport {
                score: score.map(Into::into),
                mate: score.and_then(|score| mate(board, score)),
                depth: Some(reached),
                nodes: Some(effort.nodes()),
                ..MoveReport::default()
            },
        }
    }
}

/// The winner's moves to the end that `score` foresees, negative if that is the opponent.
fn mate(board: Board, score: i32) -> Option<i32> {
    let end = WIN - score.abs();
    (end <= LAST_PLY as i32).then(|| score.signum() * (end - board.plies() as i32 + 1) / 2)
}

/// Moves the best of `moves` to the front, where it is sound even if the search is cut short.
fn search_root(
    board: Board,
    moves: &mut [u64],
    depth: u32,
    weights: &Weights,
    effort: &mut Effort,
) -> Option<i32> {
    if board.wins() != 0 {
        return Some(WIN - (board.plies() as i32 + 1));
    }
    if board.safe() == 0 {
        return Some(lost(board));
    }
    let mut best = -WIN;
    for index in 0..moves.len() {
        let score = -search(
            board.after(moves[index]),
            depth - 1,
            -WIN,
            -best,
            weights,
            effort,
        )?;
        if score > best {
            best = score;
            moves[..=index].rotate_right(1);
        }
    }
    Some(best)
}

/// The score of a side whose every move lets the opponent win.
fn lost(board: Board) -> i32 {
    board.plies() as i32 + 2 - WIN
}

/// Negamax over safe moves alone, so the side to move never has a win at once.
fn search(
    board: Board,
    depth: u32,
    mut alpha: i32,
    beta: i32,
    weights: &Weights,
    effort: &mut Effort,
) -> Option<i32> {
    effort.spend()?;
    if board.plies() == LAST_PLY {
        return Some(0);
    }
    let safe = board.safe();
    if safe == 0 {
        return Some(lost(board));
    }
    if board.plies() >= LAST_PLY - 2 {
        return Some(0);
    }
    if depth == 0 {
        return Some(evaluate(board, weights));
    }
    let (mut moves, mut count) = ([(0, 0); 7], 0);
    for cell in centre_first(safe) {
        moves[count] = (cell, board.after(cell).other_threats().count_ones());
        count += 1;
    }
    moves[..count].sort_by_key(|&(_, threats)| Reverse(threats));
    for &(cell, _) in &moves[..count] {
        alpha = alpha.max(-search(
            board.after(cell),
            depth - 1,
            -beta,
            -alpha,
            weights,
            effort,
        )?);
        if alpha >= beta {
            break;
        }
    }
    Some(alpha)
}

/// The standing of the side to move.
fn evaluate(board: Board, weights: &Weights) -> i32 {
    // As the board fills, red is left the odd rows and yellow the even ones.
    const ODD_ROWS: u64 = bits::BOTTOM * 0b01_0101;
    let own_rows = ODD_ROWS << (board.plies() % 2);
    let lead = worth(board.own, board.own_threats(), own_rows, weights)
        - worth(board.other, board.other_threats(), !own_rows, weights);
    lead.clamp(-HIGHEST_EVALUATION, HIGHEST_EVALUATION)
}

fn worth(discs: u64, threats: u64, good_rows: u64, weights: &Weights) -> i32 {
    const MIDDLE_ROWS: u64 = bits::BOTTOM * 0b01_1110;
    /// The columns that are at least `from_edge` away from both edges.
    const fn inner(from_edge: u32) -> u64 {
        bits::BOARD & (bits::BOARD << (7 * from_edge)) & (bits::BOARD >> (7 * from_edge))
    }
    let terms = [
        threats,
        threats & good_rows,
        discs & inner(3),
        discs & inner(2),
        discs & inner(1) & MIDDLE_ROWS,
    ];
    terms
        .into_iter()
        .zip(weights)
        .map(|(cells, weight)| cells.count_ones() as i32 * weight)
        .sum()
}
