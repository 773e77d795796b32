//! Draw rates, with intervals that allow for the games that share an opening.

use super::pairs::Sorted;
use crate::game::Side;
use crate::stats::{ClusteredCount, Proportion};

/// The draw rate of all the games, and that of each engine.
pub fn rates(engines: usize, sorted: &Sorted) -> (Proportion, Vec<Proportion>) {
    let mut all = ClusteredCount::default();
    let mut each = vec![ClusteredCount::default(); engines];
    sorted.each_cluster(|cluster| {
        for games in cluster {
            all.add(games.games(), games.draws());
            for side in Side::BOTH {
                each[games.players[side]].add(games.games(), games.draws());
            }
        }
        all.end_cluster();
        for games in cluster {
            for side in Side::BOTH {
                each[games.players[side]].end_cluster();
            }
        }
    });
    (
        all.proportion(),
        each.iter().map(ClusteredCount::proportion).collect(),
    )
}
