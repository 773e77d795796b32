//! The engine under trial.

use std::time::Duration;

use crate::engine::protocol::Request;
use crate::engine::{Context, Session};
use crate::game::History;
use crate::storage::schema::EngineSpec;

/// Short, because most trials are about legality alone.
const BUDGET: Duration = Duration::from_millis(20);

pub struct Subject {
    pub spec: EngineSpec,
    pub context: Context,
    pub session: Session,
    /// How long to wait for another process of this engine to start.
    pub patience: Duration,
    /// Set after a bad answer, which would mislead the trials that follow.
    pub is_hopeless: bool,
    pub deterministic: Option<bool>,
}

/// The first request of a game.
pub fn request(moves: History) -> Request {
    Request {
        moves,
        new_game: true,
        budget: Some(BUDGET),
        seed: 1_804_289_383 + 7919 * moves.len() as u32,
        ..Request::default()
    }
}

impl Subject {
    pub fn log(&self) -> Option<String> {
        self.session.engine().map(|engine| engine.log())
    }
}
