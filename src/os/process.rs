//! One engine process, with the group that it leads.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use super::monitor::Monitor;
use super::sys::{Child, Ended, Input, Output, Reaper, Source};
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
        let (input, their_input) = Input::new()?;
        let (output, their_output) = Output::new()?;
        let (errors, their_errors) = Source::new()?;
        let streams = [their_input, their_output, their_errors].map(Some);
        let child = self.reaper.spawn(command, streams, is_confined)?;
        let usage = Usage::new(child.group(), errors, memory_limit, is_confined);
        let usage = self.monitor.watch(usage);
        Ok((
            Process {
                child,
                input: Some(input),
                usage,
                supervisor: self.clone(),
            },
            output,
        ))
    }
}

/// A running engine. Dropping it kills its whole group.
pub struct Process {
    child: Child,
    input: Option<Input>,
    usage: Arc<Usage>,
    supervisor: Arc<Supervisor>,
}

impl Process {
    /// Writes what fits in the pipe, without blocking.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let input = self.input.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write(bytes)
    }

    /// Whether it has yet to read some of what was written. Only Linux can tell.
    pub fn has_unread_input(&self) -> bool {
        self.input.as_ref().is_some_and(Input::has_unread)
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
        self.child.ended()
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
                .for_each(|process| process.child.group().ask_to_end());
            wait_until(Duration::from_millis(150), all_ended);
        }
        obeyed
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.usage.retire();
        self.supervisor.reaper.end(&mut self.child);
    }
}
