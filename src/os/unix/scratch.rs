//! A temporary folder that does not outlive us, however we end.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;

use tempfile::TempDir;

use super::inherit::spawn_cleaner;
use crate::os::files::real_path;

/// Waits for the end of its input. After a `kill -9` no line comes first, and the reaper needs a
/// moment to end the processes that still write in the folder. Some builds leave read-only folders.
const REMOVER: &str = r#"trap '' HUP INT TERM
read -r _ || sleep 0.5
rm -rf -- "$1" || { chmod -R u+rwx -- "$1"; rm -rf -- "$1"; }"#;

pub struct Scratch {
    path: PathBuf,
    remover: Child,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("fourney-")?;
        let path = real_path(folder.path())?;
        let remover = spawn_cleaner(REMOVER, path.as_os_str())?;
        let _ = folder.keep();
        Ok(Self { path, remover })
    }

    /// Absolute, and without links.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(mut input) = self.remover.stdin.take() {
            let _ = io::Write::write_all(&mut input, b"\n");
        }
        let _ = self.remover.wait();
    }
}
