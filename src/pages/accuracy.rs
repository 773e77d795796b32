//! What the solver made of each engine's moves.

use super::charts::{Bar, Bars};
use super::labels::{CHARTED_ENGINES, cut_note, label};
use super::parts::{Card, Facts, Grid, Section, Sentences};
use crate::analysis::{self, Accuracy, Cause, EngineSummary, MistakeKind, Phase};
use crate::report::jobs::advice::advice;
use crate::report::jobs::analysis as tables;
use crate::report::{Table, words};
use crate::standings::Summary;
use crate::util::text::{capitalised, count, thousands};

pub fn section(summary: &Summary, graded: &analysis::AnalysisSummary) -> Option<Section<'static>> {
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
    ];
    let has_mistakes = engines.iter().any(|engine| engine.overall.mistakes > 0);
    let explained = has_mistakes.then(|| [mistakes(&engines), causes(&engines)]);
    let cards = cards.into_iter().chain(explained.into_iter().flatten());
    Section::new(
        "Accuracy",
        cards.map(|card| (graded.games > 0).then_some(card)),
    )
}

fn mistakes(engines: &[&EngineSummary]) -> Card<'static> {
    let mut thrown = tables::with_thrown(tables::by_engine(engines));
    if tables::has_kinds(engines) {
        thrown = tables::with_kinds(thrown, |kind| capitalised(kind.in_words()));
    }
    let note = "Moves that threw away a win or a draw, and what a player would call them.";
    Card::new("Mistakes", note)
        .with(Grid(thrown.build()))
        .wide(true)
}

fn causes(engines: &[&EngineSummary]) -> Card<'static> {
    let note = "The table counts every mistake, and the sentences only those that lost a game.";
    Card::new(
        "Why they lost",
        format!("{note} {}", tables::causes_explained().join(" ")),
    )
    .with(Grid(tables::causes(engines)))
    .with(Sentences(engines.iter().map(|it| advice(it)).collect()))
    .wide(true)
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
    let causes =
        Cause::ALL.map(|cause| (format!("Cause: {}", cause.name()), engine.causes[&cause]));
    let weights = [
        ("Blunders".into(), engine.blunders),
        ("Only on the last discs".into(), engine.last_discs),
    ];
    let counts = thrown
        .into_iter()
        .chain(kinds)
        .chain(causes)
        .chain(weights)
        .filter(|&(_, times)| times > 0)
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

fn phases(engines: &[&EngineSummary]) -> Table {
    let mut table = tables::by_engine(engines);
    for phase in Phase::ALL {
        let heading = capitalised(phase.in_words());
        table = table.figures(&heading, |it| share(it.phases[&phase]));
    }
    table.build()
}
