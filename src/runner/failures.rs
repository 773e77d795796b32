//! The engines that have failed to start, as all slots know them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use crate::error::Error;
use crate::model::{Plan, Stage};
use crate::program::broken::{self, Broken};
use crate::util::lock::lock;

/// After so many failures in a row an engine is not tried again, since each may take its whole
/// `startup`.
const TRIES: u32 = 3;

/// By an engine's index: how often it has failed since it last started, and why.
#[derive(Default)]
pub struct Failures(Mutex<BTreeMap<usize, (u32, Error)>>);

impl Failures {
    pub fn add(&self, engine: usize, error: Error) {
        let mut failures = self.lock();
        let times = failures.get(&engine).map_or(0, |(times, _)| *times);
        failures.insert(engine, (times + 1, error));
    }

    pub fn clear(&self, engine: usize) {
        self.lock().remove(&engine);
    }

    /// The last error of an engine that is not worth another try.
    pub fn given_up(&self, engine: usize) -> Option<Error> {
        let failures = self.lock();
        let (times, error) = failures.get(&engine)?;
        (*times >= TRIES).then(|| error.clone())
    }

    /// The error that names them all, if there are any.
    pub fn refusal(&self, plan: &Plan) -> Option<Error> {
        let entry = |(&engine, (_, error)): (&usize, &(u32, Error))| Broken {
            name: plan.engines[engine].name.clone(),
            stage: Stage::Start,
            error: error.clone(),
        };
        broken::refusal(plan, &self.lock().iter().map(entry).collect::<Vec<_>>())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<usize, (u32, Error)>> {
        lock(&self.0)
    }
}
