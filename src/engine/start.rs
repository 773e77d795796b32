//! A new process for a run.

use super::{Engine, Interrupt, Launcher, MoveError, Timer};
use crate::error::Error;
use crate::storage::schema::EngineSpec;

impl Engine {
    /// Starts an engine and warms it up. One that cannot start, or that ignores the rules, is our
    /// error, never a forfeit.
    pub async fn start(
        spec: &EngineSpec,
        launcher: &Launcher,
        timer: &mut Timer,
    ) -> Result<Self, Interrupt> {
        let mut engine = Self::spawn(spec, launcher)?;
        let advise = |error: Error| {
            let command = [vec!["fourney check".into()], spec.rules.flags()].concat();
            Interrupt::from(error.then(format!("try it with `{}`", command.join(" "))))
        };
        match engine.greet(spec, timer).await {
            Ok(()) => {}
            Err(MoveError::Interrupt(interrupt)) => return Err(interrupt),
            Err(MoveError::Forfeit(it)) => {
                return Err(advise(engine.explain_failed_start(spec, &it)));
            }
        }
        if launcher.has_tried(spec) {
            return Ok(engine);
        }
        match engine.try_rules(spec, timer).await {
            Ok(()) => launcher.note_tried(spec),
            Err(MoveError::Interrupt(interrupt)) => return Err(interrupt),
            Err(MoveError::Forfeit(it)) => {
                return Err(advise(engine.explain_ignored_rules(spec, &it)));
            }
        }
        Ok(engine)
    }
}
