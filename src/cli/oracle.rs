//! What the commands that use the solver share.

use std::fmt;
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::game::{Column, Moves, MovesError};
use crate::report::Table;
use crate::solver::Score;
use crate::util::text::thousands;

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
    text.parse().map_err(|error: MovesError| {
        Error::new(error)
            .at_argument(text)
            .remedy("write the game's columns in order, as in `4453`, or `-` for the empty board")
    })
}

/// The score of each column for the side to move after `plies` discs. It displays as a table.
pub struct Outcomes {
    pub scores: [Option<Score>; 7],
    pub plies: usize,
}

impl Outcomes {
    pub fn best(&self) -> Vec<Column> {
        let best = self.scores.into_iter().flatten().max();
        let is_best = |column: &Column| best.is_some() && self.scores[column.index()] == best;
        Column::ALL.into_iter().filter(is_best).collect()
    }
}

impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let best = self.best();
        Table::default()
            .figures("Column", Column::ALL.map(|column| column.to_string()))
            .words(
                "Outcome",
                self.scores
                    .map(|score| score.map_or("full".into(), |score| score.in_words(self.plies))),
            )
            .figures(
                "Score",
                self.scores
                    .map(|score| score.map_or(String::new(), |score| score.to_string())),
            )
            .words(
                "",
                Column::ALL.map(|column| if best.contains(&column) { "best" } else { "" }.into()),
            )
            .fmt(f)
    }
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
