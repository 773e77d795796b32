//! Keeping one child's pipes from another.
//!
//! macOS marks a pipe to be closed by `exec` in a second step. A child that another thread started
//! in between would hold it open for good, and the pipe's reader would never see its end.

use std::ffi::OsStr;
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

use crate::util::lock::lock;

fn alone() -> Option<MutexGuard<'static, ()>> {
    static ALONE: Mutex<()> = Mutex::new(());
    cfg!(target_os = "macos").then(|| lock(&ALONE))
}

pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _alone = alone();
    io::pipe()
}

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _alone = alone();
    command.spawn()
}

/// Starts a shell script that outlives us, and reads from a pipe that closes when we end.
pub fn spawn_cleaner(script: &str, argument: &OsStr) -> io::Result<Child> {
    spawn(
        Command::new("/bin/sh")
            .args(["-c", script, "sh"])
            .arg(argument)
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0),
    )
}
