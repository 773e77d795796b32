//! What one engine has done with files, and whether that leaves it the same program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::kinds;
use super::paths::files_flag;
use super::places::{Belonging, Places};
use crate::error::{Error, Result};
use crate::model::FileSet;
use crate::os::{self, Access};
use crate::util::digest;

/// The most unread outputs that are recorded, since an engine may write a new log for each game.
const MOST_OUTPUTS: usize = 200;

/// All paths are tidy.
pub struct Usage {
    pub places: Places,
    pub record: FileSet,
    /// Whether `record` has changed since it was last stored.
    pub is_updated: bool,
    /// The files that have to stay as they are.
    pub inputs: BTreeMap<PathBuf, Input>,
    pub outputs: BTreeSet<PathBuf>,
    /// Every file that it has read or run.
    pub read: BTreeMap<PathBuf, Belonging>,
    /// The folders of its own that it has opened or asked about.
    pub visited: BTreeSet<PathBuf>,
    /// The folders in which it has looked for something that was not there.
    pub searched: BTreeSet<PathBuf>,
    /// A file that is newer than this was not there when the engine played its first game.
    pub since: SystemTime,
    /// Until the first start is over: the contents of the files that it had when the run began.
    pub stored_contents: Option<BTreeSet<String>>,
    pub has_started: bool,
}

pub struct Input {
    pub name: String,
    pub hash: String,
    pub on_change: OnChange,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnChange {
    /// It is code or weights that the settings name, which not even the engine may change.
    Refuse,
    /// It becomes an output if the engine is seen to write it.
    RefuseOthers,
    /// It becomes an output, because a write by the engine might not have been seen.
    Accept,
}

impl Usage {
    pub fn new(places: Places, record: FileSet, since: SystemTime) -> Self {
        Self {
            outputs: record
                .outputs
                .iter()
                .map(|name| places.tidy(&places.dir().join(name)))
                .collect(),
            places,
            record,
            is_updated: false,
            inputs: BTreeMap::new(),
            read: BTreeMap::new(),
            visited: BTreeSet::new(),
            searched: BTreeSet::new(),
            since,
            stored_contents: None,
            has_started: false,
        }
    }

    /// The files that it has read and that a copy of it needs.
    pub fn own_files(&self) -> impl Iterator<Item = &PathBuf> {
        let own = self
            .read
            .iter()
            .filter(|(_, belonging)| **belonging == Belonging::Own);
        own.map(|(path, _)| path)
    }

    pub fn is_output(&self, path: &Path) -> bool {
        // A library may fill a folder and then give it its name.
        path.ancestors().any(|path| self.outputs.contains(path))
    }

    /// Notes that the file is not compared from now on, unless the settings name it as an input.
    pub fn add_output(&mut self, path: &Path) {
        if self
            .inputs
            .get(path)
            .is_some_and(|input| input.on_change == OnChange::Refuse)
        {
            return;
        }
        let input = self.inputs.remove(path);
        let is_wanted = self.read.contains_key(path) || self.record.outputs.len() < MOST_OUTPUTS;
        if input.is_some() || is_wanted && path.exists() {
            let name = input.map_or_else(|| self.places.name(path), |input| input.name);
            self.record.hashes.remove(&name);
            self.record.late.remove(&name);
            self.is_updated |= self.record.outputs.insert(name);
        }
        self.outputs.insert(path.to_owned());
    }

    /// Notes that the file at `path` has to keep its `hash`.
    pub fn insert_input(&mut self, path: PathBuf, name: String, hash: String, on_change: OnChange) {
        let input = Input {
            name,
            hash,
            on_change,
        };
        self.inputs.insert(path, input);
    }

    /// Notes that the engine has read a file that is no output. `is_fixed` says that the file is in
    /// a copy, which nobody else changes.
    pub fn add_input(
        &mut self,
        path: &Path,
        name: String,
        access: Access,
        is_fixed: bool,
    ) -> Result<()> {
        let is_own = self.read.get(path) == Some(&Belonging::Own);
        let may_be_output =
            access == Access::Update || !self.record.watched && !kinds::is_input(path);
        if !self.inputs.contains_key(path) {
            let modified = path.metadata().and_then(|file| file.modified());
            // A time in the future comes from another machine's clock.
            let is_new = modified.is_ok_and(|time| (self.since..SystemTime::now()).contains(&time));
            if is_new && may_be_output {
                self.add_output(path);
                return Ok(());
            } else if is_new && is_own && !is_fixed {
                return Err(changed(&name));
            }
            // The engine could not read it either.
            let Ok(hash) = digest::of_large_file(path) else {
                return Ok(());
            };
            let is_always_read = is_own && !self.has_started && !may_be_output;
            let hashes = if is_always_read {
                &mut self.record.hashes
            } else {
                &mut self.record.late
            };
            hashes.insert(name.clone(), hash.clone());
            self.insert_input(path.to_owned(), name, hash, OnChange::RefuseOthers);
            self.is_updated = true;
        }
        let input = self.inputs.get_mut(path).expect("it has just been added");
        if may_be_output && input.on_change == OnChange::RefuseOthers {
            input.on_change = OnChange::Accept;
        }
        let is_unknown = |contents: &BTreeSet<String>| !contents.contains(&input.hash);
        if is_own
            && !is_fixed
            && !may_be_output
            && self.stored_contents.as_ref().is_some_and(is_unknown)
        {
            return Err(changed(&input.name));
        }
        self.verify(path)
    }

    /// Fails if the input at `path` is no longer as it is on record.
    pub fn verify(&mut self, path: &Path) -> Result<()> {
        let Some(input) = self.inputs.get(path) else {
            return Ok(());
        };
        let is_same = |hash: std::io::Result<String>| hash.is_ok_and(|hash| hash == input.hash);
        // A large file that the settings name is on record with its full hash.
        if is_same(digest::of_large_file(path)) || is_same(digest::of_file(path)) {
            return Ok(());
        }
        if input.on_change != OnChange::Accept && !os::is_own_output(path) {
            return Err(changed(&input.name));
        }
        self.add_output(path);
        Ok(())
    }
}

fn changed(name: &str) -> Error {
    Error::new(format!(
        "the file `{name}` has changed since its first game, so it would be another program"
    ))
    .remedy(format!(
        "put the file back, or start anew; if the file does not change how it plays, add {}",
        files_flag(&format!("!{name}"))
    ))
}
