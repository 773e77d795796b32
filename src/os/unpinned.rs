//! Systems on which we place neither threads nor pages.

use std::io;

fn unsupported<T>() -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn allowed_cores() -> io::Result<Vec<usize>> {
    unsupported()
}

pub fn pin_thread(_cores: &[usize]) -> io::Result<()> {
    unsupported()
}

pub fn prefer_huge_pages(_memory: &memmap2::MmapMut) {}
