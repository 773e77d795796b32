use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{CELLS, Column, IllegalMove, Position};

/// A legal sequence of moves from the empty board, written as digits such as `4453`.
///
/// Parsing allows separators between the digits, and `-` for the empty board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Moves {
    /// Kept as text because every request and every record needs it so.
    digits: [u8; CELLS],
    len: u8,
    position: Position,
}

/// Why a text is no move list. Moves count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MovesError {
    #[error("move {number} is `{}`, but columns are numbered 1 to 7", found.escape_debug())]
    NotAColumn { number: usize, found: char },
    #[error("move {number} is illegal: {why}")]
    Illegal { number: usize, why: IllegalMove },
}

impl Default for Moves {
    fn default() -> Self {
        Self {
            digits: [0; CELLS],
            len: 0,
            position: Position::default(),
        }
    }
}

impl Moves {
    pub(crate) fn push(&mut self, column: Column) -> Result<(), IllegalMove> {
        self.position = self.position.after(column)?;
        self.digits[self.len()] = column.digit();
        self.len += 1;
        Ok(())
    }

    /// These moves and one more.
    pub(crate) fn then(mut self, column: Column) -> Result<Self, IllegalMove> {
        self.push(column).map(|()| self)
    }

    pub(crate) fn len(&self) -> usize {
        self.len.into()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.digits[..self.len()]
    }

    /// The digits; empty for the empty board, which displays as `-`.
    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("digits are ASCII")
    }

    pub(crate) fn columns(
        &self,
    ) -> impl DoubleEndedIterator<Item = Column> + ExactSizeIterator + '_ {
        self.as_bytes()
            .iter()
            .map(|digit| Column::ALL[usize::from(digit - b'1')])
    }

    /// The first `plies` moves.
    pub(crate) fn prefix(&self, plies: usize) -> Self {
        Self::replay(self.columns().take(plies))
    }

    pub(crate) fn starts_with(&self, opening: &Self) -> bool {
        self.as_bytes().starts_with(opening.as_bytes())
    }

    pub(crate) fn pack(&self) -> PackedMoves {
        PackedMoves(self.columns().rev().fold(0, |packed, column| {
            packed << 3 | u128::from(column.number())
        }))
    }

    fn replay(legal_columns: impl Iterator<Item = Column>) -> Self {
        let mut moves = Self::default();
        for column in legal_columns {
            moves
                .push(column)
                .expect("the columns come from a legal game");
        }
        moves
    }
}

/// [`Moves`] in 16 bytes, for books and other long lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackedMoves(u128);

impl PackedMoves {
    pub fn unpack(self) -> Moves {
        Moves::replay(
            (0..CELLS).map_while(|ply| Column::try_from((self.0 >> (3 * ply)) as u8 & 7).ok()),
        )
    }
}

impl FromStr for Moves {
    type Err = MovesError;

    fn from_str(text: &str) -> Result<Self, MovesError> {
        let mut moves = Self::default();
        if text.trim() == "-" {
            return Ok(moves);
        }
        for found in text
            .chars()
            .filter(|&c| !c.is_whitespace() && !matches!(c, ',' | ';'))
        {
            let number = moves.len() + 1;
            let column = u8::try_from(found).ok().and_then(Column::from_digit);
            let column = column.ok_or(MovesError::NotAColumn { number, found })?;
            moves
                .push(column)
                .map_err(|why| MovesError::Illegal { number, why })?;
        }
        Ok(moves)
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_empty() { "-" } else { self.as_str() })
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Moves({self})")
    }
}

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Moves {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}
