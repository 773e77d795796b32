//! Trying an engine, from Rust.

use super::engine::Engine;
use super::settings::setting;
use crate::config::ConfigBuilder;
use crate::engine::Context;
use crate::error::Result;
use crate::jobs::{self};
use crate::probe::check::{self, Status};

/// What [`check()`] found out about an engine.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkup {
    /// Whether no trial failed.
    pub passed: bool,
    /// Whether it answers the same request alike; `None` if that trial was not reached.
    pub deterministic: Option<bool>,
    /// One for each trial, in order.
    pub findings: Vec<Finding>,
}

/// The result of one trial. Its texts may quote the engine, so they are not safe for a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The trial's name, such as `full columns`.
    pub trial: &'static str,
    /// How the engine did.
    pub status: Status,
    /// What it did.
    pub detail: String,
    /// What to mend.
    pub remedy: Option<String>,
}

/// Tries an engine on all that a tournament asks, as `fourney check` does.
///
/// ```
/// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
/// use fourney::{Context, Engine};
///
/// assert!(fourney::check(&Engine::new("builtin:greedy"), &Context::new())?.passed);
/// # Ok::<(), fourney::Error>(())
/// ```
///
/// # Errors
///
/// A wrong setting or a missing program. An engine that fails a trial is no error.
pub fn check(engine: &Engine, context: &Context) -> Result<Checkup> {
    check_under(engine, &[], context)
}

/// As [`check()`], under the rules that the keys `board`, `connect`, `steal` and `rules` give.
///
/// ```
/// # let _folder = include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctest/setup.rs"));
/// use fourney::{Context, Engine};
///
/// let rules = [("board", "8x8"), ("connect", "5")];
/// assert!(fourney::check_under(&Engine::new("builtin:greedy"), &rules, &Context::new())?.passed);
/// # Ok::<(), fourney::Error>(())
/// ```
///
/// # Errors
///
/// As for [`check()`].
pub fn check_under(engine: &Engine, rules: &[(&str, &str)], context: &Context) -> Result<Checkup> {
    let mut builder = ConfigBuilder::default();
    let settings: Vec<_> = rules
        .iter()
        .map(|(key, value)| setting(key, value))
        .collect();
    builder.set_run(&settings)?;
    builder.add(engine.builder()?);
    let spec = jobs::identified(builder.into_engine()?, context)?;
    let checkup = check::check(&spec, context, |_| Ok(()))?;
    let findings = checkup.checks.into_iter().map(|it| Finding {
        trial: it.name,
        status: it.verdict.status,
        detail: it.verdict.detail,
        remedy: it.verdict.remedy,
    });
    Ok(Checkup {
        passed: checkup.passed,
        deterministic: checkup.deterministic,
        findings: findings.collect(),
    })
}
