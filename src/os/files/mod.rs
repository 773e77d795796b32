//! Files and paths, beyond their contents. This imports nothing of the crate, so all of it may use this.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

pub use platform::{
    CAN_ALWAYS_LINK, is_executable, is_in_use, is_own_output, is_plain_name, is_program_alias,
    link, open_to_all, real_path, remove_folder, rename, set_modified, sync, sync_files, try_lock,
};

/// `path` with `/` between its parts, which every system reads and git writes.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The entries of a folder. One that cannot be read has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// A path without `.` and `..`. A link keeps its name, unless a `..` leads out of it.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir {
            plain.push(part);
            continue;
        }
        if plain.is_absolute() && plain.is_symlink() {
            plain = real_path(&plain).unwrap_or(plain);
        }
        plain.pop();
    }
    plain
}

/// Waits until a time given to a file is later, for `make`, than those given before. Apple's `make`
/// counts whole seconds.
pub fn pass_file_time() {
    if cfg!(target_os = "macos") {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
}
