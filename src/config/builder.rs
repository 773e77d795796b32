//! Gathering the settings of a run, and checking them against each other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::engine::{EngineBuilder, EngineConfig};
use super::gate::{GateKeys, GitSource};
use super::run::RunKeys;
use super::run_config::{DEFAULT_PAIRS, RunConfig};
use super::scope::Scope;
use super::setting::Setting;
use super::submission::DEFAULT_BUILD_TIME;
use super::tune_keys::TuneKeys;
use super::{each, file, names};
use crate::engine::is_interpreter;
use crate::error::{Error, Place, Result};
use crate::model::{Anchor, BookInfo, GatePlan, MAX_ENGINES, Plan, Protocol, RunKind};
use crate::openings::Book;

/// A run whose settings are still being gathered; each step overrides the ones before.
#[derive(Debug, Default)]
pub struct ConfigBuilder {
    file: Option<PathBuf>,
    pub(super) run: RunKeys,
    /// Whether `pairs` was given after the file.
    pub(super) has_own_pairs: bool,
    pub(super) gate: GateKeys,
    pub(super) tune: TuneKeys,
    pub(super) has_tune_table: bool,
    pub(super) builders: Vec<EngineBuilder>,
    /// Each `--set NAME.KEY=VALUE`, which has to wait until the engines have names.
    pub(super) overrides: Vec<String>,
}

impl ConfigBuilder {
    /// Reads `[CONFIG.toml] [ENGINE]...`.
    pub fn from_arguments(arguments: &[String]) -> Result<Self> {
        let is_file = |argument: &&String| {
            argument.to_lowercase().ends_with(".toml")
                && (!argument.contains(' ') || Path::new(argument).exists())
        };
        let (files, engines): (Vec<_>, Vec<_>) = arguments.iter().partition(is_file);
        ensure_quoted(&engines)?;
        let mut builder = match files[..] {
            [] => Self::default(),
            [file] => Self::from_file(Path::new(file))?,
            [_, second, ..] => {
                return Err(Error::new("this is a second configuration file")
                    .at_argument(second)
                    .remedy("give one at most"));
            }
        };
        engines
            .into_iter()
            .try_for_each(|engine| builder.add_engine(engine))?;
        Ok(builder)
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let mut builder = Self {
            file: Some(path.to_owned()),
            ..Self::default()
        };
        let (engines, rest): (Vec<_>, Vec<_>) =
            (file::read(path)?.into_iter()).partition(|it| it.name() == "engine");
        file::ensure_distinct(&rest)?;
        let mut run = Vec::new();
        for setting in &rest {
            match setting.name().as_str() {
                "gate" => builder.gate.apply(Scope::Gate.table(setting)?)?,
                "tune" => {
                    builder.tune.apply(Scope::Tune.table(setting)?)?;
                    builder.has_tune_table = true;
                }
                _ => run.push(setting),
            }
        }
        Scope::Run.expect(run.iter().copied())?;
        builder.run.apply(run)?;
        for table in engines.iter().flat_map(Setting::items) {
            Scope::Engine.expect(table.table().unwrap_or_default())?;
            builder.add(EngineBuilder::from_table(table)?);
        }
        Ok(builder)
    }

    /// Enters `[NAME=][PROTOCOL:]COMMAND`.
    pub fn add_engine(&mut self, argument: &str) -> Result<()> {
        EngineBuilder::from_argument(argument).map(|engine| self.add(engine))
    }

    pub fn add(&mut self, engine: EngineBuilder) {
        self.builders.push(engine);
    }

    pub fn set_run(&mut self, settings: &[Setting]) -> Result<()> {
        Scope::Run.expect(settings)?;
        self.has_own_pairs |= settings.iter().any(|setting| setting.name() == "pairs");
        self.run.apply(settings)
    }

    pub fn set_gate(&mut self, settings: &[Setting]) -> Result<()> {
        Scope::Gate.expect(settings)?;
        self.gate.apply(settings)
    }

    /// Takes each `NAME.KEY=VALUE`, where the name `*` stands for every engine.
    pub fn set_engines(&mut self, assignments: &[String]) {
        self.overrides.extend_from_slice(assignments);
    }

    /// Enters every engine as often as `each` or `ref` says.
    fn expand(&mut self, is_league: bool) -> Result<()> {
        if let (Some(each), Some(_)) = (self.run.each.first(), self.run.git.refs.first()) {
            return Err(each
                .error("`each` and `ref` cannot be given together")
                .remedy(
                    "add them to a league one after the other, or play two runs and pool them",
                ));
        }
        self.gate.lend_build(&mut self.run.git);
        self.run.git.expand(&mut self.builders, is_league)?;
        let engines = std::mem::take(&mut self.builders);
        let build_time = self.run.build_time.unwrap_or(DEFAULT_BUILD_TIME);
        self.builders = each::expand(engines, &self.run.each, &self.overrides, build_time)?;
        Ok(())
    }

    /// Refuses what enters an engine several times.
    pub(super) fn ensure_single_entries(&self) -> Result<()> {
        match self.run.each.iter().chain(&self.run.git.refs).next() {
            Some(setting) => Err(setting
                .error(format!("`{}` belongs to a run or a league", setting.key))
                .remedy("remove it, and write each engine out; a gate takes `base-ref`")),
            None => self.run.git.check(),
        }
    }

    /// Engines to add to a league: one is enough, and no name depends on the others.
    pub(super) fn into_members(mut self) -> Result<RunConfig> {
        self.expand(true)?;
        if !(1..=MAX_ENGINES).contains(&self.builders.len()) {
            return Err(self
                .miscounted(&format!("a league takes from 1 to {MAX_ENGINES} engines"))
                .remedy("name the engines to add, as in \"v1=python3 bot.py\""));
        }
        names::assign_independently(&mut self.builders);
        let engines = self.engines(&[])?;
        self.into_config(engines, None, None)
    }

    pub fn into_tournament(mut self) -> Result<RunConfig> {
        self.expand(false)?;
        if !(2..=MAX_ENGINES).contains(&self.builders.len()) {
            let remedy = match self.builders.len() {
                ..2 => {
                    "add an opponent, such as `builtin:greedy`, on the command line or as another `[[engine]]`"
                }
                _ => "split it into several runs; `fourney report` pools them",
            };
            return Err(self
                .miscounted(&format!(
                    "a tournament needs at least two engines and at most {MAX_ENGINES}"
                ))
                .remedy(remedy));
        }
        let engines = self.engines(&[])?;
        self.into_config(engines, None, None)
    }

    /// The only engine, for commands that play no tournament. Its keys can be set without its name.
    pub fn into_engine(mut self) -> Result<EngineConfig> {
        self.ensure_single_entries()?;
        self.leave_own_engine();
        if self.builders.len() != 1 {
            return Err(self
                .miscounted("this command takes one engine")
                .remedy("put a command of several words in quotes"));
        }
        let given = &self.builders[0].spec;
        let derived = given.name.is_empty().then(|| names::as_entered(given));
        let mut engine = self.engines(&[])?.remove(0);
        // Only now are its folder and its command final.
        if derived.as_ref() == Some(&engine.spec.name) {
            engine.spec.name = names::for_messages(&engine.spec);
        }
        Ok(engine)
    }

    /// One engine, or an old one and a new one.
    pub fn into_versions(mut self) -> Result<Vec<EngineConfig>> {
        self.ensure_single_entries()?;
        if self.builders.len() > 2 {
            self.leave_own_engine();
        }
        match self.builders.len() {
            1 => Ok(vec![self.into_engine()?]),
            2 => {
                let mut engines = self.engines(&["old", "new"])?;
                if names::are_reversed(&engines[0].spec, &engines[1].spec, ["old", "new"]) {
                    engines.reverse();
                }
                Ok(engines)
            }
            _ => Err(self
                .miscounted("this command takes one engine or two")
                .remedy("put a command of several words in quotes")),
        }
    }

    /// The file of a tournament stands for its only engine that is not bundled. Says whether it
    /// has one.
    pub(super) fn leave_own_engine(&mut self) -> bool {
        let own = self.builders.iter().filter(|it| it.is_own()).count();
        let is_clear = own == 1 && !self.builders.iter().any(EngineBuilder::is_typed);
        if is_clear {
            self.builders.retain(EngineBuilder::is_own);
        }
        is_clear
    }

    pub(super) fn miscounted(&self, rule: &str) -> Error {
        let error = Error::new(format!(
            "{rule}, and there {}",
            match self.builders.len() {
                0 => "are none".to_owned(),
                1 => "is only one".to_owned(),
                many => format!("are {many}"),
            }
        ));
        match (self.builders.last(), &self.file) {
            (Some(engine), _) => error.at(engine.name_place.clone()),
            (None, Some(file)) => error.at(Place::File(file.clone())),
            (None, None) => error,
        }
    }

    /// A site's bot brings that site's rules and limits, for every engine. Of two banks, the larger
    /// one suits both bots.
    pub(super) fn adopt_site(&mut self) -> Result<()> {
        let is_entered = |site: &_| self.builders.iter().any(|it| it.spec.protocol == *site);
        let mut sites = [Protocol::CodinGame, Protocol::TheAiGames, Protocol::Riddles].into_iter();
        (sites.find(is_entered)).map_or(Ok(()), |site| self.run.adopt(site))
    }

    pub(super) fn engines(&mut self, roles: &[&str]) -> Result<Vec<EngineConfig>> {
        self.apply_overrides(roles)?;
        self.adopt_site()?;
        let rules = self.run.rules.finish()?;
        let has_kaggle_rules = self.run.has_kaggle_rules();
        let mut credentials = BTreeMap::new();
        let finish = |mut engine: EngineBuilder| {
            // Before `fill`, so that the name of a matched file cannot ask for a variable.
            engine.spec.conceal(&mut credentials);
            let mut engine =
                each::fill(engine)?.finish(self.run.limits, self.run.sandbox, rules)?;
            let spec = &mut engine.spec;
            // A submission's protocol is not known yet.
            let may_be_agent = spec.protocol == Protocol::Kaggle || spec.entry.is_some();
            spec.as_on_kaggle = has_kaggle_rules && may_be_agent;
            Ok(engine)
        };
        self.builders.drain(..).map(finish).collect()
    }

    pub(super) fn into_config(
        mut self,
        mut engines: Vec<EngineConfig>,
        gate: Option<GatePlan>,
        git: Option<GitSource>,
    ) -> Result<RunConfig> {
        let field = self.run.contest.arrange(self.run.schedule, &mut engines)?;
        let from_ref = |it: &EngineConfig| Some((it.spec.name.clone(), it.reference.clone()?));
        self.run.git.engines = engines.iter().filter_map(from_ref).collect();
        let (engines, places): (Vec<_>, _) = engines
            .into_iter()
            .map(|engine| (engine.spec, engine.place))
            .unzip();
        let run = self.run;
        let rules = run.rules.finish()?;
        let book = match &run.openings {
            Some(setting) => setting.parse(|book| Book::load(book, &setting.base, rules))?,
            None => Book::load(BookInfo::usual(rules), Path::new(""), rules)?,
        };
        let usual_pairs = gate.map_or(DEFAULT_PAIRS, |_| book.info.size.max(DEFAULT_PAIRS));
        let names: Vec<_> = engines.iter().map(|engine| engine.name.clone()).collect();
        let anchor = |setting: &Setting| setting.parse(|anchor| Anchor::find(anchor, &names));
        let plan = Plan {
            contest: field,
            name: run.name.clone(),
            schedule: run.schedule,
            pairs: run.pairs.unwrap_or(usual_pairs),
            seed: run.seed,
            rules,
            book: book.info.clone(),
            engines,
            anchor: run.anchor.as_ref().map(anchor).transpose()?,
            kind: gate.map_or(RunKind::Tournament, RunKind::Gate),
        };
        if run.shard.is_some() && run.schedule.is_adaptive() {
            let error = Error::new("this schedule follows from its results, so it cannot be split");
            return Err(error
                .at_argument("--shard")
                .remedy("play it on one machine"));
        }
        Ok(RunConfig {
            git,
            places,
            has_cap_of_book: gate.is_some() && run.pairs.is_none(),
            ..RunConfig::new(plan, book, run)?
        })
    }
}

/// An interpreter by itself would wait for a program on its input until its start-up time is over.
fn ensure_quoted(engines: &[&String]) -> Result<()> {
    let is_bare = |word: &str| word.chars().all(|c| c.is_alphanumeric() || c == '.');
    let is_alone = |two: &&[&String]| is_bare(two[0]) && is_interpreter(two[0]);
    match engines.windows(2).find(is_alone) {
        Some([interpreter, script]) => {
            Err(Error::new(format!("`{interpreter}` alone is no engine"))
                .at_argument(interpreter)
                .remedy(format!(
                    "put a command of several words in quotes, as in \"{interpreter} {script}\""
                )))
        }
        _ => Ok(()),
    }
}
