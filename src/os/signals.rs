//! Requests to stop, and notice that we were suspended.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};

const INSISTING_MILLIS: u64 = 1000;

/// What the world outside a run has asked of it. By default it is deaf to real signals.
#[derive(Debug, Clone, Default)]
pub struct Signals {
    stop: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
    continuations: Arc<AtomicU32>,
}

impl Signals {
    /// Takes over this process's signals for good.
    pub fn install() -> Result<Self> {
        let signals = Self::default();
        let (start, first) = (Instant::now(), Arc::new(AtomicU64::new(u64::MAX)));
        let install = || {
            // `nohup` leaves SIGHUP ignored so that a run outlives its terminal.
            let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
            for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
                let (signals, first) = (signals.clone(), first.clone());
                // SAFETY: the handler uses only atomics, the clock and `_exit`, all safe there.
                unsafe {
                    low_level::register(signal, move || {
                        signals.receive(signal, start.elapsed(), &first)
                    })
                }?;
            }
            // Caught, a limit on file size is a failed write with a message and not sudden death.
            flag::register(SIGXFSZ, Arc::default())?;
            let continuations = signals.continuations.clone();
            // SAFETY: the handler only adds to an atomic, which is safe in a signal handler.
            unsafe { low_level::register(SIGCONT, move || _ = continuations.fetch_add(1, SeqCst)) }
        };
        install().map_err(|error| Error::new(format!("cannot handle signals: {error}")))?;
        Ok(signals)
    }

    /// Asks the run to stop. A later signal ends the process at once, in case that hangs on a full
    /// pipe or a dead disk; one that follows closely is the same request, passed on by a wrapper.
    fn receive(&self, signal: i32, at: Duration, first_millis: &AtomicU64) {
        let now = at.as_millis() as u64;
        if now.saturating_sub(first_millis.fetch_min(now, SeqCst)) > INSISTING_MILLIS {
            low_level::exit(128 + signal);
        }
        self.received.store(signal as usize, SeqCst);
        self.stop();
    }

    pub fn stop(&self) {
        self.stop.store(true, SeqCst);
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.load(SeqCst)
    }

    /// The signal that asked us to stop, if one did.
    pub fn received(&self) -> Option<u8> {
        Some(self.received.load(SeqCst) as u8).filter(|&signal| signal != 0)
    }

    /// How often this process has been continued after a suspension.
    pub fn continuations(&self) -> u32 {
        self.continuations.load(SeqCst)
    }
}

fn is_ignored(signal: i32) -> bool {
    use nix::libc::{SIG_IGN, sigaction};
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: sigaction = std::mem::zeroed();
        sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == SIG_IGN
    }
}
