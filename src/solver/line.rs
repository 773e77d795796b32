//! A perfect line of a won position, chosen so that it shows how the win comes about.
//!
//! In a perfect line the winner wins as soon as it can, and the loser holds out as long as it can.
//! Most positions have many. Among them the winner prefers a chain of threats, and then any line in
//! which the loser does not run out of safe moves; the loser prefers to run out of them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::node::Node;
use super::order::promise;
use super::{Score, Solver};
use crate::game::{Column, Grid, Rules, bits};

/// With this many moves left, every perfect move is weighed. Further out that would make an
/// analysis a third slower, so each side takes the first perfect move in [`safe_columns`].
const WEIGHED: usize = 16;

impl Solver {
    /// The moves up to the four, where the side to move wins with `score`. The line depends on the
    /// position alone, and a mirror image has the mirrored line.
    pub fn winning_line(&mut self, position: &Grid, score: Score) -> Vec<Column> {
        let moves = score.moves_left(position.plies()).unwrap_or(0);
        let mut finder = Finder {
            solver: self,
            score,
            end: position.plies() + 2 * moves as usize - 1,
            chosen: HashMap::new(),
        };
        finder.ends_in_zugzwang(position);
        let (mut line, mut position) = (Vec::new(), *position);
        while let Some(&(column, _)) = finder.chosen.get(&position) {
            line.push(column);
            position = after(&position, column);
        }
        line.extend(chain(&position, finder.end).expect("a line ends in a chain"));
        line
    }
}

struct Finder<'a> {
    solver: &'a mut Solver,
    /// The winner's.
    score: Score,
    /// The discs on the board when the winner has connected.
    end: usize,
    /// For each position without a chain: its move, and whether that leads to a zugzwang.
    chosen: HashMap<Grid, (Column, bool)>,
}

impl Finder<'_> {
    /// Chooses the moves from a position on a perfect line.
    fn ends_in_zugzwang(&mut self, position: &Grid) -> bool {
        if let Some(&(_, is_zugzwang)) = self.chosen.get(position) {
            return is_zugzwang;
        }
        let left = self.end - position.plies();
        let is_loser = left.is_multiple_of(2);
        if !is_loser && chain(position, self.end).is_some() {
            return false;
        }
        let choice = match left {
            2 => last_move(position),
            _ => self.choose(position, is_loser, left <= WEIGHED),
        };
        self.chosen.insert(*position, choice);
        choice.1
    }

    fn choose(&mut self, position: &Grid, is_loser: bool, weighs: bool) -> (Column, bool) {
        let (columns, mut first) = (safe_columns(position), None);
        for (index, &column) in columns.iter().enumerate() {
            let next = after(position, column);
            let is_only = first.is_none() && index + 1 == columns.len();
            if is_only || self.is_perfect(&next, is_loser) {
                let choice = (column, self.ends_in_zugzwang(&next));
                if !weighs || choice.1 == is_loser {
                    return choice;
                }
                first.get_or_insert(choice);
            }
        }
        first.expect("some move keeps the score")
    }

    /// No move can better the score, so one search with a null window tells whether it keeps it.
    fn is_perfect(&mut self, next: &Grid, by_loser: bool) -> bool {
        let kept = if by_loser { self.score } else { -self.score };
        self.solver.test_to_the_end(next, Score(kept.0 + 1)).high <= kept
    }
}

/// A win by the time there are `end` discs, in which each of the winner's moves threatens to
/// connect at once.
fn chain(position: &Grid, end: usize) -> Option<Vec<Column>> {
    let winner = position.to_move();
    let wins = |position: &Grid| columns_of(position, position.wins(winner) as u64).next();
    if let Some(column) = wins(position) {
        return Some(vec![column]);
    }
    if position.plies() + 3 > end {
        return None;
    }
    let safe = Node::of(position).moves;
    columns_of(position, safe).find_map(|column| {
        let next = after(position, column);
        let block = wins(&next)?;
        let rest = chain(&after(&next, block), end)?;
        Some([vec![column, block], rest].concat())
    })
}

/// The move of a side that has no safe one, and whether nothing was threatened. It blocks if it
/// can, and otherwise plays under the lowest winning cell.
fn last_move(position: &Grid) -> (Column, bool) {
    let block = columns_of(position, position.wins(!position.to_move()) as u64).next();
    let lowest = columns_of(position, bits::BOARD).min_by_key(|&column| position.height(column));
    (
        block.or(lowest).expect("the board has columns"),
        block.is_none(),
    )
}

/// The moves that do not lose at once, in the order of the search. Its proofs of the first that is
/// perfect are then mostly in the hash table already.
fn safe_columns(position: &Grid) -> Vec<Column> {
    let turned = |cells| match is_mirrored(position) {
        true => bits::mirrored(cells),
        false => cells,
    };
    let Node { own, occupied, .. } = Node::of(position);
    let node = Node::new(turned(own), turned(occupied));
    let mut columns: Vec<_> = columns_of(position, turned(node.moves)).collect();
    let lane = |column| turned(bits::column(column)).trailing_zeros() as usize / 7;
    columns.sort_by_cached_key(|&column| Reverse(promise(&node, lane(column))));
    columns
}

/// Of a position and its mirror image, this is true of one.
fn is_mirrored(position: &Grid) -> bool {
    position.key() != position.folded_key()
}

/// The columns of `cells`, from the centre outward, and in the mirror image the other way round.
fn columns_of(position: &Grid, cells: u64) -> impl Iterator<Item = Column> + use<> {
    let is_mirrored = is_mirrored(position);
    let columns = Rules::STANDARD
        .centre_first()
        .map(move |column| match is_mirrored {
            true => Column::ALL[6 - column.index()],
            false => column,
        });
    columns.filter(move |&column| cells & bits::column(column) != 0)
}

fn after(position: &Grid, column: Column) -> Grid {
    position.after(column).expect("the column has room")
}
