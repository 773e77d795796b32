//! The keys of a field of entries, and of the schedules for one.

use std::path::{Path, PathBuf};

use super::engine::EngineConfig;
use super::key::{Key, append, put};
use super::setting::Setting;
use crate::error::{Error, Result};
use crate::model::{Contest, MAX_ENGINES, Plan, Schedule};
use crate::pool::summarise;
use crate::util::text::{count, suggest};

pub const SCHEDULES: &[Key<ContestKeys>] = &[
    Key::value(
        "rounds",
        "N",
        "Rounds of a Swiss [default: enough for the field]",
        |keys, it| {
            put(
                &mut keys.rounds,
                Some((it.whole(1..=MAX_ENGINES as u64)?, it.clone())),
            )
        },
    ),
    Key::value(
        "seeding",
        "RUN",
        "Seed a Swiss or a knockout by the result of this run [default: the order given]",
        |keys, it| put(&mut keys.seeding, Some((it.path()?, it.clone()))),
    ),
    Key::list(
        "panel",
        "NAME",
        "An engine of the panel; may be repeated [default: those beside --each, or else the bundled bots]",
        |keys, it| append(&mut keys.panel, it),
    ),
];

/// These may also be given when a run is resumed.
pub const ENTRIES: &[Key<ContestKeys>] = &[Key::switch(
    "keep-going",
    "Play on without the entries that do not build or start",
    |keys, it| put(&mut keys.keep_going, it.truth()?.then(|| it.clone())),
)];

#[derive(Debug, Default)]
pub struct ContestKeys {
    keep_going: Option<Setting>,
    rounds: Option<(u64, Setting)>,
    seeding: Option<(PathBuf, Setting)>,
    panel: Vec<Setting>,
}

impl ContestKeys {
    /// What says something of the engines that join a league.
    pub fn for_league(&self) -> Self {
        Self {
            keep_going: self.keep_going.clone(),
            ..Self::default()
        }
    }

    /// Puts the engines in the order of their seeds, or the panel first, for a new plan.
    pub fn arrange(&self, schedule: Schedule, engines: &mut [EngineConfig]) -> Result<Contest> {
        let rounds = self.rounds.as_ref().map(|(_, setting)| setting);
        let seeding = self.seeding.as_ref().map(|(_, setting)| setting);
        for (setting, fits, schedules) in [
            (rounds, schedule == Schedule::Swiss, "swiss"),
            (seeding, schedule.has_matches(), "swiss or knockout"),
            (self.panel.first(), schedule == Schedule::Panel, "panel"),
        ] {
            if let Some(setting) = setting.filter(|_| !fits) {
                let cause = format!("a {} takes no `{}`", <&str>::from(schedule), setting.key);
                let remedy = format!("give --schedule {schedules}, or leave it out");
                return Err(setting.error(cause).remedy(remedy));
            }
        }
        let most = Contest::most_rounds(engines.len());
        if let Some((_, setting)) = self.rounds.as_ref().filter(|(rounds, _)| *rounds > most) {
            let cause = format!(
                "{} engines have all met after {}",
                engines.len(),
                count(most, "round")
            );
            return Err(setting
                .error(cause)
                .remedy("give no more than that; --pairs makes each match longer"));
        }
        if let Some((run, setting)) = &self.seeding {
            seed(engines, run).map_err(|error| error.or_at(setting.place.clone()))?;
        }
        Ok(Contest {
            rounds: self.rounds.as_ref().map(|(rounds, _)| *rounds),
            panel: match schedule {
                Schedule::Panel => self.seat_panel(engines)?,
                _ => 0,
            },
            ..Contest::default()
        })
    }

    /// Moves the panel to the front, and returns its size.
    fn seat_panel(&self, engines: &mut [EngineConfig]) -> Result<usize> {
        let names: Vec<_> = engines
            .iter()
            .map(|engine| engine.spec.name.clone())
            .collect();
        let known = |name: &str| {
            if names.iter().any(|known| known == name) {
                return Ok(name.to_owned());
            }
            Err(Error::new(format!("no engine is named `{name}`")).remedy(suggest(name, &names)))
        };
        let mut named = Vec::new();
        for setting in &self.panel {
            // A name may have a comma of its own.
            let list = |text: &str| text.split(',').map(|name| known(name.trim())).collect();
            named.extend(
                setting.parse(|text| known(text).map(|name| vec![name]).or_else(|_| list(text)))?,
            );
        }
        let has_each = engines.iter().any(|engine| engine.is_one_of_many);
        let sits = |engine: &EngineConfig| match (named.is_empty(), has_each) {
            (false, _) => named.contains(&engine.spec.name),
            (true, true) => !engine.is_one_of_many,
            (true, false) => engine.spec.builtin().is_some(),
        };
        engines.sort_by_key(|engine| !sits(engine));
        let cause = match engines.partition_point(sits) {
            0 => "no engine is on the panel",
            all if all == engines.len() => "every engine is on the panel, so none plays against it",
            size => return Ok(size),
        };
        Err(Error::new(cause)
            .remedy("enter the reference engines too, and name each with --panel NAME"))
    }

    /// Puts the keys in a plan, new or stored.
    pub fn apply(&self, plan: &mut Plan) -> Result<()> {
        if plan.gate().is_some() {
            if let Some(setting) = &self.keep_going {
                let error = setting.error("a gate needs both its engines");
                return Err(error.remedy(format!("leave out `{}`", setting.key)));
            }
            if plan.schedule.has_matches() || plan.schedule == Schedule::Panel {
                let cause = format!(
                    "a gate cannot be played as a {}",
                    <&str>::from(plan.schedule)
                );
                return Err(Error::new(cause).remedy("remove the key `schedule`"));
            }
        }
        plan.contest.keep_going |= self.keep_going.is_some();
        Ok(())
    }
}

/// Engines that `run` does not have come last, in the order in which they were given.
fn seed(engines: &mut [EngineConfig], run: &Path) -> Result<()> {
    let summary = summarise(&[run.to_owned()], None)?;
    let order = summary.names_by_place();
    let place = |engine: &EngineConfig| order.iter().position(|&name| name == engine.spec.name);
    if summary.games == 0 || engines.iter().all(|engine| place(engine).is_none()) {
        return Err(Error::new("none of these engines has a result in that run")
            .remedy("give the engines the names that they have there"));
    }
    engines.sort_by_cached_key(|engine| place(engine).unwrap_or(usize::MAX));
    Ok(())
}
