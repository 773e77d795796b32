//! Whether the machines of the runs gave their engines the time that they were due.

use std::collections::BTreeMap;

use super::warning::Warning;
use crate::model::Manifest;

/// A limit of nodes or depth gives the same games anywhere; a time does not.
pub fn warnings<'a>(runs: impl IntoIterator<Item = &'a Manifest>) -> Vec<Warning> {
    let (mut examples, mut shortage) = (BTreeMap::new(), None);
    for run in runs.into_iter().filter(|run| run.plan.is_timed()) {
        for host in &run.hosts {
            let cpu = host.cpu.as_ref().unwrap_or(&host.arch);
            examples.entry(cpu.clone()).or_insert(host.name.clone());
            let pairs = (run.planned_games() / 2).max(1);
            let needed = pairs
                .min(host.concurrency as u64)
                .saturating_mul(run.plan.threads() as u64);
            let cores = host.cores as u64;
            shortage =
                shortage.or((needed > cores).then_some(Warning::TooFewCores { needed, cores }));
        }
    }
    let unequal = (examples.len() > 1).then_some(Warning::UnequalHosts(examples));
    shortage.into_iter().chain(unequal).collect()
}
