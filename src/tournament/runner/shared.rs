//! What the slots and the recorder of a run have in common.

use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, MutexGuard};
use std::thread::Thread;
use std::time::Instant;

use super::resources::Resources;
use crate::engine::Launcher;
use crate::error::Error;
use crate::storage::GameSet;
use crate::storage::schema::{GameRecord, Plan, games_of};
use crate::tournament::schedule::{Pairing, Pairings, Tiling};
use crate::util::cancel::CancelToken;

/// What all slots see.
pub struct Shared<'a> {
    pub plan: &'a Plan,
    pub pairings: &'a Pairings<'a>,
    /// The numbers of the pairs that nobody has taken yet.
    pub queue: Mutex<Box<dyn Iterator<Item = u64> + Send>>,
    /// The games that the journal had at the start.
    pub done: &'a GameSet,
    pub resources: &'a Resources,
    pub tiling: Tiling,
    pub launcher: &'a Launcher,
    /// Cancelled by the caller, or by the run itself.
    pub stop: &'a CancelToken,
    /// How many engines have shown that they can start. Play begins when all have.
    pub proven: AtomicUsize,
    /// The engines that are starting now, and since when.
    pub starting: Mutex<Vec<(usize, Instant)>>,
    pub recorder: Thread,
}

impl Shared<'_> {
    pub fn starting(&self) -> MutexGuard<'_, Vec<(usize, Instant)>> {
        self.starting
            .lock()
            .expect("nothing panics while it holds this lock")
    }

    pub fn next_pair(&self) -> Option<Pairing> {
        let lacks_a_game =
            |&pair: &u64| games_of(pair).iter().any(|&game| !self.done.contains(game));
        let number = self
            .queue
            .lock()
            .expect("nothing panics while it holds this lock")
            .find(lacks_a_game)?;
        Some(self.pairings.get(number))
    }
}

/// From a slot to the recorder.
pub enum Message {
    Game {
        record: Box<GameRecord>,
        fault_log: Option<String>,
    },
    Replaying {
        game: u64,
    },
    Lapse {
        engine: usize,
        what: String,
    },
    Failed(Error),
}
