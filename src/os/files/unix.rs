//! Files on Unix. `windows.rs` has the same items.

use std::fs::{self, File, Metadata, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::{fstat, stat};

/// `path` from the root and without links, as one would write it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// Whether the system takes `name`, which has no `/`, for a file of just that name.
pub fn is_plain_name(_name: &str) -> bool {
    true
}

/// Whether `path` starts a program and yet has no contents to read.
pub fn is_program_alias(_path: &Path) -> bool {
    false
}

/// Whether the cause of `error` is that another program has the file open.
pub fn is_in_use(_error: &io::Error) -> bool {
    false
}

/// Keeps out whoever else asks for the lock, and no reader, until `file` is closed.
pub fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

/// Renames in one step, in place of any file at `to`.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Removes a folder with all that is in it, read-only files too.
pub fn remove_folder(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path)
}

/// Waits until files that we made, all in one folder, are on the disk.
pub fn sync_files(paths: &[PathBuf]) -> io::Result<()> {
    // Flushing the whole file system once is much faster than flushing many files.
    #[cfg(target_os = "linux")]
    if paths.len() > 32 {
        return Ok(rustix::fs::syncfs(File::open(&paths[0])?)?);
    }
    paths.iter().try_for_each(|path| sync(&File::open(path)?))
}

/// On macOS the standard call asks for a full flush of the drive, which network shares refuse.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(_) if cfg!(target_os = "macos") => Ok(rustix::fs::fsync(file)?),
        synced => synced,
    }
}

pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::open(path)?.set_modified(time)
}

pub fn is_executable(file: &Metadata) -> bool {
    file.mode() & 0o100 != 0
}

/// Lets every user read a file or folder, whatever the umask, and its owner alone change it.
pub fn open_to_all(path: &Path, is_executable: bool) -> io::Result<()> {
    let mode = if is_executable { 0o755 } else { 0o644 };
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Whether every user may make symbolic links.
pub const CAN_ALWAYS_LINK: bool = true;

/// Makes `at` a symbolic link to `target`.
pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    symlink(target, at)
}

/// Whether this process's standard output or error goes to `path`.
pub fn is_own_output(path: &Path) -> bool {
    let identity = |file: rustix::fs::Stat| (file.st_dev, file.st_ino);
    let streams = [fstat(io::stdout()), fstat(io::stderr())];
    let mut streams = streams.into_iter().flatten().map(identity);
    stat(path).is_ok_and(|file| streams.any(|stream| stream == identity(file)))
}
