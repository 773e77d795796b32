//! Finding every entry that cannot play, before the plan is fixed.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::config::RunOptions;
use crate::engine::{self, Context, Session};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::events::SLOW_START;
use crate::events::{Event, Notice};
use crate::model::{EngineSpec, Plan, Protocol, Stage};
use crate::program::broken::{self, Broken};
use crate::store::{Run, Store};
use crate::{os, probe};

/// What has become of the entries on their way to the first game.
pub struct Screening {
    /// Those that have games in the run's folder, and so can be left out no more.
    playing: Vec<String>,
    /// What that run knows of whether they read the board.
    readers: HashMap<String, bool>,
    broken: Vec<Broken>,
    logs: Vec<(String, String)>,
}

impl Screening {
    /// `stored` is the run that this one goes on from.
    pub fn new(stored: Option<Run>) -> Self {
        let engines = stored.map_or_else(Vec::new, |run| run.manifest.plan.engines);
        let reading = |it: &EngineSpec| Some((it.name.clone(), it.reads_board?));
        Self {
            readers: engines.iter().filter_map(reading).collect(),
            playing: engines.into_iter().map(|engine| engine.name).collect(),
            broken: Vec::new(),
            logs: Vec::new(),
        }
    }

    pub fn fail(&mut self, name: &str, stage: Stage, error: Error) {
        let name = name.to_owned();
        self.broken.push(Broken { name, stage, error });
    }

    /// Keeps what an entry's build printed, for the run's folder.
    pub fn log(&mut self, name: &str, text: String) {
        self.logs.push((name.to_owned(), text));
    }

    pub fn save_logs(&self, store: &Store) -> Result<()> {
        (self.logs.iter()).try_for_each(|(name, text)| store.save_build_log(name, text))
    }

    /// Records what each engine is made of, unless it comes from git or has failed already.
    pub fn identify(&mut self, engines: &mut [EngineSpec], places: &[Place], context: &Context) {
        for (index, spec) in engines.iter_mut().enumerate() {
            if spec.git.is_none()
                && !self.has_failed(&spec.name)
                && let Err(error) = engine::identify(spec, context)
            {
                let error = places
                    .get(index)
                    .cloned()
                    .into_iter()
                    .fold(error, Error::or_at);
                self.fail(&spec.name, Stage::Start, error);
            }
        }
    }

    /// A run goes on with the openings that it began with, whatever a new trial would show.
    pub fn recall_readers(&self, engines: &mut [EngineSpec]) {
        for spec in engines {
            spec.reads_board = (spec.reads_board).or(self.readers.get(&spec.name).copied());
        }
    }

    /// Finds out which CodinGame bots can be given an opening, where that is not known.
    pub fn find_readers(
        &mut self,
        plan: &mut Plan,
        options: RunOptions,
        context: &Context,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<()> {
        let is_unknown = |spec: &&mut EngineSpec| {
            spec.protocol == Protocol::CodinGame
                && spec.reads_board.is_none()
                && !self.has_failed(&spec.name)
        };
        let mut unknown: Vec<_> = plan.engines.iter_mut().filter(is_unknown).collect();
        if unknown.is_empty() {
            return Ok(());
        }
        let engines: Vec<_> = unknown.iter().map(|spec| &**spec).collect();
        let trials = try_each(&engines, probe::ignores_board, options, context, on_event)?;
        for (index, trial) in trials {
            let spec = &mut unknown[index];
            match trial {
                Ok(evidence) => {
                    spec.reads_board = Some(evidence.is_none());
                    let engine = spec.name.clone();
                    if let Some(evidence) = evidence {
                        on_event(Notice::IgnoresBoard { engine, evidence }.into());
                    }
                }
                Err(error) => self.fail_trial(&spec.name, error)?,
            }
        }
        Ok(())
    }

    /// Takes the broken entries out of the plan if it keeps going, and else refuses it.
    pub fn finish(
        &mut self,
        plan: &mut Plan,
        options: RunOptions,
        context: &Context,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<()> {
        // The slots try the engines that they go on to play with, which spares each a start.
        if self.broken.is_empty() && !plan.contest.keep_going {
            return Ok(());
        }
        let is_untried = |spec: &&EngineSpec| {
            spec.git.is_none() && !self.has_failed(&spec.name) && !self.playing.contains(&spec.name)
        };
        let untried: Vec<_> = plan.engines.iter().filter(is_untried).collect();
        let starts = try_each(&untried, |_| Ok(()), options, context, on_event)?;
        for (index, start) in starts {
            start.or_else(|error| self.fail_trial(&untried[index].name, error))?;
        }
        let place = |entry: &Broken| plan.entries().position(|name| name == entry.name);
        self.broken.sort_by_cached_key(place);

        if let Some(entry) = self
            .broken
            .iter()
            .find(|it| self.playing.contains(&it.name))
        {
            return Err(entry.error.clone());
        }
        if !plan.contest.keep_going || broken::obstacle(plan, &self.broken).is_some() {
            return broken::refusal(plan, &self.broken).map_or(Ok(()), Err);
        }
        plan.engines.retain(|spec| !self.has_failed(&spec.name));
        for entry in self.broken.iter().map(Broken::excluded) {
            on_event(broken::notice(&entry).into());
            plan.contest.excluded.push(entry);
        }
        Ok(())
    }

    /// Holds `error` against the engine, unless the failure is ours.
    fn fail_trial(&mut self, name: &str, error: Error) -> Result<()> {
        if error.kind() != ErrorKind::Engine {
            return Err(error);
        }
        self.fail(name, Stage::Start, error);
        Ok(())
    }

    fn has_failed(&self, name: &str) -> bool {
        self.broken.iter().any(|entry| entry.name == name)
    }
}

/// How far the trial of one engine has come.
enum Progress<T> {
    Starting,
    Started,
    Done(Result<T>),
}

/// Starts each engine, puts it to `trial` and ends it again, as many at a time as there will be games.
fn try_each<T: Send>(
    engines: &[&EngineSpec],
    trial: fn(&mut Session) -> Result<T>,
    options: RunOptions,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<BTreeMap<usize, Result<T>>> {
    let threads = engines.iter().map(|spec| spec.threads as usize).max();
    let fitting = os::usable_cores() / threads.unwrap_or(1);
    let workers = options.concurrency.unwrap_or(fitting).max(1);
    let workers = workers.min(options.max_loaded.unwrap_or(workers));
    let waiting = Mutex::new(0..engines.len());
    let next = || waiting.lock().ok()?.next();
    let (sender, receiver) = channel();
    let mut outcomes = BTreeMap::new();
    thread::scope(|scope| {
        for sender in vec![sender; workers.min(engines.len()).max(1)] {
            let work = move || {
                while let Some(index) = next().filter(|_| !context.cancel.is_cancelled()) {
                    let tell = |progress| _ = sender.send((index, progress));
                    tell(Progress::Starting);
                    let started = Session::start(engines[index].clone(), context);
                    tell(Progress::Started);
                    tell(Progress::Done(match started {
                        Ok(mut session) => trial(&mut session),
                        Err(error) => Err(probe::name_site(error, engines[index], context)),
                    }));
                }
            };
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .map_err(|error| {
                    Error::new(format!("cannot start a thread: {error}"))
                        .remedy("lower --concurrency")
                        .of_kind(ErrorKind::System)
                })?;
        }
        let mut starting = BTreeMap::new();
        loop {
            match receiver.recv_timeout(Duration::from_millis(250)) {
                Ok((index, Progress::Starting)) => _ = starting.insert(index, Instant::now()),
                Ok((index, Progress::Started)) => _ = starting.remove(&index),
                Ok((index, Progress::Done(outcome))) => _ = outcomes.insert(index, outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return context.cancel.check(),
            }
            for (index, _) in starting.extract_if(.., |_, since| since.elapsed() > SLOW_START) {
                on_event(Event::SlowStart {
                    engine: engines[index].name.clone(),
                    limit: engines[index].startup,
                });
            }
        }
    })?;
    Ok(outcomes)
}
