use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the seven columns. It displays as its number, 1 to 7 from the left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub struct Column(u8);

impl Column {
    /// Every column, from left to right.
    pub const ALL: [Self; 7] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
    ];
    pub(crate) const CENTRE_FIRST: [Self; 7] = [
        Self(3),
        Self(2),
        Self(4),
        Self(1),
        Self(5),
        Self(0),
        Self(6),
    ];

    pub(crate) fn from_index(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
    }

    /// The column that an ASCII digit from 1 to 7 names.
    pub(crate) fn from_digit(digit: u8) -> Option<Self> {
        Self::from_index(digit.wrapping_sub(b'1').into())
    }

    /// 0 to 6.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The column's number, 1 to 7 from the left.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    pub(crate) const fn digit(self) -> u8 {
        b'1' + self.0
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl From<Column> for u8 {
    fn from(column: Column) -> Self {
        column.number()
    }
}

impl TryFrom<u8> for Column {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::from_index(number.wrapping_sub(1).into()).ok_or("columns are numbered 1 to 7")
    }
}
