//! Jobs on one engine or one stored run, which play no tournament.

use crate::config::EngineConfig;
use crate::engine::Context;
use crate::error::Result;
use crate::model::EngineSpec;
use crate::program;

/// The engine, if it can be started.
pub fn identified(
    EngineConfig {
        mut spec, place, ..
    }: EngineConfig,
    context: &Context,
) -> Result<EngineSpec> {
    if spec.sandbox {
        context.sandbox()?;
    }
    program::identify(&mut spec, context).map_err(|error| error.or_at(place))?;
    Ok(spec)
}
