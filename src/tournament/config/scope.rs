//! A key that does not belong where it stands: where it does belong, or what may have been meant.

use super::key::names;
use super::limits::LIMITS;
use super::setting::Setting;
use super::{engine, gate, run};
use crate::error::Error;

/// A part of a configuration file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Run,
    Gate,
    Engine,
}

impl Scope {
    fn keys(self) -> Vec<&'static str> {
        match self {
            Self::Run => [
                run::ALL.map(names).concat(),
                names(LIMITS),
                vec!["engine", "gate"],
            ]
            .concat(),
            Self::Gate => [names(gate::TEST), names(gate::GIT)].concat(),
            Self::Engine => [names(engine::KEYS), names(LIMITS)].concat(),
        }
    }
}

pub fn refuse(setting: &Setting, here: Scope) -> Error {
    let name = setting.name();
    let is_table = ["engine", "gate"].contains(&name.as_str());
    let mut scopes = [Scope::Run, Scope::Engine, Scope::Gate].into_iter();
    let home = scopes.find(|scope| !is_table && scope.keys().contains(&name.as_str()));
    let (owner, remedy) = match (here, home) {
        (Scope::Run, Some(Scope::Engine)) => ("an engine", "put it below a line `[[engine]]`"),
        (Scope::Run, Some(Scope::Gate)) => ("the gate", "put it below a line `[gate]`"),
        (Scope::Gate, Some(Scope::Run)) => {
            ("the run", "move it to the top of the file, above `[gate]`")
        }
        (Scope::Engine, Some(Scope::Run)) => (
            "the run, not of an engine",
            "in a file, move it above the first `[[engine]]`",
        ),
        _ => return setting.unknown(&here.keys()),
    };
    setting
        .error(format!("`{name}` is a key of {owner}"))
        .remedy(remedy)
}
