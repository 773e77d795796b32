//! Exit codes, which scripts rely on.

use std::process::ExitCode;

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// Done; the gate or check passed.
    Done,
    /// The gate or check failed.
    Failed,
    Error,
    Inconclusive,
    /// A merge lacks games and reached no verdict.
    Incomplete,
    /// Stopped from outside, resumably, with the system's code for that.
    Interrupted(u8),
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::Failed => 1,
            Exit::Error => 2,
            Exit::Inconclusive => 3,
            Exit::Incomplete => 4,
            Exit::Interrupted(code) => code,
        })
    }
}
