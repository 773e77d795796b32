//! The process that cleans up after us.
//!
//! No handler runs on `kill -9`, and Linux's parent-death signal reaches only a direct child. A
//! separate process that sees our end of a pipe close has neither weakness.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use nix::unistd::Pid;

use super::wait::wait_until;

pub struct Reaper {
    shell: Child,
    marker: String,
}

impl Reaper {
    pub fn start() -> io::Result<Self> {
        let shell = Command::new("/bin/sh")
            .args(["-c", include_str!("reaper.sh")])
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default();
        let reaper = Self {
            shell,
            marker: format!("FOURNEY_RUN_{}_{}", std::process::id(), now.as_nanos()),
        };
        reaper.tell(&reaper.marker);
        Ok(reaper)
    }

    /// The variable to put in each engine's environment.
    pub fn marker(&self) -> &str {
        &self.marker
    }

    pub fn add(&self, group: Pid) {
        self.tell(&format!("+ {group}"));
    }

    pub fn remove(&self, group: Pid) {
        self.tell(&format!("- {group}"));
    }

    fn tell(&self, line: &str) {
        if let Some(mut pipe) = self.shell.stdin.as_ref() {
            // If someone killed the reaper, the run is still worth finishing.
            let _ = pipe.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        self.tell("finished");
        self.shell.stdin = None;
        wait_until(Duration::from_secs(2), || {
            !matches!(self.shell.try_wait(), Ok(None))
        });
    }
}
