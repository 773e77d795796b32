//! A run's folder, open for reading: its manifest, its journal and the logs of its forfeits.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::journal::Cursor;
use super::rounds;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{
    FORMAT_VERSION, GameRecord, MAX_ENGINES, MAX_GAMES, MAX_MEMBERS, Manifest, Schedule, Tune,
};
use crate::os;
use crate::util::file::read_file;

pub const MANIFEST: &str = "run.json";
pub const JOURNAL: &str = "games.jsonl";
pub(super) const FAULTS: &str = "faults";
pub(super) const BUILDS: &str = "builds";

/// Whether `path` is one of the files of a run that cannot be made again.
pub fn is_record(path: &Path) -> bool {
    is_run_file(path, &[MANIFEST, JOURNAL, rounds::ROUNDS])
}

/// Whether `path` lies in a run's folder, under one of `names`.
pub fn is_run_file(path: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| path.ends_with(name)) && path.with_file_name(MANIFEST).exists()
}

pub type Records<'a> = Box<dyn Iterator<Item = Result<GameRecord>> + 'a>;

/// A run's folder, open for reading. The run may still be going.
#[derive(Debug, Clone)]
pub struct Run {
    pub dir: PathBuf,
    pub manifest: Manifest,
}

impl Run {
    /// Opens a run by its folder, or by the manifest or journal in it.
    pub fn open(path: &Path) -> Result<Self> {
        let dir = match path.parent() {
            Some(dir) if path.ends_with(MANIFEST) || path.ends_with(JOURNAL) => {
                Path::new(".").join(dir).components().collect()
            }
            _ => path.to_owned(),
        };
        let file = dir.join(MANIFEST);
        if !file.exists() {
            let cause = if dir.exists() {
                "this is not a run's folder: it has no run.json"
            } else {
                "there is no such folder"
            };
            let remedy = match os::entries(&dir).filter(|path| path.join(MANIFEST).exists()).max() {
                Some(run) => format!("name a run in it, such as {}, or all of them as {}", run.display(), dir.join("*").display()),
                None => "name the folder that `fourney run` or `fourney gate` printed, such as one under results/".to_owned(),
            };
            return Err(Error::new(cause).in_file(&dir).remedy(remedy));
        }
        // First, since a round that is written later may name an engine that is added later.
        let rounds = rounds::read(&dir);
        let json = read_file("the run", &file, 256 << 20)?;
        let mut manifest = parse_manifest(&json).map_err(|error| error.in_file(&file))?;
        if manifest.plan.schedule.is_adaptive() {
            manifest.rounds = rounds?.into();
            rounds::check(&manifest.rounds, &manifest.plan, &dir)?;
        }
        Ok(Self { dir, manifest })
    }

    /// Whether `dir` is the folder of a run or a league, and not only one with a file of that name.
    pub fn is_in(dir: &Path) -> bool {
        let manifest = || read_file("the run", &dir.join(MANIFEST), 256 << 20);
        dir.join(JOURNAL).exists()
            && manifest().is_ok_and(|json| json.contains("\"fourney_version\""))
    }

    /// The run in `dir`, if it has games that a plan for that folder has to go on from.
    pub fn under_way(dir: &Path) -> Option<Self> {
        let has_games = fs::metadata(dir.join(JOURNAL)).is_ok_and(|file| file.len() > 0);
        has_games.then(|| Self::open(dir).ok()).flatten()
    }

    /// What to type to go on with this run.
    pub fn resume_command(&self) -> String {
        let is_league = self.manifest.plan.league().is_some();
        format!(
            "fourney {} {}",
            if is_league { "league play" } else { "resume" },
            os::quote(&self.dir.to_string_lossy())
        )
    }

    /// Streams the games that may be rated, in the order in which they ended. Of a tuning those are
    /// the games of its check, since in the others a name stands for changing values.
    pub fn games(&self) -> Result<Records<'_>> {
        self.games_from(self.manifest.first_rated_pair())
    }

    /// Streams the games of `first_pair` and later pairs.
    pub fn games_from(&self, first_pair: u64) -> Result<Records<'_>> {
        let mut cursor = Cursor::open(&self.journal()?, &self.manifest.plan, first_pair)?;
        let next = move || cursor.next(&self.dir, &self.manifest);
        Ok(Box::new(std::iter::from_fn(next)))
    }

    /// The journal is made before the manifest, so a run without one has lost it.
    pub(super) fn journal(&self) -> Result<PathBuf> {
        let path = self.dir.join(JOURNAL);
        if path.try_exists().is_ok_and(|exists| !exists) {
            return Err(Error::new(format!("the run's journal, {JOURNAL}, is missing, and with it the games"))
                .in_file(&self.dir)
                .remedy("restore it from a copy; `fourney report` can still read a games.csv\nto play every game again, make an empty file of that name")
                .of_kind(ErrorKind::Damaged));
        }
        Ok(path)
    }

    /// Does `work` with every writer locked out. `None` if the run has one now.
    pub fn if_idle<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let path = self.dir.join(JOURNAL);
        let journal =
            File::open(&path).map_err(|error| Error::io("read the journal", &path, &error))?;
        match lock_journal(&self.dir, || os::try_lock(&journal)) {
            Err(TryLockError::WouldBlock) => Ok(None),
            // A file system that refuses the lock is no reason to refuse the work.
            _ => work().map(Some),
        }
    }

    /// Whether the run in `dir` is being played. Asking shares its lock for an instant.
    pub fn has_writer(dir: &Path) -> bool {
        let shared = File::open(dir.join(JOURNAL)).map(|journal| journal.try_lock_shared());
        matches!(shared, Ok(Err(TryLockError::WouldBlock)))
    }

    /// The last exchange and the end of standard error of the engine that forfeited a game.
    pub fn fault_log(&self, game: u64) -> Option<String> {
        self.read_log(&self.fault_path(game))
    }

    /// What the build of an entry printed.
    pub fn build_log(&self, name: &str) -> Option<String> {
        self.read_log(&self.build_log_path(name))
    }

    /// Logs go into pages, so a link in a stranger's folder must not lead to a file of the user's.
    fn read_log(&self, path: &Path) -> Option<String> {
        let is_plain = !path.parent()?.is_symlink() && path.symlink_metadata().ok()?.is_file();
        is_plain.then(|| read_file("the log", path, 1 << 20).ok())?
    }

    pub(super) fn build_log_path(&self, name: &str) -> PathBuf {
        let stem = self.manifest.plan.file_stem(name);
        self.dir.join(BUILDS).join(format!("{stem}.log"))
    }

    pub(super) fn fault_path(&self, game: u64) -> PathBuf {
        self.dir.join(fault_file(game))
    }
}

/// Takes the journal's lock with `try_lock`. One who only asks [`Run::has_writer`] is waited for.
pub(super) fn lock_journal(
    dir: &Path,
    try_lock: impl Fn() -> Result<(), TryLockError>,
) -> Result<(), TryLockError> {
    for _ in 0..1000 {
        match try_lock() {
            Err(TryLockError::WouldBlock) if !Run::has_writer(dir) => {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            tried => return tried,
        }
    }
    Err(TryLockError::WouldBlock)
}

/// Where in a run's folder the log of a forfeit is.
pub fn fault_file(game: u64) -> String {
    format!("{FAULTS}/game-{game}.txt")
}

fn parse_manifest(json: &str) -> Result<Manifest> {
    #[derive(Deserialize)]
    struct Version {
        format_version: u32,
    }

    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(format!("the file is damaged: {cause}"))
            .remedy("restore it from a copy, or undo any edit to it")
            .of_kind(ErrorKind::Damaged)
    };
    let Version { format_version } = serde_json::from_str(json).map_err(|error| damaged(&error))?;
    if format_version > FORMAT_VERSION {
        return Err(Error::new(format!("the run has format version {format_version}, and this fourney reads up to {FORMAT_VERSION}")).remedy("upgrade fourney").of_kind(ErrorKind::Damaged));
    }
    let mut manifest: Manifest = serde_json::from_str(json).map_err(|error| damaged(&error))?;
    for engine in &mut manifest.plan.engines {
        engine.rules = manifest.plan.rules;
    }
    let plan = &manifest.plan;
    let is_league = plan.schedule == Schedule::League;
    let most_engines = if plan.gate().is_some() {
        2
    } else if is_league {
        MAX_MEMBERS
    } else {
        MAX_ENGINES
    };
    let least_engines = if is_league { 1 } else { 2 };
    let names: std::collections::HashSet<_> = plan.engines.iter().map(|it| &it.name).collect();
    if is_league && names.len() < plan.engines.len() {
        return Err(damaged(&"two engines have one name"));
    }
    let sound = (least_engines..=most_engines).contains(&plan.engines.len())
        && plan.engines.iter().all(|engine| {
            !engine.command.is_empty() && engine.threads > 0 && engine.member.is_some() == is_league
        })
        && plan.league().is_some() == is_league
        && plan.tune().is_some() == (plan.schedule == Schedule::Tune)
        && plan.tune().is_none_or(Tune::is_sound)
        && plan.book.size > 0
        && plan.match_pairs() <= MAX_GAMES / 2
        && plan.schedule.has_matches() == (plan.match_pairs() > 0)
        && (plan.schedule == Schedule::Panel) == (plan.contest.panel > 0)
        && plan.contest.panel < plan.engines.len()
        && (u64::from(!plan.schedule.is_adaptive())..=MAX_GAMES).contains(&plan.games())
        && (manifest.shard.is_none() || !plan.schedule.is_adaptive());
    if sound {
        Ok(manifest)
    } else {
        Err(damaged(&"no run has such a plan"))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_writer_waits_for_a_watcher_and_not_for_another_writer() {
        let dir = tempfile::tempdir().unwrap();
        let open = || File::create(dir.path().join(JOURNAL)).unwrap();
        let (watcher, writer, second, tries) = (open(), open(), open(), Cell::new(0));
        watcher.lock_shared().unwrap();
        let watcher = Cell::new(Some(watcher));
        assert!(!Run::has_writer(dir.path()));
        let locked = lock_journal(dir.path(), || {
            if tries.replace(tries.get() + 1) == 2 {
                drop(watcher.take());
            }
            os::try_lock(&writer)
        });
        assert!(locked.is_ok() && Run::has_writer(dir.path()));
        let refused = lock_journal(dir.path(), || {
            assert_ne!(tries.replace(0), 0, "one try is enough");
            os::try_lock(&second)
        });
        assert!(matches!(refused, Err(TryLockError::WouldBlock)));
    }
}
