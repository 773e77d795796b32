//! What the solver made of a run.

use std::path::Path;

use super::advice::advice;
use crate::analysis::{AnalysisSummary, BLUNDER, Cause, EngineSummary, MistakeKind, Phase};
use crate::os;
use crate::report::words::percent;
use crate::report::{Document, Table, TableBuilder};
use crate::util::text::{capitalised, count, thousands};

type Engines<'a> = [&'a EngineSummary];
type EngineTable<'a> = TableBuilder<&'a EngineSummary>;

/// `example` is a game of the run in `dir` that one move decided.
pub fn report(summary: &AnalysisSummary, dir: &Path, example: Option<u64>) -> Document {
    let mut engines: Vec<_> = summary.engines.iter().collect();
    let rank = |engine: &EngineSummary| engine.overall.accuracy.unwrap_or(-1.0);
    engines.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let games = count(summary.games, "game");
    let mut text = Document::titled(format!("{games} graded by the solver"));
    text.table("", overall(&engines));
    let mut legend = vec![
        "A chance is a move where some column gives away a win or a draw, and accuracy is".into(),
        "the share of chances that the engine got right. It depends on the opponents;".into(),
        "`fourney grade` does not.".into(),
    ];
    if engines.iter().any(|engine| engine.overall.mistakes > 0) {
        text.table("Mistakes and chances by phase", phases(&engines));
        if has_kinds(&engines) {
            let kinds = with_kinds(by_engine(&engines), |kind| heading(kind).into());
            text.table("Mistakes by kind", kinds.build());
        }
        text.table("Mistakes by cause", causes(&engines));
        legend.extend(causes_explained());
    }
    if let Some(game) = example {
        let show = format!("fourney show {}", os::quote(&dir.to_string_lossy()));
        legend.push(format!(
            "To see the move that decided a game: {show} {game}"
        ));
        legend.push(format!("To list an engine's losses: {show} --lost-by NAME"));
    }
    legend.into_iter().for_each(|line| text.line(line));
    for engine in engines.iter().filter(|it| it.moves + it.losses.games > 0) {
        text.line("");
        text.line(advice(engine));
    }
    text
}

/// Explains the headings of [`causes`], in lines that fit a terminal.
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
            table = (table.figures(&capitalised(cause.name()), |it| it.causes[&cause])).if_any();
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
