//! Whether the machines of a run gave its engines the same time.

use std::collections::BTreeMap;

use super::{Warning, WarningKind, words};
use crate::storage::schema::Manifest;

/// A limit of nodes or depth gives the same games anywhere; a time does not.
pub fn unequal(manifest: &Manifest) -> Option<Warning> {
    let mut limits = manifest.plan.engines.iter().map(|engine| engine.limits);
    let is_timed = limits.any(|limits| limits.time.is_some() || limits.is_advisory());
    let mut kinds = BTreeMap::new();
    for host in &manifest.hosts {
        let cpu = host.cpu.as_ref().unwrap_or(&host.arch);
        let load = if host.concurrency > host.cores {
            ", more games than cores"
        } else {
            ""
        };
        kinds.entry(format!("{cpu}{load}")).or_insert(&host.name);
    }
    let examples = kinds.iter().map(|(kind, name)| format!("{name} ({kind})"));
    let examples = words::list(examples).filter(|_| is_timed && kinds.len() > 1)?;
    Some(WarningKind::UnequalHosts.because(
        format!("Timed games were played on unequal hosts, such as {examples}, so the figures mix different amounts of search."),
        "Use hosts of one kind, or limit by --nodes or --depth.",
    ))
}
