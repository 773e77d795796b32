//! Trying an engine on everything that a tournament will ask of it.

mod behaviour;
mod finding;
mod judge;
mod kaggle;
mod mistakes;
mod moves;
mod sites;
mod startup;
mod subject;
mod timing;

use serde::Serialize;

pub use finding::{Finding, Status};

use self::finding::{Stop, Tried, Verdict};
use self::subject::Subject;
use crate::engine::{Context, KAGGLE_VARIABLE};
use crate::error::Result;
use crate::model::{EngineSpec, Protocol};

type Trial = fn(&mut Subject) -> Tried;

/// What follows the start-up, in order, after `rules` if they are not standard. The names are stable: they are in the JSON.
const TRIALS: [(&str, Trial); 11] = [
    ("empty board", moves::empty_board),
    ("full columns", moves::full_columns),
    ("one legal column", moves::one_legal_column),
    ("both colours", moves::both_colours),
    ("unrelated positions", moves::unrelated_positions),
    ("stray output", behaviour::stray_output),
    ("budget", timing::budget),
    ("clock", timing::clock),
    ("fixed depth", behaviour::fixed_depth),
    ("determinism", behaviour::determinism),
    ("quitting", behaviour::quitting),
];

const CODINGAME_TRIALS: [(&str, Trial); 6] = [
    ("stray output", behaviour::stray_output),
    ("both colours", moves::both_colours),
    ("steal", sites::steal),
    ("openings", sites::openings),
    ("budget", timing::budget),
    ("determinism", sites::determinism),
];

/// Also those of TheAIGames.
const RIDDLES_TRIALS: [(&str, Trial); 6] = [
    ("stray output", behaviour::stray_output),
    ("both colours", moves::both_colours),
    ("full columns", moves::full_columns),
    ("one legal column", moves::one_legal_column),
    ("budget", timing::budget),
    ("determinism", sites::determinism),
];

/// All that was found out about one engine.
#[derive(Debug, Serialize)]
pub struct Checkup {
    pub engine: String,
    pub passed: bool,
    /// `None` if the trial was not reached.
    pub deterministic: Option<bool>,
    /// For a CodinGame bot whose trial was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reads_board: Option<bool>,
    pub checks: Vec<Finding>,
}

/// Runs every trial, and hands each finding to `found` as soon as it is made.
pub fn check(
    spec: &EngineSpec,
    context: &Context,
    mut found: impl FnMut(&Finding) -> Result<()>,
) -> Result<Checkup> {
    // Containers often set this, which would hide a missing flush until the bot runs elsewhere.
    let mut spec = spec.clone();
    let is_codingame = spec.protocol == Protocol::CodinGame;
    if !is_codingame {
        spec.env.entry("PYTHONUNBUFFERED".into()).or_default();
    }
    let mut trials = match spec.protocol {
        Protocol::CodinGame => CODINGAME_TRIALS.to_vec(),
        Protocol::Riddles | Protocol::TheAiGames => RIDDLES_TRIALS.to_vec(),
        _ => TRIALS.to_vec(),
    };
    if spec.needs_empty_board() {
        trials.retain(|(name, _)| !["full columns", "one legal column"].contains(name));
    }
    if spec.protocol == Protocol::Kaggle {
        spec.env.insert(KAGGLE_VARIABLE.into(), "report".into());
        trials.push(("kaggle", kaggle::on_kaggle));
    }
    let mut checks = Vec::new();
    let mut keep = |name, verdict| {
        let finding = Finding { name, verdict };
        found(&finding).map(|()| checks.push(finding))
    };
    let (verdict, mut subject) = startup::start(&spec, context)?;
    keep("start-up", verdict)?;
    let rules: Option<(_, Trial)> =
        (!spec.rules.is_standard() && !is_codingame).then_some(("rules", moves::rules));
    for (name, trial) in rules.into_iter().chain(trials) {
        let verdict = match &mut subject {
            Some(subject) if !subject.is_hopeless => match trial(subject) {
                Ok(verdict) => verdict,
                Err(Stop::BadAnswer(verdict)) => *verdict,
                Err(Stop::Error(error)) => return Err(error),
            },
            _ => Verdict::put_off(),
        };
        keep(name, verdict)?;
    }
    Ok(Checkup {
        engine: spec.name,
        passed: checks.iter().all(|it| it.verdict.status != Status::Fail),
        deterministic: subject.as_ref().and_then(|subject| subject.deterministic),
        reads_board: subject.and_then(|subject| subject.reads_board),
        checks,
    })
}
