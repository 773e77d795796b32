//! Commands that can reach only what they are shown. `docs/contests.md` says what that stops.

#[cfg(target_os = "linux")]
mod filter;
#[cfg_attr(target_os = "linux", path = "bubblewrap.rs")]
#[cfg_attr(not(target_os = "linux"), path = "absent.rs")]
mod platform;
mod stderr;
#[cfg(target_os = "linux")]
mod toolchains;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod view;

pub use platform::Sandbox;
pub(super) use stderr::CommandStderr;
pub use view::{View, is_shared_folder};
