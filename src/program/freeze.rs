//! Making an engine independent of the files that it was added from.

use std::env;
use std::mem::take;
use std::path::{Component, Path, PathBuf, is_separator};

use super::contents::{self, Contents, Executable, Surroundings, plain};
use super::git;
use super::origin::Origin;
use crate::engine::{self, Context, Session, program};
use crate::error::{Error, Result};
use crate::events::Event;
use crate::model::{Addition, EngineSpec, GitBuild, Member, Protocol};
use crate::store::{Freezer, Listing};

/// A copy of this size is announced before it begins.
const SLOW_COPY: u64 = 200_000_000;
const SEARCH_PATHS: [&str; 3] = ["PYTHONPATH", "NODE_PATH", "CLASSPATH"];

/// An engine that is ready to join a league.
pub struct Newcomer {
    /// As it is stored.
    pub spec: EngineSpec,
    pub listing: Listing,
    pub addition: Addition,
    /// The folder of a working copy, until the next engine is frozen.
    trial: PathBuf,
    origin: Origin,
}

/// Copies the engine's files into the league, and points its settings at the copy.
pub fn freeze(
    mut spec: EngineSpec,
    around: &Surroundings,
    freezer: &mut Freezer,
    context: &Context,
    on_event: &mut dyn FnMut(Event),
) -> Result<Newcomer> {
    // Without these, the variables would lead the copy back to the user's tree.
    let redirected = spec.git.as_mut().map(|git| take(&mut git.redirected));
    for (name, value) in redirected.into_iter().flatten() {
        spec.env.insert(name, value.to_string_lossy().into_owned());
    }
    let contents = contents::of(&spec, around)?;
    let origin = Origin::of(&spec, &contents, &around.league);
    let bytes = contents
        .files
        .iter()
        .filter_map(|file| file.metadata().ok())
        .map(|file| file.len())
        .sum();
    if bytes >= SLOW_COPY {
        on_event(Event::Freezing {
            engine: spec.name.clone(),
            bytes,
        });
    }
    let dir = plain(&spec.dir);
    let holds_all = |folder: &&Path| contents.files.iter().all(|file| file.starts_with(folder));
    // Files on two drives have no folder in common.
    let root = dir.ancestors().find(holds_all).unwrap_or(Path::new(""));
    let mut listing = Listing::new();
    for file in &contents.files {
        context.cancel.check()?;
        listing.insert(relative(file, root), freezer.add(file)?);
    }
    let member = Member {
        added: humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
        files: freezer.add_listing(&listing)?,
        retired: false,
        played_as: None,
    };
    if spec.entry.is_none() {
        redirect(&mut spec, &contents, &dir);
    }

    let inside = relative(&dir, root);
    spec.dir = freezer
        .frozen
        .lay_out(&member.files, &freezer.trial_folder(), &inside)?;
    // Its files say what it is, and the commit only where it came from.
    let git = spec.git.take().map(|git| GitBuild {
        observed: None,
        ..git
    });
    engine::identify(&mut spec, context)?;
    // An interpreter is upgraded with the system, and the ladder has to outlast that.
    spec.hashes.retain(|name, _| !program::is_interpreter(name));
    let shown = |paths: &mut dyn Iterator<Item = &PathBuf>| {
        paths
            .map(|path| path.strip_prefix(&dir).unwrap_or(path).to_owned())
            .collect()
    };
    let addition = Addition {
        name: spec.name.clone(),
        files: shown(&mut contents.files.iter()),
        bytes,
        left_out: shown(&mut contents.left_out.iter()),
        ..Addition::default()
    };
    let trial = std::mem::replace(&mut spec.dir, inside);
    (spec.git, spec.member) = (git, Some(member));
    Ok(Newcomer {
        spec,
        listing,
        addition,
        trial,
        origin,
    })
}

impl Newcomer {
    /// Starts the copy and has it move, and takes note of what it still loads from elsewhere.
    pub fn try_out(&mut self, context: &Context) -> Result<()> {
        let spec = EngineSpec {
            dir: self.trial.clone(),
            ..self.spec.clone()
        };
        // A sandbox hides the originals, and what a submission names is not ours to read.
        let is_watched = spec.builtin().is_none() && spec.entry.is_none() && !spec.sandbox;
        let probe = is_watched.then(|| git::probe(&spec, context));
        let probe = probe.transpose()?.filter(|probe| probe.failure.is_none());
        // A probe's few moves do not show that it keeps to other rules.
        if probe.is_none() || !spec.rules.is_standard() {
            let started = Session::start(spec.clone(), context);
            started
                .map_err(|error| crate::probe::name_site(self.explain(error), &spec, context))?;
        }
        if let Some(probe) = probe {
            self.origin.guard(&probe.files, &mut self.spec)?;
        }
        let modules = self.spec.modules.iter().flat_map(|it| it.hashes.keys());
        let outside = modules.filter(|name| Path::new(name).is_absolute());
        self.addition.not_frozen = outside.cloned().collect();
        Ok(())
    }

    fn explain(&self, error: Error) -> Error {
        match self.addition.files.is_empty() {
            true => error,
            false => error.then("if it lacks a file, name that with --set '*.files=PATTERN', since the league starts a copy"),
        }
    }
}

/// Rewrites the paths in `spec` so that they hold in a copy of `dir`.
fn redirect(spec: &mut EngineSpec, contents: &Contents, dir: &Path) {
    let is_copied = |path: &Path| {
        contents
            .files
            .range(path.to_owned()..)
            .next()
            .is_some_and(|file| file.starts_with(path))
    };
    // The folders above the engine's own, such as the home folder, are not meant.
    let is_meant = |path: &Path| {
        path.is_absolute()
            && is_copied(&plain(path))
            && (plain(path) == dir || !dir.starts_with(plain(path)))
    };
    let moved = |path: &Path| format!("./{}", relative(&plain(path), dir).display());
    for name in SEARCH_PATHS {
        let inherited = env::var(name)
            .ok()
            .filter(|list| env::split_paths(list).any(|path| is_copied(&plain(&dir.join(path)))));
        if let Some(list) = inherited {
            spec.env.entry(name.into()).or_insert(list);
        }
    }
    let options = spec.options.iter_mut().map(|(_, value)| value);
    for word in spec
        .command
        .iter_mut()
        .chain(&mut spec.files)
        .chain(spec.env.values_mut())
        .chain(options)
    {
        // The path may be the value of a flag, or one of a list.
        let start = word
            .find('=')
            .filter(|&at| !word[..at].contains(is_separator))
            .map_or(0, |at| at + 1);
        let paths: Vec<_> = env::split_paths(&word[start..]).collect();
        // A pattern is no file, but its folder has some.
        let is_pattern_of_ours =
            |path: &Path| path.to_string_lossy().contains('*') && path.ancestors().any(is_meant);
        let is_ours = |path: &PathBuf| is_meant(path) || is_pattern_of_ours(path);
        if paths.iter().any(is_ours) {
            let paths = paths.iter().map(|path| {
                if is_ours(path) {
                    moved(path).into()
                } else {
                    path.clone()
                }
            });
            if let Ok(list) = env::join_paths(paths) {
                word.replace_range(start.., &list.to_string_lossy());
            }
        }
    }
    find_packages_in_copy(spec, contents, dir);

    let word = match spec.protocol {
        Protocol::Kaggle => spec.python.as_mut(),
        _ => spec.command.first_mut(),
    };
    match (word, &contents.executable) {
        (Some(word), Executable::Copied(path)) if !word.contains(is_separator) => {
            *word = moved(path)
        }
        (Some(word), Executable::Installed(path)) if word.contains(is_separator) => {
            *word = plain(path).display().to_string()
        }
        _ => {}
    }
}

/// After `pip install -e .`, Python would find the bot's package in the user's own folder.
fn find_packages_in_copy(spec: &mut EngineSpec, contents: &Contents, dir: &Path) {
    let is_elsewhere = |file: &&PathBuf| file.starts_with(dir) && !file.starts_with(&contents.home);
    let folders = [
        contents
            .python
            .iter()
            .any(|file| file.starts_with(dir.join("src")))
            .then_some("src"),
        contents.python.iter().find(is_elsewhere).map(|_| "."),
    ];
    if folders.iter().any(Option::is_some) {
        let list = spec
            .env
            .get("PYTHONPATH")
            .cloned()
            .or_else(|| env::var("PYTHONPATH").ok());
        let listed = list.iter().flat_map(env::split_paths);
        if let Ok(list) =
            env::join_paths(listed.chain(folders.into_iter().flatten().map(PathBuf::from)))
        {
            spec.env
                .insert("PYTHONPATH".into(), list.to_string_lossy().into_owned());
        }
    }
}

/// The way from the folder `from` to `path`, written so that every system can follow it. In a copy
/// a drive is a folder like any other.
fn relative(path: &Path, from: &Path) -> PathBuf {
    let steps = |path: &Path| -> Vec<String> {
        let parts = path.components().filter(|it| *it != Component::RootDir);
        let step = |part: Component| {
            let name = part.as_os_str().to_string_lossy();
            match part {
                Component::Prefix(_) => name.to_uppercase().replace(['\\', '/', ':', '?'], "_"),
                _ => name.into_owned(),
            }
        };
        parts.map(step).collect()
    };
    let (path, from) = (steps(path), steps(from));
    let shared = path.iter().zip(&from).take_while(|(a, b)| a == b).count();
    let up = vec!["..".to_owned(); from.len() - shared];
    [&up, &path[shared..]].concat().join("/").into()
}
