//! Gathering the settings of a run, and checking them against each other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::engine::{EngineBuilder, EngineConfig};
use super::feedback::FeedbackOptions;
use super::gate::{GateKeys, GitSource};
use super::pattern::Match;
use super::refs::Refs;
use super::run::{RunKeys, RunOptions};
use super::scope::Scope;
use super::setting::Setting;
use super::submission::DEFAULT_BUILD_TIME;
use super::tune_keys::TuneKeys;
use super::{each, file, names};
use crate::error::{Error, Place, Result};
use crate::os;
use crate::storage::Run;
use crate::storage::schema::{
    Anchor, EngineSpec, GatePlan, MAX_ENGINES, MAX_GAMES, Plan, Schedule, Shard,
};
use crate::tournament::openings::{self, Book};
use crate::util::text::{count, thousands};

const DEFAULT_PAIRS: u64 = 100;
/// A tuning's pairs times its parameters. Every value that is played stays in memory.
const MOST_TUNED_VALUES: u64 = 5_000_000;
const GATE_ROLES: [&str; 2] = ["base", "candidate"];

/// Everything needed to play a run.
#[derive(Debug)]
pub struct RunConfig {
    pub plan: Plan,
    pub book: Book,
    pub shard: Option<Shard>,
    pub options: RunOptions,
    pub out: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub feedback: Option<FeedbackOptions>,
    /// For a new gate from git. A stored plan has its commits already.
    pub git: Option<GitSource>,
    /// The same for the refs of a new run or league.
    pub refs: Refs,
    /// What `each` gave the engines of a new run or league, by their names.
    pub matches: BTreeMap<String, Match>,
    /// Where each engine's command was given; empty for a stored plan.
    pub places: Vec<Place>,
}

/// A run whose settings are still being gathered; each step overrides the ones before.
#[derive(Debug, Default)]
pub struct ConfigBuilder {
    file: Option<PathBuf>,
    pub(super) run: RunKeys,
    /// Whether `pairs` was given after the file.
    pub(super) has_own_pairs: bool,
    gate: GateKeys,
    pub(super) tune: TuneKeys,
    pub(super) has_tune_table: bool,
    pub(super) builders: Vec<EngineBuilder>,
    /// Each `--set NAME.KEY=VALUE`, which has to wait until the engines have names.
    overrides: Vec<String>,
}

impl ConfigBuilder {
    /// Reads `[CONFIG.toml] [ENGINE]...`.
    pub fn from_arguments(arguments: &[String]) -> Result<Self> {
        let is_file = |argument: &&String| {
            argument.to_lowercase().ends_with(".toml")
                && (!argument.contains(' ') || Path::new(argument).exists())
        };
        let (files, engines): (Vec<_>, Vec<_>) = arguments.iter().partition(is_file);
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
        let settings = file::read(path)?;
        let (engines, rest): (Vec<_>, Vec<_>) = settings
            .into_iter()
            .partition(|setting| setting.name() == "engine");
        file::expect_distinct(&rest)?;
        let (gate, run): (Vec<_>, Vec<_>) =
            rest.iter().partition(|setting| setting.name() == "gate");
        let (tune, run): (Vec<_>, Vec<_>) = run
            .into_iter()
            .partition(|setting| setting.name() == "tune");
        for table in tune {
            file::expect_distinct(table.table()?)?;
            Scope::Tune.expect(table.table()?)?;
            builder.tune.apply(table.table()?)?;
            builder.has_tune_table = true;
        }
        Scope::Run.expect(run.iter().copied())?;
        builder.run.apply(run)?;
        for table in gate {
            file::expect_distinct(table.table()?)?;
            builder.set_gate(table.table()?)?;
        }
        builder.builders = engines
            .iter()
            .flat_map(Setting::items)
            .map(|table| {
                Scope::Engine
                    .expect(table.table().unwrap_or_default())
                    .and_then(|()| EngineBuilder::from_table(table))
            })
            .collect::<Result<_>>()?;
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
    pub(super) fn expect_single_entries(&self) -> Result<()> {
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

    pub fn into_gate(mut self) -> Result<RunConfig> {
        self.expect_single_entries()?;
        let is_from_git = self.gate.is_from_git()?;
        if is_from_git {
            self.take_sides()?;
        }
        if self.builders.len() != 2 {
            return Err(self
                .miscounted("a gate needs exactly two engines")
                .remedy("name the base and then the candidate, as in `fourney gate ./old ./new`"));
        }
        let gate = self.gate.plan()?;
        let git = self.gate.source(&self.builders[0].home);
        // Engines named for their roles keep them in any order, also for `--set`.
        let is_reversed = |first: &EngineSpec, second: &EngineSpec| {
            first.name.eq_ignore_ascii_case("candidate") || second.name.eq_ignore_ascii_case("base")
        };
        names::assign(&mut self.builders, &GATE_ROLES)?;
        if is_reversed(&self.builders[0].spec, &self.builders[1].spec) {
            self.builders.reverse();
        }
        let mut engines = self.engines(&GATE_ROLES)?;
        // A plan has the candidate first.
        if !is_reversed(&engines[0].spec, &engines[1].spec) {
            engines.reverse();
        }
        self.into_config(engines, Some(gate), git)
    }

    /// In a gate from git, one engine may serve for both sides, and roles are the default names.
    fn take_sides(&mut self) -> Result<()> {
        self.drop_opponents();
        if let [only] = &mut self.builders[..] {
            only.spec.name.clear();
            self.builders.extend_from_within(..);
        }
        if self.builders.len() != 2 {
            return Err(self
                .miscounted("a gate from git needs one engine, or one for each side")
                .remedy("leave out the opponents, and put a command of several words in quotes, as in `fourney gate --base-ref main \"python3 bot.py\"`"));
        }
        if self.builders.iter().all(|side| side.spec.name.is_empty()) {
            for (side, role) in self.builders.iter_mut().zip(GATE_ROLES) {
                side.spec.name = role.into();
            }
        }
        Ok(())
    }

    /// Lets the file of a tournament serve, if it is clear which of its engines is the user's bot.
    fn drop_opponents(&mut self) {
        let engines = &mut self.builders;
        if engines.len() < 2
            || engines
                .iter()
                .any(|it| matches!(it.name_place, Place::Argument(_)))
        {
            return;
        }
        let is_own = |engine: &EngineBuilder| engine.spec.builtin().is_none();
        if engines.iter().filter(|it| is_own(it)).count() == 1 {
            engines.retain(is_own);
        } else if engines.len() > 2 && self.run.schedule == Schedule::Gauntlet {
            engines.truncate(1);
        } else {
            return;
        }
        (self.run.anchor, self.run.schedule) = Default::default();
        // What is enough for a table is too few for a verdict.
        self.run.pairs = self.run.pairs.filter(|_| self.has_own_pairs);
    }

    /// The only engine, for commands that play no tournament. Its keys can be set without its name.
    pub fn into_engine(mut self) -> Result<EngineConfig> {
        self.expect_single_entries()?;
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

    /// Names the engines, and gives them what `--set` has for them.
    pub(super) fn apply_overrides(&mut self, roles: &[&str]) -> Result<()> {
        names::assign(&mut self.builders, roles)?;
        for assignment in std::mem::take(&mut self.overrides) {
            self.override_engines(&assignment, roles)?;
        }
        // An override may have renamed one.
        names::assign(&mut self.builders, roles)
    }

    pub(super) fn engines(&mut self, roles: &[&str]) -> Result<Vec<EngineConfig>> {
        self.apply_overrides(roles)?;
        self.builders
            .drain(..)
            .map(|engine| each::fill(engine)?.finish(self.run.limits, self.run.sandbox))
            .collect()
    }

    fn override_engines(&mut self, assignment: &str, roles: &[&str]) -> Result<()> {
        let typed = format!("--set {assignment}");
        let names: Vec<_> = self
            .builders
            .iter()
            .map(|engine| engine.spec.name.clone())
            .collect();
        let shared: Vec<_> = self
            .builders
            .iter()
            .map(|it| it.shared_name.clone())
            .collect();
        // Names may have dots, so the longest one that fits is meant.
        let known = roles.iter().copied().chain(["*"]).chain(
            names
                .iter()
                .chain(shared.iter().flatten())
                .map(String::as_str),
        );
        let named = known
            .filter_map(|name| Some((name, assignment.strip_prefix(name)?.strip_prefix('.')?)))
            .max_by_key(|(name, _)| name.len());
        let is_alone = names.len() == 1 || shared.iter().all(|it| it.is_some() && *it == shared[0]);
        let Some((name, rest)) = named.or(is_alone.then_some(("*", assignment))) else {
            let name = assignment.split(['.', '=']).next().unwrap_or_default();
            let remedy = format!(
                "write NAME.KEY=VALUE, where NAME is `*` for all or one of: {}",
                names.join(", ")
            );
            return Err(Error::new(format!("no engine is named `{name}`"))
                .at_argument(typed)
                .remedy(remedy));
        };
        let Some((key, value)) = rest.split_once('=') else {
            return Err(Error::new("there is no value")
                .at_argument(typed)
                .remedy("write NAME.KEY=VALUE, as in `mine.notation=0-6`"));
        };
        let chosen = names
            .iter()
            .position(|known| known == name)
            .or(roles.iter().position(|&role| role == name));
        let setting = Setting::argument(key, value, typed);
        Scope::Engine.expect([&setting])?;
        let builders = self.builders.iter_mut().enumerate();
        builders
            .filter(|&(index, _)| match chosen {
                Some(chosen) => chosen == index,
                None => name == "*" || shared[index].as_deref() == Some(name),
            })
            .try_for_each(|(_, engine)| engine.override_with(&setting))
    }

    pub(super) fn into_config(
        self,
        mut engines: Vec<EngineConfig>,
        gate: Option<GatePlan>,
        git: Option<GitSource>,
    ) -> Result<RunConfig> {
        let field = self.run.contest.arrange(self.run.schedule, &mut engines)?;
        let refs = self.run.git.of(&engines);
        let matched = |it: &EngineConfig| Some((it.spec.name.clone(), it.matched.clone()?));
        let matches = engines.iter().filter_map(matched).collect();
        let (engines, places): (Vec<_>, _) = engines
            .into_iter()
            .map(|engine| (engine.spec, engine.place))
            .unzip();
        let RunKeys {
            name,
            schedule,
            pairs,
            openings,
            seed,
            anchor,
            shard,
            out,
            junit,
            options,
            limits: _,
            contest,
            feedback,
            given: _,
            each: _,
            sandbox: _,
            build_time: _,
            git: _,
        } = self.run;
        let book = match openings {
            Some(setting) => setting.parse(|book| Book::load(book, &setting.base))?,
            None => Book::load(openings::DEFAULT, Path::new(""))?,
        };
        let pairs = pairs.unwrap_or(if gate.is_some() {
            book.info.size.max(DEFAULT_PAIRS)
        } else {
            DEFAULT_PAIRS
        });
        let names: Vec<_> = engines.iter().map(|engine| engine.name.clone()).collect();
        let anchor = anchor
            .map(|setting| setting.parse(|anchor| Anchor::find(anchor, &names)))
            .transpose()?;
        let mut plan = Plan {
            contest: field,
            name,
            schedule,
            pairs,
            seed,
            book: book.info.clone(),
            engines,
            anchor,
            gate,
            league: None,
            tune: None,
        };
        contest.apply(&mut plan)?;
        check_size(&plan)?;
        if shard.is_some() && schedule.is_adaptive() {
            return Err(Error::new(
                "this schedule follows from its results, so it cannot be split",
            )
            .at_argument("--shard")
            .remedy("play it on one machine"));
        }
        Ok(RunConfig {
            plan,
            book,
            shard,
            options,
            out,
            junit,
            feedback: feedback.finish()?,
            git,
            refs,
            matches,
            places,
        })
    }
}

impl RunConfig {
    /// The rest of a stored run, with `settings` over the options that it last had here.
    pub fn resuming(Run { dir, manifest }: Run, settings: &[Setting]) -> Result<Self> {
        if manifest.plan.league.is_some() {
            return Err(Error::new("this is the folder of a league")
                .in_file(&dir)
                .remedy("play it with `fourney league play`"));
        }
        let mut keys = RunKeys::default();
        // On the same machine, the remaining games get the conditions that the others had.
        if let Some(host) = manifest
            .hosts
            .last()
            .filter(|host| host.name == os::host_name())
        {
            (keys.options.concurrency, keys.options.pin) = (Some(host.concurrency), host.pin);
        }
        let remembered = keys.options.concurrency.take();
        keys.apply(settings)?;
        let most = keys
            .options
            .max_loaded
            .map_or(usize::MAX, |processes| processes / 2);
        keys.options.concurrency = keys
            .options
            .concurrency
            .or(remembered.map(|games| games.min(most)));
        let mut plan = manifest.plan;
        keys.contest.apply(&mut plan)?;
        if plan.schedule.has_matches() && keys.pairs.is_some_and(|pairs| pairs != plan.pairs) {
            let error = Error::new(
                "longer matches could change who has met whom, so this run cannot be extended",
            );
            return Err(error
                .at_argument("--pairs")
                .remedy("start a new run with more pairs"));
        }
        plan.pairs = keys.pairs.unwrap_or(plan.pairs);
        check_size(&plan)?;
        // The plan is brought up to date, and the store refuses it if anything has changed.
        let book = Book::load(&plan.book.name, Path::new(""))?;
        plan.book = book.info.clone();
        Ok(Self {
            plan,
            book,
            shard: manifest.shard,
            options: keys.options,
            out: Some(dir),
            junit: keys.junit,
            feedback: keys.feedback.finish()?,
            git: None,
            refs: Refs::default(),
            matches: BTreeMap::new(),
            places: Vec::new(),
        })
    }
}

pub(super) fn check_size(plan: &Plan) -> Result<()> {
    let parameters = plan
        .tune
        .as_ref()
        .map_or(0, |it| it.parameters.len() as u64);
    if plan.pairs * parameters > MOST_TUNED_VALUES {
        let most = thousands(MOST_TUNED_VALUES / parameters);
        let cause = format!(
            "a tuning of {} has at most {most} pairs",
            count(parameters, "parameter")
        );
        return Err(Error::new(cause).remedy("lower --pairs"));
    }
    let mut settled = plan.clone();
    settled.settle_rounds();
    let games = plan.games().max(settled.match_pairs().saturating_mul(2));
    if games > MAX_GAMES {
        return Err(Error::new(format!(
            "that makes {} games, above the limit of {}",
            thousands(games),
            thousands(MAX_GAMES)
        ))
        .remedy("lower --pairs"));
    }
    Ok(())
}
