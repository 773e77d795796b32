//! A command that may hang, flood or eat memory, such as a stranger's build.

use std::io::{self, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use super::sandbox::CommandStderr;
use super::sys::{Ended, Family, ProcessTree, Reaper, Source};
use super::wait::wait_until;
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

/// Runs `command` with no input, and copies its standard error to `log`. Its standard output goes
/// to `product`, or with none to the log too. Nothing of its process group is left.
pub fn run_within<'a>(
    mut command: Command,
    bounds: &Bounds,
    cancel: &CancelToken,
    product: Option<&'a mut dyn Write>,
    log: &'a mut dyn Write,
) -> io::Result<Finish> {
    let reaper = Reaper::start()?;
    let (errors, their_errors) = Source::new()?;
    let mut log = CommandStderr::new(log, bounds.is_confined);
    let mut streams: Vec<(_, &mut dyn Write)> = vec![(errors, &mut log)];
    let their_output = match product {
        Some(product) => {
            let (output, theirs) = Source::new()?;
            streams.push((output, product));
            theirs
        }
        None => their_errors.try_clone()?,
    };
    let theirs = [None, Some(their_output), Some(their_errors)];
    let mut child = reaper.spawn(&mut command, theirs, bounds.is_confined)?;
    drop(command);

    let (start, mut tree) = (Instant::now(), ProcessTree::default());
    let mut measured = start;
    let mut watch = || loop {
        copy_some(&mut streams, ROUND_MILLIS)?;
        if let Some(ended) = child.ended() {
            (0..LAST_READS).try_for_each(|_| copy_some(&mut streams, 0))?;
            return Ok(Finish::Ended(ended));
        } else if cancel.is_cancelled() {
            // A compiler that is asked first removes its temporary files.
            child.group().ask_to_end();
            wait_until(Duration::from_millis(500), || child.ended().is_some());
            return Ok(Finish::Cancelled);
        } else if start.elapsed() > bounds.time {
            return Ok(Finish::OutOfTime);
        } else if measured.elapsed().as_millis() > u128::from(2 * ROUND_MILLIS) {
            tree.update();
            measured = Instant::now();
            let family = Family::find(&child.group(), &tree, false);
            if family.memory_above(bounds.memory).is_some() {
                return Ok(Finish::OutOfMemory);
            }
        }
    };
    let finish = watch();
    reaper.end(&mut child);
    match log.sandbox_failure() {
        Some(cause) => Err(io::Error::other(cause)),
        None => finish,
    }
}

/// Waits for any of the pipes, reads each once, and forgets those that are closed.
fn copy_some(streams: &mut Vec<(Source, &mut dyn Write)>, millis: u8) -> io::Result<()> {
    Source::await_any(streams.iter().map(|(pipe, _)| pipe), millis);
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
