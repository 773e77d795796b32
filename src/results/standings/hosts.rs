//! Whether the machines of a run gave its engines the same time.

use std::collections::BTreeMap;

use super::warning::{HostKind, Warning};
use crate::storage::schema::Manifest;

/// A limit of nodes or depth gives the same games anywhere; a time does not.
pub fn unequal(manifest: &Manifest) -> Option<Warning> {
    let mut limits = manifest.plan.engines.iter().map(|engine| engine.limits);
    let is_timed = limits.any(|limits| limits.time.is_some() || limits.is_advisory());
    let mut kinds = BTreeMap::new();
    for host in &manifest.hosts {
        let cpu = host.cpu.as_ref().unwrap_or(&host.arch);
        kinds
            .entry((cpu, host.concurrency > host.cores))
            .or_insert(&host.name);
    }
    (is_timed && kinds.len() > 1).then(|| {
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
