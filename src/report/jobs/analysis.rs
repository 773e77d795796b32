//! What the solver made of a run.

use std::io::{self, Write};
use std::path::Path;

use crate::os;
use crate::report::Table;
use crate::report::words::percent;
use crate::results::analysis::{Accuracy, EngineSummary, MistakeKind, Phase, Summary};
use crate::util::text::{count, printable, thousands};

/// `example` is a game of the run in `dir` that one move decided.
pub fn write(
    summary: &Summary,
    dir: &Path,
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
        table.names("Engine", each(&|engine| engine.name.clone()));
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
        let dir = dir.to_string_lossy();
        writeln!(
            out,
            "To see the move that decided a game: fourney show {} {game}",
            printable(&os::quote(&dir))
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
