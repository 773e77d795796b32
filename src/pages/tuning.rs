//! How a tuning went: its result, and each parameter's path.

use super::charts::Plot;
use super::parts::{Card, Grid, Pre, Section};
use super::scale::{Place, Scale, Tick};
use crate::report::{gate_line, tuning};
use crate::standings::Summary;
use crate::standings::tuning::{ParameterFinding, Tuning};
use crate::util::text::printable_lines;

pub fn section(summary: &Summary) -> Option<Section<'static>> {
    let tuning = summary.tuning.as_deref()?;
    let note = "\"No sign\" means that these games showed no effect; more games might. \
                The other sections are about the check alone.";
    let result = Card::new("Parameters", note).with(Grid(tuning::table(tuning)));
    let paste = tuning::is_worth_trying(summary, tuning).then(|| {
        let card = Card::new("To paste", "").with(Pre("code", tuning::openbench(tuning)));
        // The page gets passed around, and a variable may hold a secret.
        match tuning.plan.engines[0].env.is_empty() {
            true => card.with(Pre(
                "code",
                printable_lines(&gate_line::of(tuning)).into_owned(),
            )),
            false => card,
        }
    });
    let paths = (0..tuning.parameters.len()).map(|index| path(tuning, index));
    Section::new("Tuning", [Some(result), paste].into_iter().chain(paths))
}

fn path(tuning: &Tuning, index: usize) -> Option<Card<'static>> {
    let ParameterFinding { parameter, .. } = &tuning.parameters[index];
    let height = |value: f64| if parameter.log { value.ln() } else { value };
    let (low, high) = (height(parameter.min), height(parameter.max));
    let up = |value| Place(4.0 + 92.0 * (height(value) - low) / (high - low));
    let tick = |value| Tick {
        at: up(value),
        label: parameter.spell(value),
    };
    let across = Scale::up_to(tuning.pairs as f64);
    let points = tuning.path.iter();
    let end = parameter.spell(tuning.path.last()?.1[index]);
    let start = Tick {
        label: String::new(),
        ..tick(parameter.start)
    };
    let plot = Plot {
        line: (points.map(|(pairs, values)| (across.at(*pairs as f64), up(values[index]))))
            .collect(),

        levels: vec![(start, "")],
        across: across.count_ticks(),
        up: vec![tick(parameter.min), tick(parameter.max)],
        description: format!("{} ends at {end}", parameter.name),
        ..Plot::default()
    };
    let note = format!(
        "The best value so far, by pairs played: from {} to {end}{}.",
        parameter.spell(parameter.start),
        if parameter.log {
            ", on a logarithmic scale"
        } else {
            ""
        }
    );
    (tuning.pairs > 0).then(|| Card::new(&parameter.name, note).with(plot))
}
