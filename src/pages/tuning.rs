//! How a tuning went: its result, and each parameter's path.

use super::charts::Plot;
use super::parts::{Card, Grid, Pre, Section};
use super::scale::Scale;
use crate::report::{gate_line, tuning};
use crate::standings::Summary;
use crate::standings::tuning::{ParameterFinding, Tuning};
use crate::util::text::printable_lines;

pub fn section(summary: &Summary) -> Section {
    let section = Section::new("Tuning");
    let Some(tuning) = summary.tuning.as_deref() else {
        return section;
    };
    let note = "\"No sign\" means that these games showed no effect; more games might. \
                The other sections are about the check alone.";
    let result = Card::new("Parameters", note).with(Grid(tuning::table(tuning)));
    let paste = tuning::is_worth_trying(summary, tuning).then(|| {
        let card = Card::new("To paste", "").with(Pre("code", tuning::openbench(tuning)));
        // The page gets passed around, and a variable may hold a secret.
        if !tuning.plan.engines[0].env.is_empty() {
            return card;
        }
        card.with(Pre("code", printable_lines(&gate_line::of(tuning)).into()))
    });
    let paths = (0..tuning.parameters.len()).filter_map(|index| path(tuning, index));
    section.with([result]).with(paste).with(paths)
}

fn path(tuning: &Tuning, index: usize) -> Option<Card> {
    let ParameterFinding { parameter, .. } = &tuning.parameters[index];
    let height = |value: f64| if parameter.log { value.ln() } else { value };
    let (low, high) = (height(parameter.min), height(parameter.max));
    let share = |value| (height(value) - low) / (high - low);
    let (across, up) = (Scale::up_to(tuning.pairs as f64), Scale::around([0.0, 1.0]));
    let tick = |value| up.tick(share(value), parameter.spell(value));
    let points = (tuning.path.iter()).map(|(pairs, it)| (*pairs as f64, share(it[index])));
    let [start, end] =
        [parameter.start, tuning.path.last()?.1[index]].map(|it| parameter.spell(it));
    let plot = Plot {
        levels: vec![(up.tick(share(parameter.start), ""), "")],
        up: vec![tick(parameter.min), tick(parameter.max)],
        description: format!("{} ends at {end}", parameter.name),
        ..Plot::new(across, up, points)
    };
    let scale = match parameter.log {
        true => ", on a logarithmic scale",
        false => "",
    };
    let note = format!("The best value so far, by pairs played: from {start} to {end}{scale}.");
    (tuning.pairs > 0).then(|| Card::new(&parameter.name, note).with(plot))
}
