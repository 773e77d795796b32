//! Sets of cells as bitboards, on a board of any size.
//!
//! Cell (column, row) is bit (height + 1)·column + row, as in [`bits`]. The spare bit of each
//! column stays empty, so that a shifted line never wraps round.

use num_traits::{ConstZero, PrimInt, WrappingSub};

use super::rules::{HEIGHTS, WIDTHS};
use super::{Column, Rules, bits};

/// A whole number as a set of cells.
pub trait Cells: PrimInt + ConstZero + WrappingSub {
    const NONE: Self = Self::ZERO;

    /// The cells of a board that fits in this type.
    #[inline]
    fn narrowed(cells: u128) -> Self {
        Self::from(cells).expect("the board fits")
    }

    #[inline]
    fn count(self) -> u32 {
        self.count_ones()
    }

    /// The number of the lowest bit.
    #[inline]
    fn first_bit(self) -> usize {
        self.trailing_zeros() as usize
    }

    #[inline]
    fn without_first(self) -> Self {
        self & self.wrapping_sub(&Self::one())
    }

    #[inline]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline]
    fn bit(number: usize) -> Self {
        Self::one() << number
    }
}

impl Cells for u64 {}
impl Cells for u128 {}

/// The geometry of a board. Code that is generic over it runs on [`Standard`] with every size known
/// to the compiler, and on any [`Rules`].
pub trait Shape: Copy {
    type Cells: Cells;

    fn rules(self) -> Rules;
    /// The lowest cell of every column.
    fn bottom(self) -> Self::Cells;
    /// The cells, empty or not, that would complete a winning line of `discs`.
    fn completions(self, discs: Self::Cells) -> Self::Cells;

    /// The bits from a cell to its neighbour on the right.
    #[inline]
    fn stride(self) -> usize {
        self.rules().height() + 1
    }

    /// The cells of those rows whose bits are set in `pattern`.
    #[inline]
    fn rows(self, pattern: u32) -> Self::Cells {
        let pattern = pattern & ((1 << self.rules().height()) - 1);
        self.bottom() * Cells::narrowed(pattern.into())
    }

    #[inline]
    fn all(self) -> Self::Cells {
        self.rows(u32::MAX)
    }

    #[inline]
    fn cells_of(self, column: Column) -> Self::Cells {
        Self::Cells::narrowed((1 << self.rules().height()) - 1) << (self.stride() * column.index())
    }

    #[inline]
    fn cell(self, column: Column, row: usize) -> Self::Cells {
        Self::Cells::bit(self.stride() * column.index() + row)
    }

    #[inline]
    fn column_of(self, cell: Self::Cells) -> Column {
        Column::at(cell.first_bit() / self.stride())
    }
}

/// The standard game.
#[derive(Debug, Clone, Copy)]
pub struct Standard;

impl Shape for Standard {
    type Cells = u64;

    #[inline]
    fn rules(self) -> Rules {
        Rules::STANDARD
    }

    #[inline]
    fn bottom(self) -> u64 {
        bits::BOTTOM
    }

    #[inline]
    fn completions(self, discs: u64) -> u64 {
        bits::completions(discs)
    }
}

const TALLEST: usize = *HEIGHTS.end();

/// By height, and then by width.
static BOTTOMS: [[u128; *WIDTHS.end() + 1]; TALLEST + 1] = {
    let mut bottoms = [[0; *WIDTHS.end() + 1]; TALLEST + 1];
    let mut height = 0;
    while height <= TALLEST {
        let mut width = 0;
        while width < *WIDTHS.end() {
            bottoms[height][width + 1] = bottoms[height][width] | 1 << (width * (height + 1));
            width += 1;
        }
        height += 1;
    }
    bottoms
};

impl Shape for Rules {
    type Cells = u128;

    #[inline]
    fn rules(self) -> Rules {
        self
    }

    #[inline]
    fn bottom(self) -> u128 {
        BOTTOMS[self.height()][self.width()]
    }

    fn completions(self, discs: u128) -> u128 {
        // With a constant length the loops unroll, which more than doubles the speed.
        let cells = match self.connect() {
            4 if self.is_standard() => return bits::completions(discs as u64).into(),
            4 => completions(discs, directions(self), 4),
            length => completions(discs, directions(self), length),
        };
        cells & self.all()
    }
}

/// The shifts to the next cell up, across and along each diagonal.
#[inline]
fn directions(rules: Rules) -> [usize; 4] {
    // The mask tells the compiler that no shift is as long as a word.
    let stride = rules.stride() & 15;
    [1, stride, stride.wrapping_sub(1) & 15, stride + 1]
}

#[inline(always)]
fn completions(discs: u128, directions: [usize; 4], length: usize) -> u128 {
    let mut cells = 0;
    for step in directions {
        // The cells that have so many discs in a row just before them.
        let mut before = [u128::MAX; TALLEST];
        for run in 1..length {
            before[run] = (before[run - 1] & discs) << step;
        }
        let mut after = u128::MAX;
        for run in (0..length).rev() {
            cells |= before[run] & after;
            after = (after & discs) >> step;
        }
    }
    cells
}

/// The cells of `discs` that lie in a winning line.
#[inline]
pub fn lines(rules: Rules, discs: u128) -> u128 {
    if rules.is_standard() {
        return bits::fours(discs as u64).into();
    }
    discs & rules.completions(discs)
}

/// The column and the row of each of `cells`, counting up each column from the left.
pub fn places(rules: Rules, cells: u128) -> impl Iterator<Item = (Column, usize)> {
    let rows = move |column| (0..rules.height()).map(move |row| (column, row));
    let all = rules.columns().flat_map(rows);
    all.filter(move |&(column, row)| cells & rules.cell(column, row) != 0)
}
