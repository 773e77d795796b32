//! Who meets whom in the next round of a Swiss.
//!
//! In an odd field the bye is one more player, so that no engine has it twice.

use super::matching::perfect;
use crate::standings::contest::swiss::Line;

/// Pairs of players, the lower first.
type Round = Vec<(usize, usize)>;

/// The first of the `left` rounds that are still to come, without its bye. `table` has the leader first.
pub fn next_round(table: &[Line], left: usize) -> Round {
    if left == 0 {
        return Round::new();
    }
    let bye = table.len();
    let mut met = Met::nobody(bye.next_multiple_of(2));
    for line in table {
        let opponents = line.opponents.iter();
        met.add(opponents.map(|other| (line.engine, other.unwrap_or(bye))));
    }
    // Until each has met half of the others, a round can always be paired (Dirac, 1952).
    let is_safe = table[0].opponents.len() + left <= met.players() / 2;
    let leaves_a_way = |round: &Round| is_safe || met.after(round).way_through(left - 1).is_some();
    let round = nearest(table, &met)
        .filter(leaves_a_way)
        .or_else(|| met.way_through(left));
    round
        .into_iter()
        .flatten()
        .filter(|&(_, b)| b != bye)
        .collect()
}

/// The bye goes to the lowest engine that can have it. Then each engine, from the top, gets the
/// best opponent that leaves the rest a way to be paired.
fn nearest(table: &[Line], met: &Met) -> Option<Round> {
    let mut free: Vec<_> = table.iter().collect();
    let mut round = Round::new();
    let mut pair = |player: usize, free: &mut Vec<&Line>, choices: Vec<usize>| {
        let place = choices.into_iter().find(|&place| {
            let rest = |at: usize| free[at + usize::from(at >= place)].engine;
            met.allows(player, free[place].engine)
                && perfect(free.len() - 1, |a, b| met.allows(rest(a), rest(b))).is_some()
        })?;
        let other = free.remove(place).engine;
        round.push((player.min(other), player.max(other)));
        Some(())
    };
    if table.len() % 2 == 1 {
        pair(table.len(), &mut free, (0..table.len()).rev().collect())?;
    }
    while !free.is_empty() {
        let top = free.remove(0);
        // Among those with equal points the upper half meets the lower, so the best meet last.
        let equals = free.partition_point(|line| line.half_points == top.half_points);
        let middle = equals.saturating_sub(1) / 2;
        let choices = (middle..equals)
            .chain((0..middle).rev())
            .chain(equals..free.len());
        pair(top.engine, &mut free, choices.collect())?;
    }
    Some(round)
}

/// Which players have met.
#[derive(Clone)]
struct Met(Vec<Vec<bool>>);

impl Met {
    fn nobody(players: usize) -> Self {
        Self(vec![vec![false; players]; players])
    }

    fn players(&self) -> usize {
        self.0.len()
    }

    fn allows(&self, a: usize, b: usize) -> bool {
        !self.0[a][b]
    }

    fn add(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        for (a, b) in pairs {
            (self.0[a][b], self.0[b][a]) = (true, true);
        }
    }

    fn after(&self, round: &Round) -> Self {
        let mut later = self.clone();
        later.add(round.iter().copied());
        later
    }

    /// The first of so many `rounds` without a rematch, if such are found. Once that one is played
    /// the rest are found again, and at the start a round robin has them all: so no Swiss gets stuck.
    fn way_through(&self, rounds: usize) -> Option<Round> {
        self.one_by_one(rounds).or_else(|| {
            let unplayed = |round: &Round| round.iter().all(|&(a, b)| self.allows(a, b));
            let mut unplayed = round_robin(self.players()).filter(unplayed);
            unplayed.next().filter(|_| unplayed.count() + 1 >= rounds)
        })
    }

    fn one_by_one(&self, rounds: usize) -> Option<Round> {
        let (mut later, mut first) = (self.clone(), None);
        for _ in 0..rounds {
            let round = perfect(self.players(), |a, b| later.allows(a, b))?;
            later.add(round.iter().copied());
            first.get_or_insert(round);
        }
        Some(first.unwrap_or_default())
    }
}

/// By the circle method, for an even number of players.
fn round_robin(players: usize) -> impl Iterator<Item = Round> {
    let last = players - 1;
    (0..last).map(move |round| {
        let around =
            (1..players / 2).map(|step| ((round + step) % last, (round + last - step) % last));
        around
            .map(|(a, b)| (a.min(b), a.max(b)))
            .chain([(round, last)])
            .collect()
    })
}
