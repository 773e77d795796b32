//! Other Unix systems, where processes are neither measured nor pinned. `linux.rs` has the same
//! items.

use std::io;
use std::time::Duration;

use nix::unistd::Pid;

pub const MEASURES_MEMORY: bool = false;

pub fn allowed_cores() -> io::Result<Vec<usize>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn pin_thread(_cores: &[usize]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn cpu_model() -> Option<String> {
    None
}

#[derive(Default)]
pub struct ProcessTree(());

impl ProcessTree {
    pub fn update(&mut self) {}

    pub fn family(&self, leader: Pid) -> Vec<Pid> {
        vec![leader]
    }
}

pub fn cpu_time(_processes: &[Pid]) -> Option<Duration> {
    None
}

pub fn memory_above(_processes: &[Pid], _limit: u64) -> Option<u64> {
    None
}

pub fn prefer_huge_pages(_memory: &memmap2::MmapMut) {}
