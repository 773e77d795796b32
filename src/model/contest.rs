//! What a plan says about a field of entries, some of which may be broken.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    /// The others play on without an entry that cannot start.
    pub keep_going: bool,
    /// They are not among the plan's engines.
    pub excluded: Vec<Excluded>,
    /// Of a Swiss.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u64>,
    /// How many of the plan's first engines are its panel.
    #[serde(skip_serializing_if = "is_zero")]
    pub panel: usize,
}

/// An entry that was left out of a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excluded {
    /// The entry's name.
    pub name: String,
    /// The step that it failed.
    pub stage: Stage,
    /// What went wrong. It may quote the entry, so it is not safe for a terminal.
    pub reason: String,
    /// What its author can do about it.
    pub remedy: Option<String>,
}

/// A step on an entry's way to its first game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// Reading what was handed in.
    Unpack,
    /// Making a program of it.
    Build,
    /// Finding the program, starting it and getting a first answer.
    Start,
}

impl Stage {
    /// As files write it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Contest {
    /// After so many rounds of a Swiss every engine has met every other.
    pub fn most_rounds(engines: usize) -> u64 {
        engines.next_multiple_of(2) as u64 - 1
    }

    /// By default, the rounds that leave at most one engine unbeaten and two more to sort the rest,
    /// but no more than it takes to meet half the field.
    pub(super) fn settle_rounds(&mut self, engines: usize) {
        let enough = u64::from(engines.next_power_of_two().ilog2()) + 2;
        let rounds = self
            .rounds
            .unwrap_or(enough.min(engines.div_ceil(2) as u64));
        self.rounds = Some(rounds.min(Self::most_rounds(engines)));
    }

    pub(super) fn needs_format_2(&self) -> bool {
        self.panel > 0 || !self.excluded.is_empty()
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}
