//! Every line that depends on the platform. No process number, descriptor or signal leaks out.

mod bounded;
mod command;
mod files;
mod interrupts;
mod machine;
mod monitor;
#[cfg_attr(target_os = "linux", path = "opens_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "opens_portable.rs")]
mod opens;
mod pipe;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;
mod process;
mod reaper;
mod sandbox;
mod scratch;
mod usage;
mod wait;

pub use bounded::{Bounds, Finish, run_within};
pub use command::{SHELL_REMEDY, run_to_end, shell};
pub use files::{is_executable, is_own_output, link, open_to_all};
pub use interrupts::{Interrupts, continuations};
pub use machine::{allow_open_files, host_name, usable_cores};
pub use opens::{OpenWatch, trace_reads};
pub use pipe::{Output, OutputReader};
pub use platform::{MEASURES_MEMORY, allowed_cores, cpu_model, pin_thread, prefer_huge_pages};
pub use process::{Ended, Process, Supervisor, is_shortage, start_remedy};
pub use sandbox::{Policy, Sandbox, View, is_shared_folder};
pub use scratch::Scratch;
