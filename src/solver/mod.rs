//! The exact value of any position.

mod cache;
mod choose;
pub mod deep_table;
mod follow_up;
mod line;
mod node;
pub mod opening_table;
mod order;
mod parallel;
mod reprove;
mod score;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytesize::ByteSize;

use self::cache::Cache;
use self::deep_table::DeepTable;
use self::node::Node;
use self::order::CellHistory;
pub use self::reprove::reprove;
pub use self::score::{Bounds, Score, Value};
pub use self::search::Stopped;
use self::search::{Kernel, Search};
pub use self::table::tabulate;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Column, End, Grid, History};

/// The size of the hash table unless the user says otherwise.
pub const DEFAULT_MEMORY: ByteSize = ByteSize::mib(64);
/// Each solver's own table for late positions, which is to fit a core's second-level cache.
const LATE_MEMORY: ByteSize = ByteSize::kib(512);

/// Solves standard positions, remembering what it proved. Every score is for the side to move.
pub struct Solver {
    early: Arc<Cache>,
    late: Cache,
    kernel: Kernel,
    history: CellHistory,
    adapts: bool,
    uses_opening_table: bool,
    uses_deep_table: bool,
    nodes: u64,
}

impl Solver {
    /// A solver that never uses more than `memory` and half a mebibyte.
    pub fn new(memory: ByteSize) -> Result<Self> {
        Ok(Self {
            early: Arc::new(allocate(memory)?),
            late: allocate(LATE_MEMORY)?,
            kernel: Kernel::available()[0],
            history: CellHistory::NONE,
            adapts: true,
            uses_opening_table: true,
            uses_deep_table: true,
            nodes: 0,
        })
    }

    /// A solver for another thread, which shares this one's hash table.
    fn fork(&self) -> Result<Self> {
        Ok(Self {
            early: Arc::clone(&self.early),
            late: allocate(LATE_MEMORY)?,
            history: CellHistory::NONE,
            nodes: 0,
            ..*self
        })
    }

    /// A solver for the same hash table, which searches even the positions that the built-in
    /// tables have.
    pub fn without_tables(&self) -> Result<Self> {
        Ok(Self {
            uses_opening_table: false,
            uses_deep_table: false,
            ..self.fork()?
        })
    }

    /// A slower solver that searches the same nodes in every release. Stored runs rely on that,
    /// since under a node limit the nodes decide the move.
    pub fn unchanging(memory: ByteSize) -> Result<Self> {
        Ok(Self {
            adapts: false,
            uses_deep_table: false,
            ..Self::new(memory)?
        })
    }

    /// Uses the search compiled for `avx512`, `avx2` or `portable`, if this processor can run it.
    fn with_kernel(self, name: &str) -> Option<Self> {
        let kernel = Kernel::available()
            .into_iter()
            .find(|kernel| kernel.name == name)?;
        Some(Self { kernel, ..self })
    }

    /// The positions searched so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn score(&mut self, position: &Grid) -> Score {
        self.score_within(position, Bounds::ANY)
    }

    /// The score, where the caller already knows something about it.
    pub fn score_within(&mut self, position: &Grid, known: Bounds) -> Score {
        let mut bounds = known.and(self.at_a_glance(position));
        while let Some(threshold) = bounds.next_test() {
            bounds = bounds.and(self.test_to_the_end(position, threshold));
        }
        bounds.low
    }

    /// The score that each column leads to for the side that plays it; `None` where it is illegal.
    pub fn columns(&mut self, position: &Grid) -> [Option<Score>; 7] {
        Column::ALL.map(|column| Some(-self.score(&position.after(column).ok()?)))
    }

    /// Whether playing `column` secures `value`, which is quicker to learn than its score.
    pub fn secures(&mut self, position: &Grid, column: Column, value: Value) -> bool {
        position.after(column).is_ok_and(|next| {
            let reply = self.test_to_the_end(&next, Score(1 - value.floor().0));
            -reply.high >= value.floor()
        })
    }

    /// Bounds that tell whether the score reaches `threshold`.
    ///
    /// `stop` is asked every few microseconds, with [`Self::nodes`], whether to give up. What was
    /// proved until then is kept.
    pub fn test(
        &mut self,
        position: &Grid,
        threshold: Score,
        stop: &dyn Fn(u64) -> bool,
    ) -> Result<Bounds, Stopped> {
        let known = self.at_a_glance(position);
        if known.low >= threshold || known.high < threshold {
            return Ok(known);
        }
        let node = Node::of(position);
        Ok(known.and(self.search(&node, threshold, stop)?))
    }

    /// As [`Self::test`], with no look at what the tables say of `node` itself.
    fn search(
        &mut self,
        node: &Node,
        threshold: Score,
        stop: &dyn Fn(u64) -> bool,
    ) -> Result<Bounds, Stopped> {
        let mut search = Search {
            kernel: self.kernel,
            early: self.early.buckets(),
            late: self.late.buckets(),
            history: &mut self.history,
            adapts: self.adapts,
            uses_deep_table: self.uses_deep_table,
            nodes: self.nodes,
            stop,
        };
        let bound = search.bound(node, threshold.0.into());
        self.nodes = search.nodes;
        let bound = Score(bound? as i8);
        Ok(if bound >= threshold {
            Bounds::at_least(bound)
        } else {
            -Bounds::at_least(-bound)
        })
    }

    fn test_to_the_end(&mut self, position: &Grid, threshold: Score) -> Bounds {
        self.test(position, threshold, &|_| false)
            .expect("nothing stops this search")
    }

    /// What is known without a search.
    pub fn at_a_glance(&self, position: &Grid) -> Bounds {
        let (plies, node) = (position.plies(), Node::of(position));
        let score = match position.end() {
            Some(End::Four { .. }) => -Score::win_at(plies - 1),
            Some(End::Full) => Score::DRAW,
            None if position.wins(position.to_move()) != 0 => Score::win_at(plies),
            None if node.moves == 0 => -Score::win_at(plies + 1),
            None => match opening_table::score(position).filter(|_| self.uses_opening_table) {
                Some(score) => score,
                None => {
                    let possible = Bounds {
                        low: -Score::win_at(plies + 3),
                        high: Score::win_at(plies + 2),
                    };
                    return possible.and(self.in_deep_table(position).unwrap_or(possible));
                }
            },
        };
        Bounds::exactly(score)
    }

    fn in_deep_table(&self, position: &Grid) -> Option<Bounds> {
        let may_have = self.uses_deep_table && position.plies() <= deep_table::PLIES;
        may_have.then(|| DeepTable::built_in().get(position.key() as u64))?
    }
}

fn allocate(memory: ByteSize) -> Result<Cache> {
    Cache::new(memory.0.try_into().unwrap_or(usize::MAX)).map_err(|error| {
        Error::new(format!(
            "cannot get {memory} of memory for the solver: {error}"
        ))
        .remedy("ask for less with `--memory`")
        .of_kind(ErrorKind::System)
    })
}

/// Reads the size of a hash table, as a user types it.
pub fn parse_memory(text: &str) -> Result<ByteSize, &'static str> {
    // A bare number would be bytes, which is never what was meant.
    let size = text.parse().ok().filter(|&size| size >= ByteSize::mb(1));
    size.ok_or("write a size of at least 1MB with its unit, as in 256MB or 4GiB")
}

/// For `benches/solver.rs` alone, and no part of the library's interface: a function from a move
/// list to its score that uses no built-in table. `None` if this processor cannot run `kernel`.
#[doc(hidden)]
pub fn solver_for_benchmark(kernel: &str) -> Option<impl FnMut(&str) -> Option<i8> + use<>> {
    let solver = Solver::new(DEFAULT_MEMORY).ok()?;
    let mut solver = solver.without_tables().ok()?.with_kernel(kernel)?;
    Some(move |moves: &str| {
        Some(
            solver
                .score(moves.parse::<History>().ok()?.position())
                .get(),
        )
    })
}
