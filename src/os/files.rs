//! What files can be beyond their contents.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;

pub fn is_executable(file: &Metadata) -> bool {
    file.mode() & 0o100 != 0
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
