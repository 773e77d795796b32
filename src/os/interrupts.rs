//! Requests from outside to stop, and notice that we were suspended.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::{flag, low_level};

use crate::error::{Error, ErrorKind, Result};
use crate::util::cancel::CancelToken;

const INSISTING_MILLIS: u64 = 1000;

static CONTINUATIONS: AtomicU32 = AtomicU32::new(0);

/// How often this process has been continued after a suspension, since [`Interrupts::install`].
pub fn continuations() -> u32 {
    CONTINUATIONS.load(SeqCst)
}

/// Turns Ctrl-C and its kin into a cancellation.
pub struct Interrupts {
    cancel: CancelToken,
    start: Instant,
    first_millis: AtomicU64,
    /// 0 until there is an interrupt.
    exit_code: AtomicU8,
}

impl Interrupts {
    /// Takes over this process's signals for good.
    pub fn install(cancel: CancelToken) -> Result<Arc<Self>> {
        let interrupts = Arc::new(Self {
            cancel,
            start: Instant::now(),
            first_millis: AtomicU64::new(u64::MAX),
            exit_code: AtomicU8::new(0),
        });
        let install = || {
            // `nohup` leaves SIGHUP ignored so that a run outlives its terminal.
            let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
            for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
                let interrupts = interrupts.clone();
                // SAFETY: the handler uses only atomics, the clock and `_exit`, all safe there.
                unsafe { low_level::register(signal, move || interrupts.receive(signal)) }?;
            }
            // Caught, a limit on file size is a failed write with a message and not sudden death.
            flag::register(SIGXFSZ, Arc::default())?;
            // SAFETY: the handler only adds to an atomic, which is safe in a signal handler.
            unsafe { low_level::register(SIGCONT, || _ = CONTINUATIONS.fetch_add(1, SeqCst)) }
        };
        install().map_err(|error| {
            Error::new(format!("cannot handle signals: {error}")).of_kind(ErrorKind::System)
        })?;
        Ok(interrupts)
    }

    /// A later signal ends the process at once, in case stopping hangs on a full pipe or a dead
    /// disk; one that follows closely is the same request, passed on by a wrapper.
    fn receive(&self, signal: i32) {
        let now = self.start.elapsed().as_millis() as u64;
        if now.saturating_sub(self.first_millis.fetch_min(now, SeqCst)) > INSISTING_MILLIS {
            low_level::exit(128 + signal);
        }
        self.exit_code.store(128 + signal as u8, SeqCst);
        self.cancel.cancel();
    }

    /// The exit code by which a shell knows the interrupt, if there was one.
    pub fn exit_code(&self) -> Option<u8> {
        Some(self.exit_code.load(SeqCst)).filter(|&code| code != 0)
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
