//! Other Unix systems, where processes are neither measured nor pinned. `linux.rs` has the same
//! items.

use std::time::Duration;

use nix::unistd::Pid;

pub use crate::os::unpinned::{Cores, pin_thread, prefer_huge_pages};

pub const MEASURES_MEMORY: bool = false;

pub fn cpu_model() -> Option<String> {
    None
}

pub fn all_processes() -> Vec<Pid> {
    Vec::new()
}

pub fn lineage(_pid: Pid) -> Option<[Pid; 2]> {
    None
}

pub fn cpu_time(_processes: &[Pid]) -> Option<Duration> {
    None
}

pub fn reaped_cpu_time(_processes: &[Pid]) -> Duration {
    Duration::ZERO
}

pub fn memory_above(_processes: &[Pid], _limit: u64) -> Option<u64> {
    None
}
