//! The engines that one slot keeps alive between games.

use std::time::Instant;

use super::shared::Shared;
use crate::engine::{self, Engine, Interrupt, Timer};
use crate::error::{Error, ErrorKind};

pub struct Pool<'a> {
    shared: &'a Shared<'a>,
    /// With their indices in the plan, the one that played last at the end.
    idle: Vec<(usize, Engine)>,
    /// Engines that were replaced for something they did between games, and what that was.
    pub lapses: Vec<(usize, String)>,
}

impl<'a> Pool<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            shared,
            idle: Vec::new(),
            lapses: Vec::new(),
        }
    }

    /// Ends engines until the `wanted` ones can be alive within the limit.
    pub fn make_room(&mut self, wanted: &[usize]) {
        let absent = wanted
            .iter()
            .filter(|&&index| self.position(index).is_none())
            .count();
        while self.idle.len() + absent > self.shared.resources.alive {
            let group = |index| self.shared.tiling.group_of(index);
            let spare =
                (0..self.idle.len()).filter(|&position| !wanted.contains(&self.idle[position].0));
            let Some(position) =
                spare.min_by_key(|&position| group(self.idle[position].0) == group(wanted[0]))
            else {
                break;
            };
            Engine::quit_all([self.idle.remove(position).1]);
        }
    }

    /// An engine that is ready for a game, started if need be.
    pub async fn take(&mut self, index: usize, timer: &mut Timer) -> Result<Engine, Interrupt> {
        if let Some(position) = self.position(index) {
            let mut engine = self.idle.remove(position).1;
            match engine.lapse() {
                None => return Ok(engine),
                Some(lapse) => self.lapses.push((index, lapse)),
            }
        }
        let spec = &self.shared.plan.engines[index];
        if let Some(file) = engine::changed_program(spec)? {
            let error = match spec.member {
                Some(_) => Error::new(format!("`{file}` has changed since it was added"))
                    .about_engine(&spec.name),
                None => Error::new(format!(
                    "{} during the run, so a new process would be another program",
                    spec.describe_change(&file)
                ))
                .remedy("put the file back, and let long runs play a copy"),
            };
            return Err(error.of_kind(ErrorKind::Engine).into());
        }
        let ticket = (index, Instant::now());
        self.shared.starting().push(ticket);
        let engine = Engine::start(spec, self.shared.launcher, timer).await;
        self.shared.starting().retain(|&other| other != ticket);
        engine
    }

    pub fn has(&self, index: usize) -> bool {
        self.position(index).is_some()
    }

    pub fn put_back(&mut self, index: usize, engine: Engine) {
        self.idle.push((index, engine));
    }

    fn position(&self, index: usize) -> Option<usize> {
        self.idle.iter().position(|&(idle, _)| idle == index)
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        Engine::quit_all(self.idle.drain(..).map(|(_, engine)| engine));
    }
}
