//! Every position of a given length.

use rustc_hash::FxHashSet;

use super::{History, Rules};

/// Visits one move list for each unfinished position of `plies` discs, mirror images folded. No
/// list has a steal.
///
/// The walk is depth first from the centre outward, so that neighbours come together. Books are
/// made from it, and stored runs rely on their order: it must never change.
pub fn each_distinct(rules: Rules, plies: usize, mut visit: impl FnMut(&History)) {
    let mut seen = FxHashSet::default();
    let mut stack = vec![History::new(rules)];
    while let Some(moves) = stack.pop() {
        if moves.position().end().is_some() || !seen.insert(moves.position().folded_key()) {
            continue;
        }
        if moves.len() == plies {
            visit(&moves);
        } else {
            let columns = rules.centre_first().rev();
            stack.extend(columns.filter_map(|column| moves.then(column).ok()));
        }
    }
}
