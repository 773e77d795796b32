//! What files can be beyond their contents.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;

pub fn is_executable(file: &Metadata) -> bool {
    file.mode() & 0o100 != 0
}

/// Lets every user read a file or folder, whatever the umask, and its owner alone change it.
pub fn open_to_all(path: &Path, is_executable: bool) -> io::Result<()> {
    let mode = if is_executable { 0o755 } else { 0o644 };
    fs::set_permissions(path, Permissions::from_mode(mode))
}

/// Makes `at` a symbolic link to `target`.
pub fn link(target: &Path, at: &Path) -> io::Result<()> {
    symlink(target, at)
}

/// Whether this process's standard output or error goes to `path`.
pub fn is_own_output(path: &Path) -> bool {
    let identity = |file: io::Result<Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    let of_stream = |stream: BorrowedFd<'_>| {
        identity(
            stream
                .try_clone_to_owned()
                .and_then(|stream| File::from(stream).metadata()),
        )
    };
    identity(path.metadata()).is_some_and(|file| {
        [io::stdout().as_fd(), io::stderr().as_fd()]
            .map(of_stream)
            .contains(&Some(file))
    })
}
