//! What the solver made of a run.

use std::io::{self, Write};
use std::path::Path;

use super::advice::advice;
use crate::analysis::{AnalysisSummary, BLUNDER, Cause, EngineSummary, MistakeKind, Phase};
use crate::os;
use crate::report::words::percent;
use crate::report::{Table, TableBuilder};
use crate::util::text::{count, printable, thousands};

type Engines<'a> = [&'a EngineSummary];
type EngineTable<'a> = TableBuilder<&'a EngineSummary>;

/// `example` is a game of the run in `dir` that one move decided.
pub fn write(
    summary: &AnalysisSummary,
    dir: &Path,
    example: Option<u64>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut engines: Vec<_> = summary.engines.iter().collect();
    let rank = |engine: &EngineSummary| engine.overall.accuracy.unwrap_or(-1.0);
    engines.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let games = count(summary.games, "game");
    writeln!(out, "{games} graded by the solver\n\n{}", overall(&engines))?;
    let has_mistakes = engines.iter().any(|engine| engine.overall.mistakes > 0);
    if has_mistakes {
        writeln!(out, "Mistakes and chances by phase\n{}", phases(&engines))?;
        if has_kinds(&engines) {
            let kinds = with_kinds(by_engine(&engines), |kind| heading(kind).into());
            writeln!(out, "Mistakes by kind\n{}", kinds.build())?;
        }
        writeln!(out, "Mistakes by cause\n{}", causes(&engines))?;
    }
    writeln!(
        out,
        "A chance is a move where some column gives away a win or a draw, and accuracy is\n\
         the share of chances that the engine got right. It depends on the opponents;\n\
         `fourney grade` does not."
    )?;
    if has_mistakes {
        writeln!(out, "{}", causes_explained().join("\n"))?;
    }
    if let Some(game) = example {
        let dir = dir.to_string_lossy();
        let dir = printable(&os::quote(&dir)).into_owned();
        writeln!(
            out,
            "To see the move that decided a game: fourney show {dir} {game}\n\
             To list an engine's losses: fourney show {dir} --lost-by NAME"
        )?;
    }
    let mut played = engines.iter().filter(|it| it.moves + it.losses.games > 0);
    played.try_for_each(|engine| writeln!(out, "\n{}", printable(&advice(engine))))
}

/// The headings of [`causes`], in lines for a terminal.
pub fn causes_explained() -> [String; 4] {
    [
        "Forcing is a chain of threats, and an attack has quiet moves before one. In a".into(),
        "zugzwang the loser runs out of safe moves. A mistake's horizon is the moves from".into(),
        format!(
            "it to the four: {BLUNDER} at most for a blunder, while a mistake of the last discs"
        ),
        "tells only at move 39 or later.".into(),
    ]
}

pub fn by_engine<'a>(engines: &Engines<'a>) -> EngineTable<'a> {
    Table::of(engines.iter().copied()).names("Engine", |it| &*it.name)
}

fn overall(engines: &Engines) -> Table {
    let table = by_engine(engines)
        .figures("Accuracy", |it| it.overall.accuracy.map(percent))
        .figures("Chances", |it| it.overall.chances)
        .figures("Mistakes", |it| it.overall.mistakes)
        .figures("Forfeits", |it| it.overall.forfeits)
        .if_any();
    with_thrown(table).build()
}

/// Adds the columns of wins and draws thrown.
pub fn with_thrown(table: EngineTable) -> EngineTable {
    let table = table.figures("Wins thrown", |it| it.wins_thrown).if_any();
    table.figures("Draws thrown", |it| it.draws_thrown).if_any()
}

fn phases(engines: &Engines) -> Table {
    let mut table = by_engine(engines);
    let headings = ["Moves 1-14", "Moves 15-28", "Moves 29-42"];
    for (phase, heading) in Phase::ALL.iter().zip(headings) {
        let cell = |it: &EngineSummary| {
            let counts = [it.phases[phase].mistakes, it.phases[phase].chances];
            counts.map(thousands).join(" of ")
        };
        let has_chances = engines.iter().any(|it| it.phases[phase].chances > 0);
        table = table.figures(heading, cell).only_if(has_chances);
    }
    table.build()
}

/// False if the kinds would only say that every mistake is deeper.
pub fn has_kinds(engines: &Engines) -> bool {
    (engines.iter()).any(|it| it.kinds[&MistakeKind::Deep] < it.overall.mistakes)
}

/// Adds a column for each kind of mistake that was made.
pub fn with_kinds(table: EngineTable, heading: fn(MistakeKind) -> String) -> EngineTable {
    MistakeKind::ALL.into_iter().fold(table, |table, kind| {
        table.figures(&heading(kind), |it| it.kinds[&kind]).if_any()
    })
}

pub fn causes(engines: &Engines) -> Table {
    let mut table = by_engine(engines);
    if engines.iter().all(|engine| engine.has_every_cause()) {
        for cause in Cause::ALL {
            table = (table.figures(cause.heading(), |it| it.causes[&cause])).if_any();
        }
    }
    table
        .figures("Blunders", |it| it.blunders)
        .if_any()
        .figures("Last discs", |it| it.last_discs)
        .if_any()
        .figures("Least horizon", |it| {
            it.shortest_horizon.map(|it| it as u64)
        })
        .build()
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
