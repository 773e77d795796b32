//! `perfect`: the solver as a player.

use std::time::Instant;

use bytesize::ByteSize;

use super::effort::deadline;
use super::{Answer, Bot, luck};
use crate::error::Result;
use crate::game::Column;
use crate::model::MoveReport;
use crate::protocol::Request;
use crate::solver::Solver;

/// Enough of the hash table to keep what a node proves.
const BYTES_A_NODE: u64 = 16;

pub struct Perfect {
    solver: Solver,
    memory: ByteSize,
}

impl Perfect {
    pub fn new(memory: ByteSize) -> Result<Self> {
        Ok(Self {
            solver: Solver::new(memory)?,
            memory,
        })
    }
}

impl Bot for Perfect {
    fn choose(&mut self, request: &Request, _: &[f64]) -> Answer {
        let deadline = request.budget.and_then(deadline);
        // What earlier moves left in the table would make a node limit reach further on some runs,
        // and so would whatever makes a later release's solver faster.
        let mut fresh = request.nodes.and_then(|nodes| {
            Solver::unchanging(
                self.memory
                    .min(ByteSize(nodes.saturating_mul(BYTES_A_NODE))),
            )
            .ok()
        });
        let solver = fresh.as_mut().unwrap_or(&mut self.solver);
        let start = solver.nodes();
        let stop = |nodes: u64| {
            request.nodes.is_some_and(|most| nodes - start >= most)
                || deadline.is_some_and(|end| Instant::now() >= end)
        };
        let mut preference = Column::ALL;
        luck(request).shuffle(&mut preference);

        let choice = solver.choose(request.moves.position(), preference, &stop);
        let choice = choice.expect("a request is never for a finished game");
        let mut report = MoveReport {
            nodes: Some(solver.nodes() - start),
            ..MoveReport::default()
        };
        match choice.score {
            Some(score) => {
                report.score = Some(score.get().into());
                report.mate = score.moves_left(request.moves.len()).map(i32::from);
            }
            None => report.other.extend([("proven".into(), "0".into())]),
        }
        Answer {
            played: choice.column.into(),
            report,
        }
    }
}
