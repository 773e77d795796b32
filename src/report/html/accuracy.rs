//! What the solver made of each engine's moves.

use super::charts::{Bar, Bars};
use super::labels::{CHARTED_ENGINES, cut_note, label};
use super::parts::{Card, Facts, Grid, Section};
use crate::report::document::Table;
use crate::report::words;
use crate::results::analysis::{self, Accuracy, EngineSummary, MistakeKind, Phase};
use crate::results::standings::Summary;
use crate::util::text::{count, thousands};

pub fn section(summary: &Summary, graded: &analysis::Summary) -> Option<Section<'static>> {
    let ranked = summary.engines.iter().take(CHARTED_ENGINES);
    let engines: Vec<_> = ranked
        .filter_map(|standing| {
            graded
                .engines
                .iter()
                .find(|engine| engine.name == standing.name)
        })
        .collect();
    let mut note =
        "How often an engine kept the position's true value when it could have gone wrong. This depends on its opponents too."
            .to_owned();
    if graded.games < summary.games {
        note += &format!(
            " This covers {} of {}; fourney analyze grades the rest.",
            thousands(graded.games),
            count(summary.games, "game")
        );
    }
    note += &cut_note(summary);
    let cards = [
        Card::new("Right moves", note)
            .with(Bars::of_shares(engines.iter().map(|engine| bar(engine)))),
        Card::new(
            "By phase",
            "Right moves among moves 1 to 14, 15 to 28 and 29 to 42.",
        )
        .with(Grid(phases(&engines))),
        Card::new(
            "Mistakes",
            "Moves that threw away a win or a draw, and what a player would call them.",
        )
        .with(Grid(mistakes(&engines)))
        .wide(true),
    ];
    Section::new(
        "Accuracy",
        cards.map(|card| (graded.games > 0).then_some(card)),
    )
}

/// All the figures of one engine.
pub fn facts(engine: &EngineSummary) -> Facts<String> {
    let phases = Phase::ALL.map(|phase| {
        (
            format!("In the {}", phase.in_words()),
            share(engine.phases[&phase]),
        )
    });
    let thrown = [
        ("Wins thrown".into(), engine.wins_thrown),
        ("Draws thrown".into(), engine.draws_thrown),
    ];
    let kinds = MistakeKind::ALL.map(|kind| (capitalised(kind.in_words()), engine.kinds[&kind]));
    let counts = thrown
        .into_iter()
        .chain(kinds)
        .map(|(name, times)| (name, thousands(times)));
    let overall = [("Right moves".into(), bar(engine).text)].into_iter();
    Facts(overall.chain(phases).chain(counts).collect())
}

fn share(accuracy: Accuracy) -> String {
    accuracy.accuracy.map_or(words::NONE.into(), words::percent)
}

fn bar(engine: &EngineSummary) -> Bar {
    Bar {
        label: label(&engine.name),
        value: engine.overall.accuracy.unwrap_or(0.0),
        text: format!(
            "{} (of {})",
            share(engine.overall),
            thousands(engine.overall.chances)
        ),
        tone: "",
    }
}

fn named(engines: &[&EngineSummary]) -> Table {
    let mut table = Table::default();
    table.words("Engine", engines.iter().map(|engine| engine.name.clone()));
    table
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

fn phases(engines: &[&EngineSummary]) -> Table {
    let mut table = named(engines);
    for phase in Phase::ALL {
        table.figures(
            &capitalised(phase.in_words()),
            engines.iter().map(|engine| share(engine.phases[&phase])),
        );
    }
    table
}

fn mistakes(engines: &[&EngineSummary]) -> Table {
    let mut table = named(engines);
    table
        .figures(
            "Wins thrown",
            engines.iter().map(|engine| thousands(engine.wins_thrown)),
        )
        .figures(
            "Draws thrown",
            engines.iter().map(|engine| thousands(engine.draws_thrown)),
        );
    for kind in MistakeKind::ALL {
        table.figures(
            &capitalised(kind.in_words()),
            engines.iter().map(|engine| thousands(engine.kinds[&kind])),
        );
    }
    table
}
