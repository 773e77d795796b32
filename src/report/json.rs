//! The JSON document that scripts rely on: add keys freely, and rename none.

use std::io::{self, Write};

use serde::Serialize;

use super::conclusion::conclusion;
use super::warnings::{self, WarningText};
use crate::results::standings::{Forecast, Summary};
use crate::storage::schema::Shard;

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
    figures: &'a Summary,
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
        figures: summary,
    };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}
