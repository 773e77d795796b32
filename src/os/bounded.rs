//! A command that may hang, flood or eat memory, such as a stranger's build.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, poll};
use nix::unistd::Pid;

use super::platform::{self, ProcessTree};
use super::process::{Ended, nonblocking};
use super::reaper::Reaper;
use crate::util::cancel::CancelToken;

const ROUND_MILLIS: u8 = 20;
/// More than a pipe can be made to hold, in the pieces that are read at a time.
const LAST_READS: usize = 32;

pub struct Bounds {
    pub time: Duration,
    pub memory: u64,
    /// Whether the command comes from `Sandbox::confine`.
    pub is_confined: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Ended(Ended),
    OutOfTime,
    OutOfMemory,
    Cancelled,
}

/// Runs `command` with no input, and copies its standard output and error to `sinks`. Nothing of
/// its process group is left.
pub fn run_within(
    mut command: Command,
    bounds: &Bounds,
    cancel: &CancelToken,
    sinks: [&mut dyn Write; 2],
) -> io::Result<Finish> {
    let reaper = Reaper::start()?;
    let ((output, their_output), (errors, their_errors)) = (io::pipe()?, io::pipe()?);
    let pipes = [nonblocking(output)?, nonblocking(errors)?];
    let mut streams: Vec<_> = pipes.into_iter().zip(sinks).collect();
    if !bounds.is_confined {
        command.process_group(0);
    }
    command.stdout(their_output).stderr(their_errors);
    let mut child = command
        .stdin(Stdio::null())
        .env(reaper.marker(), "1")
        .spawn()?;
    drop(command);
    let group = Pid::from_raw(child.id() as i32);
    reaper.add(group);

    let (start, mut tree) = (Instant::now(), ProcessTree::default());
    let mut measured = start;
    let mut watch = || loop {
        copy_some(&mut streams, ROUND_MILLIS)?;
        if let Some(ended) = Ended::of(&child, bounds.is_confined) {
            (0..LAST_READS).try_for_each(|_| copy_some(&mut streams, 0))?;
            return Ok(Finish::Ended(ended));
        } else if cancel.is_cancelled() {
            return Ok(Finish::Cancelled);
        } else if start.elapsed() > bounds.time {
            return Ok(Finish::OutOfTime);
        } else if measured.elapsed().as_millis() > u128::from(2 * ROUND_MILLIS) {
            tree.update();
            measured = Instant::now();
            if platform::memory_above(&tree.family(group), bounds.memory).is_some() {
                return Ok(Finish::OutOfMemory);
            }
        }
    };
    let finish = watch();
    drop(reaper);
    // The leader may have moved to another group.
    let _ = child.kill();
    child.wait().and(finish)
}

/// Waits for any of the pipes, reads each once, and forgets those that are closed.
fn copy_some(streams: &mut Vec<(File, &mut dyn Write)>, millis: u8) -> io::Result<()> {
    let pipes = streams.iter().map(|(pipe, _)| pipe.as_fd());
    let mut waited: Vec<_> = pipes
        .map(|pipe| PollFd::new(pipe, PollFlags::POLLIN))
        .collect();
    // A signal merely ends the wait early.
    let _ = poll(&mut waited, millis);
    let mut chunk = [0; 64 << 10];
    for index in (0..streams.len()).rev() {
        let (pipe, sink) = &mut streams[index];
        match pipe.read(&mut chunk) {
            Ok(0) => drop(streams.remove(index)),
            Ok(length) => sink.write_all(&chunk[..length])?,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
