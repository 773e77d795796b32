//! The search: negamax with a null window, over the moves that do not lose at once.

use std::hint::select_unpredictable;

use super::cache::{Buckets, Hash, NO_BOUND};
use super::deep_table::{self, DeepTable};
use super::follow_up::FollowUp;
use super::node::{Lanes, Move, Node, lines, without_lowest};
use super::order::{CellHistory, Weights};
use crate::game::bits::{BOARD, mirrored};

/// From this ply on, a position is cheaper to search again than to fetch from main memory.
const LATE_PLY: i32 = 24;
/// From this ply on, a search hardly ever meets a position's mirror image.
const MIRROR_PLY: i32 = 20;
/// Nodes between two looks at the stop condition: some 25 µs.
const POLL_NODES: u64 = 256;
/// Nodes after which the late positions that were dear to prove are unlikely to come up again.
const STALE_NODES: u64 = 1 << 16;

/// The search was told to stop before it had an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stopped;

type Expand = unsafe fn(&mut Search<'_>, &Node, i32) -> Result<i32, Stopped>;

/// The search compiled for one instruction set, which this processor is known to have.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    expand: Expand,
}

impl Kernel {
    /// Those that run here, the fastest first.
    #[cfg_attr(not(target_arch = "x86_64"), allow(clippy::vec_init_then_push))]
    pub fn available() -> Vec<Self> {
        let mut kernels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! kernel {
                ($name:literal: $($feature:tt),+) => {{
                    $(#[target_feature(enable = $feature)])+
                    fn expand(search: &mut Search<'_>, node: &Node, beta: i32) -> Result<i32, Stopped> {
                        search.expand(node, beta)
                    }
                    if $(is_x86_feature_detected!($feature))&&+ {
                        kernels.push(Self { name: $name, expand });
                    }
                }};
            }
            kernel!("avx512": "avx512f", "avx512vl", "avx512dq", "avx512bw", "avx512vpopcntdq", "bmi1", "bmi2", "lzcnt", "popcnt");
            kernel!("avx2": "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
        }
        kernels.push(Self {
            name: "portable",
            expand: |search, node, beta| search.expand(node, beta),
        });
        kernels
    }
}

/// One search in progress.
pub struct Search<'a> {
    pub kernel: Kernel,
    pub early: Buckets<'a>,
    pub late: Buckets<'a>,
    pub history: &'a mut CellHistory,
    /// Whether to keep a history, and to let old entries of `late` go.
    pub adapts: bool,
    pub uses_deep_table: bool,
    pub nodes: u64,
    /// Is given `nodes`.
    pub stop: &'a dyn Fn(u64) -> bool,
}

/// What each move of a node leads to.
#[derive(Default)]
struct Children {
    cells: Lanes<u64>,
    threats: Lanes<u64>,
    replies: Lanes<u64>,
}

impl Children {
    #[inline(always)]
    fn played(&self, node: &Node, lane: usize) -> Move {
        Move {
            cell: self.cells[lane],
            own: node.own | self.cells[lane],
            occupied: node.occupied | self.cells[lane],
            threats: self.threats[lane],
        }
    }
}

impl Search<'_> {
    /// A lower bound on the score if that is `beta` or more, and otherwise an upper bound below
    /// `beta`. The node has a move that does not lose at once.
    #[inline(always)]
    pub fn bound(&mut self, node: &Node, beta: i32) -> Result<i32, Stopped> {
        // SAFETY: `Kernel::available` offers only what the processor can run.
        unsafe { (self.kernel.expand)(self, node, beta) }
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, beta: i32) -> Result<i32, Stopped> {
        if node.plies >= 40 {
            return Ok(0);
        }
        // Each side needs two more moves to win.
        let (worst, best) = (-((40 - node.plies) / 2), (41 - node.plies) / 2);
        if worst >= beta {
            return Ok(worst);
        }
        if best < beta {
            return Ok(best);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_NODES) {
            self.poll()?;
        }

        let mut children = Children::default();
        let (mut open, mut unanswerable) = (0, 0);
        for lane in 0..8 {
            let played = node.play(lane);
            children.cells[lane] = played.cell;
            children.threats[lane] = played.threats;
            children.replies[lane] = played.replies();
            open |= u64::from(played.cell != 0) << lane;
            unanswerable |= if played.replies() == 0 {
                played.cell
            } else {
                0
            };
        }
        if unanswerable != 0 {
            return Ok(best);
        }
        if best - 1 < beta {
            return Ok(best - 1);
        }
        let room = BOARD & !node.opponent();
        if beta > 0 && lines(room, 6) | lines(room, 7) | lines(room, 8) == 0 {
            return Ok(0);
        }
        self.try_moves(node, &children, open, beta)
    }

    #[cold]
    fn poll(&self) -> Result<(), Stopped> {
        if self.adapts && self.nodes.is_multiple_of(STALE_NODES) {
            self.late.forget_work();
        }
        if (self.stop)(self.nodes) {
            return Err(Stopped);
        }
        Ok(())
    }

    /// Copies what the deep table knows of each child to the cache.
    #[cold]
    fn consult_table(&self, node: &Node, hashes: &Lanes<Hash>, open: u64) {
        for lane in each(open) {
            let key = node.opponent() + node.play(lane).occupied;
            if let Some(bounds) = DeepTable::built_in().get(key) {
                let bounds = (bounds.low.get().into(), bounds.high.get().into());
                self.early.put(hashes[lane], bounds, 0);
            }
        }
    }

    /// Looks for a move that reaches `beta`: by rule, then in the cache, and only then by search.
    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &Node,
        children: &Children,
        open: u64,
        beta: i32,
    ) -> Result<i32, Stopped> {
        let cache = if node.plies + 1 < LATE_PLY {
            self.early
        } else {
            self.late
        };
        let mut hashes = Lanes::<Hash>::default();
        for (lane, hash) in hashes.iter_mut().enumerate() {
            let key = node.opponent() + (node.occupied | children.cells[lane]);
            *hash = Hash::of(if node.plies < MIRROR_PLY {
                key.min(mirrored(key))
            } else {
                key
            });
        }
        for lane in each(open) {
            cache.prefetch(hashes[lane]);
        }

        let red = node.plies % 2 == 0;
        let weights = Weights::of(red);
        let mut promise = Lanes::<i64>::default();
        let mut safe = 0;
        for (lane, promise) in promise.iter_mut().enumerate() {
            let played = children.played(node, lane);
            let lines_left = FollowUp::after(&played, red).lines_left();
            safe |= u64::from(lines_left == 0) << lane;
            *promise = weights.board(node, &played, lines_left);
        }
        for lane in each(safe & open) {
            let played = children.played(node, lane);
            match FollowUp::after(&played, red).secured(&played, red) {
                Some(score) if score >= beta => return Ok(score),
                _ => {}
            }
        }

        if node.plies < deep_table::PLIES as i32 && self.uses_deep_table {
            self.consult_table(node, &hashes, open);
        }

        // A rank is positive while its move waits to be tried, and ends in the move's lane.
        let mut ranks = Lanes::<u32>::default();
        let (mut proved, mut best) = (-NO_BOUND, -NO_BOUND);
        for lane in each(open) {
            let (low, high) = cache.get(hashes[lane]);
            let refuted = -low < beta;
            let cell = children.cells[lane];
            let rank = (1 << 20) + promise[lane] + weights.cell(cell) + self.history.of(red, cell);
            proved = proved.max(-high);
            best = best.max(select_unpredictable(refuted, -low, -NO_BOUND));
            ranks[lane] = select_unpredictable(refuted, 0, (rank as u32) << 3 | lane as u32);
        }
        if proved >= beta {
            return Ok(proved);
        }

        let mut failed = 0;
        while let Some(rank @ 1..) = ranks.into_iter().max() {
            let lane = rank as usize % 8;
            ranks[lane] = 0;
            let child = Node {
                own: node.opponent(),
                occupied: node.occupied | children.cells[lane],
                dangers: children.threats[lane],
                moves: children.replies[lane],
                last_move: children.cells[lane],
                plies: node.plies + 1,
            };
            let start = self.nodes;
            let score = -self.bound(&child, 1 - beta)?;
            let work = self.nodes - start;
            if score >= beta {
                if failed != 0 && self.adapts {
                    self.history.learn(red, child.last_move, failed, work);
                }
                cache.put(hashes[lane], (-NO_BOUND, -score), work);
                return Ok(score);
            }
            cache.put(hashes[lane], (-score, NO_BOUND), work);
            failed |= child.last_move;
            best = best.max(score);
        }
        Ok(best)
    }
}

/// The lanes whose bits are set.
#[inline(always)]
fn each(mut lanes: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then_some(lanes.trailing_zeros() as usize % 8);
        lanes = without_lowest(lanes);
        lane
    })
}
