//! The one way to play a run, for the command line and the library alike.

use std::path::Path;

use super::outputs::{Ended, Outputs};
use crate::config::{RunConfig, Setting};
use crate::engine::{Context, Launcher};
use crate::error::Result;
use crate::events::{Event, Notice};
use crate::model::{Manifest, Plan};
use crate::program::git;
use crate::program::submissions::{self, Copies};
use crate::program::{Screening, ensure_same_files};
use crate::runner::{self, FailedStart, Job};
use crate::schedule::tuning::TuneSchedule;
use crate::schedule::{Scheduler, contest};
use crate::standings::Tally;
use crate::store::{self, Run, Store};
use crate::{os, probe};

/// Plays what the run lacks, until it is finished, out of time or cancelled, and writes its
/// reports. `on_event` is called on this thread, and never while a clock depends on it.
pub fn run(
    mut config: RunConfig,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Ended> {
    let context = &context.for_job();
    let outputs = Outputs::prepare(config.junit.take())?.with_feedback(&config)?;
    let prepared = prepare(&mut config, context, on_event)?;
    let RunConfig {
        plan,
        book,
        shard,
        options,
        out,
        ..
    } = config;
    let mut scheduler = contest::scheduler(&plan);
    let failed_start = match plan.contest.keep_going {
        false => FailedStart::Stop,
        true if plan.schedule.is_adaptive() => FailedStart::Forfeit,
        true => FailedStart::SetAside,
    };

    let mut tuner = TuneSchedule::new(&plan);
    if tuner.is_some() && out.as_deref().and_then(Run::under_way).is_none() {
        let apart = context.keeping_apart(&plan.engines, out.as_deref());
        probe::ensure_response(&plan, &book, &apart, on_event)?;
    }

    let manifest = Manifest::new(plan, shard);
    let dir = out.map_or_else(|| store::new_folder(Path::new("results"), &manifest), Ok)?;
    let hides_from_git = manifest.plan.engines.iter().any(|spec| spec.git.is_some())
        && !dir
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some());
    let mut store = Store::open(&dir, manifest)?;
    let engines = &store.run().manifest.plan.engines;
    let launcher = Launcher::new(&context.keeping_apart(engines, Some(&dir)))?;
    prepared.screening.save_logs(&store)?;
    // An engine that is given no opening leaves the steal open, and a tuning has no choice of book.
    let is_moot = engines.iter().any(|spec| spec.needs_empty_board())
        || store.run().manifest.plan.tune().is_some();
    book.notices
        .iter()
        .filter(|&notice| !(is_moot && *notice == Notice::NoSteal))
        .for_each(|notice| on_event(notice.clone().into()));
    if let [candidate, base] = &engines[..]
        && store.run().manifest.plan.gate().is_some()
        && candidate.name.eq_ignore_ascii_case("old")
        && base.name.eq_ignore_ascii_case("new")
    {
        on_event(Notice::OldCandidate.into());
    }

    let job = Job {
        store: &mut store,
        book: &book,
        options,
        launcher: &launcher,
        cancel: &context.cancel,
        scheduler: tuner
            .as_mut()
            .map(|it| it as &mut dyn Scheduler)
            .or(scheduler.as_mut().map(|it| it as _)),
        failed_start,
        absent: Vec::new(),
    };
    let mut has_started = false;
    let played = runner::play(job, &mut |event| {
        has_started = true;
        on_event(event);
    });
    if played.is_ok() && !has_started {
        let engines = &store.run().manifest.plan.engines;
        ensure_same_files(engines, options, launcher.context(), on_event)?;
    }
    drop(launcher);
    let summary = match played {
        // Which of a tuning's games are rated, and which files a gate loads, is known only at the end.
        Ok(_) if tuner.is_some() || store.run().manifest.plan.gate().is_some() => {
            Tally::of(store.run())?.summary()
        }
        Ok(summary) => summary,
        Err(error) => {
            let resume = store.run().resume_command();
            let is_resumable = !store.discard_if_empty() && has_started;
            return Err(if is_resumable {
                error.then(format!("go on with `{resume}`"))
            } else {
                error
            });
        }
    };
    if hides_from_git {
        // Without it the folder merely shows in `git status`.
        let _ = std::fs::write(dir.join(".gitignore"), "*\n");
    }
    Ok(outputs.write(store.run(), summary))
}

/// Goes on with the run in `dir`. `settings` may extend it, and change how it uses the machine.
pub fn resume(
    dir: &Path,
    settings: &[Setting],
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Ended> {
    run(
        RunConfig::resuming(Run::open(dir)?, settings)?,
        context,
        on_event,
    )
}

/// Engines that are ready to play, for as long as this lives.
pub(super) struct Prepared {
    screening: Screening,
    _trees: Vec<git::Tree>,
    _copies: Option<Copies>,
}

/// Builds the engines of `config`, records what each is made of, and deals with those that fail.
pub(super) fn prepare(
    config: &mut RunConfig,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Prepared> {
    let RunConfig {
        plan,
        shard,
        options,
        out,
        git,
        refs,
        places,
        ..
    } = config;
    // For the builds and trials. macOS starts with a quarter of Linux's usual limit.
    os::allow_open_files(1024);
    if plan.engines.iter().any(|spec| spec.sandbox) {
        context.sandbox()?;
    }
    let mut screening = Screening::new(out.as_deref().and_then(Run::under_way));
    screening.recall_readers(&mut plan.engines);
    let copies = submissions::prepare(plan, out, *options, &mut screening, context, on_event)?;
    let dir = out.as_deref().unwrap_or(Path::new("results/.new"));
    // A league's games are not planned when its engines are added.
    let preflight = |plan: &Plan| match plan.league() {
        Some(_) => Ok(()),
        None => runner::preflight(plan, *shard, *options, dir),
    };
    let mut build = || {
        if let Some(source) = git {
            git::resolve(source, &mut plan.engines)?;
        }
        git::resolve_refs(refs, plan)?;
        screening.identify(&mut plan.engines, places, context);
        git::build(plan, screening.stored(), preflight, context, on_event)
    };
    let built = build();
    // A cancelled build fails in a way of its own, which is not the cause.
    context.cancel.check()?;
    let trees = built?;
    let apart = context.keeping_apart(&plan.engines, out.as_deref());
    screening.find_readers(plan, *options, &apart, on_event)?;
    screening.finish(plan, *options, &apart, on_event)?;
    plan.settle_rounds();
    config.settle_cap();
    Ok(Prepared {
        screening,
        _trees: trees,
        _copies: copies,
    })
}
