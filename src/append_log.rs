//! The append-only log: a file of records, a line each, whose writer can be killed at any moment.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorKind, Result};
use crate::os::{sync, try_lock};

/// Far above the longest record that is ever written.
const LONGEST_LINE: u64 = 1 << 20;
/// With the pause between flushes, this keeps what a power cut loses under a second.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);
const LARGEST_BATCH: usize = 1 << 20;

/// One kind of log, as its errors speak of it.
pub struct Log {
    /// Completes "cannot read".
    pub name: &'static str,
    /// What "is damaged", and what to do about it.
    pub damaged: &'static str,
    pub remedy: &'static str,
}

/// Results that can be computed again.
pub const CHECKPOINT: Log = Log {
    name: "the results",
    damaged: "the line",
    remedy: "delete that line, or the whole file; what is missing is computed again",
};

impl Log {
    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("{} is damaged: {cause}", self.damaged))
            .remedy(self.remedy)
            .of_kind(ErrorKind::Damaged)
    }

    fn failed(&self, verb: &str, path: &Path, error: &io::Error) -> Error {
        Error::io(&format!("{verb} {}", self.name), path, error)
    }
}

/// A line that is not blank, without the space around it.
pub struct Line<'a> {
    pub bytes: &'a [u8],
    /// False for a last line with no line break: it is being written, or a power cut tore it, or
    /// an editor saved it so.
    pub is_whole: bool,
}

impl Line<'_> {
    /// `None` for a last line that is cut short.
    pub fn json<T: DeserializeOwned>(&self, log: &Log) -> Result<Option<T>> {
        match serde_json::from_slice(self.bytes) {
            Ok(record) => Ok(Some(record)),
            Err(_) if self.is_torn_json() => Ok(None),
            Err(_) if self.bytes.contains(&b'\r') => Err(log
                .damaged("a line ends in a carriage return alone")
                .remedy("save the file with LF or CRLF line endings")),
            // Serde counts lines within this one line, which would only mislead.
            Err(error) => {
                Err(log.damaged(error.to_string().replace("at line 1 column", "at column")))
            }
        }
    }

    /// Whether this is the start of a JSON record, perhaps with the zeros that a power cut leaves.
    /// Nothing else may be dropped without a word.
    fn is_torn_json(&self) -> bool {
        let written = self
            .bytes
            .split(|&byte| byte == 0)
            .next()
            .unwrap_or_default();
        !self.is_whole
            && match serde_json::from_slice::<serde_json::Value>(written) {
                Ok(_) => written.len() < self.bytes.len(),
                Err(error) => error.is_eof(),
            }
    }
}

pub struct Reader {
    log: &'static Log,
    path: PathBuf,
    /// `None` after the last line, or after damage.
    file: Option<BufReader<File>>,
    line: Vec<u8>,
    /// The line breaks within `sound_length`.
    lines: u64,
    sound_length: u64,
}

impl Reader {
    pub fn open(log: &'static Log, path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| log.failed("read", path, &error))?;
        Ok(Self {
            log,
            path: path.to_owned(),
            file: Some(BufReader::with_capacity(1 << 16, file)),
            line: Vec::new(),
            lines: 0,
            sound_length: 0,
        })
    }

    /// The bytes up to the end of the last record read.
    pub fn sound_length(&self) -> u64 {
        self.sound_length
    }

    /// Goes on after the last record read, in a file that may have grown since.
    pub fn reopen(&mut self) -> Result<()> {
        let file = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.sound_length))?;
            Ok(BufReader::with_capacity(1 << 16, file))
        });
        self.file = Some(file.map_err(|error| self.log.failed("read", &self.path, &error))?);
        Ok(())
    }

    /// The next record. `parse` gives `None` for a torn line, and its errors are placed at the line.
    pub fn next<T>(
        &mut self,
        mut parse: impl FnMut(Line<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        while let Some(mut file) = self.file.take() {
            self.line.clear();
            let length = file
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut self.line);
            let length =
                length.map_err(|error| self.log.failed("read", &self.path, &error))? as u64;
            let bytes = self
                .line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&self.line)
                .trim_ascii();
            let is_whole = self.line.ends_with(b"\n");
            let record = match bytes {
                _ if length == LONGEST_LINE => {
                    Err(self.log.damaged("the line is longer than any record"))
                }
                [] => Ok(None),
                _ => parse(Line { bytes, is_whole }),
            };
            let text = || String::from_utf8_lossy(&self.line);
            let record =
                record.map_err(|error| error.at_line(&self.path, self.lines + 1, &text()))?;
            if record.is_some() || bytes.is_empty() {
                self.sound_length += length;
                self.lines += u64::from(is_whole);
                self.file = is_whole.then_some(file);
            }
            if record.is_some() {
                return Ok(record);
            }
        }
        Ok(None)
    }

    /// Hands `admit` the text of each whole line.
    pub fn each_whole_line(&mut self, mut admit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let mut parse = |line: Line<'_>| {
            // JSON shows by itself where it ends.
            (line.is_whole || line.bytes.starts_with(b"{") && !line.is_torn_json())
                .then(|| admit(&String::from_utf8_lossy(line.bytes)))
                .transpose()
        };
        while self.next(&mut parse)?.is_some() {}
        Ok(())
    }
}

pub struct Writer {
    log: &'static Log,
    path: PathBuf,
    file: File,
    batch: Vec<u8>,
    /// When the oldest line that may not be on the disk yet was written.
    unsynced_since: Option<Instant>,
}

impl Writer {
    /// Opens or creates the file.
    pub fn open(log: &'static Log, path: &Path) -> Result<Self> {
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path);
        Ok(Self {
            log,
            path: path.to_owned(),
            file: file.map_err(|error| log.failed("write", path, &error))?,
            batch: Vec::new(),
            unsynced_since: None,
        })
    }

    /// Opens and locks a [`CHECKPOINT`], and hands its lines to `admit`.
    pub fn resume_checkpoint(path: &Path, admit: impl FnMut(&str) -> Result<()>) -> Result<Self> {
        let mut writer = Self::open(&CHECKPOINT, path)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = writer.try_lock() {
            return Err(Error::new("another fourney is working on this file")
                .in_file(path)
                .remedy("wait for it to finish, or stop it")
                .of_kind(ErrorKind::Conflict));
        }
        let mut reader = Reader::open(&CHECKPOINT, path)?;
        reader.each_whole_line(admit)?;
        writer.continue_after(&reader)?;
        Ok(writer)
    }

    /// Keeps other writers out. The system releases the lock however this process ends.
    pub fn try_lock(&self) -> Result<(), TryLockError> {
        try_lock(&self.file)
    }

    /// Removes a torn line after the records that `reader` has read, and ends the last of them.
    pub fn continue_after(&mut self, reader: &Reader) -> Result<()> {
        let (length, mut file) = (reader.sound_length, &self.file);
        let mut repair = || {
            let mut last = [b'\n'];
            if length < file.metadata()?.len() {
                self.cut(length)?;
            }
            if length > 0 {
                file.seek(SeekFrom::Start(length - 1))?;
                file.read_exact(&mut last)?;
            }
            if last == [b'\n'] {
                Ok(())
            } else {
                file.write_all(b"\n")
            }
        };
        repair().map_err(|error| self.failed(&error))
    }

    /// Empties the file, and keeps its lock.
    pub fn clear(&mut self) -> Result<()> {
        self.cut(0).map_err(|error| self.failed(&error))
    }

    /// Not every system shortens a file that is open for appending.
    fn cut(&self, length: u64) -> io::Result<()> {
        File::options()
            .write(true)
            .open(&self.path)?
            .set_len(length)
    }

    /// Adds a record as JSON, which is written by the next [`Writer::flush`] at the latest.
    pub fn append_json(&mut self, record: &impl serde::Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.batch, record).expect("a record is plain data");
        self.append("")
    }

    pub fn append(&mut self, line: &str) -> Result<()> {
        self.batch.extend(line.bytes().chain([b'\n']));
        if self.batch.len() > LARGEST_BATCH {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Writes the records added, and now and then waits for the disk.
    pub fn flush(&mut self) -> Result<()> {
        if !self.batch.is_empty() {
            let written = self.file.write_all(&self.batch);
            // After a failure part of it may be there, so it must never be written again.
            self.batch.clear();
            written.map_err(|error| self.failed(&error))?;
            self.unsynced_since.get_or_insert_with(Instant::now);
        }
        if self
            .unsynced_since
            .is_some_and(|since| since.elapsed() > SYNC_INTERVAL)
        {
            self.sync()
        } else {
            Ok(())
        }
    }

    /// Puts every record added on the disk.
    pub fn finish(&mut self) -> Result<()> {
        self.flush().and_then(|()| self.sync())
    }

    fn sync(&mut self) -> Result<()> {
        match self.unsynced_since.take() {
            Some(_) => sync(&self.file).map_err(|error| self.failed(&error)),
            None => Ok(()),
        }
    }

    fn failed(&self, error: &io::Error) -> Error {
        self.log.failed("write", &self.path, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_start_of_a_record_is_torn_and_nothing_else_is() {
        let is_torn = |bytes: &[u8]| {
            Line {
                bytes,
                is_whole: false,
            }
            .is_torn_json()
        };
        let record = r#"{"a":[-1.5e-3,null,true],"é":"\u001b\"\\"}"#.as_bytes();
        for end in 0..record.len() {
            assert!(is_torn(&record[..end]), "{end}");
        }
        assert!(is_torn(&[record, b"\0\0"].concat()));
        for other in [record, &[record, b"\r", record].concat(), b"words"] {
            assert!(!is_torn(other));
        }
    }
}
