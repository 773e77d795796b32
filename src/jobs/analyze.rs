//! Grading games with the solver, and bringing a run's reports up to date.

use std::env::temp_dir;
use std::fs::File;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use tempfile::TempDir;

use super::derived::{is_derived, write_derived};
use crate::analysis::{Analysis, AnalysisSummary, Mistakes, ensure_engine, export_positions};
use crate::error::{Error, Result};
use crate::events::Event;
use crate::os;
use crate::os::write_atomically;
use crate::solver::Solver;
use crate::standings::Tally;
use crate::store::source::GameSource;
use crate::store::{MANIFEST, Run, is_record};
use crate::util::cancel::CancelToken;

#[derive(Debug, Clone)]
pub struct AnalyzeOptions {
    /// The hash table, which the threads share.
    pub memory: ByteSize,
    pub threads: NonZeroUsize,
    /// A file for each position with its score.
    pub export: Option<PathBuf>,
    pub mistakes: Option<MistakesFile>,
}

/// A file for the positions of the mistakes, of one engine or of all.
#[derive(Debug, Clone)]
pub struct MistakesFile {
    pub path: PathBuf,
    pub engine: Option<String>,
}

impl Default for AnalyzeOptions {
    fn default() -> Self {
        Self {
            memory: ByteSize::mib(256),
            threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            export: None,
            mistakes: None,
        }
    }
}

impl AnalyzeOptions {
    /// Refuses a file to write that would replace games, as those of `sources`.
    pub fn ensure_apart_from(&self, sources: &[PathBuf]) -> Result<()> {
        let sources: Vec<_> = sources.iter().flat_map(|it| os::real_path(it)).collect();
        let holds_games = |path: PathBuf| {
            let is_replay = path.extension().is_some_and(|it| it == "json");
            let has_it =
                |folder: &Path| path.parent() == Some(folder) && !folder.join(MANIFEST).exists();
            let is_source = |it: &PathBuf| path == *it || is_replay && has_it(it);
            is_record(&path) || is_derived(&path) || sources.iter().any(is_source)
        };
        let mistakes = self.mistakes.iter().map(|file| &file.path);
        if let Some(path) = mistakes
            .clone()
            .find(|&it| Some(it) == self.export.as_ref())
        {
            return Err(Error::new("--export and --mistakes name the same file")
                .in_file(path)
                .remedy("give each its own"));
        }
        let mut outputs = self.export.iter().chain(mistakes);
        match outputs.find(|path| os::real_path(path).is_ok_and(holds_games)) {
            Some(path) => Err(Error::new("the positions would replace a record of games")
                .in_file(path)
                .remedy("choose another name, such as positions.csv")),
            None => Ok(()),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Analyzed {
    pub dir: PathBuf,
    pub summary: AnalysisSummary,
    /// The first game that one move decided.
    pub example: Option<u64>,
    /// The run is being played, so its own end will write the reports.
    pub is_live: bool,
    /// False if there was no place beside the games to store the findings in.
    pub is_kept: bool,
    /// How many positions were exported.
    pub exported: Option<u64>,
    /// For [`MistakesFile::write`], if the options have one.
    pub mistakes: Option<Mistakes>,
}

/// Grades the games that are not graded yet. What is graded is kept, however the call ends.
pub fn analyze(
    games: &dyn GameSource,
    options: &AnalyzeOptions,
    cancel: &CancelToken,
    on_event: &mut dyn FnMut(Event),
) -> Result<Analyzed> {
    cancel.check()?;
    let solvable = games.rules().ensure_solver("`analyze`");
    solvable.map_err(|error| error.in_file(games.path()))?;
    options.ensure_apart_from(&[games.path().to_owned()])?;
    (options.mistakes.iter()).try_for_each(|file| file.check(games))?;
    let (file, scratch) = findings_file(games)?;
    let resources = (options.memory, options.threads);
    let analysis = Analysis::complete(games, &file, resources, cancel, on_event)?;

    // The run may have been extended meanwhile.
    let run = games.run().map(|run| Run::open(&run.dir)).transpose()?;
    let rewrite = |run: &Run| run.if_idle(|| write_derived(run, &Tally::of(run)?.summary()));
    let is_live = matches!(run.as_ref().map(rewrite).transpose()?, Some(None));
    let games = run.as_ref().map_or(games, |run| run);
    let export = |path| write_atomically(path, |out| export_positions(games, &analysis, out));
    let mistakes = |file: &MistakesFile| Mistakes::of(games, &analysis, file.engine.as_deref());
    Ok(Analyzed {
        mistakes: options.mistakes.as_ref().map(mistakes).transpose()?,
        exported: options.export.as_deref().map(export).transpose()?,
        summary: AnalysisSummary::of(games, &analysis)?,
        example: decided_game(games, &analysis),
        is_live,
        is_kept: scratch.is_none(),
        dir: games.path().to_owned(),
    })
}

impl MistakesFile {
    /// Fails now, and not after a long analysis, on a wrong name or folder.
    fn check(&self, games: &dyn GameSource) -> Result<()> {
        let folder = self.path.parent().filter(|it| !it.as_os_str().is_empty());
        (folder.map(Path::read_dir).transpose())
            .map_err(|error| Error::io("write the file", &self.path, &error))?;
        (self.engine.as_ref()).map_or(Ok(()), |name| ensure_engine(games, name))
    }

    /// A job of its own, since it solves every column. Returns how many positions there were.
    pub fn write(
        &self,
        mistakes: &Mistakes,
        options: &AnalyzeOptions,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<u64> {
        let solver = Solver::new(options.memory)?;
        write_atomically(&self.path, |out| {
            mistakes.write(&solver, options.threads, out, on_event)
        })
    }
}

/// Games in a pipe, or in a folder that is only to be read, get a temporary file.
fn findings_file(games: &dyn GameSource) -> Result<(PathBuf, Option<TempDir>)> {
    let can_write = |file: &PathBuf| File::options().append(true).create(true).open(file).is_ok();
    if let Some(file) = (games.analysis_file()).filter(|it| games.run().is_some() || can_write(it))
    {
        return Ok((file, None));
    }
    let scratch = TempDir::new();
    let scratch = scratch.map_err(|error| Error::io("keep the analysis", &temp_dir(), &error))?;
    Ok((scratch.path().join("analysis.jsonl"), Some(scratch)))
}

fn decided_game(games: &dyn GameSource, analysis: &Analysis) -> Option<u64> {
    let mut games = games.records().ok()?.flatten();
    let decided = games.find(|record| {
        analysis
            .of(record)
            .is_some_and(|game| game.deciding().is_some())
    });
    decided.map(|record| record.game)
}
