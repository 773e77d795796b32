//! One game between two live engines.

use crate::engine::{Engine, Forfeit, Interrupt, MoveError, Timer};
use crate::error::Error;
use crate::game::{BySide, History, Side};
use crate::model::{EngineSpec, Fault, GameRecord, MoveReport, Outcome, WALKOVER};
use crate::protocol::Request;
use crate::schedule::Pairing;
use crate::util::text::gist;

/// A player: its settings and its process.
pub struct Seat<'a> {
    pub spec: &'a EngineSpec,
    pub engine: &'a mut Engine,
}

/// Plays game `game` of `pairing`. An interrupted game has no result, and leaves its engines unusable.
pub async fn play(
    game: u64,
    pairing: &Pairing,
    mut seats: BySide<Seat<'_>>,
    timer: &mut Timer,
) -> Result<GameRecord, Interrupt> {
    let mut sheet = MoveLog {
        moves: pairing.opening,
        times_us: Vec::with_capacity(pairing.opening.position().empty_cells()),
        reports: Vec::new(),
        overruns: BySide::default(),
    };
    let outcome = match sheet.fill(pairing, &mut seats, timer).await {
        Ok(outcome) => outcome,
        Err((loser, MoveError::Forfeit(Forfeit { fault, detail }))) => Outcome::Forfeit {
            loser,
            fault,
            detail,
        },
        Err((_, MoveError::Interrupt(interrupt))) => return Err(interrupt),
    };
    if matches!(outcome, Outcome::Forfeit { .. }) {
        // The signal that is ending the run may be what killed the engine.
        timer.check()?;
    }
    if !sheet.reports.is_empty() {
        sheet
            .reports
            .resize(sheet.times_us.len(), MoveReport::default());
    }
    Ok(GameRecord {
        game,
        players: BySide::from_fn(|side| seats[side].spec.name.clone()),
        opening: pairing.opening,
        moves: sheet.moves,
        outcome,
        times_us: sheet.times_us,
        reports: sheet.reports,
        overruns: sheet.overruns,
        off_turn: BySide::from_fn(|side| seats[side].engine.take_off_turn()),
    })
}

/// Game `game` of `pairing`, which `loser` forfeits because its start ended in `error`.
pub fn walkover(
    game: u64,
    pairing: &Pairing,
    specs: BySide<&EngineSpec>,
    loser: Side,
    error: &Error,
) -> GameRecord {
    GameRecord {
        game,
        players: specs.map(|spec| spec.name.clone()),
        opening: pairing.opening,
        moves: pairing.opening,
        outcome: Outcome::Forfeit {
            loser,
            fault: Fault::Crash,
            detail: format!("{WALKOVER}: {}", gist(error.bare_cause())),
        },
        times_us: Vec::new(),
        reports: Vec::new(),
        overruns: BySide::default(),
        off_turn: BySide::default(),
    }
}

/// The score sheet of a game in progress.
struct MoveLog {
    moves: History,
    times_us: Vec<u64>,
    /// Up to the last move that had one, so that silent engines cost nothing.
    reports: Vec<MoveReport>,
    overruns: BySide<u32>,
}

impl MoveLog {
    async fn fill(
        &mut self,
        pairing: &Pairing,
        seats: &mut BySide<Seat<'_>>,
        timer: &mut Timer,
    ) -> Result<Outcome, (Side, MoveError)> {
        for side in Side::BOTH {
            seats[side]
                .engine
                .new_game(side, timer)
                .await
                .map_err(|error| (side, error))?;
        }
        let mut clocks = BySide::from_fn(|side| seats[side].spec.clock());
        loop {
            if let Some(end) = self.moves.position().end() {
                return Ok(Outcome::Board(end));
            }
            let side = self.moves.position().to_move();
            let request = Request {
                new_game: self.times_us.len() < 2,
                opponent_clock: clocks[!side].reading(),
                seed: pairing.seed_at(self.moves.len()),
                ..Request::under(&clocks[side], self.moves)
            };
            let answer = seats[side]
                .engine
                .ask(&request, clocks[side].deadline(), timer)
                .await
                .map_err(|error| (side, error))?;
            self.moves
                .push(answer.played)
                .expect("an answer is a legal move");
            if answer.report != MoveReport::default() {
                self.reports
                    .resize(self.times_us.len(), MoveReport::default());
                self.reports.push(answer.report);
            }
            self.times_us.push(answer.elapsed.as_micros() as u64);
            self.overruns[side] += u32::from(clocks[side].is_overrun(answer.elapsed));
            clocks[side].charge(answer.elapsed);
        }
    }
}
