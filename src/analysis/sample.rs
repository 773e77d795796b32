//! Distinct positions from seeded random games.

use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::game::shape::{Shape, Standard};
use crate::game::tactics::{Board, pick};
use crate::game::{CELLS, History};
use crate::util::random::Random;
use crate::util::text::{count, thousands};

/// The unfinished positions of so many discs, mirror images counted once.
const DISTINCT: [u64; 13] = [
    1, 4, 25, 121, 568, 2_144, 8_231, 27_109, 91_295, 269_531, 809_464, 2_148_087, 5_832_236,
];
/// The limit for each greater number of discs, all of which have more positions than this.
const MOST: u64 = 10_000_000;
/// After so many repeats in a row, what is left may lie where sensible play never goes.
const PATIENCE: u32 = 20;
/// Keeps these games apart from those of the bundled suite, whatever the seed.
const STREAM: u64 = u64::from_be_bytes(*b"position");

/// It takes the numbers of discs in turn, so a longer sample starts with the shorter one.
pub struct Sample {
    /// Each number of discs with the positions that it has left.
    turns: VecDeque<(usize, u64)>,
    wanted: u64,
    seen: HashSet<u128>,
    random: Random,
}

/// Reads `12..20`, or `12` alone.
pub fn parse_discs(text: &str) -> Result<RangeInclusive<usize>, String> {
    let ends = text.split_once("..").or_else(|| text.split_once('-'));
    let (low, high) = ends.unwrap_or((text, text));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low), Ok(high)) if low <= high && high < CELLS => Ok(low..=high),
        _ => Err(format!(
            "write the fewest and the most, from 0 to {}, as in 12..20",
            CELLS - 1
        )),
    }
}

impl Sample {
    pub fn new(wanted: u64, discs: RangeInclusive<usize>, seed: u64) -> Result<Self> {
        let supply = |discs| (discs, DISTINCT.get(discs).copied().unwrap_or(MOST));
        let turns: VecDeque<_> = discs.clone().map(supply).collect();
        let all: u64 = turns.iter().map(|(_, positions)| positions).sum();
        if wanted > all {
            let range = match discs.clone().into_inner() {
                (low, high) if low == high => count(low as u64, "disc"),
                (low, high) => format!("{low} to {high} discs"),
            };
            let cause = match *discs.end() < DISTINCT.len() {
                true => format!(
                    "with {range} there are only {}, mirror images counted once",
                    count(all, "unfinished position")
                ),
                false => format!(
                    "the limit for {range} is {}: {} for each number of discs",
                    count(all, "position"),
                    thousands(MOST)
                ),
            };
            return Err(Error::new(cause)
                .at_argument("--discs")
                .remedy("ask for fewer, or widen the range"));
        }
        Ok(Self {
            turns,
            wanted,
            seen: HashSet::new(),
            random: Random::new(&[STREAM, seed]),
        })
    }

    /// The last move is any, so that some positions hold a win at once. `None` if the game ends.
    fn game(&mut self, discs: usize, is_sensible: bool) -> Option<History> {
        let mut moves = History::default();
        while moves.len() < discs {
            let board = Board::new(Standard, moves.position());
            let cells = match is_sensible && moves.len() + 1 < discs {
                true => board.sensible(),
                false => board.playable(),
            };
            let column = Standard.column_of(pick(cells, &mut self.random));
            moves.push(column).ok()?;
        }
        moves.position().end().is_none().then_some(moves)
    }
}

impl Iterator for Sample {
    type Item = History;

    fn next(&mut self) -> Option<History> {
        self.wanted = self.wanted.checked_sub(1)?;
        let (discs, left) = self.turns.pop_front()?;
        self.turns.extend((left > 1).then(|| (discs, left - 1)));
        let mut repeats = 0;
        loop {
            if let Some(moves) = self.game(discs, repeats < PATIENCE) {
                if self.seen.insert(moves.position().folded_key()) {
                    return Some(moves);
                }
                repeats = PATIENCE.min(repeats + 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, each_distinct};

    #[test]
    fn the_counts_are_those_of_a_full_walk() {
        for (discs, &expected) in DISTINCT.iter().enumerate().take(8) {
            let mut found = 0;
            each_distinct(Rules::STANDARD, discs, |_| found += 1);
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn a_range_can_be_used_up_and_no_further() {
        let all = DISTINCT[..=5].iter().sum();
        let sample = Sample::new(all, 0..=5, 0).unwrap();
        let keys: HashSet<_> = sample.map(|moves| moves.position().folded_key()).collect();
        assert_eq!(keys.len() as u64, all);
        assert!(Sample::new(all + 1, 0..=5, 0).is_err());
    }

    #[test]
    fn ranges_read_as_people_type_them() {
        for text in ["12..20", "12-20", " 12 .. 20"] {
            assert_eq!(parse_discs(text), Ok(12..=20));
        }
        assert_eq!(parse_discs("41"), Ok(41..=41));
        for text in ["", "42", "20..12", "-3", "1.5", "1..", "1...3"] {
            assert!(parse_discs(text).is_err(), "{text}");
        }
    }
}
