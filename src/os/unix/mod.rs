//! Linux, macOS and the other Unix systems. `windows/` has the same items.

mod child;
mod ended;
mod family;
mod inherit;
mod limits;
mod pipe;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "other.rs")]
mod platform;
mod programs;
mod reaper;
mod scratch;
mod shell;
mod signals;

pub use child::{Child, Group};
pub use ended::{Ended, is_shortage, start_remedy};
pub use family::{Family, ProcessTree};
pub use limits::allow_open_files;
pub use pipe::{Input, Output, OutputReader, Source};
pub use platform::{Cores, MEASURES_MEMORY, cpu_model, pin_thread, prefer_huge_pages};
pub use programs::{
    C_COMPILER, ENGINE_VARIABLES, HAS_BIN_FOLDERS, LIST_SEPARATOR, find_program,
    interpreter_remedy, program_file, variable_name, with_program_whole,
};
pub use reaper::Reaper;
pub use scratch::Scratch;
pub use shell::{
    CONTINUATION, QUOTE_REMEDY, SHELL_REMEDY, expand_wildcards, in_quotes, join, quote,
    rename_script, shell, split,
};
pub use signals::{continuations, exit_at_once, on_interrupt};
