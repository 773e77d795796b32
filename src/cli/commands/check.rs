//! `fourney check`.

use std::io::{self, Write};

use console::style;

use crate::cli::exit::Exit;
use crate::cli::flags::OneEngine;
use crate::cli::ui::output;
use crate::engine::check::{Checkup, Finding, Status, check};
use crate::error::Result;
use crate::util::text::{count, printable, printable_lines, shorten};

/// The end of a log is what matters: the last error, or the last line of a traceback.
const LOG_LINES: usize = 16;

/// Try an engine on all that a tournament asks, and say what to mend
///
/// The limit flags replace the budget, the clock and the depth that it is tried under.
/// Exits 0 if the engine passes and 1 if it does not.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney check \"python3 bot.py\"
  fourney check ugi:./engine --set notation=a-g
  fourney check kaggle:submission.py --set python=.venv/bin/python")]
pub struct Args {
    #[command(flatten)]
    engine: OneEngine,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let spec = args.engine.spec()?;
    let checkup = check(&spec, |finding| match args.json {
        true => Ok(()),
        false => output::stream(|out| write_finding(finding, out)),
    })?;
    if args.json {
        output::print_json(&checkup)?;
    } else {
        output::print(format_args!("\n{}\n", printable(&conclusion(&checkup))))?;
    }
    Ok(if checkup.passed {
        Exit::Done
    } else {
        Exit::Failed
    })
}

fn write_finding(Finding { name, verdict }: &Finding, out: &mut dyn Write) -> io::Result<()> {
    let mark = match verdict.status {
        Status::Pass => style("ok  ").green(),
        Status::Warn => style("warn").yellow().bold(),
        Status::Fail => style("FAIL").red().bold(),
        Status::Skip => return Ok(()),
    };
    let indented = |text: &str| printable_lines(text).replace('\n', "\n      ");
    writeln!(out, "{mark}  {name:<19}  {}", indented(&verdict.detail))?;
    if let Some(remedy) = &verdict.remedy {
        writeln!(out, "      {} {}", style("help:").bold(), indented(remedy))?;
    }
    let log = verdict.log.iter().flat_map(|log| log.lines());
    let log: Vec<_> = log.filter(|line| !line.is_empty()).collect();
    for (index, line) in log.iter().enumerate() {
        // The first two lines are a title and the request.
        if index < 2 || index + LOG_LINES >= log.len() {
            writeln!(out, "      | {}", printable_lines(&shorten(line, 200)))?;
        } else if index == 2 {
            writeln!(out, "      | …")?;
        }
    }
    Ok(())
}

fn conclusion(checkup: &Checkup) -> String {
    let total = |status| {
        let alike = checkup
            .checks
            .iter()
            .filter(|it| it.verdict.status == status);
        alike.count() as u64
    };
    let name = &checkup.engine;
    match (
        total(Status::Fail),
        total(Status::Warn),
        total(Status::Skip),
    ) {
        (0, 0, _) => format!("{name} passed, and is ready to play."),
        (0, warnings, _) => format!("{name} passed, with {}.", count(warnings, "warning")),
        (failures, _, 0) => format!("{name} failed {}.", count(failures, "check")),
        (failures, _, skipped) => format!(
            "{name} failed {}; {skipped} more will be tried once that is mended.",
            count(failures, "check")
        ),
    }
}
