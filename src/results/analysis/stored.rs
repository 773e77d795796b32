//! `analysis.jsonl`: the findings for a run's games, a line each, beside its journal.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::GradedGame;
use super::game::Findings;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Moves, PackedMoves};
use crate::solver::Solver;
use crate::storage::Run;
use crate::storage::schema::GameRecord;
use crate::util::log::{CHECKPOINT, Reader, Writer};

const FILE: &str = "analysis.jsonl";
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

fn key(record: &GameRecord) -> Key {
    (
        record.moves.pack(),
        record.moves.len() - record.opening.len(),
    )
}

/// The games of a run that have been graded, which need not be all.
#[derive(Debug, Default)]
pub struct Analysis(HashMap<Key, Findings>);

impl Analysis {
    /// `None` if the run was never analysed.
    pub fn read(run: &Run) -> Result<Option<Self>> {
        let path = run.dir.join(FILE);
        let mut analysis = Self::default();
        if path.exists() {
            Reader::open(&CHECKPOINT, &path)?.each_whole_line(|line| analysis.admit(line))?;
        }
        Ok((!analysis.0.is_empty()).then_some(analysis))
    }

    pub fn of(&self, record: &GameRecord) -> Option<GradedGame> {
        Some(self.0.get(&key(record))?.grade(&record.moves))
    }

    fn admit(&mut self, json: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Version {
            version: u32,
        }

        let line = serde_json::from_str::<Line>(json);
        let version = match &line {
            Ok(line) => line.version,
            Err(_) => serde_json::from_str(json).map_or(VERSION, |Version { version }| version),
        };
        if version > VERSION {
            return Err(Error::new(format!(
                "the analysis has version {version}, and this fourney reads up to {VERSION}"
            ))
            .remedy("upgrade fourney")
            .of_kind(ErrorKind::Damaged));
        }
        let line =
            line.map_err(|error| CHECKPOINT.damaged(error.to_string().replace("line 1 ", "")))?;
        let graded = line.findings.graded_moves(&line.moves);
        let graded = graded.ok_or_else(|| CHECKPOINT.damaged("the scores do not fit the moves"))?;
        self.0.insert((line.moves.pack(), graded), line.findings);
        Ok(())
    }
}

/// Grades the games of a run that are not graded yet.
pub struct Analyzer {
    analysis: Analysis,
    file: Writer,
    /// Sorted, so that games with the same opening meet in the hash table.
    waiting: Vec<Key>,
}

impl Analyzer {
    pub fn resume(run: &Run) -> Result<Self> {
        let mut analysis = Analysis::default();
        let file = Writer::resume_checkpoint(&run.dir.join(FILE), |line| analysis.admit(line))?;
        let mut waiting = Vec::new();
        for record in run.games()? {
            waiting.extend(Some(key(&record?)).filter(|key| !analysis.0.contains_key(key)));
        }
        waiting.sort_by_cached_key(|&(moves, graded)| (moves.unpack().as_str().to_owned(), graded));
        waiting.dedup();
        Ok(Self {
            analysis,
            file,
            waiting,
        })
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
                self.analysis.0.insert(key, line.findings);
                progress()
            },
        )?;
        Ok(self.analysis)
    }
}
