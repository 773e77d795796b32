//! `fourney grade`.

use std::io::{self, Write};

use serde::Serialize;

use crate::cli::exit::Exit;
use crate::cli::flags::OneEngine;
use crate::cli::oracle::Meter;
use crate::cli::ui::output;
use crate::engine::Session;
use crate::engine::protocol::Request;
use crate::error::{Error, Result};
use crate::game::clock::{Clock, Limits};
use crate::report::Table;
use crate::report::words::{percent, rate};
use crate::results::analysis::{Grade, Problem, Tally};
use crate::storage::schema::EngineSpec;
use crate::util::random::Random;
use crate::util::text::{count, printable, thousands};

/// An engine that fails this often in a row is broken, and waiting for its watchdog would take hours.
const MOST_FAULTS_IN_A_ROW: usize = 10;

/// Measure an engine on a fixed suite of 1,000 solved positions
///
/// An answer is right if it keeps the position's value: a win stays a win, and a draw a draw. It
/// needs no opponent, and the suite never changes, so grades under the same limit always compare.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney grade builtin:greedy
  fourney grade \"python3 bot.py\" --depth 6")]
pub struct Args {
    #[command(flatten)]
    engine: OneEngine,
    /// How many of the worst misses to list; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 5)]
    misses: usize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Outcome {
    engine: String,
    limits: Limits,
    /// Answers that took longer than a budget that was only advised.
    overruns: u64,
    #[serde(flatten)]
    grade: Grade,
}

pub fn run(args: Args) -> Result<Exit> {
    let outcome = examine(args.engine.spec()?)?;
    if args.json {
        output::print_json(&outcome)?;
    } else {
        output::stream(|out| outcome.describe(args.misses, out))?;
    }
    if let Some(first) = outcome.grade.faults.first() {
        let faults = count(outcome.grade.faults.len() as u64, "position");
        output::warn(format_args!(
            "{faults} got no legal move in time, which counts as wrong; at {} the engine {}",
            first.moves, first.detail
        ));
    }
    if outcome.overruns > 0 {
        output::warn(format_args!(
            "{} took longer than the budget, which flatters the grade; `--movetime` enforces one",
            count(outcome.overruns, "answer")
        ));
    }
    Ok(Exit::Done)
}

fn examine(spec: EngineSpec) -> Result<Outcome> {
    let (engine, limits) = (spec.name.clone(), spec.limits);
    let clock = Clock::start(limits);
    let mut session = Session::start(spec)?;
    let problems = Problem::all();
    let mut meter = Meter::new(problems.len() as u64, "positions");
    let (mut answers, mut overruns, mut faults_in_a_row) = (Vec::new(), 0, 0);
    for (index, problem) in (0..).zip(&problems) {
        let request = Request {
            seed: Random::new(&[index]).below(1 << 31) as u32,
            opponent_clock: clock.reading(),
            ..Request::under(&clock, problem.moves)
        };
        let answer = session.ask(&request, clock.deadline())?;
        overruns += u64::from(
            answer
                .as_ref()
                .is_ok_and(|answer| clock.is_overrun(answer.elapsed)),
        );
        faults_in_a_row = if answer.is_ok() {
            0
        } else {
            faults_in_a_row + 1
        };
        if let (Err(forfeit), MOST_FAULTS_IN_A_ROW) = (&answer, faults_in_a_row) {
            let cause = format!(
                "it failed {MOST_FAULTS_IN_A_ROW} positions in a row; at {} it {}",
                problem.moves, forfeit.detail
            );
            return Err(Error::new(cause)
                .of_engine(&engine)
                .remedy("`fourney check` says what to mend"));
        }
        answers.push((
            problem,
            answer
                .map(|answer| answer.column)
                .map_err(|forfeit| forfeit.detail),
        ));
        meter.step();
    }
    Ok(Outcome {
        engine,
        limits,
        overruns,
        grade: Grade::of(answers),
    })
}

impl Outcome {
    fn describe(&self, misses: usize, out: &mut dyn Write) -> io::Result<()> {
        let Grade {
            overall,
            phases,
            chance,
            ..
        } = &self.grade;
        let names = phases.keys().map(|phase| phase.in_words()).chain(["all"]);
        let each = |cell: fn(&Tally) -> String| phases.values().chain([overall]).map(cell);
        let mut table = Table::default();
        table
            .words("Phase", names.map(str::to_owned))
            .figures("Right", each(|tally| thousands(tally.right)))
            .figures("Positions", each(|tally| thousands(tally.positions)))
            .words(
                "Accuracy (95% interval)",
                each(|tally| rate(tally.accuracy)),
            );
        let name = printable(&self.engine);
        writeln!(out, "{name}, with {}\n\n{table}", self.limits)?;
        let worst = &self.grade.misses[..misses.min(self.grade.misses.len())];
        if !worst.is_empty() {
            writeln!(out, "The worst misses; `fourney solve MOVES` shows one")?;
            for miss in worst {
                writeln!(
                    out,
                    "  {}: column {} {}",
                    miss.moves,
                    miss.column,
                    miss.mistake.in_words()
                )?;
            }
            writeln!(out)?;
        }
        writeln!(
            out,
            "{name} found a right move in {} of the positions; a random column scores {}.",
            rate(overall.accuracy),
            percent(*chance)
        )
    }
}
