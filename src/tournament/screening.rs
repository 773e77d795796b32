//! Finding every entry that cannot play, before the plan is fixed.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use super::broken::{self, Broken};
use super::config::RunOptions;
use super::runner::SLOW_START;
use crate::engine::{self, Context, Session};
use crate::error::{Error, ErrorKind, Place, Result};
use crate::os;
use crate::results::event::{Event, Notice};
use crate::storage::schema::{EngineSpec, Plan, Stage};
use crate::storage::{Run, Store};
use crate::util::text::gist;

/// What has become of the entries on their way to the first game.
pub struct Screening {
    /// Those that have games in the run's folder, and so can be left out no more.
    playing: Vec<String>,
    broken: Vec<Broken>,
    logs: Vec<(String, String)>,
}

impl Screening {
    /// `stored` is the run that this one goes on from.
    pub fn new(stored: Option<Run>) -> Self {
        let engines = stored.into_iter().flat_map(|run| run.manifest.plan.engines);
        Self {
            playing: engines.map(|engine| engine.name).collect(),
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
        for (index, error) in failed_starts(&untried, options, context, on_event)? {
            if error.kind() != ErrorKind::Engine {
                return Err(error);
            }
            self.fail(&untried[index].name, Stage::Start, error);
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
            let notice = Notice::Excluded {
                engine: entry.name.clone(),
                stage: entry.stage,
                cause: gist(&entry.reason),
            };
            on_event(notice.into());
            plan.contest.excluded.push(entry);
        }
        Ok(())
    }

    fn has_failed(&self, name: &str) -> bool {
        self.broken.iter().any(|entry| entry.name == name)
    }
}

/// Starts each engine and ends it again, as many at a time as there will be games.
fn failed_starts(
    engines: &[&EngineSpec],
    options: RunOptions,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<BTreeMap<usize, Error>> {
    let threads = engines.iter().map(|spec| spec.threads as usize).max();
    let fitting = os::usable_cores() / threads.unwrap_or(1);
    let workers = options.concurrency.unwrap_or(fitting).max(1);
    let workers = workers.min(options.max_loaded.unwrap_or(workers));
    let waiting = Mutex::new(0..engines.len());
    let next = || waiting.lock().ok()?.next();
    // An engine's index, first without an outcome and then with one.
    let (sender, receiver) = channel();
    let mut failures = BTreeMap::new();
    thread::scope(|scope| {
        for sender in vec![sender; workers.min(engines.len()).max(1)] {
            let work = move || {
                while let Some(index) = next().filter(|_| !context.cancel.is_cancelled()) {
                    let _ = sender.send((index, None));
                    let started = Session::start(engines[index].clone(), context).map(drop);
                    let _ = sender.send((index, Some(started)));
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
                Ok((index, None)) => _ = starting.insert(index, Instant::now()),
                Ok((index, Some(started))) => {
                    starting.remove(&index);
                    failures.extend(started.err().map(|error| (index, error)));
                }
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
    Ok(failures)
}
