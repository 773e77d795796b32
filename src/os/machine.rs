//! What this machine offers.

use std::num::NonZero;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// How many files this process may have open, after raising that toward `wanted` if it can.
pub fn allow_open_files(wanted: u64) -> u64 {
    let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else {
        return wanted;
    };
    let raised = wanted.min(hard);
    if raised > soft && setrlimit(Resource::RLIMIT_NOFILE, raised, hard).is_ok() {
        raised
    } else {
        soft
    }
}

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
