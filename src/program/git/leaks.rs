//! Noticing, by what a side reads, that it runs other code than its commit's. Two sides would
//! then be one program, and the gate would pass on identical play.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;
use std::time::SystemTime;

use itertools::Itertools;

use super::build::Build;
use super::environment::search_folders;
use super::files::{are_equal, modified};
use super::repository::relative;
use super::tree::{self, Tree};
use crate::engine::Context;
use crate::error::{Error, Result};
use crate::model::{EngineSpec, FileGuard, Manifest, Observed};
use crate::os;
use crate::probe::{SampleSize, sample_moves};
use crate::program::kinds::{self, is_binary, is_compiled, is_in_package, is_script};
use crate::program::places::Belonging;
use crate::program::watch::{Target, Watch};

const RELATIVE: &str =
    "name the repository's files by relative paths, in the code, the build and the command";
const INSIDE: &str =
    "let --build write inside the folder that it runs in, and load the bot from there";

/// Unrelated files of up to this many bytes may be the same.
const ALIKE_BY_CHANCE: u64 = 200;

/// An engine that has been built and started.
pub struct BuiltCheckout<'a> {
    tree: &'a Tree,
    build: Build,
    watch: Arc<Watch>,
    started: SystemTime,
    /// What the engine and its children read or ran, without links.
    files: BTreeSet<PathBuf>,
    /// Those of them that are not installed software.
    own_files: BTreeSet<PathBuf>,
    /// Whether that is all that it needs to play.
    is_complete: bool,
    /// Whether its command is enough to tell which program it is, unlike `make run`.
    names_program: bool,
    search_folders: Vec<PathBuf>,
}

/// Refuses a link that takes every side to the user's version of a differing file.
pub fn check_links(tree: &Tree) -> Result<()> {
    for link in tree.sources.keys() {
        let at = tree.root.join(link);
        if at.is_symlink()
            && let Ok(target) = os::real_path(&at)
            && let Some(inside) = tree.users(&target)
            && tree
                .differing
                .iter()
                .any(|path| Path::new(path).starts_with(inside))
        {
            return Err(Error::new(format!(
                "the link `{link}` leads to {}, in your own tree, so every side would use that version",
                target.display()
            ))
            .remedy("make the link relative, and commit it to the base as well"));
        }
    }
    Ok(())
}

/// Refuses builds that take a differing file from the user's tree. Who opened it there is not
/// known, and an editor may have, so it has to happen during each of them.
pub fn check_builds(builds: &[Build]) -> Result<()> {
    let [first, _, ..] = builds else {
        return Ok(());
    };
    let in_all = |path: &&String| builds.iter().all(|build| build.strays.contains(*path));
    first.strays.iter().find(in_all).map_or(Ok(()), |path| {
        Err(Error::new(format!(
            "every build reads `{path}` in your own tree and not in its checkout, so the sides would be the same program"
        ))
        .remedy(RELATIVE))
    })
}

/// Code that was read in the user's tree during one build, which may have been an editor's doing.
pub fn stray_code(build: &Build) -> Option<String> {
    let is_code = |path: &&String| is_compiled(path) || is_script(path);
    build.strays.iter().find(is_code).cloned()
}

/// Refuses `side` for what it loaded. `sides` are all of them, in the order of their builds.
pub fn check(
    side: &BuiltCheckout,
    sides: &[BuiltCheckout],
    builds_ended: SystemTime,
) -> Result<()> {
    let is_other = |other: &&BuiltCheckout| other.tree.root != side.tree.root;
    let next = sides.iter().skip_while(is_other).nth(1);
    let unloaded = side.unloaded();
    // Comparing sizes first avoids comparing each of thousands of loaded files with each differing one.
    let versions = sides
        .iter()
        .flat_map(|side| unloaded.iter().map(|path| side.tree.root.join(path)));
    let sizes = versions
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .collect();
    for file in &side.files {
        let shown = file.display();
        if sides
            .iter()
            .filter(is_other)
            .any(|other| other.tree.own(file).is_some())
        {
            let cause = format!("it loads {shown}, from the other side's checkout");
            return Err(Error::new(cause).remedy(INSIDE));
        }
        if let Some(next) = next
            && side.tree.own(file).is_none()
            && let Some(written) = modified(file)
            // A wrapper may compile as it starts; any other file that changes then is a cache.
            && ((next.build.started..builds_ended).contains(&written)
                || (next.started..SystemTime::now()).contains(&written) && is_binary(file))
        {
            let cause = format!(
                "it loads {shown}, which is outside its checkout and which the other side overwrites"
            );
            return Err(Error::new(cause).remedy(INSIDE));
        }
        if let Some(path) = side.tree.users(file)
            && side.needs_own(path, file, &unloaded)
        {
            let cause =
                format!("it loads {shown} from your own tree, and not its commit's version");
            return Err(Error::new(cause).remedy(side.remedy(path)));
        }
        if let Some(path) = side.replaced_by(file, &unloaded, sides, &sizes) {
            let cause = format!("it loads {shown} in place of its commit's `{path}`");
            return Err(Error::new(cause).remedy(side.remedy(path)));
        }
    }
    // What came from `--copy` is the same on every side.
    let is_versioned = |path: &str| {
        side.tree.sources.contains_key(path) || side.has_built(&side.tree.root.join(path))
    };
    if (side.is_complete || side.names_program && !side.own_files.is_empty())
        && !side.loaded().any(is_versioned)
        && !side.loads_copy_of_source()
    {
        return Err(match side.loaded().next() {
            Some(path) => Error::new(format!("`{path}` comes from --copy, so both sides would be the same program"))
                .remedy("leave it out of --copy, and make it for each side with --build"),
            None => Error::new("it loads no file of its checkout, so every side would be the same program")
                .remedy("name the program or script by its path in the repository, and not an installed copy; a command of several words goes in quotes"),
        });
    }
    side.stale_product(&unloaded).map_or(Ok(()), |(product, source)| {
        let product = side.tree.own(product).map_or(product, Path::new).display();
        Err(Error::new(format!(
            "it runs {product}, which its build did not make, so the change to `{source}` would not be tested"
        ))
        .remedy(format!("have git ignore what is built, and {INSIDE}")))
    })
}

impl<'t> BuiltCheckout<'t> {
    /// Starts the engine and asks it for a few moves, to see which files it loads.
    pub fn start(
        tree: &'t Tree,
        build: Build,
        spec: &mut EngineSpec,
        stored: Option<&Manifest>,
        context: &Context,
    ) -> Result<Self> {
        let started = tree::moment();
        let watch = Watch::attach(spec, Target::Copy(tree.staged()?), stored, context)?;
        // An engine that cannot start is left to fail in the run, which explains it.
        let has_played = sample_moves(spec, SampleSize::Quick, context).is_ok();
        context.cancel.check()?;
        let read = watch.usage().read.clone();
        let real = |(path, _): (&PathBuf, _)| os::real_path(path).ok();
        let own = read.iter().filter(|(_, it)| **it != Belonging::Installed);
        Ok(Self {
            tree,
            build,
            started,
            files: read.iter().filter_map(real).collect(),
            own_files: own.filter_map(real).collect(),
            is_complete: has_played && watch.is_watched(),
            names_program: spec.command.len() == 1 || spec.command[0].contains(is_separator),
            search_folders: search_folders(&spec.env),
            watch,
        })
    }

    /// Records in `spec` what the build and the engine read, unless the watch has found a problem.
    pub fn record(&self, spec: &mut EngineSpec) -> Result<()> {
        self.watch.check()?;
        spec.modules = Some(self.watch.usage().record.clone());
        let is_own = |path: &&str| self.tree.sources.contains_key(*path) || !is_in_package(path);
        let loaded = self.loaded().filter(is_own).map(String::from);
        spec.git.as_mut().expect("it comes from git").observed = Some(Observed {
            differing: self.tree.differing.iter().cloned().collect(),
            built_from: self.build.read.clone().map(Vec::from_iter),
            loaded: self.is_complete.then(|| loaded.collect()),
        });
        Ok(())
    }

    fn loaded(&self) -> impl Iterator<Item = &str> {
        let own = self.files.iter().filter_map(|file| self.tree.own(file));
        own.filter(|path| !path.starts_with(".git/"))
    }

    /// The differing files that the engine did not load from its checkout.
    fn unloaded(&self) -> Vec<&str> {
        let paths = self.tree.differing.iter().map(String::as_str);
        paths
            .filter(|path| !self.files.contains(&self.tree.root.join(path)))
            .collect()
    }

    fn has_built(&self, file: &Path) -> bool {
        self.tree.own(file).is_some() && modified(file) >= Some(self.build.started)
    }

    /// Whether it loads the build's copy of one of its own sources. Such a copy may have kept the
    /// original's time, as it does with `cp -p` and on Windows, so [`Self::has_built`] misses it.
    fn loads_copy_of_source(&self) -> bool {
        let Tree {
            root, git, sources, ..
        } = self.tree;
        let is_brought = |file: &Path| git.copies.keys().any(|it| file.starts_with(root.join(it)));
        let size = |file: &Path| file.metadata().map_or(0, |it| it.len());
        let sources = sources.keys().map(|path| root.join(path));
        let by_size = sources.into_group_map_by(|source| size(source));
        self.loaded()
            .map(|path| root.join(path))
            .filter(|file| !is_brought(file) && size(file) > 0)
            .any(|file| {
                let mut candidates = by_size.get(&size(&file)).into_iter().flatten();
                candidates.any(|source| are_equal(source, &file))
            })
    }

    /// Whether the user's `file`, at `path` in the repository, may not be used. An ignored file
    /// with no counterpart may: it may be a virtual environment, or weights.
    fn needs_own(&self, path: &str, file: &Path, unloaded: &[&str]) -> bool {
        let own = self.tree.root.join(path);
        // A module that is the same on all sides may import one that is not, later in a game.
        let is_sibling = |other: &&str| Path::new(other).extension() == file.extension();
        self.tree.differing.contains(path)
            || own.is_file() && !are_equal(&own, file)
            || self.tree.sources.contains_key(path)
                && is_script(path)
                && unloaded.iter().any(is_sibling)
    }

    /// The differing file of which `file` is another version, installed or in another clone.
    fn replaced_by<'a>(
        &self,
        file: &Path,
        unloaded: &[&'a str],
        sides: &[BuiltCheckout],
        sizes: &HashSet<u64>,
    ) -> Option<&'a str> {
        let is_source = |path| self.tree.sources.contains_key(path);
        if self.has_built(file) || self.tree.own(file).is_some_and(is_source) {
            return None;
        }
        let size = file.metadata().ok()?.len();
        let is_version = |path: &&str| {
            let is_namesake = Path::new(path).file_name() == file.file_name();
            let is_imported_as = |folder: &Path| {
                let name = file.strip_prefix(folder).unwrap_or(file);
                let is_searched = self.search_folders.iter().any(|it| it == folder)
                    || kinds::PACKAGES.iter().any(|name| folder.ends_with(name));
                is_searched && Path::new(path).ends_with(name)
                    || name == Path::new(path) && folder.join(".git").exists()
            };
            let is_copy = || {
                size > if is_namesake { 0 } else { ALIKE_BY_CHANCE }
                    && sizes.contains(&size)
                    && sides
                        .iter()
                        .any(|side| are_equal(&side.tree.root.join(path), file))
            };
            (is_namesake && file.ancestors().skip(1).any(is_imported_as) || is_copy()) && {
                let own = self.tree.root.join(path);
                own.exists() && !are_equal(&own, file)
            }
        };
        unloaded.iter().copied().find(is_version)
    }

    /// A compiled file that all sides share, and a differing source that it seems to be made from.
    fn stale_product<'a>(&self, unloaded: &[&'a str]) -> Option<(&Path, &'a str)> {
        let files = || self.own_files.iter().filter(|file| !is_in_package(file));
        let is_code = |file: &Path| is_binary(file) || is_script(file);
        // Then a product has to share its name with a source to be suspect.
        let runs_own_code = files().any(|file| self.has_built(file) && is_code(file))
            || self.loaded().any(is_compiled);
        files()
            .filter(|file| !self.has_built(file))
            .find_map(|file| {
                let inside = self.tree.own(file).or(self.tree.users(file));
                let is_made_from = |source: &&&str| {
                    let is_namesake = kinds::stem(source) == kinds::stem(file);
                    match inside {
                        Some(path) if self.tree.differing.contains(path) => false,
                        // What a commit holds ready-made owes nothing to the user's edits.
                        Some(path)
                            if self.tree.edited.contains(**source)
                                && self.tree.own(file).is_some()
                                && self.tree.sources.contains_key(path) =>
                        {
                            false
                        }
                        Some(path) if kinds::is_bundle(path) => {
                            !runs_own_code && (is_compiled(source) || is_script(source))
                        }
                        _ if is_script(file) => {
                            is_namesake && source.ends_with("ts") && !source.ends_with(".d.ts")
                        }
                        _ => {
                            is_compiled(source)
                                && (is_namesake || !runs_own_code)
                                && is_binary(file)
                        }
                    }
                };
                Some((file.as_path(), *unloaded.iter().find(is_made_from)?))
            })
    }

    fn remedy(&self, path: &str) -> String {
        if !path.ends_with(".py") {
            return RELATIVE.into();
        }
        let is_package = |folder: &&Path| {
            folder.file_name().is_some() && self.tree.root.join(folder).join("__init__.py").exists()
        };
        let top = Path::new(path)
            .ancestors()
            .skip(1)
            .find(|folder| !is_package(folder));
        let folder = relative(top.unwrap_or(Path::new("")), &self.tree.git.engine_dir);
        let setting = format!("*.env.PYTHONPATH={}", folder.display());
        format!(
            "for a package that pip installed, put each side's own first with `--set {}`; or else {RELATIVE}",
            os::quote(&setting)
        )
    }
}
