//! The two bots that do not search.

use super::board::{Board, centrality, centre_first, column_of, pick};
use super::{Answer, Bot, luck};
use crate::engine::protocol::Request;

/// `random`.
pub struct Uniform;

impl Bot for Uniform {
    fn choose(&mut self, request: &Request) -> Answer {
        let moves = request.moves.position().playable();
        column_of(pick(moves, &mut luck(request))).into()
    }
}

/// `greedy`.
pub struct Greedy;

impl Bot for Greedy {
    fn choose(&mut self, request: &Request) -> Answer {
        let moves = Board::from(request.moves.position()).sensible();
        let best = centre_first(moves).map(centrality).next();
        let nearest = centre_first(moves).filter(|&cell| Some(centrality(cell)) == best);
        column_of(pick(nearest.sum(), &mut luck(request))).into()
    }
}
