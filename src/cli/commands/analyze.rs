//! `fourney analyze`.

use std::io::{self, Write};
use std::path::PathBuf;

use bytesize::ByteSize;

use crate::cli::exit::Exit;
use crate::cli::oracle::{Meter, Threads};
use crate::cli::ui::output;
use crate::error::Result;
use crate::report::{Table, words::percent};
use crate::results::analysis::{
    Accuracy, Analysis, Analyzer, EngineSummary, MistakeKind, Phase, Summary, export_positions,
};
use crate::results::standings::Tally;
use crate::solver::{Solver, parse_memory};
use crate::storage::Run;
use crate::util::atomic::write_atomically;
use crate::util::text::{count, printable, thousands};

/// Grade every move of a run with the solver
///
/// The result is stored beside the journal, where `show` and the HTML report find it. Stop it at
/// any time: the same command resumes, and later grades only the games that are new.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fourney analyze results/demo
  fourney analyze results/demo --export positions.csv")]
pub struct Args {
    /// A run's folder
    dir: PathBuf,
    /// Also write each position with its exact score to this CSV file, for training
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// The size of the hash table, which the threads share
    #[arg(long, value_name = "SIZE", default_value = "256MiB", value_parser = parse_memory)]
    memory: ByteSize,
    #[command(flatten)]
    threads: Threads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let run = Run::open(&args.dir)?;
    let analyzer = Analyzer::resume(&run)?;
    let mut meter = Meter::new(analyzer.waiting(), "games");
    let memory = if analyzer.waiting() == 0 {
        ByteSize(0)
    } else {
        args.memory
    };
    let analysis = analyzer.run(&Solver::new(memory)?, args.threads.get(), move || {
        meter.step()
    })?;
    // The run may have been extended meanwhile.
    let run = Run::open(&args.dir)?;
    let rewrite = || crate::tournament::write_derived(&run, &Tally::of(&run)?.summary());
    if run.if_idle(rewrite)?.is_none() {
        output::note("The run is still going; its report.html gets the analysis when it ends.");
    }
    if let Some(path) = &args.export {
        let mut positions = 0;
        write_atomically(path, |out| {
            export_positions(&run, &analysis, out).map(|written| positions = written)
        })?;
        output::note(format_args!(
            "Wrote {} to {}",
            count(positions, "position"),
            path.display()
        ));
    }
    let summary = Summary::of(&run, &analysis)?;
    if args.json {
        output::print_json(&summary)?;
    } else {
        let example = decided_game(&run, &analysis);
        output::stream(|out| describe(&summary, &run, example, out))?;
    }
    Ok(Exit::Done)
}

fn decided_game(run: &Run, analysis: &Analysis) -> Option<u64> {
    let mut games = run.games().ok()?.flatten();
    let decided = games.find(|record| {
        analysis
            .of(record)
            .is_some_and(|game| game.deciding().is_some())
    });
    decided.map(|record| record.game)
}

fn describe(
    summary: &Summary,
    run: &Run,
    example: Option<u64>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut engines: Vec<_> = summary.engines.iter().collect();
    let rank = |engine: &EngineSummary| engine.overall.accuracy.unwrap_or(-1.0);
    engines.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let each = |cell: &dyn Fn(&EngineSummary) -> String| -> Vec<String> {
        engines.iter().map(|engine| cell(engine)).collect()
    };
    let by_engine = || {
        let mut table = Table::default();
        table.words("Engine", each(&|engine| engine.name.clone()));
        table
    };
    let share = |accuracy: &Accuracy| accuracy.accuracy.map_or("-".to_owned(), percent);

    let mut overall = by_engine();
    overall
        .figures("Accuracy", each(&|engine| share(&engine.overall)))
        .figures("Chances", each(&|engine| thousands(engine.overall.chances)))
        .figures(
            "Mistakes",
            each(&|engine| thousands(engine.overall.mistakes)),
        )
        .figures("Wins thrown", each(&|engine| thousands(engine.wins_thrown)))
        .figures(
            "Draws thrown",
            each(&|engine| thousands(engine.draws_thrown)),
        );
    let mut phases = by_engine();
    for (phase, heading) in Phase::ALL
        .into_iter()
        .zip(["Moves 1-14", "Moves 15-28", "Moves 29-42"])
    {
        let cell = |phase: &Accuracy| {
            format!(
                "{} of {}",
                thousands(phase.mistakes),
                thousands(phase.chances)
            )
        };
        phases.figures(heading, each(&|engine| cell(&engine.phases[&phase])));
    }
    let mut kinds = by_engine();
    for kind in MistakeKind::ALL {
        kinds.figures(
            heading(kind),
            each(&|engine| thousands(engine.kinds[&kind])),
        );
    }

    writeln!(
        out,
        "{} graded by the solver\n\n{overall}",
        count(summary.games, "game")
    )?;
    writeln!(
        out,
        "Mistakes and chances by phase\n{phases}\nMistakes by kind\n{kinds}"
    )?;
    writeln!(
        out,
        "A chance is a move where some column gives away a win or a draw, and accuracy is the share"
    )?;
    writeln!(
        out,
        "of chances that the engine got right. It depends on the opponents; `fourney grade` does not."
    )?;
    if let Some(game) = example {
        let dir = run.dir.to_string_lossy();
        writeln!(
            out,
            "To see the move that decided a game: fourney show {} {game}",
            printable(&shell_words::quote(&dir))
        )?;
    }
    Ok(())
}

fn heading(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::MissedWin => "Missed a win",
        MistakeKind::MissedBlock => "Missed a block",
        MistakeKind::PlayedUnder => "Played under a threat",
        MistakeKind::AllowedDoubleThreat => "Allowed a double threat",
        MistakeKind::Deep => "Deeper",
    }
}
