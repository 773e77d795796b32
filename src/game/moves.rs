use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::rules::{HEIGHTS, WIDTHS};
use super::{CELLS, Column, Grid, IllegalMove, Move, Position, Rules};
use crate::error::Error;

/// A legal sequence of moves from the empty board, written as digits such as `4453`, with `s` for a
/// steal.
///
/// Parsing allows separators between the moves, and `-` for the empty board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MoveList<B, const LONGEST: usize> {
    /// Kept as text because every request and every record needs it so.
    digits: [u8; LONGEST],
    len: u8,
    position: B,
}

/// The moves of a standard game.
pub type Moves = MoveList<Position, CELLS>;

/// The moves of a game under any rules, which it carries with it.
pub type History = MoveList<Grid, { *WIDTHS.end() * *HEIGHTS.end() + 1 }>;

/// What a move list is played on. The default is the empty standard board.
pub trait Playable: Copy + Default {
    type Key: Eq + std::hash::Hash;

    fn rules(&self) -> Rules;
    fn emptied(&self) -> Self;
    /// An illegal move changes nothing.
    fn play(&mut self, played: Move) -> Result<(), IllegalMove>;
    /// The key that it shares with its mirror image, unless the game is over.
    fn open_key(&self) -> Option<Self::Key>;
}

impl Playable for Position {
    type Key = u64;

    fn rules(&self) -> Rules {
        Rules::STANDARD
    }

    fn emptied(&self) -> Self {
        Self::default()
    }

    fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        *self = self.after(played.column().ok_or(IllegalMove::Steal)?)?;
        Ok(())
    }

    fn open_key(&self) -> Option<u64> {
        self.end().is_none().then(|| self.folded_key())
    }
}

impl Playable for Grid {
    type Key = u128;

    fn rules(&self) -> Rules {
        self.rules()
    }

    fn emptied(&self) -> Self {
        Self::new(self.rules())
    }

    #[inline]
    fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        self.play(played)
    }

    fn open_key(&self) -> Option<u128> {
        self.end().is_none().then(|| self.folded_key())
    }
}

/// Why a text is no move list. Moves count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MovesError {
    #[error("move {number} is `{}`, but columns are numbered 1 to {width}", found.escape_debug())]
    NotAColumn {
        number: usize,
        found: char,
        width: usize,
    },
    #[error("move {number} is illegal: {why}")]
    Illegal { number: usize, why: IllegalMove },
}

impl<B: Playable, const N: usize> Default for MoveList<B, N> {
    fn default() -> Self {
        Self::starting(B::default())
    }
}

impl<B: Playable, const N: usize> MoveList<B, N> {
    fn starting(empty: B) -> Self {
        Self {
            digits: [0; N],
            len: 0,
            position: empty,
        }
    }

    pub(crate) fn rules(&self) -> Rules {
        self.position.rules()
    }

    #[inline]
    pub(crate) fn push(&mut self, played: impl Into<Move>) -> Result<(), IllegalMove> {
        let played = played.into();
        self.position.play(played)?;
        self.digits[self.len()] = played.symbol();
        self.len += 1;
        Ok(())
    }

    /// These moves and one more.
    pub(crate) fn then(mut self, played: impl Into<Move>) -> Result<Self, IllegalMove> {
        self.push(played).map(|()| self)
    }

    /// A steal counts as a move.
    pub(crate) fn len(&self) -> usize {
        self.len.into()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(crate) fn position(&self) -> &B {
        &self.position
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.digits[..self.len()]
    }

    /// The digits; empty for the empty board, which displays as `-`.
    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("digits are ASCII")
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator + '_ {
        self.as_bytes().iter().copied().map(Move::of_symbol)
    }

    /// The first `plies` moves.
    pub(crate) fn prefix(&self, plies: usize) -> Self {
        let mut prefix = Self::starting(self.position.emptied());
        for played in self.iter().take(plies) {
            prefix
                .push(played)
                .expect("the moves come from a legal game");
        }
        prefix
    }

    pub(crate) fn starts_with(&self, opening: &Self) -> bool {
        self.as_bytes().starts_with(opening.as_bytes())
    }

    fn read(mut self, text: &str) -> Result<Self, MovesError> {
        if text.trim() == "-" {
            return Ok(self);
        }
        let rules = self.rules();
        for found in text
            .chars()
            .filter(|&c| !c.is_whitespace() && !matches!(c, ',' | ';'))
        {
            let (number, width) = (self.len() + 1, rules.width());
            let played = match found {
                's' | 'S' if rules.steal() => Move::Steal,
                _ => (rules.column((found as usize).wrapping_sub('1' as usize)))
                    .ok_or(MovesError::NotAColumn {
                        number,
                        found,
                        width,
                    })?
                    .into(),
            };
            self.push(played)
                .map_err(|why| MovesError::Illegal { number, why })?;
        }
        Ok(self)
    }

    /// The same moves on another kind of board, which has to be in the same position.
    fn on<C: Playable, const M: usize>(&self, position: C) -> MoveList<C, M> {
        let mut moves = MoveList::starting(position);
        moves.digits[..self.len()].copy_from_slice(self.as_bytes());
        moves.len = self.len;
        moves
    }
}

impl Moves {
    pub(crate) fn columns(
        &self,
    ) -> impl DoubleEndedIterator<Item = Column> + ExactSizeIterator + '_ {
        self.as_bytes()
            .iter()
            .map(|digit| Column::ALL[usize::from(digit - b'1')])
    }
}

impl History {
    /// A game that has not begun.
    pub(crate) fn new(rules: Rules) -> Self {
        Self::starting(Grid::new(rules))
    }

    pub(crate) fn parse(text: &str, rules: Rules) -> Result<Self, MovesError> {
        Self::new(rules).read(text)
    }

    /// The same moves for the solver, if the rules are the standard ones.
    pub(crate) fn standard(&self) -> Option<Moves> {
        Some(self.on(self.position.standard()?))
    }

    /// As [`Self::standard`], with an error that says that `what` needs the solver.
    pub(crate) fn for_solver(&self, what: &str) -> Result<Moves, Error> {
        self.rules().ensure_solver(what)?;
        Ok(self.standard().expect("the rules are standard"))
    }
}

impl From<&Moves> for History {
    fn from(moves: &Moves) -> Self {
        moves.on(Grid::from(&moves.position))
    }
}

impl From<Moves> for History {
    fn from(moves: Moves) -> Self {
        Self::from(&moves)
    }
}

impl From<&Self> for History {
    fn from(moves: &Self) -> Self {
        *moves
    }
}

/// Under the standard rules.
impl<B: Playable, const N: usize> FromStr for MoveList<B, N> {
    type Err = MovesError;

    fn from_str(text: &str) -> Result<Self, MovesError> {
        Self::default().read(text)
    }
}

impl<B: Playable, const N: usize> fmt::Display for MoveList<B, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_empty() { "-" } else { self.as_str() })
    }
}

impl<B: Playable, const N: usize> fmt::Debug for MoveList<B, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Moves({self})")
    }
}

impl<B: Playable, const N: usize> Serialize for MoveList<B, N> {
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
