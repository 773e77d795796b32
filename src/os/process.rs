//! One engine process, with the group that it leads.

use std::fmt;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use rustix::process::{WaitId, WaitIdOptions, waitid};

use super::monitor::Monitor;
use super::pipe::Output;
use super::reaper::Reaper;
use super::usage::Usage;
use super::wait::wait_until;

/// Starts processes, and sees to it that none outlives it.
pub struct Supervisor {
    monitor: Monitor,
    reaper: Reaper,
}

impl Supervisor {
    pub fn start() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            monitor: Monitor::start()?,
            reaper: Reaper::start()?,
        }))
    }

    /// Starts `command` on the calling thread's cores. One that `is_confined` comes from
    /// `Sandbox::confine`, and is paused whenever it is off turn.
    pub fn spawn(
        self: &Arc<Self>,
        command: &mut Command,
        memory_limit: Option<u64>,
        is_confined: bool,
    ) -> io::Result<(Process, Output)> {
        let (their_input, input) = io::pipe()?;
        let (output, their_output) = io::pipe()?;
        let (errors, their_errors) = io::pipe()?;
        let (input, output, errors) = (
            nonblocking(input)?,
            nonblocking(output)?,
            nonblocking(errors)?,
        );
        command
            .stdin(their_input)
            .stdout(their_output)
            .stderr(their_errors);
        if !is_confined {
            command.process_group(0);
        }
        let child = command.env(self.reaper.marker(), "1").spawn();
        // While the command holds the child's ends of the pipes, we would never see them close.
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let child = child?;
        let group = Pid::from_raw(child.id() as i32);
        self.reaper.add(group);
        let usage = Usage::new(group, errors, memory_limit, is_confined);
        let usage = self.monitor.watch(usage);
        Ok((
            Process {
                child,
                group,
                input: Some(input),
                usage,
                supervisor: self.clone(),
            },
            Output(output),
        ))
    }
}

/// What to do about an error of [`Supervisor::spawn`].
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

pub(super) fn nonblocking(pipe: impl Into<OwnedFd>) -> io::Result<File> {
    let pipe = pipe.into();
    fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(pipe.into())
}

/// A running engine. Dropping it kills its whole group.
pub struct Process {
    child: Child,
    group: Pid,
    input: Option<File>,
    usage: Arc<Usage>,
    supervisor: Arc<Supervisor>,
}

impl Process {
    /// Writes what fits in the pipe, without blocking.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        io::Write::write(
            &mut self.input.as_ref().ok_or(io::ErrorKind::BrokenPipe)?,
            bytes,
        )
    }

    pub fn close_input(&mut self) {
        self.input = None;
        self.usage.set_on_turn(true);
    }

    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// How the process ended, if it has.
    pub fn ended(&self) -> Option<Ended> {
        Ended::of(&self.child, self.usage.is_confined)
    }

    /// Waits a moment for a process whose pipe has closed: that comes just before its exit.
    pub fn await_end(&self) -> Option<Ended> {
        wait_until(Duration::from_millis(250), || self.ended().is_some());
        self.ended()
    }

    /// Ends input, then asks, then kills, in well under a second. Says whether the end of input
    /// was enough for all of them.
    pub fn quit_all(mut processes: Vec<Self>) -> bool {
        processes.iter_mut().for_each(Self::close_input);
        let all_ended = || processes.iter().all(|process| process.ended().is_some());
        let obeyed = wait_until(Duration::from_millis(400), all_ended);
        if !obeyed {
            processes
                .iter()
                .for_each(|process| process.signal(Signal::SIGTERM));
            wait_until(Duration::from_millis(150), all_ended);
        }
        obeyed
    }

    fn signal(&self, signal: Signal) {
        // Failure means that the group is already empty.
        let _ = killpg(self.group, signal);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.usage.retire();
        self.signal(Signal::SIGKILL);
        // The leader may have moved to another group.
        let _ = self.child.kill();
        self.supervisor.reaper.remove(self.group);
        let _ = self.child.wait();
    }
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ended {
    Code(i32),
    Signal(i32),
}

impl Ended {
    /// How `child` ended, if it has. It is not reaped, so its group's number stays ours.
    pub(super) fn of(child: &Child, is_confined: bool) -> Option<Self> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let id = WaitId::Pid(rustix::process::Pid::from_child(child));
        let status = waitid(id, options).ok()??;
        match status.exit_status() {
            // The sandbox passes a signal on as a shell does.
            Some(code @ 129..=159) if is_confined => Some(Self::Signal(code - 128)),
            Some(code) => Some(Self::Code(code)),
            None => status.terminating_signal().map(Self::Signal),
        }
    }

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
