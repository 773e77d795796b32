//! Reading what a process prints, without ever blocking.

use std::fs::File;
use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::unix::pipe::Receiver;

/// A process's standard output. A read that would wait fails with `WouldBlock`.
pub struct Output(pub(super) File);

/// The same, on the runtime of the thread that made it.
pub struct OutputReader(Receiver);

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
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
