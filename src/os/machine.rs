//! What this machine offers.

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

/// The cores that this process may use, within its affinity and any container's quota.
pub fn usable_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}
