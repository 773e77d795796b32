//! A thread's sense of time while it waits for engines.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Runtime};
use tokio::time::{Sleep, sleep};

use crate::error::{Error, Result};
use crate::os::Signals;

/// How often a wait looks up. One standing timer is far cheaper than a timer for each move, and
/// costs no accuracy: a move is judged by when it arrived.
const TICK: Duration = Duration::from_millis(20);
/// A wait that could not look up for a quarter of its time, within these bounds, was frozen with
/// its container or machine. Less is the ordinary noise that `margin` is for.
const SHORTEST_FREEZE: Duration = Duration::from_millis(200);
const LONGEST_STALL: Duration = Duration::from_secs(1);

/// Why a game was dropped without a result.
#[derive(Debug)]
pub enum Interrupt {
    /// The run is ending.
    Stopped,
    /// We were suspended, so no clock can be trusted and the game is played again.
    Suspended,
    /// Our own failure, which ends the run.
    Failed(Error),
}

pub struct Timer {
    signals: Signals,
    continuations: u32,
    tick: Pin<Box<Sleep>>,
    last_look: Instant,
}

impl Timer {
    /// A timer, and the runtime on which it and its engines must be used.
    pub fn with_runtime(signals: Signals) -> Result<(Self, Runtime)> {
        let runtime = Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| {
                Error::new(format!("cannot wait for engines: {error}"))
                    .remedy("lower --concurrency, or raise `ulimit -n`")
            })?;
        let tick = {
            let _inside = runtime.enter();
            Box::pin(sleep(TICK))
        };
        Ok((
            Self {
                continuations: signals.continuations(),
                signals,
                tick,
                last_look: Instant::now(),
            },
            runtime,
        ))
    }

    /// Starts a wait, and returns the time.
    pub(super) fn start(&mut self) -> Instant {
        self.last_look = Instant::now();
        self.last_look
    }

    /// The time, unless a wait that is `allowed` so long has to end.
    pub(super) fn look(&mut self, allowed: Duration) -> Result<Instant, Interrupt> {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_look, now);
        self.check()?;
        if gap > (allowed / 4).clamp(SHORTEST_FREEZE, LONGEST_STALL) {
            Err(Interrupt::Suspended)
        } else {
            Ok(now)
        }
    }

    /// Fails if the run is ending, or was suspended since the last check.
    pub fn check(&mut self) -> Result<(), Interrupt> {
        let continuations = self.signals.continuations();
        if self.signals.is_stopping() {
            Err(Interrupt::Stopped)
        } else if std::mem::replace(&mut self.continuations, continuations) != continuations {
            Err(Interrupt::Suspended)
        } else {
            Ok(())
        }
    }

    pub(super) fn poll_tick(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.tick
            .as_mut()
            .poll(context)
            .map(|()| self.tick.as_mut().reset((Instant::now() + TICK).into()))
    }

    /// Gives a signal that is on its way the time to arrive before an engine is blamed.
    pub(super) async fn hesitate(&mut self, patience: Duration) -> Result<(), Interrupt> {
        sleep(patience).await;
        self.check()
    }
}
