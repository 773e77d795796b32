//! One engine's settings.

use std::fmt::Display;
use std::path::Path;

use super::limits::Limits;
use super::settings::setting;
use crate::config::{EngineBuilder, Setting};
use crate::error::Result;
use crate::model::Protocol;

/// A program that plays, with its own settings. Nothing is checked until it is used.
///
/// ```
/// use fourney::{Engine, Limits, Protocol};
///
/// let engine = Engine::new("./engine --quiet")
///     .name("mine")
///     .protocol(Protocol::Ugi)
///     .option("Hash", 64)
///     .limits(Limits::new().nodes(10_000));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Engine {
    command: String,
    settings: Vec<Setting>,
}

impl Engine {
    /// An engine as the command line takes it: `[NAME=][PROTOCOL:]COMMAND`.
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            settings: Vec::new(),
        }
    }

    /// Its name in the results, in place of one made from the command.
    pub fn name(self, name: &str) -> Self {
        self.set("name", name)
    }

    /// How to talk to it.
    pub fn protocol(self, protocol: Protocol) -> Self {
        self.set("protocol", protocol.name())
    }

    /// The folder that it starts in.
    pub fn dir(self, dir: impl AsRef<Path>) -> Self {
        self.set("dir", dir.as_ref().display())
    }

    /// Sets one of its environment variables.
    pub fn env(self, name: &str, value: impl Display) -> Self {
        self.set(&format!("env.{name}"), value)
    }

    /// Sets an option of a UGI or UCI engine.
    pub fn option(self, name: &str, value: impl Display) -> Self {
        self.set(&format!("options.{name}"), value)
    }

    /// Limits of its own, in place of the tournament's.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.extend(limits.0);
        self
    }

    /// Sets any key of an `[[engine]]` table, such as `notation` or `memory`.
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.push(setting(key, value));
        self
    }

    pub(super) fn builder(&self) -> Result<EngineBuilder> {
        let mut builder = EngineBuilder::from_argument(&self.command)?;
        self.settings
            .iter()
            .try_for_each(|setting| builder.override_with(setting))?;
        Ok(builder)
    }
}
