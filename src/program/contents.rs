//! Which files a league copies of an engine: its program, what its settings name, and as much of
//! what lies beside it as is small, since no reading of the code finds every file of data.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf, is_separator};

use super::git::is_in_package;
use crate::config::Match;
use crate::engine::program::{self, ProgramFile, Role};
use crate::error::{Error, Result};
use crate::model::EngineSpec;
use crate::store::{FROZEN, MANIFEST};
use crate::util::text::thousands;

/// For each file or folder beside the program, and for all of them.
const ONE_NEIGHBOUR: Size = Size {
    files: 500,
    bytes: 20_000_000,
};
const ALL_NEIGHBOURS: Size = Size {
    files: 2_000,
    bytes: 50_000_000,
};
/// For a folder that the command names.
const NAMED_FOLDER: Size = Size {
    files: 10_000,
    bytes: 1_000_000_000,
};
/// What marks the folder of a virtual environment.
const ENVIRONMENTS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

#[derive(Clone, Copy, Default)]
struct Size {
    files: usize,
    bytes: u64,
}

/// All paths are absolute, and without `..`.
pub struct Contents {
    pub files: BTreeSet<PathBuf>,
    /// The Python modules among them.
    pub python: Vec<PathBuf>,
    /// The folder of its script or executable.
    pub home: PathBuf,
    pub executable: Executable,
    pub left_out: Vec<PathBuf>,
}

pub enum Executable {
    Bundled,
    Copied(PathBuf),
    /// An interpreter or a tool of the system, which works only where it is installed.
    Installed(PathBuf),
}

/// Where the engines of one `add` come from and go to.
pub struct Surroundings<'a> {
    pub league: PathBuf,
    /// What `each` gave them, by their names.
    pub matches: &'a BTreeMap<String, Match>,
}

pub fn of(spec: &EngineSpec, around: &Surroundings) -> Result<Contents> {
    if spec.entry.is_some() {
        return of_submission(plain(&spec.dir));
    }
    let (dir, found) = (&plain(&spec.dir), program::program_files(spec)?);
    let (started, mut files): (Vec<_>, Vec<_>) = found
        .files
        .into_iter()
        .partition(|file| file.role == Role::Executable);
    files
        .iter_mut()
        .for_each(|file| file.path = plain(&file.path));
    let executable = match started.first() {
        None => Executable::Bundled,
        Some(file) if is_installed(file, &files) => Executable::Installed(file.path.clone()),
        Some(file) => Executable::Copied(plain(&file.path)),
    };
    let own = match &executable {
        Executable::Copied(path) => Some(path),
        _ => None,
    };
    let mut arguments = files
        .iter()
        .filter(|file| file.role == Role::Argument)
        .map(|file| &file.path);
    // A program from the PATH lies among strangers.
    let main = own
        .filter(|_| started[0].name.contains(is_separator))
        .or(arguments.next());
    let mut contents = Contents {
        files: files
            .iter()
            .map(|file| &file.path)
            .chain(own)
            .cloned()
            .collect(),
        python: files
            .iter()
            .filter(|file| file.path.extension().is_some_and(|it| it == "py"))
            .map(|file| file.path.clone())
            .collect(),
        home: main
            .and_then(|file| file.parent())
            .unwrap_or(dir)
            .to_owned(),
        left_out: Vec::new(),
        executable: Executable::Bundled,
    };
    let matched = around.matches.get(&spec.name);
    let is_chosen = matched.map_or(!spec.files.is_empty(), |it| it.has_own_files);
    if spec.builtin().is_none() && !is_chosen {
        // The other checkpoints of a series are other engines, also those that were not matched.
        let place = |found: &Match| plain(&found.absolute());
        let (own, all): (_, BTreeSet<_>) = (
            matched.map(place),
            around.matches.values().map(place).collect(),
        );
        let is_rival = |path: &Path| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            let is_alike = |own: &PathBuf| {
                (own.parent(), own.extension()) == (path.parent(), path.extension())
                    && name.iter().any(u8::is_ascii_digit)
            };
            own.as_deref() != Some(path) && (all.contains(path) || own.iter().any(is_alike))
        };
        let is_unwanted = |path: &Path| path == around.league || is_clutter(path) || is_rival(path);
        contents.add_named_folders(spec, dir, &is_unwanted)?;
        contents.add_neighbours(dir, &is_unwanted);
    }
    Ok(Contents {
        executable,
        ..contents
    })
}

/// All of its built copy, and nothing that its author's command or code may name elsewhere.
fn of_submission(home: PathBuf) -> Result<Contents> {
    let (files, _) = gather(&home, NAMED_FOLDER, &|_| false).ok_or_else(|| {
        let most = thousands(NAMED_FOLDER.files as u64);
        Error::new(format!("once built, it has over 1 GB or {most} files"))
            .remedy("let its build remove what the bot does not need")
    })?;
    Ok(Contents {
        files: files.into_iter().collect(),
        python: Vec::new(),
        executable: Executable::Copied(home.clone()),
        home,
        left_out: Vec::new(),
    })
}

impl Contents {
    fn add_named_folders(
        &mut self,
        spec: &EngineSpec,
        dir: &Path,
        is_unwanted: &dyn Fn(&Path) -> bool,
    ) -> Result<()> {
        let values = spec.command[1..]
            .iter()
            .chain(spec.options.iter().map(|(_, value)| value));
        let values = values.map(|word| word.split_once('=').map_or(&word[..], |(_, value)| value));
        let folders = values.map(|value| (value, plain(&dir.join(value))));
        let folders = folders.filter(|(value, path)| path.is_dir() && !spec.is_log(value));
        // What `--copy` brought to a checkout was asked for too.
        let copies = spec.git.iter().flat_map(|git| git.copies.keys());
        let copies = copies.filter_map(|path| Some((&path[..], checkout(spec)?.join(path))));
        for (value, folder) in folders.chain(copies) {
            if !dir.starts_with(&folder) {
                let (files, _) = gather(&folder, NAMED_FOLDER, is_unwanted).ok_or_else(|| {
                    Error::new(format!(
                        "`{value}` has over 1 GB or {} files",
                        thousands(NAMED_FOLDER.files as u64)
                    ))
                    .remedy(format!(
                        "say what to copy, as in --set '*.files={value}/*.bin'"
                    ))
                })?;
                self.files.extend(files);
            }
        }
        Ok(())
    }

    fn add_neighbours(&mut self, dir: &Path, is_unwanted: &dyn Fn(&Path) -> bool) {
        // What lies beside a compiler's product is the compiler's.
        let is_built = self
            .home
            .ancestors()
            .take_while(|&folder| folder != dir)
            .any(is_clutter);
        let mut neighbours = if is_built {
            Vec::new()
        } else {
            entries(&self.home)
        };
        if self.home != dir {
            neighbours.extend(entries(dir).into_iter().filter(|path| path.is_file()));
        }
        let mut measured = Vec::new();
        for path in neighbours.into_iter().filter(|path| !is_unwanted(path)) {
            match gather(&path, ONE_NEIGHBOUR, &|path| {
                is_unwanted(path) || self.files.contains(path)
            }) {
                Some((files, size)) => measured.push((size, files, path)),
                None => self.left_out.push(path),
            }
        }
        measured.sort_by_key(|(size, ..)| size.bytes);
        let mut taken = Size::default();
        for (size, files, path) in measured {
            match taken.plus(size).within(ALL_NEIGHBOURS) {
                Some(sum) => taken = sum,
                None => {
                    self.left_out.push(path);
                    continue;
                }
            }
            self.files.extend(files);
        }
    }
}

impl Size {
    fn plus(self, other: Self) -> Self {
        Self {
            files: self.files + other.files,
            bytes: self.bytes + other.bytes,
        }
    }

    fn within(self, limit: Self) -> Option<Self> {
        (self.files <= limit.files && self.bytes <= limit.bytes).then_some(self)
    }
}

/// The files in or at `path`, unless they pass `limit`. Folders count, so a loop of links ends too.
fn gather(
    path: &Path,
    limit: Size,
    is_unwanted: &dyn Fn(&Path) -> bool,
) -> Option<(Vec<PathBuf>, Size)> {
    let (mut files, mut size, mut waiting) = (Vec::new(), Size::default(), vec![path.to_owned()]);
    while let Some(path) = waiting.pop() {
        let Some(metadata) = path.metadata().ok().filter(|_| !is_unwanted(&path)) else {
            continue;
        };
        let bytes = if metadata.is_file() {
            metadata.len()
        } else {
            0
        };
        size = size.plus(Size { files: 1, bytes }).within(limit)?;
        if metadata.is_dir() {
            waiting.extend(entries(&path));
        } else if metadata.is_file() && fs::File::open(&path).is_ok() {
            files.push(path);
        }
    }
    Some((files, size))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.to_str().is_some())
        .collect();
    paths.sort();
    paths
}

/// Hidden files, logs, caches, virtual environments, runs and leagues.
fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let marks = ["CACHEDIR.TAG", MANIFEST, &format!("{FROZEN}/lock")];
    let mut marks = marks.iter().chain(&ENVIRONMENTS);
    name.starts_with('.')
        || name.ends_with(".log")
        || name == "__pycache__"
        || crate::os::is_own_output(path)
        || path.is_dir() && marks.any(|mark| path.join(mark).exists())
}

/// The temporary folder of an engine from git.
pub fn checkout(spec: &EngineSpec) -> Option<PathBuf> {
    let depth = spec.git.as_ref()?.engine_dir.components().count();
    plain(&spec.dir).ancestors().nth(depth).map(Path::to_owned)
}

/// Whether `file` is the user's own work in `folder`, and no log or part of an installation.
pub fn is_own_work(file: &Path, folder: &Path) -> bool {
    let is_installation = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".")
            || ENVIRONMENTS.iter().any(|mark| path.join(mark).exists())
    };
    let mut below = file.ancestors().take_while(|&path| path != folder);
    folder.parent().is_some()
        && file.starts_with(folder)
        && !is_in_package(file)
        && !is_clutter(file)
        && !below.any(is_installation)
}

fn is_installed(executable: &ProgramFile, others: &[ProgramFile]) -> bool {
    let is_on_path = !executable.name.contains(is_separator);
    let is_systems = ["/usr/bin", "/bin"]
        .iter()
        .any(|folder| executable.path.starts_with(folder));
    program::is_interpreter(&executable.name)
        || is_systems
        || is_on_path && others.iter().any(|file| file.role == Role::Argument)
}

/// Without `.` and `..`, and with its links as they are: the copy has to have the same names.
pub fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}
