//! The JSON document that scripts rely on: add keys freely, and rename none.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::conclusion::conclusion;
use super::warnings::{self, WarningText};
use crate::model::Shard;
use crate::standings::tuning::{Edge, ParameterFinding};
use crate::standings::{Elo, Forecast, Summary};

#[derive(Serialize)]
struct Document<'a> {
    name: Option<&'a str>,
    run_id: Option<&'a str>,
    shard: Option<Shard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_shards: Option<&'a [Shard]>,
    conclusion: String,
    warnings: Vec<Warning<'a>>,
    forecast: Option<Forecast>,
    #[serde(flatten)]
    tuning: Option<Tuned<'a>>,
    #[serde(flatten)]
    figures: &'a Summary,
}

#[derive(Serialize)]
struct Tuned<'a> {
    parameters: Vec<Parameter<'a>>,
    tuning_pairs: u64,
    check: Option<Check>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    start: Value,
    value: Value,
    min: Value,
    max: Value,
    whole: bool,
    log: bool,
    matters: bool,
    edge: Option<Edge>,
}

impl<'a> Parameter<'a> {
    fn of(found: &'a ParameterFinding) -> Self {
        let it = &found.parameter;
        // Without a point, so that a script can hand a whole number on as it is.
        let number = |value: f64| {
            if it.whole {
                (value as i64).into()
            } else {
                value.into()
            }
        };
        Self {
            name: &it.name,
            start: number(it.start),
            value: number(found.value),
            min: number(it.min),
            max: number(it.max),
            whole: it.whole,
            log: it.log,
            matters: found.matters,
            edge: found.edge,
        }
    }
}

#[derive(Serialize)]
struct Check {
    pairs: u64,
    #[serde(flatten)]
    elo: Elo,
    /// The values that it played are not those of `parameters`.
    rejected: bool,
}

#[derive(Serialize)]
struct Warning<'a> {
    kind: &'static str,
    #[serde(flatten)]
    text: WarningText,
    engines: Vec<&'a str>,
}

pub fn write(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let warnings = summary.warnings.iter().map(|warning| Warning {
        kind: warning.kind().name(),
        text: warnings::warning(warning),
        engines: warning.engines(),
    });
    let document = Document {
        name: summary.name.as_deref(),
        run_id: summary.run_id.as_deref(),
        shard: summary.shard,
        missing_shards: summary.missing_shards.as_deref(),
        conclusion: conclusion(summary),
        warnings: warnings.collect(),
        forecast: summary.forecast(),
        tuning: summary.tuning.as_ref().map(|tuning| Tuned {
            parameters: tuning.parameters.iter().map(Parameter::of).collect(),
            tuning_pairs: tuning.pairs,
            check: summary.check().map(|check| Check {
                pairs: check.pairs,
                elo: check.lead.elo(),
                rejected: tuning.rejected.is_some(),
            }),
        }),
        figures: summary,
    };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}
