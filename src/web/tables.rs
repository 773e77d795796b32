//! The engines that pages are playing against: a few at most, each on a thread of its own.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::opponents::Offer;
use crate::engine::{Answer, Context, Forfeit};
use crate::error::{Error, ErrorKind, Result};
use crate::game::History;
use crate::jobs::Opponent;
use crate::program::restore_engine;
use crate::util::cancel::{CancelToken, cancelled};
use crate::util::lock::lock;

/// One more ends the engine that has waited longest. Its game goes on with a new process.
const MOST_TABLES: usize = 4;
/// So does this long without a move, since nothing says that a page was closed.
const IDLE: Duration = Duration::from_secs(10 * 60);

/// A forfeit comes with the engine's log.
pub type Reply = Result<Result<Answer, (Forfeit, String)>>;

#[derive(Clone)]
struct Job {
    moves: History,
    seed: u64,
    reply: SyncSender<Reply>,
}

struct Table {
    page: u64,
    /// The digest of its offer.
    opponent: String,
    jobs: Option<mpsc::Sender<Job>>,
    /// Shared with the request that is waiting for a move.
    in_use: Arc<()>,
    cancel: CancelToken,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
pub struct Tables {
    /// The one that was used last comes last.
    open: Mutex<Vec<Table>>,
    closed: CancelToken,
}

impl Tables {
    /// The move of `offer` for `page`, which has one opponent at a time.
    pub fn ask(&self, page: u64, offer: Offer, moves: History, seed: u64) -> Reply {
        let (reply, replied) = sync_channel(1);
        let mut open = lock(&self.open);
        self.closed.check()?;
        let index = open.iter().position(|table| table.page == page);
        // A page that asks while its engine thinks has taken that move back.
        let own = index.map(|index| open.remove(index)).filter(|table| {
            table.opponent == offer.digest() && Arc::strong_count(&table.in_use) == 1
        });
        let job = Job { moves, seed, reply };
        // Sending fails if the engine has ended.
        let own = own.filter(|table| table.jobs.iter().all(|it| it.send(job.clone()).is_ok()));
        if own.is_none() && open.len() >= MOST_TABLES {
            open.remove(0);
        }
        // Either way `job` is gone now, so that the wait below ends with the engine's thread.
        let table = own.map_or_else(|| Table::open(page, offer, job, self.closed.child()), Ok)?;
        let _in_use = table.in_use.clone();
        open.push(table);
        drop(open);
        replied.recv().unwrap_or_else(|_| Err(cancelled()))
    }

    /// Ends every engine, and starts no more.
    pub fn close(&self) {
        self.closed.cancel();
        lock(&self.open).clear();
    }
}

impl Table {
    fn open(page: u64, offer: Offer, first: Job, cancel: CancelToken) -> Result<Self> {
        let (jobs, waiting) = channel();
        let opponent = offer.digest();
        let context = Context::of_this_executable().cancelled_by(&cancel);
        // A sandbox ends with the thread that started it, so that cannot be one of a pool.
        let thread = thread::Builder::new().name("opponent".into());
        let thread = thread.spawn(move || {
            let reply = first.reply.clone();
            if let Err(error) = play(offer, &context, first, waiting) {
                let _ = reply.try_send(Err(error));
            }
        });
        let thread = thread.map_err(|error| {
            Error::new(format!("cannot start a thread: {error}")).of_kind(ErrorKind::System)
        })?;
        Ok(Self {
            page,
            opponent,
            jobs: Some(jobs),
            in_use: Arc::default(),
            cancel,
            thread: Some(thread),
        })
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.jobs = None;
        // A panic there has been printed, and its request has had an error.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Fails if the engine does not start.
fn play(offer: Offer, context: &Context, first: Job, jobs: Receiver<Job>) -> Result<()> {
    let revived = offer
        .run
        .map(|run| restore_engine(&run, offer.spec.clone(), context));
    let revived = revived.transpose()?;
    let mut opponent = match &revived {
        Some(revived) => Opponent::start(revived.spec.clone(), &revived.context),
        None => Opponent::start(offer.spec, context),
    }?;
    let later = std::iter::from_fn(move || jobs.recv_timeout(IDLE).ok());
    for Job { moves, seed, reply } in [first].into_iter().chain(later) {
        let answer = opponent.reply(moves, seed);
        let answer = answer.map(|answer| answer.map_err(|forfeit| (forfeit, opponent.log())));
        // The page may have gone.
        let _ = reply.try_send(answer);
    }
    Ok(())
}
