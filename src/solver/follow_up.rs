//! Scores that need no search, because always answering in the opponent's column secures them.
//!
//! This extends the claimeven, baseinverse and odd-threat rules of Victor Allis's thesis, "A
//! Knowledge-based Approach of Connect-Four" (1988). The empty cells of each column are paired, the
//! lower going to the opponent and the upper to the follower. The follower thus gets the even rows,
//! except in columns where it has a threat on an odd row: there it takes the odd rows, and the
//! column never fills. A playable cell left over at the bottom is answered with another such cell,
//! which works out if the odd columns are even in number for yellow, and odd in number for red.

use super::node::{Move, lines, without_lowest};
use crate::game::bits::{BOARD, BOTTOM, fours};

pub const ODD_ROWS: u64 = BOTTOM * 0b01_0101;
pub const EVEN_ROWS: u64 = BOTTOM * 0b10_1010;
/// The spare bit above each column.
const GUARDS: u64 = BOTTOM << 6;

/// The board as it fills if the side that has just moved follows up from now on.
pub struct FollowUp {
    /// Every cell that the opponent has or might get.
    theirs: u64,
    /// The cells that the follower has or is sure to get.
    ours: u64,
    /// The follower's threats that it will get, and the cells above them.
    closed: u64,
    /// Whether the cells pair off. If not, the follower is only sure to stop vertical lines.
    paired: bool,
}

impl FollowUp {
    #[inline(always)]
    pub fn after(played: &Move, by_red: bool) -> Self {
        let (empty, playable) = (played.empty(), played.playable());
        let threats = played.threats & !playable;
        let odd_threats = threats & ODD_ROWS & !and_above(threats & EVEN_ROWS);
        let guards = odd_threats.wrapping_add(BOARD) & GUARDS;
        let one_too_many = u64::from(guards.count_ones()) & 1 != u64::from(by_red);
        let paired = !(by_red & (guards == 0));
        let guards = if one_too_many {
            without_lowest(guards)
        } else {
            guards
        };
        let odd_columns = guards.wrapping_sub(guards >> 6);
        let claimed = if paired {
            (EVEN_ROWS ^ odd_columns) & empty & !playable
        } else {
            0
        };
        let closed = and_above(threats & claimed);
        Self {
            theirs: played.opponent() | (empty & !claimed & !closed),
            ours: played.own | claimed,
            closed,
            paired,
        }
    }

    /// The lines that the opponent could still complete, not counting vertical ones.
    #[inline(always)]
    pub fn lines_left(&self) -> u64 {
        let count = |step| u64::from(lines(self.theirs, step).count_ones());
        count(6) + count(7) + count(8)
    }

    /// The score that the follower is sure of, given that no lines are left, unless a vertical one is.
    #[inline(always)]
    pub fn secured(&self, played: &Move, by_red: bool) -> Option<i32> {
        if self.paired && lines(self.theirs, 1) != 0 {
            return None;
        }
        // The opponent must in the end play under a threat, and these cells are then still empty.
        let by_threat = ((self.closed | self.closed >> 1) & BOARD).count_ones() / 2;
        // The opponent can put off any other four by keeping one column short of it.
        let mut by_four = 0;
        if !by_red && fours(self.ours) != 0 {
            let within =
                |rows: u64| u32::from(fours(self.ours & (played.own | (BOTTOM * rows))) != 0);
            by_four = 1 + within(0b1111) + within(0b11);
        }
        Some(by_threat.max(by_four) as i32)
    }
}

/// In each column, the lowest of `cells` and everything above it.
#[inline(always)]
fn and_above(cells: u64) -> u64 {
    let guarded = cells | GUARDS;
    (cells | !(guarded ^ guarded.wrapping_sub(BOTTOM))) & BOARD
}
