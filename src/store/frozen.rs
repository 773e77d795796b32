//! A league's copies of its engines' files. Each is kept once, under the SHA-256 of its contents.
//!
//! Engines play from working copies, so nothing that they write reaches these.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::wait_for_lock;
use crate::error::{Error, ErrorKind, Result};
use crate::os;
use crate::util::digest;
use crate::util::file::read_file;

pub const FROZEN: &str = "files";
/// From this size a working copy links to the file, which is made read-only.
const LARGE: u64 = 1 << 18;

/// An engine's files, by their paths in its working copy.
pub type Listing = BTreeMap<PathBuf, FrozenFile>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrozenFile {
    pub sha256: String,
    pub bytes: u64,
    pub executable: bool,
}

pub struct Frozen(PathBuf);

impl Frozen {
    pub fn of(league: &Path) -> Self {
        Self(league.join(FROZEN))
    }

    pub fn listing(&self, sha256: &str) -> Result<Listing> {
        let path = self.0.join(sha256);
        let listing: Option<Listing> = is_intact(&path, sha256)
            .then(|| {
                serde_json::from_str(&read_file("the list of files", &path, 256 << 20).ok()?).ok()
            })
            .flatten();
        listing
            .filter(|listing| listing.keys().all(|path| stays_inside(path)))
            .ok_or_else(|| damaged(&path))
    }

    /// Makes a working copy in `root`, and returns its folder `dir`, from the file system's root.
    pub fn lay_out(&self, listing: &str, root: &Path, dir: &Path) -> Result<PathBuf> {
        if !stays_inside(dir) {
            return Err(damaged(dir));
        }
        for (name, file) in self.listing(listing)? {
            let (from, to) = (self.path(&file), root.join(name));
            if !self.has(&file) {
                return Err(damaged(&from));
            }
            let copied = fs::create_dir_all(to.parent().unwrap_or(root)).and_then(|()| {
                // Windows may refuse to remove a link to code that another copy is running.
                let is_code = ["exe", "dll", "pyd"]
                    .iter()
                    .any(|it| to.extension() == Some(it.as_ref()));
                let is_linked =
                    file.bytes >= LARGE && !is_code && fs::hard_link(&from, &to).is_ok();
                if is_linked {
                    Ok(0)
                } else {
                    fs::copy(&from, &to)
                }
            });
            copied.map_err(|error| Error::io("make a working copy", &to, &error))?;
        }
        let dir = root.join(dir);
        let made = fs::create_dir_all(&dir).and_then(|()| os::real_path(&dir));
        made.map_err(|error| Error::io("make a working copy", &dir, &error))
    }

    fn has(&self, file: &FrozenFile) -> bool {
        let path = self.path(file);
        // Hashing every checkpoint would take minutes. Those in a command are hashed as they start.
        path.metadata().is_ok_and(|it| it.len() == file.bytes)
            && (file.bytes >= LARGE || is_intact(&path, &file.sha256))
    }

    fn path(&self, file: &FrozenFile) -> PathBuf {
        // Links share their permissions.
        self.0
            .join(&file.sha256)
            .with_extension(if file.executable { "x" } else { "" })
    }
}

/// The only one that adds files, while it lives. What it added is removed again unless it is kept.
pub struct Freezer {
    pub frozen: Frozen,
    added: Vec<PathBuf>,
    _lock: File,
}

impl Freezer {
    /// Waits for any other.
    pub fn open(league: &Path) -> Result<Self> {
        let frozen = Frozen::of(league);
        fs::create_dir_all(&frozen.0)
            .map_err(|error| Error::io("make the league's folder", league, &error))?;
        Ok(Self {
            _lock: wait_for_lock(&frozen.0.join("lock"))?,
            frozen,
            added: Vec::new(),
        })
    }

    /// A place for one working copy, which is emptied each time.
    pub fn trial_folder(&self) -> PathBuf {
        let folder = self.frozen.0.join("trial");
        // If it cannot be, making the copy says so.
        let _ = os::remove_folder(&folder);
        folder
    }

    pub fn add(&mut self, source: &Path) -> Result<FrozenFile> {
        self.copy(source)
            .map_err(|error| Error::io("copy the engine's file", source, &error))
    }

    /// Returns the SHA-256 that the list is kept under.
    pub fn add_listing(&mut self, listing: &Listing) -> Result<String> {
        let path = self.frozen.0.join("listing");
        let text = serde_json::to_string_pretty(listing).map_err(io::Error::from);
        let added = text
            .and_then(|text| fs::write(&path, text))
            .and_then(|()| self.take_in(&path, false));
        added
            .map(|file| file.sha256)
            .map_err(|error| Error::io("write the list of files", &path, &error))
    }

    pub fn keep(mut self) {
        self.added.clear();
    }

    fn copy(&mut self, source: &Path) -> io::Result<FrozenFile> {
        let executable = os::is_executable(&source.metadata()?);
        let known = describe(source, executable)?;
        if self.frozen.has(&known) {
            return Ok(known);
        }
        // The copy is what counts, as the source may still be growing.
        let partial = self.frozen.0.join("partial");
        let _ = fs::remove_file(&partial);
        fs::copy(source, &partial)?;
        self.take_in(&partial, executable)
    }

    fn take_in(&mut self, written: &Path, executable: bool) -> io::Result<FrozenFile> {
        let file = describe(written, executable)?;
        let path = self.frozen.path(&file);
        if self.frozen.has(&file) {
            return fs::remove_file(written).map(|()| file);
        }
        os::sync_file(written)?;
        if file.bytes >= LARGE {
            let mut permissions = written.metadata()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(written, permissions)?;
        }
        // A damaged file that this mends belongs to other engines too.
        let is_new = !path.exists();
        os::rename(written, &path)?;
        self.added.extend(is_new.then_some(path));
        Ok(file)
    }
}

impl Drop for Freezer {
    fn drop(&mut self) {
        self.trial_folder();
        // A file that stays costs only its space.
        for path in self.added.iter().chain([&self.frozen.0.join("partial")]) {
            let _ = fs::remove_file(path);
        }
    }
}

fn describe(path: &Path, executable: bool) -> io::Result<FrozenFile> {
    Ok(FrozenFile {
        sha256: digest::of_contents(path)?,
        bytes: path.metadata()?.len(),
        executable,
    })
}

fn is_intact(path: &Path, sha256: &str) -> bool {
    digest::of_file(path).is_ok_and(|found| found == sha256)
}

fn stays_inside(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_)))
}

fn damaged(path: &Path) -> Error {
    Error::new("a frozen file is missing or damaged")
        .in_file(path)
        .remedy("restore the league from a copy, or retire that engine")
        .of_kind(ErrorKind::Damaged)
}
