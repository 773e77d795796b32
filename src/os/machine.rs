//! What this machine offers.

use std::num::NonZero;

/// The cores that this process may use, within its affinity, any container's quota and its share
/// of a Slurm node, which not every cluster enforces.
pub fn usable_cores() -> usize {
    let share = std::env::var("SLURM_CPUS_PER_TASK").ok();
    let share = share.and_then(|cores| cores.parse().ok());
    let available = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    available.min(share.unwrap_or(available)).get()
}

pub fn host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}
