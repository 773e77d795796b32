//! The keys of a gate.

use super::git::GitKeys;
use super::setting::Setting;
use super::{limits, run};
use crate::error::{Error, Place, Result};
use crate::stats::{Hypotheses, Model};
use crate::storage::schema::GatePlan;

pub const KEYS: [&str; 11] = [
    "improve",
    "elo0",
    "elo1",
    "alpha",
    "beta",
    "model",
    "allow-forfeits",
    "base-ref",
    "candidate-ref",
    "build",
    "copy",
];

#[derive(Debug, Default)]
pub struct GateKeys {
    plan: GatePlan,
    pub git: GitKeys,
    /// The last setting that shaped the test, to point at if they do not fit together.
    place: Option<Place>,
}

impl GateKeys {
    /// Takes the settings of one place, over those of any place before.
    pub fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        // `improve` only sets defaults for the bounds, so it goes first.
        let (improve, rest): (Vec<_>, Vec<_>) = settings
            .iter()
            .partition(|setting| setting.name() == "improve");
        improve
            .into_iter()
            .chain(rest)
            .try_for_each(|setting| self.set(setting))
    }

    fn set(&mut self, setting: &Setting) -> Result<()> {
        let plan = &mut self.plan;
        let chance = || match setting.number()? {
            chance if chance > 0.0 && chance < 0.5 => Ok(chance),
            _ => Err(setting
                .error(format!("`{}` is a chance of error", setting.key))
                .remedy("give one above 0 and below 0.5, such as 0.05")),
        };
        match setting.name().as_str() {
            "improve" => {
                (plan.elo0, plan.elo1) = if setting.truth()? {
                    (0.0, 20.0)
                } else {
                    (-20.0, 0.0)
                }
            }
            "elo0" => plan.elo0 = setting.number()?,
            "elo1" => plan.elo1 = setting.number()?,
            "alpha" => plan.alpha = chance()?,
            "beta" => plan.beta = chance()?,
            "model" => {
                plan.model = setting.choice(&[
                    ("logistic", Model::Logistic),
                    ("normalized", Model::Normalized),
                ])?
            }
            "allow-forfeits" => plan.allow_forfeits = setting.truth()?,
            _ if self.git.accept(setting) => {}
            name if run::is_key(name) || limits::KEYS.contains(&name) => {
                return Err(setting
                    .error(format!("`{name}` is a key of the run"))
                    .remedy("move it to the top of the file, above `[gate]`"));
            }
            _ => return Err(setting.unknown(&KEYS)),
        }
        if ["elo0", "elo1", "model"].contains(&setting.name().as_str()) {
            self.place = Some(setting.place.clone());
        }
        Ok(())
    }

    pub fn plan(&self) -> Result<GatePlan> {
        match (
            Hypotheses::new(self.plan.model, self.plan.elo0, self.plan.elo1),
            self.place.clone(),
        ) {
            (Err(error), Some(place)) => Err(Error::new(error)
                .at(place)
                .remedy("give both bounds, as in `--elo0 -20 --elo1 0`")),
            _ => Ok(self.plan),
        }
    }
}
