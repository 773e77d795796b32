//! Which of an entry's losses its page carries: the first against each opponent, then the second,
//! and so on, and likewise for each kind of forfeit. The order in which games come does not matter.

use std::collections::BTreeMap;

use crate::analysis::GradedGame;
use crate::analysis::replays::Replay;
use crate::game::Side;
use crate::standings::RatedGame;
use crate::util::digest;

const ON_THE_BOARD: usize = 50;
const FORFEITS: usize = 20;

/// A game's number, and a digest of its run.
type Key = (u64, u64);

#[derive(Default)]
pub struct Losses {
    seen: u64,
    by_opponent: Groups,
    by_fault: Groups,
}

type Groups = BTreeMap<u64, BTreeMap<Key, Replay>>;

impl Losses {
    pub fn add(&mut self, game: &RatedGame, loser: Side, graded: Option<GradedGame>) {
        self.seen += 1;
        let Some(mut replay) = Replay::new(game, self.seen, graded) else {
            return;
        };
        replay.forget_reports_of(!loser);
        let key = (replay.number, digest::short(&replay.run_id));
        let (groups, group, most) = match game.fault {
            Some(fault) => (&mut self.by_fault, digest::short(fault), FORFEITS),
            None => (
                &mut self.by_opponent,
                digest::short(game.players[!loser]),
                ON_THE_BOARD,
            ),
        };
        replay.for_forfeit = game.fault.is_some();
        groups.entry(group).or_default().insert(key, replay);
        if groups.values().map(BTreeMap::len).sum::<usize>() > most {
            // The largest group loses its last game.
            let size = |games: &&mut BTreeMap<Key, _>| (games.len(), games.keys().last().copied());
            groups.values_mut().max_by_key(size).map(BTreeMap::pop_last);
            groups.retain(|_, games| !games.is_empty());
        }
    }

    pub fn finish(self) -> Vec<Replay> {
        let groups = [self.by_opponent, self.by_fault].into_iter();
        let games: BTreeMap<_, _> = groups.flat_map(|it| it.into_values().flatten()).collect();
        games.into_values().collect()
    }
}
