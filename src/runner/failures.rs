//! The engines that have failed to start, as all slots know them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use crate::error::Error;
use crate::model::{Plan, Stage};
use crate::program::broken::{self, Broken};
use crate::util::lock::lock;

/// The last error of each, by its index. None of them is tried again until the run is resumed.
#[derive(Default)]
pub struct Failures(Mutex<BTreeMap<usize, Error>>);

impl Failures {
    pub fn add(&self, engine: usize, error: Error) {
        self.lock().insert(engine, error);
    }

    pub fn of(&self, engine: usize) -> Option<Error> {
        self.lock().get(&engine).cloned()
    }

    /// The error that names them all, if there are any.
    pub fn refusal(&self, plan: &Plan) -> Option<Error> {
        let entry = |(&engine, error): (&usize, &Error)| Broken {
            name: plan.engines[engine].name.clone(),
            stage: Stage::Start,
            error: error.clone(),
        };
        broken::refusal(plan, &self.lock().iter().map(entry).collect::<Vec<_>>())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<usize, Error>> {
        lock(&self.0)
    }
}
