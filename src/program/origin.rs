//! Noticing a frozen copy that still reads where it came from, as by an absolute path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::contents::{self, Contents};
use crate::error::{Error, Result};
use crate::model::EngineSpec;
use crate::os;
use crate::util::digest;

/// Where an engine's files were. The paths are without links.
pub struct Origin {
    files: BTreeSet<PathBuf>,
    /// Those in which the user goes on working.
    folders: Vec<PathBuf>,
    checkout: Option<PathBuf>,
    league: PathBuf,
}

impl Origin {
    pub fn of(spec: &EngineSpec, contents: &Contents, league: &Path) -> Self {
        let real = |path: &Path| os::real_path(path).unwrap_or(path.to_owned());
        let folders = match &spec.git {
            Some(git) => vec![real(&git.repository)],
            None => vec![real(&spec.dir), real(&contents.home)],
        };
        Self {
            files: contents.files.iter().map(|file| real(file)).collect(),
            folders,
            checkout: contents::checkout(spec),
            league: real(league),
        }
    }

    /// Makes the originals among the files that the copy `read` part of what identifies it, so
    /// that it never plays a later version of them.
    pub fn guard(&self, read: &BTreeSet<PathBuf>, spec: &mut EngineSpec) -> Result<()> {
        for file in read.iter().filter(|file| !file.starts_with(&self.league)) {
            if let Some(path) = (self.checkout.iter()).find_map(|it| file.strip_prefix(it).ok()) {
                return Err(Error::new(format!(
                    "it loads `{}` by the absolute path of its checkout, which is about to be removed",
                    path.display()
                ))
                .about_engine(&spec.name)
                .remedy("load it by a path relative to the working folder, or build it into the program"));
            }
            let is_original = self.files.contains(file)
                || (self.folders.iter()).any(|folder| contents::is_own_work(file, folder));
            if is_original
                && let (Some(modules), Some(name)) = (&mut spec.modules, file.to_str())
                && let Ok(hash) = digest::of_file(file)
            {
                modules.hashes.insert(name.to_owned(), hash);
            }
        }
        Ok(())
    }
}
