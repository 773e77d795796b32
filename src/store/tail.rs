//! Reading a run's folder as it grows, each line once. Nothing here writes or keeps a lock.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::folder::{JOURNAL, MANIFEST, Run};
use super::journal::Cursor;
use super::rounds;
use crate::append_log::Reader;
use crate::error::Result;
use crate::model::{GameRecord, Manifest};

/// So many bytes before the bookmark have to stay the same. They hold a game's times, which no
/// other playing of it repeats.
const CHECKED_BYTES: u64 = 1024;

/// What tells one version of a file from the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp(Option<(u64, SystemTime)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let file = fs::metadata(path).ok();
        Self(file.and_then(|file| Some((file.len(), file.modified().ok()?))))
    }
}

/// What has happened to a run since the last look, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FolderChange {
    None,
    Grown,
    /// What was read before no longer holds.
    Replaced,
}

pub struct Tail {
    pub run: Run,
    manifest: Stamp,
    rounds: Option<Reader>,
    bookmark: Cursor,
    last_bytes: Vec<u8>,
}

impl Tail {
    /// Its rounds come with the first [`Self::look`].
    pub fn open(dir: &Path) -> Result<Self> {
        let manifest = Stamp::of(&dir.join(MANIFEST));
        let mut run = Run::open(dir)?;
        run.manifest.rounds = Arc::default();
        Ok(Self {
            bookmark: Cursor::open(&run.journal()?, &run.manifest.plan, 1)?,
            run,
            manifest,
            rounds: None,
            last_bytes: Vec::new(),
        })
    }

    /// Brings the manifest and the rounds up to date.
    pub fn look(&mut self) -> Result<FolderChange> {
        let mut change = self.look_at_manifest()?;
        let Run { dir, manifest } = &mut self.run;
        let length = rounds::length(dir);
        if change == FolderChange::Replaced {
            return Ok(change);
        }
        if manifest.plan.schedule.is_adaptive() && length != manifest.rounds.bytes {
            if (self.rounds.as_ref()).is_some_and(|reader| length < reader.sound_length()) {
                return Ok(FolderChange::Replaced);
            }
            rounds::read_on(dir, Arc::make_mut(&mut manifest.rounds), &mut self.rounds)?;
            // Again, since such a round may name an engine that was added a moment ago.
            change = self.look_at_manifest()?.max(FolderChange::Grown);
        }
        if change == FolderChange::Replaced || self.bytes_before_bookmark() != self.last_bytes {
            return Ok(FolderChange::Replaced);
        }
        let Run { dir, manifest } = &self.run;
        // Nothing else may use rounds that have not passed this, so it is never skipped.
        rounds::check(&manifest.rounds, &manifest.plan, dir)?;
        Ok(change)
    }

    fn look_at_manifest(&mut self) -> Result<FolderChange> {
        let stamp = Stamp::of(&self.run.dir.join(MANIFEST));
        if stamp == self.manifest {
            return Ok(FolderChange::None);
        }
        let (now, known) = (Run::open(&self.run.dir)?.manifest, &mut self.run.manifest);
        let is_same = |a: &Manifest, b: &Manifest| {
            (&a.plan, &a.started, a.shard) == (&b.plan, &b.started, b.shard)
        };
        if !is_same(&now, known) {
            return Ok(FolderChange::Replaced);
        }
        (known.hosts, self.manifest) = (now.hosts, stamp);
        Ok(FolderChange::Grown)
    }

    /// Hands on the games that have come since the last call. After an error, the next call starts
    /// at the line that caused it.
    pub fn read(&mut self, mut each: impl FnMut(GameRecord)) -> Result<()> {
        let length = fs::metadata(self.run.journal()?).map_or(0, |file| file.len());
        if length == self.bookmark.reader.sound_length() {
            return Ok(());
        }
        self.bookmark.reader.reopen()?;
        let next = || self.bookmark.next(&self.run.dir, &self.run.manifest);
        let read = std::iter::from_fn(next).try_for_each(|record| record.map(&mut each));
        self.last_bytes = self.bytes_before_bookmark();
        read
    }

    /// Fewer, or none, if the journal no longer has them.
    fn bytes_before_bookmark(&self) -> Vec<u8> {
        let (end, mut bytes) = (self.bookmark.reader.sound_length(), Vec::new());
        let start = end.saturating_sub(CHECKED_BYTES);
        let _ = File::open(self.run.dir.join(JOURNAL)).and_then(|mut file| {
            file.seek(SeekFrom::Start(start))?;
            file.take(end - start).read_to_end(&mut bytes)
        });
        bytes
    }
}
