//! Computing the opening table, with a checkpoint.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;

use super::opening_table::{self, PLIES};
use crate::append_log::{CHECKPOINT, Writer};
use crate::error::Result;
use crate::game::{Moves, each_distinct};
use crate::solver::{Score, Solver};

/// Solves the table's deepest positions. The checkpoint has a move list and a score on each line.
pub struct Tabulator {
    /// By folded key.
    scores: HashMap<u64, Score>,
    checkpoint: Writer,
    waiting: Vec<Moves>,
}

impl Tabulator {
    pub fn resume(checkpoint: &Path) -> Result<Self> {
        let mut scores = HashMap::new();
        let checkpoint = Writer::resume_checkpoint(checkpoint, |line| {
            let (moves, score) = parse(line)?;
            scores.insert(moves.position().folded_key(), score);
            Ok(())
        })?;
        let mut waiting = Vec::new();
        each_distinct(PLIES, |moves| {
            if !scores.contains_key(&moves.position().folded_key()) {
                waiting.push(*moves);
            }
        });
        Ok(Self {
            scores,
            checkpoint,
            waiting,
        })
    }

    pub fn waiting(&self) -> u64 {
        self.waiting.len() as u64
    }

    /// Returns the table's file, calling `progress` after each position.
    pub fn run(
        mut self,
        solver: &Solver,
        threads: NonZeroUsize,
        mut progress: impl FnMut(),
    ) -> Result<Vec<u8>> {
        solver.without_tables()?.in_parallel(
            threads,
            self.waiting.into_iter().map(Ok),
            |solver, moves| (moves, solver.score(moves.position())),
            |(moves, score)| {
                self.scores.insert(moves.position().folded_key(), score);
                progress();
                self.checkpoint.append(&format!("{moves} {score}"))?;
                self.checkpoint.flush()
            },
        )?;
        Ok(opening_table::encode(|position| {
            self.scores[&position.folded_key()]
        }))
    }
}

fn parse(line: &str) -> Result<(Moves, Score)> {
    let (moves, score) = line.split_once(' ').unwrap_or((line, ""));
    let moves = moves
        .parse::<Moves>()
        .map_err(|cause| CHECKPOINT.damaged(cause))?;
    let score = score
        .parse::<i8>()
        .map_err(|_| CHECKPOINT.damaged("it has no score"))?;
    let score = Score::try_from(score).map_err(|cause| CHECKPOINT.damaged(cause))?;
    Ok((moves, score))
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use proptest::prelude::*;

    use super::*;
    use crate::solver::DEFAULT_MEMORY;
    use crate::testing::{any_moves, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_checkpoints_line_reads_back_if_its_score_is_possible(moves in any_moves(), score in -30..=30_i8) {
            let read = parse(&format!("{moves} {score}")).ok().map(|(moves, score)| (moves, score.get()));
            prop_assert_eq!(read, (score.abs() <= 18).then_some((moves, score)));
        }

        #[test]
        fn a_damaged_checkpoint_is_refused_or_loses_no_move(line in "[1-7]{0,8}[0-9é\0 -]{0,2} [0-9é -]{0,3}") {
            match parse(&line) {
                Ok((moves, _)) => {
                    let digits = line.split(' ').next().unwrap().replace('-', "");
                    prop_assert_eq!(moves.len(), digits.len());
                }
                Err(error) => prop_assert!(error.help().is_some()),
            }
        }
    }

    #[test]
    fn resuming_a_torn_checkpoint_gives_the_embedded_table() {
        let (mut lines, mut index, mut left_out) = (String::new(), 0, 0);
        each_distinct(PLIES, |moves| {
            let score = opening_table::score(moves.position()).unwrap();
            index += 1;
            if index % 1000 == 0 && score.get().abs() > 6 {
                left_out += 1;
            } else {
                writeln!(lines, "{moves} {score}").unwrap();
            }
        });
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines + "4444").unwrap();

        let tabulator = Tabulator::resume(file.path()).unwrap();
        assert!(left_out > 20);
        assert_eq!(tabulator.waiting(), left_out);
        let refusal = Tabulator::resume(file.path()).err().unwrap();
        assert!(refusal.cause().contains("another fourney"));
        let solver = Solver::new(DEFAULT_MEMORY).unwrap();
        let table = tabulator
            .run(&solver, 2.try_into().unwrap(), || {})
            .unwrap();
        assert!(table == opening_table::BYTES);
        assert_eq!(Tabulator::resume(file.path()).unwrap().waiting(), 0);
    }
}
