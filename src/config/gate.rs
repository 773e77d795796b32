//! The keys of a gate.

use std::path::{Path, PathBuf};

use super::key::{self, Key, append, put};
use super::refs::Refs;
use super::setting::Setting;
use crate::error::{Error, Place, Result};
use crate::model::GatePlan;
use crate::stats::{Hypotheses, Model};

pub const TEST: &[Key<GateKeys>] = &[
    Key::switch(
        "improve",
        "Require a gain: the bounds 0 and 20",
        |gate, it| {
            (gate.plan.elo0, gate.plan.elo1) = if it.truth()? {
                (0.0, 20.0)
            } else {
                (-20.0, 0.0)
            };
            Ok(())
        },
    ),
    Key::value(
        "elo0",
        "ELO",
        "A candidate this far ahead should fail [default: -20]",
        |gate, it| put(&mut gate.shaped_by(it).elo0, it.number()?),
    ),
    Key::value(
        "elo1",
        "ELO",
        "A candidate this far ahead should pass [default: 0]",
        |gate, it| put(&mut gate.shaped_by(it).elo1, it.number()?),
    ),
    Key::value(
        "alpha",
        "P",
        "The chance of a false pass [default: 0.05]",
        |gate, it| put(&mut gate.plan.alpha, chance(it)?),
    ),
    Key::value(
        "beta",
        "P",
        "The chance of a false fail [default: 0.05]",
        |gate, it| put(&mut gate.plan.beta, chance(it)?),
    ),
    Key::value(
        "model",
        "MODEL",
        "The scale of the bounds: logistic or normalized [default: logistic]",
        |gate, it| {
            let models = [Model::Logistic, Model::Normalized];
            put(&mut gate.shaped_by(it).model, it.one_of(&models)?)
        },
    ),
    Key::switch(
        "allow-forfeits",
        "Count the candidate's crashes and illegal moves as losses, not as a failed gate",
        |gate, it| put(&mut gate.plan.allow_forfeits, it.truth()?),
    ),
    Key::switch(
        "ignore-speed",
        "Compare at equal limits, whatever CPU time each side takes",
        |gate, it| put(&mut gate.plan.equal_cost, !it.truth()?),
    ),
];

pub const GIT: &[Key<GateKeys>] = &[
    Key::value(
        "base-ref",
        "REF",
        "The base: a branch, a tag or a commit",
        |gate, it| put(&mut gate.base, Some(it.clone())),
    ),
    Key::value(
        "candidate-ref",
        "REF",
        "The candidate [default: the working tree]",
        |gate, it| put(&mut gate.candidate, Some(it.clone())),
    ),
    Key::value(
        "build",
        "COMMAND",
        "A shell command that builds the engine, run in a temporary checkout of each side",
        |gate, it| put(&mut gate.build, Some(it.without_credential()?)),
    ),
    Key::list(
        "copy",
        "PATH",
        "Bring a file or folder that git ignores into both checkouts; may be repeated",
        |gate, it| append(&mut gate.copies, it),
    ),
];

pub fn keys() -> Vec<&'static str> {
    [key::names(TEST), key::names(GIT)].concat()
}

#[derive(Debug, Default)]
pub struct GateKeys {
    plan: GatePlan,
    /// The last setting that shaped the test, to point at if they do not fit together.
    place: Option<Place>,
    base: Option<Setting>,
    candidate: Option<Setting>,
    build: Option<Setting>,
    copies: Vec<Setting>,
}

/// Where a gate's two sides come from, as it was written. Only git can tell what that means.
#[derive(Debug)]
pub struct GitSource {
    pub base: Setting,
    /// `None` for the working tree.
    pub candidate: Option<Setting>,
    pub build: Option<Setting>,
    pub copies: Vec<Setting>,
    /// A folder in the repository.
    pub home: PathBuf,
}

impl GateKeys {
    /// Takes the settings of one place, over those of any place before.
    pub fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        // `improve` only sets defaults for the bounds, so it goes first.
        let mut settings = settings.to_vec();
        settings.sort_by_key(|setting| setting.name() != "improve");
        key::apply(&[TEST, GIT].concat(), self, &settings)
    }

    fn shaped_by(&mut self, setting: &Setting) -> &mut GatePlan {
        self.place = Some(setting.place.clone());
        &mut self.plan
    }

    pub fn plan(&self) -> Result<GatePlan> {
        let GatePlan {
            model, elo0, elo1, ..
        } = self.plan;
        match (Hypotheses::new(model, elo0, elo1), self.place.clone()) {
            (Err(error), Some(place)) => Err(Error::new(error)
                .at(place)
                .remedy("give both bounds, as in `--elo0 -20 --elo1 0`")),
            _ => Ok(self.plan),
        }
    }

    /// Lets refs be built as a file builds its gate, unless they have settings of their own.
    pub fn lend_build(&self, keys: &mut Refs) {
        if !keys.refs.is_empty() {
            keys.build = keys.build.take().or(self.build.clone());
            if keys.copies.is_empty() {
                keys.copies.clone_from(&self.copies);
            }
        }
    }

    pub fn is_from_git(&self) -> Result<bool> {
        let mut others = self.candidate.iter().chain(&self.build).chain(&self.copies);
        match (&self.base, others.next()) {
            (None, Some(other)) => Err(other
                .error(format!(
                    "`{}` belongs to a gate from git, and no base is named",
                    other.key
                ))
                .remedy("name one, as in `--base-ref main`")),
            (base, _) => Ok(base.is_some()),
        }
    }

    pub fn source(&self, home: &Path) -> Option<GitSource> {
        Some(GitSource {
            base: self.base.clone()?,
            candidate: self.candidate.clone(),
            build: self.build.clone(),
            copies: self.copies.clone(),
            home: home.to_owned(),
        })
    }
}

fn chance(setting: &Setting) -> Result<f64> {
    match setting.number()? {
        chance if chance > 0.0 && chance < 0.5 => Ok(chance),
        _ => Err(setting
            .error(format!("`{}` is a chance of error", setting.key))
            .remedy("give one above 0 and below 0.5, such as 0.05")),
    }
}
