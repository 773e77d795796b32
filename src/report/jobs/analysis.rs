//! What the solver made of a run.

use std::io::{self, Write};
use std::path::Path;

use super::advice::advice;
use crate::analysis::{AnalysisSummary, BLUNDER, Cause, EngineSummary, MistakeKind, Phase};
use crate::os;
use crate::report::Table;
use crate::report::words::{NONE, percent};
use crate::util::text::{count, printable, thousands};

type Engines<'a> = [&'a EngineSummary];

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
        let mut kinds = by_engine(&engines);
        if add_kinds(&mut kinds, &engines, heading) {
            writeln!(out, "Mistakes by kind\n{kinds}")?;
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

fn by_engine(engines: &Engines) -> Table {
    let mut table = Table::default();
    table.names("Engine", engines.iter().map(|engine| engine.name.clone()));
    table
}

/// Adds a column, unless it would be all zeros.
fn counts(table: &mut Table, heading: &str, engines: &Engines, of: impl Fn(&EngineSummary) -> u64) {
    if engines.iter().any(|engine| of(engine) > 0) {
        table.figures(heading, engines.iter().map(|engine| thousands(of(engine))));
    }
}

fn overall(engines: &Engines) -> Table {
    let mut table = by_engine(engines);
    let each = |cell: fn(&EngineSummary) -> String| engines.iter().map(move |it| cell(it));
    table
        .figures(
            "Accuracy",
            each(|engine| engine.overall.accuracy.map_or(NONE.into(), percent)),
        )
        .figures("Chances", each(|engine| thousands(engine.overall.chances)))
        .figures("Mistakes", each(|it| thousands(it.overall.mistakes)));
    counts(&mut table, "Forfeits", engines, |it| it.overall.forfeits);
    thrown(&mut table, engines);
    table
}

/// Adds the columns of wins and draws thrown.
pub fn thrown(table: &mut Table, engines: &Engines) {
    counts(table, "Wins thrown", engines, |it| it.wins_thrown);
    counts(table, "Draws thrown", engines, |it| it.draws_thrown);
}

fn phases(engines: &Engines) -> Table {
    let mut table = by_engine(engines);
    let headings = ["Moves 1-14", "Moves 15-28", "Moves 29-42"];
    for (phase, heading) in Phase::ALL.into_iter().zip(headings) {
        let each = || engines.iter().map(|engine| engine.phases[&phase]);
        if each().any(|it| it.chances > 0) {
            let cells =
                each().map(|it| format!("{} of {}", thousands(it.mistakes), thousands(it.chances)));
            table.figures(heading, cells);
        }
    }
    table
}

/// Adds the columns of the kinds, unless they would only say that every mistake is deeper.
pub fn add_kinds<H: AsRef<str>>(
    table: &mut Table,
    engines: &Engines,
    heading: fn(MistakeKind) -> H,
) -> bool {
    let is_telling = (engines.iter()).any(|it| it.kinds[&MistakeKind::Deep] < it.overall.mistakes);
    for kind in MistakeKind::ALL.into_iter().filter(|_| is_telling) {
        counts(table, heading(kind).as_ref(), engines, |it| it.kinds[&kind]);
    }
    is_telling
}

pub fn causes(engines: &Engines) -> Table {
    let mut table = by_engine(engines);
    if engines.iter().all(|engine| engine.has_every_cause()) {
        for cause in Cause::ALL {
            counts(&mut table, cause.heading(), engines, |it| it.causes[&cause]);
        }
    }
    counts(&mut table, "Blunders", engines, |it| it.blunders);
    counts(&mut table, "Last discs", engines, |it| it.last_discs);
    let shortest = engines.iter().map(|engine| engine.shortest_horizon);
    table.figures(
        "Least horizon",
        shortest.map(|horizon| horizon.map_or(NONE.into(), |it| it.to_string())),
    );
    table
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
