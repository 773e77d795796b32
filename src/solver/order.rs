//! Which move to try first. The order changes the time that a search takes, never its result.

use super::follow_up::{EVEN_ROWS, FollowUp, ODD_ROWS};
use super::node::{Move, Node, lines, without_lowest};

/// What each feature of a move is worth to one side. The numbers were tuned by simultaneous
/// perturbation to search the fewest nodes in random positions of 12 to 16 plies.
pub struct Weights {
    odd_threat: i32,
    even_threat: i32,
    any_threat: i32,
    forces: i32,
    reply: i32,
    stacks_threats: i32,
    spoils_threat: i32,
    open_pair: i32,
    vertical_pair: i32,
    line_left: i32,
    follows_up: i32,
    /// By bit of the board.
    cells: [i8; 64],
}

const RED: Weights = Weights {
    odd_threat: 88,
    even_threat: 65,
    any_threat: 63,
    forces: 35,
    reply: -45,
    stacks_threats: 82,
    spoils_threat: -81,
    open_pair: 43,
    vertical_pair: 48,
    line_left: -23,
    follows_up: 31,
    cells: symmetric([
        [11, -44, -46, -16, -60, -27],
        [44, 0, -11, -15, -30, -4],
        [58, -5, -6, -7, -22, -6],
        [48, 11, 11, 4, -3, 8],
    ]),
};

const YELLOW: Weights = Weights {
    odd_threat: 57,
    even_threat: 79,
    any_threat: 35,
    forces: -36,
    reply: -48,
    stacks_threats: 36,
    spoils_threat: -46,
    open_pair: 42,
    vertical_pair: 56,
    line_left: -45,
    follows_up: 24,
    cells: symmetric([
        [13, -18, -32, 18, 2, 36],
        [15, -40, -21, 25, -15, 13],
        [43, -5, 0, 20, -18, 17],
        [63, 56, 17, 57, 36, 40],
    ]),
};

/// Spreads the columns from the edge to the centre, each from the bottom up, over the board.
const fn symmetric(columns: [[i8; 6]; 4]) -> [i8; 64] {
    let mut cells = [0; 64];
    let mut index = 0;
    while index < 24 {
        let (column, row) = (index / 6, index % 6);
        cells[7 * column + row] = columns[column][row];
        cells[7 * (6 - column) + row] = columns[column][row];
        index += 1;
    }
    cells
}

impl Weights {
    #[inline(always)]
    pub fn of(red: bool) -> &'static Self {
        if red { &RED } else { &YELLOW }
    }

    /// The promise of the board that a move leaves. [`Self::cell`] is to be added.
    #[inline(always)]
    pub fn board(&self, node: &Node, played: &Move, lines_left: u64) -> i64 {
        let each = |cells: u64, weight: i32| i64::from(cells.count_ones()) * i64::from(weight);
        let any = |cells: u64, weight: i32| if cells == 0 { 0 } else { i64::from(weight) };
        let (threats, playable) = (played.threats, played.playable());
        let lasting = threats & !playable & !(node.dangers << 1);
        let open = played.own | played.empty();
        let pairs = |step| lines(open, step) & with_two(played.own, step);
        each(lasting & ODD_ROWS, self.odd_threat)
            + each(lasting & EVEN_ROWS, self.even_threat)
            + each(threats, self.any_threat)
            + any(threats & playable, self.forces)
            + each(played.replies(), self.reply)
            + any(threats & (threats >> 1), self.stacks_threats)
            + any(threats & (played.cell << 1), self.spoils_threat)
            + each(pairs(6), self.open_pair)
            + each(pairs(7), self.open_pair)
            + each(pairs(8), self.open_pair)
            + each(pairs(1), self.vertical_pair)
            + lines_left as i64 * i64::from(self.line_left)
            + any(played.cell & (node.last_move << 1), self.follows_up)
    }

    #[inline(always)]
    pub fn cell(&self, cell: u64) -> i64 {
        self.cells[cell.trailing_zeros() as usize % 64].into()
    }
}

/// How early a search without any history would try the move in a lane. Higher is earlier.
pub fn promise(node: &Node, lane: usize) -> i64 {
    let (played, red) = (node.play(lane), node.plies % 2 == 0);
    let (weights, lines_left) = (Weights::of(red), FollowUp::after(&played, red).lines_left());
    weights.board(node, &played, lines_left) + weights.cell(played.cell)
}

/// For each side and cell, how a move there has lately done in the searches that were misled.
pub struct CellHistory([[i32; 64]; 2]);

impl CellHistory {
    pub const NONE: Self = Self([[0; 64]; 2]);
    /// No tally gets further from zero than this.
    const LIMIT: i32 = 4096;
    const STEP: i32 = 48;

    /// To be added to a move's promise. It reaches about the worth of a threat.
    #[inline(always)]
    pub fn of(&self, red: bool, cell: u64) -> i64 {
        (self.0[usize::from(red)][cell.trailing_zeros() as usize % 64] / Self::STEP).into()
    }

    /// Notes that `cell` succeeded, in `nodes`, after the `failed` cells had been tried.
    #[inline(always)]
    pub fn learn(&mut self, red: bool, cell: u64, mut failed: u64, nodes: u64) {
        let step = Self::STEP * ((nodes + 1).ilog2() as i32 + 1);
        let mut pull = |cell: u64, change: i32| {
            let tally = &mut self.0[usize::from(red)][cell.trailing_zeros() as usize % 64];
            *tally += change - *tally * step / Self::LIMIT;
        };
        pull(cell, step);
        while failed != 0 {
            pull(failed, -step);
            failed = without_lowest(failed);
        }
    }
}

/// The first cell of every line of four along `step` that has two or more of `discs`.
#[inline(always)]
fn with_two(discs: u64, step: u32) -> u64 {
    let (either, both) = (discs | (discs >> step), discs & (discs >> step));
    (either & (either >> (2 * step))) | both | (both >> (2 * step))
}
