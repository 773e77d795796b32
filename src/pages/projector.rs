//! The figures that a room can read: the answer, and the one thing that it rests on.

use askama::Template;

use super::labels::label;
use super::parts::{Card, Grid, Section};
use super::{contest, strength};
use crate::model::Schedule;
use crate::report::{self, Table, sections, tuning, words};
use crate::standings::{Standing, Summary, Verdict};
use crate::util::text::{printable_lines, shorten, thousands};

#[derive(Template)]
#[template(config = "src/pages/askama.toml", path = "projected.html")]
struct Figures<'a> {
    title: &'a str,
    conclusion: String,
    verdict: Option<Verdict>,
    warnings: Vec<String>,
    section: Option<Section<'a>>,
}

pub fn figures(title: &str, summary: &Summary) -> String {
    let table = |title: &str, table| Some(Card::new(title, "").with(Grid(table)).wide(true));
    let contest = summary.contest.as_ref();
    let main = match (
        contest,
        &summary.tuning,
        summary.gate.as_ref().zip(summary.duel()),
    ) {
        (Some(it), ..) if it.schedule == Schedule::Knockout => Some(contest::bracket(it)),
        (Some(it), ..) => {
            let (title, _, places) = report::contest::placings(summary, it);
            table(title, places)
        }
        (_, Some(tuning), _) => table("Parameters", tuning::table(tuning)),
        (.., Some((gate, _))) => Some(strength::evidence(gate)),
        _ => None,
    };
    let standings = match summary.duel() {
        _ if contest.is_some() || summary.games == 0 => None,
        Some(_) => table("Results", sections::standings(summary)),
        None => table("Standings", ratings(summary)),
    };
    let warnings = summary.warnings.iter().map(report::warning);
    let figures = Figures {
        title,
        conclusion: shorten(&report::conclusion(summary), 400).into_owned(),
        verdict: summary.gate.as_ref().map(|gate| gate.verdict),
        warnings: (warnings.map(|it| shorten(&it.message, 200).into_owned())).collect(),
        section: Section::new("Standings", [main, standings]),
    };
    printable_lines(&figures.to_string()).into_owned()
}

/// Fewer columns than the report's standings, and never a rating without its interval.
fn ratings(summary: &Summary) -> Table {
    let each = |cell: &dyn Fn(&Standing) -> String| -> Vec<_> {
        summary.engines.iter().map(cell).collect()
    };
    let elo = |engine: &Standing| strength::rating(summary, engine).unwrap_or(words::NONE.into());
    let score = |engine: &Standing| engine.score.map_or(words::NONE.into(), words::percent);
    let mut table = Table::default();
    table
        .figures("#", each(&|engine| engine.rank.to_string()))
        .names("Engine", each(&|engine| label(&engine.name)));
    if summary.rated_groups() > 1 {
        table.figures("Group", each(&|engine| engine.group.to_string()));
    }
    table
        .figures("Elo (95% interval)", each(&elo))
        .figures("Score", each(&score))
        .figures("Games", each(&|engine| thousands(engine.record.games)));
    table
}
