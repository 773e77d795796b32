//! Starting an engine once before its games, to see which files it loads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::environment::search_folders;
use super::tree;
use crate::engine::{Context, Session};
use crate::error::Result;
use crate::game::clock::Clock;
use crate::game::{Column, History, Rules, samples};
use crate::model::EngineSpec;
use crate::os;
use crate::protocol::Request;

/// A quiet game. A bot may load its book only early in one, and its solver only late.
const GAME: &str = "44376534244542513673533255212777721611";
const PLIES: [usize; 3] = [2, 20, 38];

pub struct Probe {
    pub started: SystemTime,
    /// What the engine and its children read or ran, anywhere.
    pub files: BTreeSet<PathBuf>,
    /// Why that may not be all that it needs to start.
    pub failure: Option<String>,
    pub search_folders: Vec<PathBuf>,
}

/// An engine that fails here is left to fail in the run, which explains it.
pub fn run(spec: &EngineSpec, context: &Context) -> Result<Probe> {
    let started = tree::moment();
    let mut session = Session::new(spec.clone(), context)?;
    let clock = Clock::start(spec.limits);
    let traced = os::trace_reads(|| {
        session.restart().ok()?.ok()?;
        for moves in positions(spec.rules) {
            let request = Request {
                opponent_clock: clock.reading(),
                ..Request::under(&clock, moves)
            };
            if !matches!(session.ask(&request, clock.deadline()), Ok(Ok(_))) {
                break;
            }
        }
        Some(session.quit())
    });
    context.cancel.check()?;
    let (files, failure) = match traced {
        Ok((Some(_), files)) => (files, None),
        Ok((None, files)) => (files, Some("it did not start while it was watched".into())),
        Err(error) => (BTreeSet::new(), Some(error.to_string())),
    };
    let unpacked = context.unpacked_folder(spec)?;
    // An archive stands for the files that were unpacked from it.
    let origin = |file: PathBuf| match unpacked.as_ref().is_some_and(|it| file.starts_with(it)) {
        true => os::real_path(&spec.dir.join(&spec.command[0])).unwrap_or(file),
        false => python_source(&file).unwrap_or(file),
    };
    Ok(Probe {
        started,
        files: files.into_iter().map(origin).collect(),
        failure,
        search_folders: search_folders(&spec.env),
    })
}

fn positions(rules: Rules) -> [History; 3] {
    if rules.is_standard() {
        return PLIES.map(|plies| GAME[..plies].parse().expect("the game is legal"));
    }
    let [early, middle] = [PLIES[0], PLIES[1]].map(|plies| samples::after(rules, plies));
    [early, middle, samples::leaving(rules, Column::ALL[0])]
}

/// Python reads `__pycache__/NAME.VERSION.pyc` in place of an unchanged `NAME.py`.
fn python_source(cached: &Path) -> Option<PathBuf> {
    let cache = cached.parent().filter(|it| it.ends_with("__pycache__"))?;
    let (name, _) = cached.file_name()?.to_str()?.split_once('.')?;
    os::real_path(&cache.with_file_name(format!("{name}.py"))).ok()
}
