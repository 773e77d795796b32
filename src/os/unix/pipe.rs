//! Our ends of a process's standard streams. None ever blocks: a call that would wait fails with
//! `WouldBlock`. Each is made together with the process's end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::pin::Pin;
use std::task::{Context, Poll};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};
use tokio::io::unix::AsyncFd;
use tokio::io::{AsyncRead, Interest, ReadBuf};
use tokio::net::unix::pipe::Receiver;

use super::inherit::pipe;

/// A process's standard input.
pub struct Input(File);

/// A stream that any thread can read, off the clock.
pub struct Source(File);

/// A process's standard output.
pub struct Output(File);

/// The same, on the runtime of the thread that made it.
pub struct OutputReader(Receiver);

impl Input {
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (theirs, ours) = pipe()?;
        Ok((Self(nonblocking(ours)?), theirs.into()))
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        (&self.0).write(bytes)
    }

    /// Only Linux counts the bytes at this end of a pipe.
    pub fn has_unread(&self) -> bool {
        matches!(rustix::io::ioctl_fionread(&self.0), Ok(1..))
    }
}

impl Source {
    /// How many reads of 64 KiB empty it.
    pub const MOST_READS: usize = 1;

    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = pipe()?;
        Ok((Self(nonblocking(ours)?), theirs.into()))
    }

    /// A length of 0 means that the stream is closed.
    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.0).read(buffer)
    }

    /// Waits at most so long for any of `sources` to have something to read.
    pub fn await_any<'a>(sources: impl Iterator<Item = &'a Self>, millis: u8) {
        let waited = sources.map(|source| PollFd::new(source.0.as_fd(), PollFlags::POLLIN));
        // A signal merely ends the wait early.
        let _ = poll(&mut Vec::from_iter(waited), millis);
    }

    /// Calls `read` whenever it may have something to read, until that gives 0.
    pub async fn keep_reading(&self, read: impl Fn() -> io::Result<usize>) -> io::Result<()> {
        // SAFETY: the borrow keeps the pipe open for as long as it is registered.
        let pipe = unsafe { AsyncFd::register_with_interest(self.0.as_fd(), Interest::READABLE) }?;
        while pipe.async_io(Interest::READABLE, |_| read()).await? > 0 {
            // One engine's flood must not keep another's pipe full.
            tokio::task::yield_now().await;
        }
        Ok(())
    }
}

impl Output {
    pub(in crate::os) fn new() -> io::Result<(Self, OwnedFd)> {
        Source::new().map(|(ours, theirs)| (Self(ours.0), theirs))
    }
}

impl OutputReader {
    pub fn new(output: Output) -> io::Result<Self> {
        Receiver::from_file_unchecked(output.0).map(Self)
    }

    /// Reads once. A length of 0 means that the output is closed.
    pub fn poll_read(&mut self, context: &mut Context<'_>, buffer: &mut [u8]) -> Poll<usize> {
        let mut room = ReadBuf::new(buffer);
        // A pipe that cannot be read is as good as closed.
        Pin::new(&mut self.0)
            .poll_read(context, &mut room)
            .map(|_| room.filled().len())
    }
}

fn nonblocking(pipe: impl Into<OwnedFd>) -> io::Result<File> {
    let pipe = pipe.into();
    fcntl(&pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(pipe.into())
}
