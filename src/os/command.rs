//! A command that is no engine, such as a build.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::Signals;
use super::process::wait_until;
use super::reaper::Reaper;

/// Waits for `command`, unless we are asked to stop. Nothing of its process group is left.
pub fn run_to_end(command: &mut Command, signals: &Signals) -> io::Result<ExitStatus> {
    let reaper = Reaper::start()?;
    let mut child = command.process_group(0).spawn()?;
    let group = Pid::from_raw(child.id() as i32);
    reaper.add(group);
    let mut has_ended = || !matches!(child.try_wait(), Ok(None));
    wait_until(Duration::MAX, || signals.is_stopping() || has_ended());
    if !has_ended() {
        // A compiler that is asked first removes its temporary files.
        let _ = killpg(group, Signal::SIGTERM);
        wait_until(Duration::from_millis(500), has_ended);
    }
    drop(reaper);
    child.wait()
}
