//! Grading a stored run with the solver, and bringing its reports up to date.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::derived::write_derived;
use crate::error::Result;
use crate::results::analysis::{Analysis, Analyzer, Summary, export_positions};
use crate::results::event::{Event, Notice};
use crate::results::standings::Tally;
use crate::solver::Solver;
use crate::storage::Run;
use crate::util::atomic::write_atomically;
use crate::util::cancel::CancelToken;

#[derive(Debug, Clone)]
pub struct AnalyzeOptions {
    /// The hash table, which the threads share.
    pub memory: ByteSize,
    pub threads: NonZeroUsize,
    /// A file for each position with its score.
    pub export: Option<PathBuf>,
}

impl Default for AnalyzeOptions {
    fn default() -> Self {
        Self {
            memory: ByteSize::mib(256),
            threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            export: None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Analyzed {
    pub dir: PathBuf,
    pub summary: Summary,
    /// The first game that one move decided.
    pub example: Option<u64>,
    /// The run is being played, so its own end will write the reports.
    pub is_live: bool,
    /// How many positions were exported.
    pub exported: Option<u64>,
}

/// Grades the games that are not graded yet. What is graded is kept, however the call ends.
pub fn analyze(
    dir: &Path,
    options: &AnalyzeOptions,
    cancel: &CancelToken,
    on_event: &mut dyn FnMut(Event),
) -> Result<Analyzed> {
    cancel.check()?;
    let analyzer = Analyzer::resume(&Run::open(dir)?)?;
    if let lines @ 1.. = analyzer.removed() {
        on_event(Notice::MendedAnalysis { lines }.into());
    }
    let (mut done, total) = (0, analyzer.waiting());
    let solver = Solver::new(if total == 0 {
        ByteSize(0)
    } else {
        options.memory
    })?;
    let analysis = analyzer.run(&solver, options.threads, || {
        done += 1;
        on_event(Event::step(done, total));
        cancel.check()
    })?;

    // The run may have been extended meanwhile.
    let run = Run::open(dir)?;
    let rewritten = run.if_idle(|| write_derived(&run, &Tally::of(&run)?.summary()))?;
    let export = |path| write_atomically(path, |out| export_positions(&run, &analysis, out));
    Ok(Analyzed {
        exported: options.export.as_deref().map(export).transpose()?,
        summary: Summary::of(&run, &analysis)?,
        example: decided_game(&run, &analysis),
        is_live: rewritten.is_none(),
        dir: run.dir,
    })
}

fn decided_game(run: &Run, analysis: &Analysis) -> Option<u64> {
    let mut games = run.games().ok()?.flatten();
    let decided = games.find(|record| {
        analysis
            .of(record)
            .is_some_and(|game| game.deciding().is_some())
    });
    decided.map(|record| record.game)
}
