//! Books of openings.

mod file;

use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::game::{Moves, PackedMoves, each_distinct};
use crate::results::event::Notice;
use crate::solver::opening_table;
use crate::storage::schema::BookInfo;

pub const DEFAULT: &str = "balanced";
const MOST_OPENINGS: usize = 1_000_000;
/// `all:11` would have more than [`MOST_OPENINGS`].
const DEEPEST: usize = 10;
const SOLVED_PLIES: usize = 8;

/// Distinct, unfinished move lists, at least one.
#[derive(Debug)]
pub struct Book {
    pub info: BookInfo,
    /// What is odd about the book's file, for the user to hear.
    pub notices: Vec<Notice>,
    openings: Vec<PackedMoves>,
}

impl Book {
    /// Loads `balanced`, `sharp`, `all:N`, `none`, or a file relative to `base`.
    pub fn load(name: &str, base: &Path) -> Result<Self> {
        let mut recorded = name.to_lowercase();
        let mut notices = Vec::new();
        let margin =
            |moves: &Moves| opening_table::score(moves.position()).map(|score| score.get().abs());
        let openings = match recorded.as_str() {
            "balanced" => select(SOLVED_PLIES, |moves| margin(moves) == Some(0)),
            "sharp" => select(SOLVED_PLIES, |moves| matches!(margin(moves), Some(1 | 2))),
            "none" => select(0, |_| true),
            all if all.starts_with("all:") => match all["all:".len()..].trim().parse() {
                Ok(plies @ 0..=DEEPEST) => select(plies, |_| true),
                _ => {
                    return Err(Error::new(format!("`{name}` is not a book"))
                        .remedy(format!("write all:N with N from 0 to {DEEPEST}")));
                }
            },
            _ => {
                let path = base.join(name);
                if name.is_empty() || !path.exists() {
                    let cause = format!("`{}` is neither a book nor a file", path.display());
                    return Err(Error::new(cause).remedy("choose balanced, sharp, all:N or none, or name a file with a move list on each line"));
                }
                let openings;
                (openings, notices) = file::read(&path)?;
                recorded = std::path::absolute(&path)
                    .unwrap_or(path)
                    .display()
                    .to_string();
                openings
            }
        };
        let mut hasher = Sha256::new();
        openings
            .iter()
            .for_each(|opening| hasher.update(format!("{}\n", opening.unpack())));
        let info = BookInfo {
            name: recorded,
            size: openings.len() as u64,
            sha256: hex::encode(hasher.finalize()),
        };
        Ok(Self {
            info,
            notices,
            openings,
        })
    }

    pub fn opening(&self, index: usize) -> Moves {
        self.openings[index].unpack()
    }

    pub fn openings(&self) -> impl Iterator<Item = Moves> {
        self.openings.iter().map(|opening| opening.unpack())
    }
}

fn select(plies: usize, wanted: impl Fn(&Moves) -> bool) -> Vec<PackedMoves> {
    let mut openings = Vec::new();
    each_distinct(plies, |moves| {
        openings.extend(wanted(moves).then(|| moves.pack()))
    });
    openings
}
