//! Engine processes: starting, watching and ending them. All platform code is here.

mod command;
mod monitor;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod process;
mod reaper;
mod signals;
mod usage;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

pub use command::run_to_end;
pub use platform::{MEASURES_MEMORY, allowed_cores, cpu_model, pin_thread};
pub use process::{Process, Supervisor};
pub use signals::Signals;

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
