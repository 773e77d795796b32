//! What `run`, `gate` and `resume` do once they have a plan.

use std::path::Path;

use crate::cli::exit::Exit;
use crate::cli::ui::output;
use crate::cli::ui::progress::Progress;
use crate::cli::ui::results::Results;
use crate::engine::Launcher;
use crate::error::Result;
use crate::os::Signals;
use crate::results::standings::Verdict;
use crate::storage::schema::{Manifest, Plan};
use crate::storage::{self, Store};
use crate::tournament::config::RunConfig;
use crate::tournament::git::{self, Remark};
use crate::tournament::runner::{self, Job};
use crate::util::text::count;

pub fn play(setup: RunConfig, json: bool) -> Result<Exit> {
    let RunConfig {
        mut plan,
        book,
        shard,
        options,
        out,
        junit,
    } = setup;
    let results = Results::prepare(json, junit)?;
    let signals = Signals::install()?;
    let built = git::build(&mut plan.engines, &signals, &mut |remark| match remark {
        Remark::Note(text) => output::note(text),
        Remark::Warning(text) => output::warn(text),
    });
    if let Some(signal) = signals.received() {
        return Ok(Exit::Signal(signal));
    }
    let _trees = built?;
    let launcher = Launcher::of_this_executable()?;
    let manifest = Manifest::new(plan, shard);
    let dir = out.map_or_else(|| storage::new_folder(Path::new("results"), &manifest), Ok)?;
    let hides_from_git = manifest.plan.engines.iter().any(|spec| spec.git.is_some())
        && !dir
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some());
    let mut store = Store::open(&dir, manifest)?;
    book.notes.iter().for_each(output::warn);

    let progress = Progress::start(describe(&store.run().manifest), &dir);
    let job = Job {
        store: &mut store,
        book: &book,
        options,
        launcher: &launcher,
        signals: &signals,
    };
    let mut has_started = false;
    let played = runner::play(job, &mut |event| {
        has_started = true;
        progress.show(event);
    });
    drop((launcher, progress));

    let resume = format!(
        "fourney resume {}",
        shell_words::quote(&dir.to_string_lossy())
    );
    let summary = match played {
        Ok(summary) => summary,
        Err(error) if store.discard_if_empty() || !has_started => return Err(error),
        Err(error) => return Err(error.then(format!("go on with `{resume}`"))),
    };
    if hides_from_git {
        // Without it the folder merely shows in `git status`.
        let _ = std::fs::write(dir.join(".gitignore"), "*\n");
    }
    let exit = results.write(store.run(), &summary)?;
    if !summary.finished {
        output::note(format_args!("To play the rest: {resume}"));
    } else if let Some(gate) = summary.gate.as_ref().filter(|gate| {
        gate.verdict == Verdict::Inconclusive && shard.is_none() && gate.max_pairs < book.info.size
    }) {
        output::note(format_args!(
            "To raise the cap: {resume} --pairs {}",
            book.info.size.min(2 * gate.max_pairs)
        ));
    }
    Ok(signals
        .received()
        .filter(|_| !summary.finished)
        .map_or(exit, Exit::Signal))
}

/// The run in a line, so that a setting that went to the wrong place shows at once.
fn describe(manifest: &Manifest) -> String {
    let plan = &manifest.plan;
    let who = match &plan.engines[..] {
        [first, second] => format!("{} against {}", first.name, second.name),
        engines => count(engines.len() as u64, "engine"),
    };
    let at_most = if plan.gate.is_some() { "up to " } else { "" };
    let shard = manifest
        .shard
        .map(|shard| format!(" of shard {shard}"))
        .unwrap_or_default();
    format!(
        "{who}: {at_most}{}{shard}, openings {}, {}",
        count(manifest.planned_games(), "game"),
        plan.book.name,
        limits(plan)
    )
}

fn limits(plan: &Plan) -> String {
    let own: Vec<_> = plan
        .engines
        .iter()
        .map(|engine| engine.limits.to_string())
        .collect();
    if own.iter().all(|limits| *limits == own[0]) {
        own[0].clone()
    } else if own.len() > 4 {
        "limits that differ by engine".into()
    } else {
        own.iter()
            .zip(&plan.engines)
            .map(|(limits, engine)| format!("{} at {limits}", engine.name))
            .collect::<Vec<_>>()
            .join("; ")
    }
}
