//! The keys of a gate whose two sides come from git.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::setting::{Setting, absolute};
use crate::error::{Error, Result};
use crate::storage::JOURNAL;
use crate::storage::schema::{EngineSpec, GitBuild};
use crate::tournament::git::Repository;

#[derive(Debug, Default)]
pub struct GitKeys {
    base: Option<Setting>,
    candidate: Option<Setting>,
    build: Option<Setting>,
    copies: Vec<Setting>,
}

impl GitKeys {
    /// Takes the setting if it is one of ours, and says whether it was.
    pub fn accept(&mut self, setting: &Setting) -> bool {
        match setting.name().as_str() {
            "base-ref" => self.base = Some(setting.clone()),
            "candidate-ref" => self.candidate = Some(setting.clone()),
            "build" => self.build = Some(setting.clone()),
            "copy" => self.copies.extend_from_slice(setting.items()),
            _ => return false,
        }
        true
    }

    /// Whether the gate comes from git.
    pub fn are_given(&self) -> Result<bool> {
        let mut others = self.candidate.iter().chain(&self.build).chain(&self.copies);
        match (&self.base, others.next()) {
            (None, Some(other)) => Err(other
                .error(format!(
                    "`{}` belongs to a gate from git, and no base is named",
                    other.key
                ))
                .remedy("name one, as in `--base-ref main`")),
            (base, _) => Ok(base.is_some()),
        }
    }

    /// Says how each of `[candidate, base]` is made from the repository around `home`.
    pub fn attach(
        &self,
        engines: &mut [EngineSpec],
        home: &Path,
        junit: Option<&Path>,
    ) -> Result<()> {
        let repository = Repository::around(home)?;
        let (command, build_dir) = self.build(&repository)?;
        let copies = self
            .copies
            .iter()
            .map(|setting| Ok((copied(setting, &repository)?, String::new())));
        let copies: BTreeMap<_, _> = copies.collect::<Result<_>>()?;
        for (spec, reference) in engines.iter_mut().zip([&self.candidate, &self.base]) {
            let (commit, changes) = match reference {
                Some(setting) => (
                    setting.parse(|name| repository.commit(name))?,
                    BTreeMap::new(),
                ),
                None => (repository.commit("HEAD")?, uncommitted(&repository, junit)?),
            };
            let engine_dir =
                confine(spec, &repository).map_err(|error| error.of_engine(&spec.name))?;
            spec.git = Some(GitBuild {
                repository: repository.root().to_owned(),
                commit,
                changes,
                copies: copies.clone(),
                command: command.clone(),
                build_dir: build_dir.clone(),
                engine_dir,
            });
        }
        Ok(())
    }

    fn build(&self, repository: &Repository) -> Result<(Option<String>, PathBuf)> {
        let Some(setting) = &self.build else {
            return Ok(Default::default());
        };
        let command = setting.text()?.trim();
        let mut words = command.split(|c: char| c.is_whitespace() || "\"'=;&|<>()".contains(c));
        if let Some(path) =
            words.find(|word| word.starts_with('/') && repository.locate(Path::new(word)).is_some())
        {
            return Err(setting
                .error(format!(
                    "the build names {path}, so both sides would use your own tree"
                ))
                .remedy("write the path relative to the folder that the build runs in"));
        }
        let dir = repository
            .locate(&absolute(&setting.base)?)
            .ok_or_else(|| {
                setting
                    .error(format!(
                        "the build would run outside {}",
                        repository.root().display()
                    ))
                    .remedy("give it from a folder or a file in the repository")
            })?;
        Ok((
            Some(command.to_owned()).filter(|command| !command.is_empty()),
            dir,
        ))
    }
}

fn copied(setting: &Setting, repository: &Repository) -> Result<String> {
    let path = absolute(&setting.path()?)?;
    match repository.locate(&path) {
        Some(_) if !path.exists() => Err(setting
            .error(format!("there is no {}", path.display()))
            .remedy("check the path")),
        Some(inside) if inside.file_name().is_some() => Ok(inside.display().to_string()),
        _ => Err(setting
            .error(format!(
                "this is not a part of {}",
                repository.root().display()
            ))
            .remedy(
                "name a file or a folder in it; an engine reaches any other by its absolute path",
            )),
    }
}

/// The paths to take from the working tree. What gates write is left out, or no gate could be
/// repeated to resume it, and no two shards would agree.
fn uncommitted(repository: &Repository, junit: Option<&Path>) -> Result<BTreeMap<String, String>> {
    let identity = |file: io::Result<Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    let stream = |fd: BorrowedFd<'_>| {
        identity(
            fd.try_clone_to_owned()
                .and_then(|fd| File::from(fd).metadata()),
        )
    };
    let outputs = [
        stream(io::stdout().as_fd()),
        stream(io::stderr().as_fd()),
        junit.and_then(|path| identity(path.metadata())),
    ];
    let is_output = |path: &str| {
        let path = repository.root().join(path);
        let mut folders = path
            .ancestors()
            .take_while(|&folder| folder != repository.root());
        folders.any(|folder| folder.join(JOURNAL).exists())
            || identity(path.metadata()).is_some_and(|file| outputs.contains(&Some(file)))
    };
    let changes = repository.changes()?.into_iter();
    Ok(changes
        .filter(|change| change.is_tracked || !is_output(&change.path))
        .map(|change| (change.path, String::new()))
        .collect())
}

/// Rewrites an engine's paths to hold in any checkout, and returns its folder in the repository.
fn confine(spec: &mut EngineSpec, repository: &Repository) -> Result<PathBuf> {
    if spec.builtin().is_some() {
        return Err(Error::new("a bundled bot does not come from git")
            .remedy("name your own bot, or leave out --base-ref"));
    }
    let dir = repository.locate(&spec.dir).ok_or_else(|| {
        Error::new(format!(
            "its folder {} is outside the repository",
            spec.dir.display()
        ))
        .remedy("check its `dir`")
    })?;
    let to_root: PathBuf = dir.iter().map(|_| "..").collect();
    let rewrite = |path: &str| {
        let whole = spec.dir.join(path);
        match repository.locate(&whole) {
            Some(inside) if path.starts_with('/') => Some(match inside.strip_prefix(&dir) {
                Ok(below) => Path::new(".").join(below),
                Err(_) => to_root.join(inside),
            }),
            None if path.starts_with("../") => Some(whole),
            _ => None,
        }
    };
    let words = spec
        .command
        .iter_mut()
        .chain(&mut spec.files)
        .chain(&mut spec.python);
    let options = spec.options.iter_mut().map(|(_, value)| value);
    for word in words.chain(spec.env.values_mut()).chain(options) {
        // The path may be the value of a flag, as in `--weights=/home/me/bot/weights`.
        let flag = word.find('=').filter(|_| word.starts_with('-'));
        let start = flag.map_or(0, |equals| equals + 1);
        if let Some(path) = rewrite(&word[start..]) {
            word.replace_range(start.., &path.to_string_lossy());
        }
    }
    Ok(dir)
}
