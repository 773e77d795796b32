//! Requests from outside to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use super::sys;
use crate::error::{Error, ErrorKind, Result};
use crate::util::cancel::CancelToken;

const INSISTING_MILLIS: u64 = 1000;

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
        let own = interrupts.clone();
        // SAFETY: `receive` uses only atomics, the clock and `_exit`, all safe in a signal handler.
        let installed = unsafe { sys::on_interrupt(move |code| own.receive(code)) };
        installed.map_err(|error| {
            Error::new(format!("cannot handle signals: {error}")).of_kind(ErrorKind::System)
        })?;
        Ok(interrupts)
    }

    /// A later signal ends the process at once, in case stopping hangs on a full pipe or a dead
    /// disk; one that follows closely is the same request, passed on by a wrapper.
    fn receive(&self, code: u8) {
        let now = self.start.elapsed().as_millis() as u64;
        if now.saturating_sub(self.first_millis.fetch_min(now, SeqCst)) > INSISTING_MILLIS {
            sys::exit_at_once(code);
        }
        self.exit_code.store(code, SeqCst);
        self.cancel.cancel();
    }

    /// The exit code by which a shell knows the interrupt, if there was one.
    pub fn exit_code(&self) -> Option<u8> {
        Some(self.exit_code.load(SeqCst)).filter(|&code| code != 0)
    }
}
