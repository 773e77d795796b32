//! The part of a run's folder that holds the built copies, each with a record of how it went.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::config::{Recipe, absolute};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Stage;
use crate::os;
use crate::os::write_atomically;
use crate::store::{MANIFEST, Run};

const FOLDER: &str = "entries";
/// No entry's files start with a dot. The lock also marks the folder as ours to empty.
const LOCK: &str = ".lock";
const RECORDS: &str = ".records";
const UNPACKING: &str = ".unpacking-";

/// Locked for as long as it lives. It is removed when it is dropped, unless a run has started.
#[must_use]
pub struct Copies {
    run: PathBuf,
    pub(super) folder: PathBuf,
    /// The run has games, so the copies that played them have to stay as they are.
    pub(super) is_under_way: bool,
    _lock: File,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// Of the files as they were handed in. Empty if they could not be unpacked.
    pub digest: String,
    pub log: String,
    pub outcome: Result<Recipe, Failure>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Failure {
    pub stage: Stage,
    pub cause: String,
    pub remedy: Option<String>,
}

impl Failure {
    pub fn error(&self) -> Error {
        let error = Error::new(&self.cause).of_kind(ErrorKind::Build);
        self.remedy.iter().fold(error, Error::remedy)
    }
}

impl Copies {
    pub(super) fn open(run: &Path) -> Result<Self> {
        let folder = absolute(&run.join(FOLDER))?;
        let conflict = |cause| {
            Error::new(cause)
                .in_file(&folder)
                .remedy("choose another --out")
                .of_kind(ErrorKind::Conflict)
        };
        if os::entries(&folder).next().is_some() && !folder.join(LOCK).exists() {
            return Err(conflict(
                "a run keeps its copies here, but this is not a run's folder",
            ));
        }
        let failed = |error| Error::io("make the folder for the copies", &folder, &error);
        fs::create_dir_all(&folder).map_err(failed)?;
        let lock = File::create(folder.join(LOCK)).map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => fs::create_dir_all(folder.join(RECORDS)).map_err(failed)?,
            Err(TryLockError::WouldBlock) => {
                return Err(conflict(
                    "another fourney is running here and holds the lock",
                ));
            }
            Err(TryLockError::Error(error)) => return Err(failed(error)),
        }
        // A run that was killed left these. What cannot be removed is harmless.
        for item in fs::read_dir(&folder).map_err(failed)?.flatten() {
            if item.file_name().to_string_lossy().starts_with(UNPACKING) {
                let _ = os::remove_folder(&item.path());
            }
        }
        Ok(Self {
            run: run.into(),
            folder: os::real_path(&folder).map_err(failed)?,
            is_under_way: Run::under_way(run).is_some(),
            _lock: lock,
        })
    }

    /// Where an entry can be unpacked before it replaces its copy.
    pub(super) fn scratch(&self) -> Result<TempDir> {
        TempDir::with_prefix_in(UNPACKING, &self.folder)
            .map_err(|error| Error::io("make a folder", &self.folder, &error))
    }

    /// The record of an entry in a run that has games, unless it or the copy has been lost.
    pub(super) fn record(&self, stem: &str) -> Option<Record> {
        let is_kept = self.is_under_way && self.folder.join(stem).is_dir();
        let json = fs::read(self.record_path(stem)).ok().filter(|_| is_kept)?;
        serde_json::from_slice(&json).ok()
    }

    /// Puts `fresh` in the place of an entry's copy, which then has no record.
    pub(super) fn replace(&self, stem: &str, fresh: &Path) -> Result<()> {
        let dir = self.folder.join(stem);
        // What is not there need not be removed, and what stays makes the renaming fail.
        let _ = fs::remove_file(self.record_path(stem));
        let _ = os::remove_folder(&dir);
        os::rename(fresh, &dir).map_err(|error| Error::io("replace the copy", &dir, &error))
    }

    pub(super) fn keep(&self, stem: &str, record: &Record) -> Result<()> {
        write_atomically(&self.record_path(stem), |out| {
            serde_json::to_writer_pretty(out, record).map_err(std::io::Error::from)
        })
    }

    fn record_path(&self, stem: &str) -> PathBuf {
        self.folder.join(RECORDS).join(format!("{stem}.json"))
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        if !self.run.join(MANIFEST).exists() {
            // What cannot be removed is harmless, and a folder with other files stays.
            let _ = (os::remove_folder(&self.folder), fs::remove_dir(&self.run));
        }
    }
}
