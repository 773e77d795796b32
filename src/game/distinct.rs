//! Every position of a given length.

use std::collections::HashSet;

use super::Moves;
use super::moves::{MoveList, Playable};

/// Visits one move list for each unfinished standard position of `plies` discs, mirror images folded.
pub fn each_distinct(plies: usize, visit: impl FnMut(&Moves)) {
    each_distinct_after(Moves::default(), plies, visit);
}

/// The same for the games that go on from `start`, with no steal.
///
/// The walk is depth first from the centre outward, so that neighbours come together. Books are
/// made from it, and stored runs rely on their order: it must never change.
pub fn each_distinct_after<B: Playable, const N: usize>(
    start: MoveList<B, N>,
    plies: usize,
    mut visit: impl FnMut(&MoveList<B, N>),
) {
    let mut seen = HashSet::new();
    let mut stack = vec![start];
    while let Some(moves) = stack.pop() {
        if !moves
            .position()
            .open_key()
            .is_some_and(|key| seen.insert(key))
        {
            continue;
        }
        if moves.len() == plies {
            visit(&moves);
        } else {
            let columns = moves.rules().centre_first().rev();
            stack.extend(columns.filter_map(|column| moves.then(column).ok()));
        }
    }
}
