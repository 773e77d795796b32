//! The ways in which engines write a move.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::{Column, Moves, Position};

/// How an engine writes a move. It is never guessed: a game without 0 or 7 fits two of them.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[non_exhaustive]
pub enum Notation {
    /// Columns as `1` to `7`.
    #[default]
    #[serde(rename = "1-7")]
    #[strum(serialize = "1-7")]
    FromOne,
    /// Columns as `0` to `6`.
    #[serde(rename = "0-6")]
    #[strum(serialize = "0-6")]
    FromZero,
    /// Columns as `a` to `g`.
    #[serde(rename = "a-g")]
    #[strum(serialize = "a-g")]
    Letters,
    /// A chess-style drop on the landing cell, such as `P@d1`.
    #[serde(rename = "drops")]
    #[strum(serialize = "drops")]
    Drops,
}

/// Why a word is not a move in some notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotAMove {
    /// It is shaped like a move in some notation, but names no column in this one.
    NoSuchColumn,
    /// A drop on a cell where the disc would not land.
    WrongRow,
    Text,
}

impl Notation {
    pub(crate) const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    /// As files and flags write it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    const fn leftmost(self) -> u8 {
        match self {
            Self::FromOne => b'1',
            Self::FromZero => b'0',
            Self::Letters | Self::Drops => b'a',
        }
    }

    /// Appends a move whose disc lands on `row`, counted from 0.
    pub fn write(self, column: Column, row: usize, out: &mut Vec<u8>) {
        let name = self.leftmost() + column.index() as u8;
        match self {
            Self::Drops => out.extend([b'P', b'@', name, b'1' + row as u8]),
            _ => out.push(name),
        }
    }

    /// Appends every move of a game, each after `separator`.
    pub fn write_all(self, moves: &Moves, separator: &str, out: &mut Vec<u8>) {
        let mut heights = [0; 7];
        for column in moves.columns() {
            out.extend(separator.bytes());
            self.write(column, heights[column.index()], out);
            heights[column.index()] += 1;
        }
    }

    /// The column that `word` names. Whether that column has room is for the position to say.
    pub fn read(self, word: &[u8], position: &Position) -> Result<Column, NotAMove> {
        let column = |name: u8| {
            Column::from_index(
                name.to_ascii_lowercase()
                    .wrapping_sub(self.leftmost())
                    .into(),
            )
            .ok_or(NotAMove::NoSuchColumn)
        };
        match (self, word) {
            (Self::Drops, &[_, b'@', name, row]) => {
                let column = column(name)?;
                let lands = usize::from(row.wrapping_sub(b'1')) == position.height(column);
                if lands {
                    Ok(column)
                } else {
                    Err(NotAMove::WrongRow)
                }
            }
            (Self::FromOne | Self::FromZero | Self::Letters, &[name])
                if name.is_ascii_alphanumeric() =>
            {
                column(name)
            }
            (_, [_, b'@', _, _] | [b'a'..=b'h']) => Err(NotAMove::NoSuchColumn),
            (_, [b'-', digits @ ..] | digits)
                if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) =>
            {
                Err(NotAMove::NoSuchColumn)
            }
            _ => Err(NotAMove::Text),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_moves, seeded};

    #[test]
    fn tells_a_wrong_move_from_other_text() {
        let read =
            |notation: Notation, word: &str| notation.read(word.as_bytes(), &Position::default());
        for word in ["0", "8", "-1", "12", "d", "P@d1"] {
            assert_eq!(
                read(Notation::FromOne, word),
                Err(NotAMove::NoSuchColumn),
                "{word}"
            );
        }
        for word in ["", "-", "four", "4.0", "[4]", "?"] {
            assert_eq!(read(Notation::FromOne, word), Err(NotAMove::Text), "{word}");
        }
        assert_eq!(read(Notation::Drops, "P@d2"), Err(NotAMove::WrongRow));
        assert_eq!(read(Notation::Letters, "D").unwrap().number(), 4);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn every_notation_reads_what_it_writes(moves in any_moves()) {
            for notation in Notation::ALL {
                let mut text = Vec::new();
                notation.write_all(&moves, " ", &mut text);
                let mut read = Moves::default();
                for word in text.split(|&byte| byte == b' ').skip(1) {
                    read.push(notation.read(word, read.position()).unwrap()).unwrap();
                }
                prop_assert_eq!(read, moves);
            }
        }
    }
}
