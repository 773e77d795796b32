//! Plays a run: game slots on threads of their own, and the calling thread as their recorder.

mod pool;
mod recorder;
mod resources;
mod shared;
mod slot;

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::mpsc::sync_channel;
use std::thread;

use self::recorder::Recorder;
use self::resources::Resources;
use self::shared::Shared;
use crate::engine::Launcher;
use crate::error::{Error, ErrorKind, Result};
use crate::results::event::{Event, Start};
use crate::results::standings::{Summary, Tally, Verdict};
use crate::storage::Store;
use crate::tournament::config::RunOptions;
use crate::tournament::openings::Book;
use crate::tournament::schedule::{Pairings, Tiling};
use crate::util::cancel::CancelToken;

/// How far the slots may get ahead of a slow disk. Past it they wait, between games.
const BACKLOG: usize = 4096;

/// A run that is ready to play.
pub struct Job<'a> {
    pub store: &'a mut Store,
    pub book: &'a Book,
    pub options: RunOptions,
    pub launcher: &'a Launcher,
    pub cancel: &'a CancelToken,
}

/// Plays the games that the store lacks, until they are all there, a gate is decided, the time is
/// up or it is cancelled. `observe` is never called while a clock depends on it.
pub fn play(job: Job<'_>, observe: &mut dyn FnMut(Event)) -> Result<Summary> {
    let Job {
        store,
        book,
        options,
        launcher,
        cancel,
    } = job;
    let stop = &cancel.child();
    let manifest = store.run().manifest.clone();
    let mut tally = Tally::new(&manifest);
    let done = store.replay(|record| tally.add(record))?;
    refuse_if_decided(&tally).map_err(|error| error.in_file(&store.run().dir))?;
    let missing = manifest.planned_games().saturating_sub(done.len());
    if missing == 0 {
        store.save_manifest(None)?;
        return Ok(tally.summary());
    }

    let plan = &manifest.plan;
    let resources = Resources::new(plan, options, missing)?;
    store.save_manifest(Some(resources.host()))?;
    observe(Event::Started(Start {
        dir: store.run().dir.clone(),
        done: done.len(),
        total: manifest.planned_games(),
        concurrency: resources.slots,
        manifest: Box::new(manifest.clone()),
    }));
    resources
        .notices(plan)
        .for_each(|notice| observe(notice.into()));

    let pairings = Pairings::new(plan, book);
    let tiling = Tiling::new(plan.engines.len(), resources.alive, resources.slots);

    let shared = Shared {
        plan,
        pairings: &pairings,
        queue: Mutex::new(Box::new(pairings.order(manifest.shard, tiling))),
        done: &done,
        resources: &resources,
        tiling,
        launcher,
        stop,
        proven: AtomicUsize::new(0),
        starting: Mutex::default(),
        recorder: thread::current(),
    };
    let (sender, receiver) = sync_channel(BACKLOG);
    let mut recorder = Recorder::new(store, tally, options, observe);
    thread::scope(|scope| {
        for index in 0..resources.slots {
            let (shared, sender) = (&shared, sender.clone());
            let slot = thread::Builder::new().name(format!("slot-{}", index + 1));
            if let Err(error) = slot.spawn_scoped(scope, move || slot::run(index, shared, sender)) {
                stop.cancel();
                return Err(Error::new(format!("cannot start a game slot: {error}"))
                    .remedy("lower --concurrency")
                    .of_kind(ErrorKind::System));
            }
        }
        drop(sender);
        recorder
            .run(receiver, &shared)
            .inspect_err(|_| stop.cancel())
    })?;
    Ok(recorder.into_tally().summary())
}

/// A repeated gate must never print an old pass as if it had just been earned.
fn refuse_if_decided(tally: &Tally) -> Result<()> {
    match tally.verdict() {
        None | Some(Verdict::Inconclusive) => Ok(()),
        Some(verdict) => Err(Error::new(format!("the gate here is already decided ({})", verdict.name()))
            .remedy("choose another --out for a new test; `fourney report` on this folder shows the old one").of_kind(ErrorKind::Conflict)),
    }
}
