//! A Connect Four bot for fourney. To make it stronger, improve `choose`.

use std::collections::HashMap;
use std::{io, iter};

const COLUMNS: usize = 7;
const ROWS: usize = 6;

#[derive(Clone, Copy, Default, PartialEq)]
enum Disc {
    #[default]
    Red,
    Yellow,
}

/// Columns count from 0 on the left, rows from 0 at the bottom. Copy a board to try a move.
#[derive(Clone, Copy, Default)]
struct Board {
    cells: [[Option<Disc>; ROWS]; COLUMNS],
    heights: [usize; COLUMNS],
    /// Always the side to move.
    me: Disc,
}

impl Board {
    fn opponent(&self) -> Disc {
        match self.me {
            Disc::Red => Disc::Yellow,
            Disc::Yellow => Disc::Red,
        }
    }

    fn legal(&self) -> impl Iterator<Item = usize> + '_ {
        (0..COLUMNS).filter(|&column| self.heights[column] < ROWS)
    }

    fn play(&mut self, column: usize) {
        self.cells[column][self.heights[column]] = Some(self.me);
        self.heights[column] += 1;
        self.me = self.opponent();
    }

    /// Would `disc`, dropped into this legal column, make four?
    fn wins(&self, column: usize, disc: Disc) -> bool {
        let at = |dx: isize, dy: isize| {
            let cells = self.cells.get(column.checked_add_signed(dx)?)?;
            *cells.get(self.heights[column].checked_add_signed(dy)?)?
        };
        let run = |dx, dy| (1..4).take_while(move |&n: &isize| at(n * dx, n * dy) == Some(disc));
        [(1, 0), (0, 1), (1, 1), (1, -1)]
            .into_iter()
            .any(|(dx, dy)| run(dx, dy).count() + run(-dx, -dy).count() >= 3)
    }
}

/// Picks a legal column. `request` may hold "budget" (ms), "depth" and "nodes".
fn choose(board: &Board, request: &HashMap<&str, f64>) -> usize {
    // Win, or else block.
    for disc in [board.me, board.opponent()] {
        if let Some(column) = board.legal().find(|&column| board.wins(column, disc)) {
            return column;
        }
    }
    // A parameter, with its default. `fourney tune` can find a better value.
    let centre = request.get("centre").unwrap_or(&1.0);
    // Draw lots, with more tickets near the centre. The seed makes games repeatable.
    let share = |column: usize| 1 + (centre * (3 - column.abs_diff(3)) as f64) as usize;
    let tickets: Vec<usize> = board
        .legal()
        .flat_map(|column| iter::repeat_n(column, share(column)))
        .collect();
    tickets[*request.get("seed").unwrap_or(&0.0) as usize % tickets.len()]
}

fn main() -> io::Result<()> {
    // A request looks like "4453 budget=100 seed=7"; "-" is the empty board.
    for line in io::stdin().lines() {
        let line = line?;
        let mut board = Board::default();
        for digit in line.bytes().take_while(u8::is_ascii_digit) {
            board.play(usize::from(digit - b'1'));
        }
        let request = line
            .split_whitespace()
            .filter_map(|word| word.split_once('='))
            .filter_map(|(key, value)| Some((key, value.parse().ok()?)))
            .collect();
        // Standard output, which println! flushes, is for moves alone: debug with eprintln!.
        println!("{}", choose(&board, &request) + 1);
    }
    Ok(())
}
