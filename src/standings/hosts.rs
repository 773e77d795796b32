//! Whether the machines of the runs gave their engines the same time.

use std::collections::BTreeMap;

use super::warning::{HostKind, Warning};
use crate::model::Manifest;

/// A limit of nodes or depth gives the same games anywhere; a time does not.
pub fn unequal<'a>(runs: impl IntoIterator<Item = &'a Manifest>) -> Option<Warning> {
    let timed = runs.into_iter().filter(|manifest| {
        let mut limits = manifest.plan.engines.iter().map(|engine| engine.limits);
        limits.any(|limits| limits.time.is_some() || limits.is_advisory())
    });
    let mut kinds = BTreeMap::new();
    for host in timed.flat_map(|manifest| &manifest.hosts) {
        let cpu = host.cpu.as_ref().unwrap_or(&host.arch);
        kinds
            .entry((cpu, host.concurrency > host.cores))
            .or_insert(&host.name);
    }
    (kinds.len() > 1).then(|| {
        let kinds = kinds
            .into_iter()
            .map(|((cpu, is_overloaded), name)| HostKind {
                example: name.clone(),
                cpu: cpu.clone(),
                is_overloaded,
            });
        Warning::UnequalHosts(kinds.collect())
    })
}
