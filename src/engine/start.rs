//! A new process for a run.

use super::failure::{Interrupt, MoveError};
use super::launcher::Launcher;
use super::player::Engine;
use super::timer::Timer;
use crate::error::Error;
use crate::model::EngineSpec;

impl Engine {
    /// Starts an engine and warms it up. One that cannot start, or that ignores the rules, is our
    /// error, never a forfeit.
    pub async fn start(
        spec: &EngineSpec,
        launcher: &Launcher,
        timer: &mut Timer,
    ) -> Result<Self, Interrupt> {
        let mut engine = Self::spawn(spec, launcher)?;
        if spec.protocol.is_site() && launcher.has_tried(spec) {
            return Ok(engine);
        }
        let advise = |error: Error| {
            let mut advice = "try it with `fourney check`".to_owned();
            if !spec.rules.is_standard() {
                advice += &format!(", giving it {} too", spec.rules.flags().join(" "));
            }
            Interrupt::from(error.then(advice))
        };
        match engine.greet(spec, timer).await {
            Ok(()) => {}
            Err(MoveError::Interrupt(interrupt)) => return Err(interrupt),
            Err(MoveError::Forfeit(it)) => {
                return Err(advise(engine.explain_failed_start(spec, &it)));
            }
        }
        if !spec.protocol.is_site() && launcher.has_tried(spec) {
            return Ok(engine);
        }
        match engine.try_rules(spec, launcher, timer).await {
            Ok(()) => launcher.note_tried(spec),
            Err(MoveError::Interrupt(interrupt)) => return Err(interrupt),
            Err(MoveError::Forfeit(it)) => {
                return Err(advise(engine.explain_ignored_rules(spec, &it)));
            }
        }
        if spec.protocol.is_site() {
            // The trials have used its process up.
            drop(engine);
            return Ok(Self::spawn(spec, launcher)?);
        }
        Ok(engine)
    }
}
