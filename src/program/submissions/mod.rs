//! Submissions: each is copied into the run's folder and built there. The originals are only read.

mod copies;
mod entry;
mod layout;
mod log;

use std::path::{Path, PathBuf};

pub use copies::Copies;

use crate::config::RunOptions;
use crate::engine::Context;
use crate::error::{Error, Result};
use crate::events::Event;
use crate::model::{Manifest, Plan, Submission};
use crate::program::Screening;
use crate::util::parallel;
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

    let prepare = |&index: &usize| {
        let spec = &plan.engines[index];
        entry::prepare(spec, &copies, &plan.file_stem(&spec.name), context)
    };
    let prepared = parallel::map(&entries, workers, prepare, || {});
    context.cancel.check()?;
    for (&index, record) in entries.iter().zip(prepared?) {
        let stem = plan.file_stem(&plan.engines[index].name);
        let spec = &mut plan.engines[index];
        spec.dir = copies.folder.join(stem);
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
