//! How a process ended, or why it did not start.

use std::{fmt, io};

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::Signal;

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ended {
    Code(i32),
    Signal(i32),
}

impl Ended {
    /// Whether this is how a process ends when someone stops it, directly or behind a shell.
    pub fn looks_stopped(self) -> bool {
        let signal = match self {
            Self::Code(code) => code - 128,
            Self::Signal(signal) => signal,
        };
        matches!(
            signal,
            libc::SIGHUP | libc::SIGINT | libc::SIGTERM | libc::SIGKILL
        )
    }
}

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Code(code) => write!(f, "exited with code {code}"),
            Self::Signal(number) => match Signal::try_from(number) {
                Ok(name) => write!(f, "was killed by signal {number} ({name})"),
                Err(_) => write!(f, "was killed by signal {number}"),
            },
        }
    }
}

/// What to do about an error of `Supervisor::spawn`.
pub fn start_remedy(error: &io::Error) -> &'static str {
    match error.raw_os_error().map(Errno::from_raw) {
        Some(Errno::ENOEXEC) => {
            "start a script with a line such as `#!/bin/sh`, or build the program for this machine"
        }
        Some(Errno::ENOENT) => {
            "check the interpreter on its `#!` line, and that the file does not have Windows line ends"
        }
        _ if is_shortage(error) => "lower --concurrency, or raise the limits in `ulimit -a`",
        Some(Errno::ETXTBSY) => "wait until it is built",
        _ => "check that it runs by hand",
    }
}

/// Whether a start failed for lack of processes, files or memory, which is no fault of the program.
pub fn is_shortage(error: &io::Error) -> bool {
    let errno = error.raw_os_error().map(Errno::from_raw);
    matches!(
        errno,
        Some(Errno::EMFILE | Errno::ENFILE | Errno::EAGAIN | Errno::ENOMEM)
    )
}
