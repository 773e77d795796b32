//! Takes finished games from the slots to the journal and the tally, and says when to stop.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use super::slot::{Message, Shared};
use super::{BACKLOG, Event};
use crate::error::{Error, Result};
use crate::game::clock::brief;
use crate::results::standings::Tally;
use crate::storage::Store;
use crate::storage::schema::{Fault, GameRecord, Outcome};
use crate::tournament::config::RunOptions;
use crate::util::text::printable;

/// Games are collected in batches, so that a slot never pays for waking this thread.
const PAUSE: Duration = Duration::from_millis(20);
const SLOW_START: Duration = Duration::from_secs(5);
/// After this many losses on time by one engine, chance is no longer the likely cause.
const PILE_OF_TIME_LOSSES: u32 = 3;

pub struct Recorder<'a> {
    store: &'a mut Store,
    tally: Tally,
    observe: &'a mut dyn FnMut(Event),
    max_time: Option<Duration>,
    forfeits: HashMap<(String, Fault), u32>,
    /// What has been said about an engine, so that it is said once.
    said: HashSet<(usize, &'static str)>,
    failure: Option<Error>,
}

impl<'a> Recorder<'a> {
    pub fn new(
        store: &'a mut Store,
        tally: Tally,
        options: RunOptions,
        observe: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self {
            store,
            tally,
            observe,
            max_time: options.max_time,
            forfeits: HashMap::new(),
            said: HashSet::new(),
            failure: None,
        }
    }

    pub fn into_tally(self) -> Tally {
        self.tally
    }

    /// Works until every slot has ended.
    pub fn run(&mut self, messages: Receiver<Message>, shared: &Shared<'_>) -> Result<()> {
        let start = Instant::now();
        loop {
            let mut lull = None;
            for _ in 0..BACKLOG {
                match messages.try_recv() {
                    Ok(message) => self.take(message, shared)?,
                    Err(why) => {
                        lull = Some(why);
                        break;
                    }
                }
            }
            self.store.flush()?;
            (self.observe)(Event::Progress {
                done: self.tally.games(),
                score: self
                    .tally
                    .live_score()
                    .as_ref()
                    .map(crate::report::words::score_line)
                    .unwrap_or_default(),
            });
            self.mention_slow_starts(shared);
            if let Some(limit) = self.max_time.take_if(|limit| start.elapsed() >= *limit) {
                shared.signals.stop();
                (self.observe)(Event::Note(format!(
                    "Stopping after the --max-time of {}.",
                    brief(limit)
                )));
            }
            match lull {
                Some(TryRecvError::Disconnected) => break,
                Some(TryRecvError::Empty) => thread::park_timeout(PAUSE),
                None => {}
            }
        }
        self.store.finish()?;
        self.failure.take().map_or(Ok(()), Err)
    }

    fn take(&mut self, message: Message, shared: &Shared<'_>) -> Result<()> {
        match message {
            // Games that end after the verdict are no part of the test.
            Message::Game { .. } if self.tally.verdict().is_some() => {}
            Message::Game { record, fault_log } => {
                self.store.append(&record, fault_log.as_deref())?;
                self.tally.add(&record);
                self.mention(&record);
                if self.tally.verdict().is_some() {
                    shared.signals.stop();
                }
            }
            Message::Replaying { game } => (self.observe)(Event::Note(format!(
                "The run was suspended or held up, so game {game} is played again."
            ))),
            Message::Lapse { engine, what } => {
                if self.said.insert((engine, "lapse")) {
                    let name = &shared.plan.engines[engine].name;
                    (self.observe)(Event::Warning(format!(
                        "between games, {name} {what}; it gets a new process whenever that happens"
                    )));
                }
            }
            Message::Failed(error) => _ = self.failure.get_or_insert(error),
        }
        Ok(())
    }

    /// Logs a game, and warns of an engine's first forfeit of each kind.
    fn mention(&mut self, record: &GameRecord) {
        let GameRecord {
            game,
            players,
            moves,
            outcome,
            ..
        } = record;
        tracing::debug!(
            "game {game}: {} against {}, {moves}, {} ({})",
            printable(&players.red),
            printable(&players.yellow),
            outcome.result(),
            outcome.ending()
        );
        let Outcome::Forfeit {
            loser,
            fault,
            detail,
        } = outcome
        else {
            return;
        };
        let name = &players[*loser];
        let times = self.forfeits.entry((name.clone(), *fault)).or_default();
        *times += 1;
        let warning = match (*times, fault) {
            (1, _) => format!(
                "game {game} is forfeited ({}): {name} {detail}",
                fault.name()
            ),
            (PILE_OF_TIME_LOSSES, Fault::Timeout) => {
                format!(
                    "{name} keeps losing on time; if the machine is busy, lower --concurrency or raise --margin, or else give it more time"
                )
            }
            _ => return,
        };
        (self.observe)(Event::Warning(warning));
    }

    fn mention_slow_starts(&mut self, shared: &Shared<'_>) {
        let starting = shared.starting().clone();
        for (engine, since) in starting {
            if since.elapsed() > SLOW_START && self.said.insert((engine, "slow")) {
                let spec = &shared.plan.engines[engine];
                (self.observe)(Event::Note(format!(
                    "Waiting up to {} for the first answer of {}. Unless it is slow to load, it does not flush its output or prints no bare column; `fourney check` tells which.",
                    brief(spec.startup),
                    spec.name
                )));
            }
        }
    }
}
