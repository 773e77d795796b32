//! One game to look at, up to some move, with its mistakes if it has been graded.

use super::game::{GradedGame, GradedMove};
use super::stored::Analysis;
use crate::error::{Error, Result};
use crate::game::History;
use crate::results::event::Notice;
use crate::solver::{DEFAULT_MEMORY, Solver};
use crate::storage::Run;
use crate::storage::schema::GameRecord;
use crate::util::text::count;

pub struct GameView {
    /// As far as they are shown.
    pub moves: History,
    pub record: Option<GameRecord>,
    /// What is wrong with the analysis of its run.
    pub notice: Option<Notice>,
    whole: History,
    graded: Option<GradedGame>,
}

impl GameView {
    pub fn of(moves: History) -> Self {
        Self {
            moves,
            record: None,
            whole: moves,
            graded: None,
            notice: None,
        }
    }

    pub fn stored(run: &Run, number: u64) -> Result<Self> {
        let mut games = 0;
        for record in run.all_games()? {
            let record = record?;
            if record.game == number {
                let analysis = Analysis::read(run)?.unwrap_or_default();
                let (graded, moves) = (analysis.of(&record), record.moves);
                return Ok(Self {
                    record: Some(record),
                    graded,
                    notice: analysis.notice(run),
                    ..Self::of(moves)
                });
            }
            games += 1;
        }
        Err(Error::new(format!(
            "there is no game {number} among its {}",
            count(games, "game")
        ))
        .in_file(&run.dir)
        .remedy("games count from 1, and games.csv lists them"))
    }

    pub fn show_only(&mut self, plies: usize) -> Result<()> {
        if plies > self.whole.len() {
            return Err(Error::new(format!(
                "the game has only {}",
                count(self.whole.len() as u64, "move")
            ))
            .remedy("give a smaller number, or leave it out to see the end"));
        }
        self.moves = self.whole.prefix(plies);
        Ok(())
    }

    /// Solves the whole game, unless that has been done.
    pub fn grade(&mut self) -> Result<()> {
        if self.graded.is_none() {
            let moves = self.whole.for_solver("--analyze")?;
            let opening = self
                .record
                .as_ref()
                .map_or(0, |record| record.opening.len());
            self.graded = Some(GradedGame::solve(
                &mut Solver::new(DEFAULT_MEMORY)?,
                &moves,
                opening,
            ));
        }
        Ok(())
    }

    /// The graded moves that are on the board.
    pub fn graded_moves(&self) -> Option<&[GradedMove]> {
        let moves = &self.graded.as_ref()?.moves;
        Some(&moves[..moves.partition_point(|graded| graded.number <= self.moves.len())])
    }

    pub fn deciding(&self) -> Option<&GradedMove> {
        let deciding = self.graded.as_ref()?.deciding();
        deciding.filter(|graded| graded.number <= self.moves.len())
    }
}
