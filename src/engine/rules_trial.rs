//! Finding out whether an engine plays by the rules that it is given. One that took every game for
//! the standard one would be rated on its forfeits, or on wins that it never saw.

use crate::engine::{Engine, Forfeit, Interrupt, Launcher, MoveError, Timer, trial_request};
use crate::error::{Error, ErrorKind};
use crate::game::samples::{self, Puzzle};
use crate::game::{History, Move};
use crate::model::{EngineSpec, Fault, Protocol};

/// An engine that takes so many wins in a row knows what wins.
const CLEARING: usize = 10;
/// One that makes every four in so many positions, yet misses [`MISSED`] of as many wins, plays for
/// four. If it had the same chance of finding each, that would happen once in 10,000 tries at most.
const PUZZLES: usize = 32;
const MISSED: usize = 10;

impl Engine {
    /// A forfeit says how the engine shows that it ignores the rules.
    pub(super) async fn try_rules(
        &mut self,
        spec: &EngineSpec,
        launcher: &Launcher,
        timer: &mut Timer,
    ) -> Result<(), MoveError> {
        let rules = spec.rules;
        // A CodinGame bot has only one set of rules.
        let is_moot = spec.protocol == Protocol::CodinGame || spec.needs_empty_board();
        if rules.is_standard() || spec.builtin().is_some() || is_moot {
            return Ok(());
        }
        for moves in std::iter::once(History::new(rules)).chain(samples::forced(rules)) {
            if spec.protocol.is_site() || launcher.is_single_use(spec) && moves.is_empty() {
                *self = Self::spawn(spec, launcher).map_err(Interrupt::Failed)?;
            }
            self.move_in(moves, spec, timer).await?;
        }
        if rules.connect() == 4 {
            return Ok(());
        }
        let wins = || samples::wins_unlike_four(rules);
        if self.misses(wins().take(CLEARING), 1, spec, timer).await? == 0 {
            return Ok(());
        }
        let fours: Vec<_> = samples::fours(rules).take(PUZZLES).collect();
        if fours.len() < PUZZLES
            || self.misses(fours, 1, spec, timer).await? > 0
            || self
                .misses(wins().take(PUZZLES), MISSED, spec, timer)
                .await?
                < MISSED
        {
            return Ok(());
        }
        let detail = format!(
            "made four in a row all {PUZZLES} times that it could, but passed over {MISSED} wins with {} in a row",
            rules.connect()
        );
        Err((Fault::Protocol, detail).into())
    }

    /// How many of `puzzles` it gets wrong, counted as far as `enough`.
    async fn misses(
        &mut self,
        puzzles: impl IntoIterator<Item = Puzzle>,
        enough: usize,
        spec: &EngineSpec,
        timer: &mut Timer,
    ) -> Result<usize, MoveError> {
        let mut misses = 0;
        for Puzzle { moves, cells } in puzzles {
            let played = self.move_in(moves, spec, timer).await?;
            let landing = moves.position().landing(played);
            misses += usize::from(landing.is_ok_and(|cell| cell & cells == 0));
            if misses == enough {
                break;
            }
        }
        Ok(misses)
    }

    async fn move_in(
        &mut self,
        moves: History,
        spec: &EngineSpec,
        timer: &mut Timer,
    ) -> Result<Move, MoveError> {
        let (mut request, deadline) = (trial_request(spec, moves), spec.patience());
        request.seed = 7919 * moves.len() as u32;
        // A Kaggle agent may set itself up on a game's first step, which a new game would undo.
        if spec.protocol != Protocol::Kaggle || moves.is_empty() {
            self.new_game(moves.position().to_move(), timer).await?;
        }
        Ok(self.ask(&request, deadline, timer).await?.played)
    }

    /// The error for an engine that failed [`Self::try_rules`].
    pub(super) fn explain_ignored_rules(&self, spec: &EngineSpec, forfeit: &Forfeit) -> Error {
        let cause = format!(
            "it does not play by the rules, which are {}: {}",
            spec.rules.in_words(),
            evidence(forfeit)
        );
        Error::new(cause + &self.last_words(false))
            .of_engine(&spec.name)
            .remedy(remedy(spec))
            .of_kind(ErrorKind::Engine)
    }
}

pub fn evidence(forfeit: &Forfeit) -> String {
    format!("in a test it {}", forfeit.without_hint())
}

pub fn remedy(spec: &EngineSpec) -> String {
    let rules = spec.rules;
    let way = match spec.protocol {
        Protocol::Kaggle => {
            return "take `columns`, `rows` and `inarow` from the configuration".into();
        }
        Protocol::Riddles | Protocol::TheAiGames => {
            return "take the size of the field from the `settings` lines".into();
        }
        Protocol::Ugi | Protocol::Uci => {
            "its protocol has no words for the rules, so select them with its `options` or its command"
                .to_owned()
        }
        _ => format!(
            "read `columns={} rows={} connect={}` from each request, as the bots of `fourney init` do",
            rules.width(),
            rules.height(),
            rules.connect()
        ),
    };
    match rules.steal() {
        true => way + "; an `s` among the moves is a steal, which adds no disc",
        false => way,
    }
}
