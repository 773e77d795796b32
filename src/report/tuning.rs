//! The words and tables of a tuning, for every format.

use std::cmp::Ordering;

use itertools::Itertools;

use super::document::Table;
use super::{speed, words};
use crate::model::{SEATS, Tunable};
use crate::standings::tuning::{Edge, ParameterFinding, Tuning};
use crate::standings::{Summary, is_slower};
use crate::util::text::{count, thousands};

pub fn title(tuning: &Tuning) -> String {
    let opponents = tuning.plan.engines[2..].iter().map(|it| &it.name);
    let how = words::list(opponents).map_or("of self-play".into(), |it| format!("against {it}"));
    format!(
        "{}, tuned on {} {how}",
        tuning.engine,
        count(tuning.pairs, "pair")
    )
}

pub fn table(tuning: &Tuning) -> Table {
    let range = |it: &Tunable| format!("{}..{}", it.spell(it.min), it.spell(it.max));
    Table::of(&tuning.parameters)
        .names("Parameter", |it| &*it.parameter.name)
        .figures("Range", |it| range(&it.parameter))
        .figures("Start", |it| it.parameter.spell(it.parameter.start))
        .figures("Result", |it| it.parameter.spell(it.value))
        .words("Matters", |it| if it.matters { "yes" } else { "no sign" })
        .words("At the edge", |it| match it.edge {
            Some(Edge::Min) => "lower",
            Some(Edge::Max) => "upper",
            None => "",
        })
        .if_any()
        .build()
}

/// `centre=30,explore=1.4`, as the key `params` takes it.
pub fn assignments(tuning: &Tuning, values: impl IntoIterator<Item = f64>) -> String {
    let parameters = tuning.parameters.iter().map(|it| &it.parameter).zip(values);
    parameters
        .map(|(it, value)| format!("{}={}", it.name, it.spell(value)))
        .join(",")
}

/// The result as OpenBench gives its own.
pub fn openbench(tuning: &Tuning) -> String {
    let line =
        |it: &ParameterFinding| format!("{}, {}", it.parameter.name, it.parameter.spell(it.value));
    tuning.parameters.iter().map(line).join("\n")
}

/// Whether there are new values that the check does not speak against.
pub fn is_worth_trying(summary: &Summary, tuning: &Tuning) -> bool {
    summary.finished
        && tuning.has_moved()
        && summary
            .check()
            .is_some_and(|it| it.lead.clear.is_ge() && !it.identical_play)
}

pub fn conclusion(summary: &Summary, tuning: &Tuning) -> String {
    const KEEP: &str = "Keep the starting values.";
    if let Some((values, forfeits)) = tuning.rejected.as_ref().filter(|_| summary.finished) {
        return format!(
            "No gain: the values that the tuning ended on, {}, forfeited {} of the check, so they are not chosen. {KEEP}",
            assignments(tuning, values.iter().copied()),
            count(*forfeits, "game")
        );
    }
    let Some(check) = summary.check().filter(|_| summary.finished) else {
        return format!(
            "The tuning is unfinished, with {} of {} and {} of the check, so no gain is shown yet.",
            thousands(tuning.pairs),
            count(tuning.plan.pairs.max(tuning.pairs), "pair"),
            if summary.games == 0 { "none" } else { "part" }
        );
    };
    if !tuning.has_moved() {
        return format!("No gain: the tuning found nothing better than the start. {KEEP}");
    }
    let pairs = format!("{} on fresh openings", count(check.pairs, "pair"));
    if check.identical_play {
        return format!(
            "No gain: the tuned values played the same moves as the starting ones in {pairs}."
        );
    }
    let lead = match check.lead.elo() {
        elo if elo.low.or(elo.high).is_some() => words::with_interval(elo, words::lead),
        _ => words::percent(check.score.unwrap_or_default()),
    };
    match check.lead.clear {
        Ordering::Greater => {
            format!(
                "The tuned values are stronger than the starting ones: {lead} in {pairs}.{}",
                price(summary, tuning).unwrap_or_default()
            )
        }
        Ordering::Less => {
            format!(
                "No gain: the tuned values are weaker than the starting ones, at {lead} in {pairs}. {KEEP}"
            )
        }
        Ordering::Equal => format!(
            "No gain is shown: the tuned values scored {lead} against the starting ones in {pairs}, which could be chance."
        ),
    }
}

/// A sentence on the time that the tuned values take, if it is more and no clock charged for it.
fn price(summary: &Summary, tuning: &Tuning) -> Option<String> {
    let [tuned, start] = SEATS.map(|name| {
        let engine = summary.engines.iter().find(|it| it.name == name)?;
        engine.time?.mean_cpu_us
    });
    let (tuned, start, limits) = (tuned?, start?.max(1.0), tuning.plan.engines[0].limits);
    ((limits.time.is_none() || limits.is_fixed()) && is_slower(tuned, start)).then(|| {
        format!(
            " They take {} as long, so the gain may be bought with time. The gate compares them at equal cost.",
            speed::times(tuned / start)
        )
    })
}
