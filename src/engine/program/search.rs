//! The files found so far, within the limits of the search.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::kind::{Language, extension};
use crate::model::{EngineSpec, Modules};

/// Imports are near the top, and a submission may hold 100 MB of weights as text.
const READ_OF_A_FILE: u64 = 1 << 20;

/// Its paths are absolute, or relative to the engine's folder, as the command and the code have
/// them. They are then the same wherever the engine is put.
pub struct Search<'a> {
    spec: &'a EngineSpec,
    pub found: BTreeSet<PathBuf>,
    pub unread: VecDeque<(PathBuf, Option<Language>)>,
    /// Where Python looks for a module, in order.
    pub python_path: Vec<PathBuf>,
    /// The folders of Java's class path.
    pub class_path: Vec<PathBuf>,
    /// The shared libraries in each folder that has been looked at.
    libraries: HashMap<PathBuf, Vec<PathBuf>>,
    bytes: u64,
    pub is_complete: bool,
}

impl<'a> Search<'a> {
    pub fn new(spec: &'a EngineSpec) -> Self {
        Self {
            spec,
            found: BTreeSet::new(),
            unread: VecDeque::new(),
            python_path: Vec::new(),
            class_path: Vec::new(),
            libraries: HashMap::new(),
            bytes: 0,
            is_complete: true,
        }
    }

    pub fn locate(&self, path: &Path) -> PathBuf {
        self.spec.dir.join(path)
    }

    /// An environment variable as the engine gets it.
    pub fn variable(&self, name: &str) -> Option<String> {
        let own = self.spec.env.get(name).cloned();
        own.or_else(|| std::env::var(name).ok())
    }

    /// Takes in `path`, and says whether it is a file.
    pub fn add(&mut self, path: &Path) -> bool {
        self.add_as(path, Language::of_file(path))
    }

    pub fn add_as(&mut self, path: &Path, language: Option<Language>) -> bool {
        let Some(file) = self.locate(path).metadata().ok().filter(|it| it.is_file()) else {
            return false;
        };
        let path = self.tidy(path);
        if self.found.contains(&path) {
            return true;
        }
        // What the command names is hashed in any case.
        let is_named = |word: &String| self.tidy(Path::new(word)) == path;
        let size = match self.spec.command.iter().any(is_named) {
            true => 0,
            false => file.len(),
        };
        if self.found.len() >= Modules::MOST_FILES || self.bytes + size > Modules::MOST_BYTES {
            self.is_complete = false;
        } else if File::open(self.locate(&path)).is_ok() {
            self.bytes += size;
            self.found.insert(path.clone());
            self.unread.push_back((path, language));
        }
        true
    }

    /// Takes in the shared libraries and archives of `folder` whose file names are `wanted`, and
    /// says if there are any.
    pub fn add_libraries(&mut self, folder: &Path, wanted: impl Fn(&str) -> bool) -> bool {
        let place = self.locate(folder);
        let libraries = self.libraries.entry(folder.to_owned()).or_insert_with(|| {
            let entries = place.read_dir().into_iter().flatten().flatten();
            let mut names: Vec<_> = entries
                .map(|entry| PathBuf::from(entry.file_name()))
                .filter(|name| ["so", "pyd", "jar"].contains(&extension(name)))
                .collect();
            names.sort();
            names
        });
        let mut has_any = false;
        for name in libraries.clone() {
            has_any |= wanted(&name.to_string_lossy()) && self.add(&folder.join(name));
        }
        has_any
    }

    /// The start of a file. One that cannot be read names no other.
    pub fn read(&self, path: &Path) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = File::open(self.locate(path))
            .and_then(|file| file.take(READ_OF_A_FILE).read_to_end(&mut bytes));
        bytes
    }

    /// The folder of a script, which for a link is that of its target.
    pub fn folder_of(&self, script: &Path) -> PathBuf {
        let parent = |path: &Path| path.parent().unwrap_or(path).to_owned();
        match self.locate(script).read_link() {
            Ok(target) => self.tidy(&parent(&parent(script).join(target))),
            Err(_) => parent(script),
        }
    }

    /// Without `.`, and without those `..` that lead back the way they came.
    fn tidy(&self, path: &Path) -> PathBuf {
        let mut tidy = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir
                    if tidy.file_name().is_some() && !self.locate(&tidy).is_symlink() =>
                {
                    tidy.pop();
                }
                part => tidy.push(part),
            }
        }
        tidy
    }
}

/// The pieces of a line between quotes of any kind. Those outside the quotes come too, which spares
/// knowing each language's strings: they name no file.
pub fn quoted(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split(['"', '\'', '`']).skip(1);
    pieces.filter(|piece| (1..=255).contains(&piece.len()))
}
