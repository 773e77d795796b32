//! The words for the values at which an engine forfeits.

use itertools::Itertools;

use super::words;
use crate::model::{Tunable, games_of};
use crate::standings::tuning::Hazard;
use crate::stats::tuning::Region;

/// A message and a remedy.
pub fn warning(parameters: &[Tunable], hazard: &Hazard) -> (String, &'static str) {
    let faults = hazard
        .faults
        .iter()
        .map(|(&fault, &times)| words::faults(fault, times));
    let faults = words::joined(faults);
    let (values, pair) = &hazard.example;
    let [first, second] = games_of(*pair);
    let games = format!("first in game {first} or {second}");
    let Some((index, region)) = hazard.cause else {
        let values = parameters.iter().zip(values);
        let mut values = values.map(|(it, &value)| format!("{}={}", it.name, it.spell(value)));
        return (
            format!(
                "The tuning had {faults} that no one parameter explains, {games}, at {}.",
                values.join(",")
            ),
            "They counted as losses. The folder faults/ has what the engine did.",
        );
    };
    let parameter = &parameters[index];
    let [least, most] = hazard.span.map(|value| parameter.spell(value));
    let span = if least == most {
        format!("at {least}")
    } else {
        format!("from {least} to {most}")
    };
    let avoided = match region {
        Region::Above(bound) => format!("value above {}", parameter.spell(bound)),
        Region::Below(bound) => format!("value below {}", parameter.spell(bound)),
        Region::At(_) => "such value".into(),
    };
    (
        format!(
            "With {} {span} the engine had {faults}, {games}, so no {avoided} is chosen.",
            parameter.name
        ),
        "Mend the engine, or leave those values out of the range. The folder faults/ has what it did.",
    )
}
