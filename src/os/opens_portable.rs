//! Other systems, which do not show what gets opened. `opens_linux.rs` has the same items.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

fn unsupported<T>() -> io::Result<T> {
    Err(io::Error::other("only Linux shows that"))
}

pub fn trace_reads<T: Send>(
    _work: impl FnOnce() -> T + Send,
) -> io::Result<(T, BTreeSet<PathBuf>)> {
    unsupported()
}

pub struct OpenWatch(());

impl OpenWatch {
    pub fn start(_files: impl IntoIterator<Item = PathBuf>) -> io::Result<Self> {
        unsupported()
    }

    pub fn opened(self) -> BTreeSet<PathBuf> {
        BTreeSet::new()
    }
}
