//! What a league keeps besides the plan of a run.

use serde::{Deserialize, Serialize};

use crate::game::clock::Limits;

/// The most engines in one league, the retired ones included. The fit takes time in the cube of it.
pub const MAX_MEMBERS: usize = 1000;

/// The conditions that the plan has no other place for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct League {
    /// Those of every engine that has none of its own.
    pub limits: Limits,
    /// Whether engines are confined unless they say otherwise.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sandbox: bool,
}

/// An engine's place in a league. Its `dir` is relative to a copy of its files.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// When, in RFC 3339.
    pub added: String,
    /// The SHA-256 of the list of its frozen files.
    pub files: String,
    /// The SHA-256 of the list of what was not copied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    pub retired: bool,
    /// The name in its games, if a later version has taken that over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played_as: Option<String>,
}
