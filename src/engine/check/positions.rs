//! Positions to try an engine on, the same every time.

use crate::game::{Column, Moves, ROWS};
use crate::util::random::Random;

/// `moves` and one more in any of `columns`, if there is one that does not end the game.
pub fn extend(moves: &Moves, columns: &[Column], random: &mut Random) -> Option<Moves> {
    let games = columns.iter().filter_map(|&column| moves.then(column).ok());
    let open: Vec<_> = games.filter(|it| it.position().end().is_none()).collect();
    open.get(random.below(open.len())).copied()
}

/// An unfinished game of `plies` moves, all in `columns`.
fn game(plies: usize, columns: &[Column], salt: u64) -> Moves {
    let mut random = Random::new(&[salt]);
    loop {
        let mut next = |moves: Moves, _| extend(&moves, columns, &mut random);
        if let Some(moves) = (0..plies).try_fold(Moves::default(), &mut next) {
            return moves;
        }
    }
}

/// Any unfinished game of `plies` moves.
pub fn after(plies: usize) -> Moves {
    game(plies, &Column::ALL, plies as u64)
}

/// A game that fills `columns` and leaves the others empty.
pub fn filled(columns: &[Column]) -> Moves {
    game(columns.len() * ROWS, columns, 0)
}

/// A game that fills every column but one. The side to move alternates from column to column.
pub fn leaving(open: Column) -> Moves {
    let others: Vec<_> = Column::ALL.into_iter().filter(|&it| it != open).collect();
    let moves = filled(&others);
    let longer = extend(&moves, &[open], &mut Random::new(&[]));
    longer.filter(|_| open.index() % 2 == 1).unwrap_or(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_can_be_left_the_only_legal_one() {
        for open in Column::ALL {
            assert!(leaving(open).position().legal().eq([open]));
        }
    }
}
