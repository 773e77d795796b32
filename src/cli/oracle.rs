//! What the commands that use the solver share.

use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output;
use crate::error::{Error, Result};
use crate::game::{Moves, MovesError};
use crate::text::thousands;

/// How many positions are solved at once.
#[derive(clap::Args)]
pub struct Threads {
    /// Threads to solve on [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn get(&self) -> NonZeroUsize {
        let asked = self
            .threads
            .and_then(|threads| NonZeroUsize::new(threads.into()));
        asked
            .or_else(|| std::thread::available_parallelism().ok())
            .unwrap_or(NonZeroUsize::MIN)
    }
}

/// The move list that the words of a command line spell.
pub fn moves_of(words: &[String]) -> Result<Moves> {
    let text = words.join(" ");
    text.parse()
        .map_err(|error| not_a_game(&error).at_argument(text))
}

pub fn not_a_game(error: &MovesError) -> Error {
    Error::new(error)
        .remedy("write the game's columns in order, as in `4453`, or `-` for the empty board")
}

/// Progress through a known number of jobs: a bar on a terminal, and in a log a line now and then.
pub struct Meter {
    bar: ProgressBar,
    noun: &'static str,
    next_line: Option<Instant>,
}

impl Meter {
    const LINE_EVERY: Duration = Duration::from_secs(30);

    pub fn new(jobs: u64, noun: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
        let bar = ProgressBar::new(jobs)
            .with_style(style.expect("the template is sound"))
            .with_message(noun)
            .with_finish(ProgressFinish::AndClear);
        let next_line =
            (!std::io::stderr().is_terminal()).then(|| Instant::now() + Self::LINE_EVERY);
        Self {
            bar,
            noun,
            next_line,
        }
    }

    pub fn step(&mut self) {
        self.bar.inc(1);
        if let Some(due) = self
            .next_line
            .as_mut()
            .filter(|due| Instant::now() >= **due)
        {
            *due = Instant::now() + Self::LINE_EVERY;
            let (done, all) = (self.bar.position(), self.bar.length().unwrap_or(0));
            output::note(format_args!(
                "{} of {} {}",
                thousands(done),
                thousands(all),
                self.noun
            ));
        }
    }
}
