//! Running an engine once on a fixed input, to learn why it cannot be talked to.

use std::io::{ErrorKind, Read};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::engine::{Context, Launcher};
use crate::error::Result;
use crate::model::EngineSpec;

const MOST_OUTPUT: usize = 256 << 10;

/// What a fresh process printed when it was given some input and then the end of it.
pub struct Transcript {
    pub output: Vec<u8>,
    pub elapsed: Duration,
    /// Whether the process ended by itself.
    pub ended: bool,
}

impl Transcript {
    /// Listens until the process ends, `enough` is true of its output, or `patience` is used up.
    /// `input` has to fit in a pipe.
    pub fn take(
        spec: &EngineSpec,
        context: &Context,
        input: &[u8],
        patience: Duration,
        enough: impl Fn(&[u8]) -> bool,
    ) -> Result<Self> {
        let (mut process, mut pipe) = Launcher::new(context)?.spawn(spec)?;
        let start = Instant::now();
        // A process that has gone already shows as one that printed nothing.
        let _ = process.write(input);
        process.close_input();
        let mut output = Vec::new();
        loop {
            let ended = process.ended().is_some();
            let room = (MOST_OUTPUT - output.len()) as u64;
            let read = pipe.by_ref().take(room).read_to_end(&mut output);
            let broken = read.is_err_and(|error| error.kind() != ErrorKind::WouldBlock);
            let elapsed = start.elapsed();
            if ended || broken || room == 0 || elapsed > patience || enough(&output) {
                spec.secrets.mask().apply(&mut output);
                return Ok(Self {
                    output,
                    elapsed,
                    ended,
                });
            }
            context.cancel.check()?;
            sleep(Duration::from_millis(5));
        }
    }
}
