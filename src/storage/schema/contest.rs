//! What a plan says about a field of entries, some of which may be broken.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    /// An entry that cannot start is left out before the first game, and forfeits after it.
    pub keep_going: bool,
    /// They are not among the plan's engines.
    pub excluded: Vec<Excluded>,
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

impl Contest {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}
