//! A command that is no engine, such as a build.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::reaper::Reaper;
use super::wait::wait_until;
use crate::util::cancel::CancelToken;

/// What to do when the shell cannot be started.
pub const SHELL_REMEDY: &str = "check that /bin/sh exists, and the limits in `ulimit -a`";

/// The system's shell on `script`, with no input, and with its output on our standard error.
pub fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", script])
        .stdin(Stdio::null())
        .stdout(io::stderr());
    shell
}

/// Waits for `command`, unless it is cancelled. Nothing of its process group is left.
pub fn run_to_end(command: &mut Command, cancel: &CancelToken) -> io::Result<ExitStatus> {
    let reaper = Reaper::start()?;
    let mut child = command.process_group(0).spawn()?;
    let group = Pid::from_raw(child.id() as i32);
    reaper.add(group);
    let mut has_ended = || !matches!(child.try_wait(), Ok(None));
    wait_until(Duration::MAX, || cancel.is_cancelled() || has_ended());
    if !has_ended() {
        // A compiler that is asked first removes its temporary files.
        let _ = killpg(group, Signal::SIGTERM);
        wait_until(Duration::from_millis(500), has_ended);
    }
    drop(reaper);
    child.wait()
}
