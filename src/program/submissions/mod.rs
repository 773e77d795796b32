//! Submissions: each is copied into the run's folder and built there. The originals are only read.

mod copies;
mod entry;
mod layout;
mod log;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

pub use copies::Copies;
use entry::Prepared;

use crate::config::RunOptions;
use crate::engine::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::events::Event;
use crate::model::{Manifest, Plan, Submission};
use crate::program::Screening;
use crate::{os, store};

/// Builds the plan's submissions, and points their engines at the copies. Those that fail go to
/// `screening`. The run's folder, `out`, is made first if there are any.
pub fn prepare(
    plan: &mut Plan,
    out: &mut Option<PathBuf>,
    options: RunOptions,
    screening: &mut Screening,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Option<Copies>> {
    let engines = 0..plan.engines.len();
    let entries: Vec<_> = engines
        .filter(|&index| plan.engines[index].entry.is_some())
        .collect();
    if entries.is_empty() {
        return Ok(None);
    }
    let results = Path::new("results");
    ensure_outside(out.as_deref().unwrap_or(results), plan)?;
    let dir = match out {
        Some(dir) => dir,
        None => out.insert(store::new_folder(
            results,
            &Manifest::new(plan.clone(), None),
        )?),
    };
    let copies = Copies::open(dir)?;
    let context = &context.keeping_apart(&plan.engines, Some(dir));
    let workers = options.concurrency.unwrap_or(os::usable_cores());
    let unconfined = entries.iter().filter(|&&it| !plan.engines[it].sandbox);
    on_event(Event::Submissions {
        entries: entries.len(),
        unconfined: unconfined.count(),
    });

    let prepared = side_by_side(&entries, workers, |index| {
        let spec = &plan.engines[index];
        entry::prepare(spec, &copies, &plan.file_stem(&spec.name), context)
    });
    context.cancel.check()?;
    for (index, Prepared { dir, record }) in prepared? {
        let spec = &mut plan.engines[index];
        spec.dir = dir;
        if !record.log.is_empty() {
            screening.log(&spec.name, record.log);
        }
        match record.outcome {
            Ok(recipe) => {
                (spec.protocol, spec.notation) = (recipe.protocol, recipe.notation);
                spec.command = recipe.command;
                spec.settle_advised();
                spec.hashes = [(Submission::HASH.to_owned(), record.digest)].into();
            }
            Err(failure) => {
                let error = failure.error().of_engine(&spec.name);
                screening.fail(&spec.name, failure.stage, error);
            }
        }
    }
    Ok(Some(copies))
}

/// Refuses a run's folder that would be part of a submission.
fn ensure_outside(dir: &Path, plan: &Plan) -> Result<()> {
    let whole = std::path::absolute(dir).unwrap_or(dir.into());
    let real = whole.ancestors().find_map(|it| os::real_path(it).ok());
    let holds_it = |entry: &&Submission| {
        let both = real.as_ref().zip(os::real_path(&entry.source).ok());
        both.is_some_and(|(real, source)| real.starts_with(source))
    };
    let mut entries = plan.engines.iter().flat_map(|spec| &spec.entry);
    match entries.find(holds_it) {
        Some(entry) => Err(Error::new(format!(
            "the run's folder, {}, would be inside this submission",
            dir.display()
        ))
        .in_file(&entry.source)
        .remedy("choose an --out elsewhere, or a pattern that does not match it")),
        None => Ok(()),
    }
}

/// Does `work` for each index on so many threads. After an error no more is begun.
fn side_by_side<T: Send>(
    indices: &[usize],
    workers: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<(usize, T)>> {
    let waiting = Mutex::new(indices.iter().copied());
    let next = || waiting.lock().ok()?.next();
    let worker = || {
        let done = std::iter::from_fn(next).map(|index| Ok((index, work(index)?)));
        let done: Result<Vec<_>> = done.collect();
        done.inspect_err(|_| while next().is_some() {})
    };
    thread::scope(|scope| {
        let threads = (0..workers.min(indices.len())).map(|_| {
            let spawned = thread::Builder::new().spawn_scoped(scope, worker);
            spawned.map_err(|error| {
                Error::new(format!("cannot start a thread: {error}"))
                    .remedy("lower --concurrency")
                    .of_kind(ErrorKind::System)
            })
        });
        let mut all = Vec::new();
        for thread in threads.collect::<Result<Vec<_>>>()? {
            let joined = thread.join();
            all.extend(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(all)
    })
}
