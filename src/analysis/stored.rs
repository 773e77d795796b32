//! `analysis.jsonl`: the findings for a run's games, a line each, beside its journal.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::GradedGame;
use super::game::Findings;
use crate::append_log::{CHECKPOINT, Reader, Writer};
use crate::error::{Error, ErrorKind, Result};
use crate::events::Notice;
use crate::game::{Moves, PackedMoves};
use crate::model::GameRecord;
use crate::solver::Solver;
use crate::store::source::GameSource;

const VERSION: u32 = 1;

/// A line names its game by the moves, so it serves every replay of that game and can never be
/// taken for another.
#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    moves: Moves,
    #[serde(flatten)]
    findings: Findings,
}

/// A game's moves, and how many of them follow the opening.
type Key = (PackedMoves, usize);

/// `None` for a game that the solver cannot grade.
fn key(record: &GameRecord) -> Option<Key> {
    let moves = record.moves.standard()?;
    Some((moves.pack(), moves.len() - record.opening.len()))
}

/// The games of a run that have been graded, which need not be all.
#[derive(Debug, Default)]
pub struct Analysis {
    findings: HashMap<Key, Findings>,
    /// The lines that could not be read. Their games count as not graded.
    unread: u64,
}

impl Analysis {
    /// `None` if the run was never analysed. No line of the file is a reason to fail.
    pub fn read(games: &dyn GameSource) -> Result<Option<Self>> {
        let Some(path) = games.analysis_file().filter(|path| path.exists()) else {
            return Ok(None);
        };
        let mut analysis = Self::default();
        let read = Reader::open(&CHECKPOINT, &path)?.each_whole_line(|line| {
            analysis.admit(parse(line).unwrap_or_default());
            Ok(())
        });
        match read {
            Err(error) if error.kind() == ErrorKind::Damaged => analysis.unread += 1,
            read => read?,
        }
        Ok(Some(analysis))
    }

    /// What the user should hear about the file of `games`.
    pub fn notice(&self, games: &dyn GameSource) -> Option<Notice> {
        Some(Notice::UnreadAnalysis {
            file: games.analysis_file().filter(|_| self.unread > 0)?,
            lines: self.unread,
        })
    }

    pub fn of(&self, record: &GameRecord) -> Option<GradedGame> {
        Some(
            self.findings
                .get(&key(record)?)?
                .grade(&record.moves.standard()?),
        )
    }

    fn admit(&mut self, line: Option<(Key, Findings)>) {
        self.unread += u64::from(line.is_none());
        self.findings.extend(line);
    }
}

/// `None` for a damaged line, and an error for one from a later release.
fn parse(json: &str) -> Result<Option<(Key, Findings)>> {
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }

    let line = serde_json::from_str::<Line>(json).ok();
    let version = match &line {
        Some(line) => line.version,
        None => serde_json::from_str(json).map_or(VERSION, |Version { version }| version),
    };
    if version > VERSION {
        let cause =
            format!("the analysis has version {version}, and this fourney reads up to {VERSION}");
        return Err(Error::new(cause)
            .remedy("upgrade fourney")
            .of_kind(ErrorKind::Damaged));
    }
    Ok(line.and_then(
        |Line {
             moves, findings, ..
         }| Some(((moves.pack(), findings.graded_moves(&moves)?), findings)),
    ))
}

/// Grades the games of a run that are not graded yet.
pub struct Analyzer {
    analysis: Analysis,
    file: Writer,
    /// Sorted, so that games with the same opening meet in the hash table.
    waiting: Vec<Key>,
}

impl Analyzer {
    /// Removes any damaged line, so that its game is graded again.
    pub fn resume(games: &dyn GameSource, file: &Path) -> Result<Self> {
        let mut analysis = Analysis::default();
        let admit = |line: &str| parse(line).map(|line| analysis.admit(line));
        let mut file = Writer::resume_checkpoint(file, admit)?;
        if analysis.unread > 0 {
            file.clear()?;
            for (&(moves, _), findings) in &analysis.findings {
                file.append_json(&Line {
                    version: VERSION,
                    moves: moves.unpack(),
                    findings: findings.clone(),
                })?;
            }
            file.finish()?;
        }
        let mut waiting = Vec::new();
        for record in games.records()? {
            // What an earlier release graded is graded again, and the later line counts.
            let is_done = |key: &Key| analysis.findings.get(key).is_some_and(Findings::has_lines);
            waiting.extend(key(&record?).filter(|key| !is_done(key)));
        }
        waiting.sort_by_cached_key(|&(moves, graded)| (moves.unpack().as_str().to_owned(), graded));
        waiting.dedup();
        Ok(Self {
            analysis,
            file,
            waiting,
        })
    }

    /// The damaged lines that were removed.
    pub fn removed(&self) -> u64 {
        self.analysis.unread
    }

    /// The distinct games still to grade.
    pub fn waiting(&self) -> u64 {
        self.waiting.len() as u64
    }

    /// Stores each game as soon as it is graded, and then calls `progress`, whose error ends it.
    pub fn run(
        mut self,
        solver: &Solver,
        threads: NonZeroUsize,
        mut progress: impl FnMut() -> Result<()>,
    ) -> Result<Analysis> {
        let grade = |solver: &mut Solver, key: Key| {
            let moves = key.0.unpack();
            let findings = Findings::solve(solver, &moves, moves.len() - key.1);
            let findings = findings.with_lines(solver, &moves);
            (
                key,
                Line {
                    version: VERSION,
                    moves,
                    findings,
                },
            )
        };
        solver.in_parallel(
            threads,
            self.waiting.into_iter().map(Ok),
            grade,
            |(key, line)| {
                self.file.append_json(&line)?;
                self.file.flush()?;
                self.analysis.findings.insert(key, line.findings);
                progress()
            },
        )?;
        Ok(self.analysis)
    }
}
