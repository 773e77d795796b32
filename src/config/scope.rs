//! A key that stands in the wrong part of a configuration, and where it belongs.

use super::setting::Setting;
use super::{engine, file, gate, key, run, tune_keys};
use crate::error::Result;

/// A part of a configuration file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Run,
    Gate,
    Tune,
    Engine,
}

impl Scope {
    fn has(self, name: &str) -> bool {
        let keys = match self {
            Self::Run => run::keys(),
            Self::Gate => gate::keys(),
            Self::Tune => key::names(tune_keys::TUNE),
            Self::Engine => engine::keys(),
        };
        keys.contains(&name)
    }

    /// The settings below a heading such as `[gate]`.
    pub fn table(self, heading: &Setting) -> Result<&[Setting]> {
        let settings = heading.table()?;
        file::ensure_distinct(settings)?;
        self.expect(settings).map(|()| settings)
    }

    /// Refuses a setting whose key belongs to another part.
    pub fn expect<'a>(self, settings: impl IntoIterator<Item = &'a Setting>) -> Result<()> {
        for setting in settings {
            let name = setting.name();
            if self.has(&name) || ["engine", "gate", "tune"].contains(&name.as_str()) {
                continue;
            }
            let home = [Self::Run, Self::Engine, Self::Gate, Self::Tune]
                .into_iter()
                .find(|scope| scope.has(&name));
            let (owner, remedy) = match home {
                Some(Self::Engine) => ("an engine", "put it below a line `[[engine]]`"),
                Some(Self::Gate) => ("the gate", "put it below a line `[gate]`"),
                Some(Self::Tune) => ("a tuning", "put it below a line `[tune]`"),
                Some(Self::Run) => (
                    "the run",
                    "in a file, move it to the top, above the first table",
                ),
                None => continue,
            };
            return Err(setting
                .error(format!("`{name}` is a key of {owner}"))
                .remedy(remedy));
        }
        Ok(())
    }
}
