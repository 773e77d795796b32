//! A file of results, a line each, that a long job adds to and can be killed over at any moment.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Far above the longest line that is ever written.
const LONGEST_LINE: u64 = 1 << 16;

/// A checkpoint that this process alone may add to.
pub struct Checkpoint {
    file: File,
    path: PathBuf,
}

impl Checkpoint {
    /// Opens or creates the file, and hands its lines to `admit`.
    pub fn resume(path: &Path, admit: impl FnMut(&str) -> Result<()>) -> Result<Self> {
        let failed = |error| Error::io("write the results", path, &error);
        let file = File::options()
            .append(true)
            .create(true)
            .open(path)
            .map_err(failed)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::new("another fourney is working on this file")
                .in_file(path)
                .remedy("wait for it to finish, or stop it"));
        }
        file.set_len(read(path, admit)?).map_err(failed)?;
        Ok(Self {
            file,
            path: path.to_owned(),
        })
    }

    pub fn add(&mut self, line: &str) -> Result<()> {
        self.file
            .write_all(format!("{line}\n").as_bytes())
            .map_err(|error| Error::io("write the results", &self.path, &error))
    }
}

/// Hands each whole line to `admit`, and returns their length. An unfinished last line is being
/// written, or was torn.
pub fn read(path: &Path, mut admit: impl FnMut(&str) -> Result<()>) -> Result<u64> {
    let failed = |error| Error::io("read the results", path, &error);
    let mut reader = BufReader::new(File::open(path).map_err(failed)?);
    let (mut bytes, mut whole) = (Vec::new(), 0);
    for number in 1.. {
        bytes.clear();
        let mut line = reader.by_ref().take(LONGEST_LINE);
        let length = line.read_until(b'\n', &mut bytes).map_err(failed)? as u64;
        if !bytes.ends_with(b"\n") && length < LONGEST_LINE {
            break;
        }
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
        if !line.trim().is_empty() {
            admit(line.trim()).map_err(|error| error.at_line(path, number, &line))?;
        }
        whole += length;
    }
    Ok(whole)
}

/// The error for a line that cannot be read.
pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the line is damaged: {cause}"))
        .remedy("delete that line, or the whole file; what is missing is computed again")
}
