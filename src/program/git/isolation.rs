//! Noticing a command that reaches out of its checkout. Both sides would then be one program, and
//! the gate would pass on identical play.

use std::path::{Path, PathBuf, is_separator};
use std::time::SystemTime;

use super::files::modified;
use crate::error::{Error, Result};
use crate::events::{Event, Notice};
use crate::model::{EngineSpec, GitBuild};
use crate::os;

const REMEDY: &str = "name the program or script by its path in the repository, and let --build write there; a command of several words goes in quotes";

/// When each file that the command names outside the checkout was last written, before the build.
pub struct Outside(Vec<(PathBuf, Option<SystemTime>)>);

impl Outside {
    pub fn note(spec: &EngineSpec, tree: &Path) -> Self {
        let paths = named_paths(spec).map(|(_, path)| path);
        let outside = paths.filter(|path| !real(path).starts_with(tree) && !path.is_dir());
        Self(
            outside
                .map(|path| (path.clone(), modified(&os::program_file(&path))))
                .collect(),
        )
    }

    /// To be called after the build.
    pub fn check(
        self,
        spec: &EngineSpec,
        git: &GitBuild,
        tree: &Path,
        tell: &mut dyn FnMut(Event),
    ) -> Result<()> {
        if let Some((path, _)) = self
            .0
            .iter()
            .find(|(path, before)| modified(&os::program_file(path)) != *before)
        {
            return Err(Error::new(format!(
                "the build writes {}, outside its checkout, so one side would overwrite the other",
                real(path).display()
            ))
            .remedy(REMEDY));
        }
        let users_dir = git.repository.join(&git.engine_dir);
        for word in &spec.command[1..] {
            if users_dir.join(word).exists() && !spec.dir.join(word).exists() {
                tell(
                    Notice::MissingFile {
                        engine: spec.name.clone(),
                        file: word.clone(),
                    }
                    .into(),
                );
            }
        }

        let is_own =
            |(_, path): (_, PathBuf)| os::real_path(&path).is_ok_and(|path| path.starts_with(tree));
        match &spec.command[..] {
            _ if named_paths(spec).any(is_own) => {}
            [program, arguments @ ..] if arguments.is_empty() || program.contains(is_separator) => {
                return Err(Error::new(format!(
                    "`{program}` is outside the repository, so both sides would be the same program"
                ))
                .remedy(REMEDY));
            }
            _ => tell(
                Notice::NoFileOfRepository {
                    engine: spec.name.clone(),
                }
                .into(),
            ),
        }
        Ok(())
    }
}

/// The command's files that only `--copy` supplied, and when each was last written.
pub struct Copied(Vec<(PathBuf, SystemTime)>);

impl Copied {
    pub fn during(mut files: Vec<PathBuf>, copy: impl FnOnce() -> Result<()>) -> Result<Self> {
        files.retain(|file| !file.exists());
        copy()?;
        Ok(Self(
            files
                .into_iter()
                .map(|file| os::program_file(&file))
                .filter_map(|file| modified(&file).map(|time| (file, time)))
                .collect(),
        ))
    }

    /// Refuses a command whose every file is still the copy that both sides got.
    pub fn check(&self, spec: &EngineSpec) -> Result<()> {
        let is_copy = |file: &PathBuf| {
            self.0
                .iter()
                .any(|(copy, time)| copy == file && modified(file) == Some(*time))
        };
        let (copies, own): (Vec<_>, Vec<_>) = named_paths(spec)
            .filter(|(word, file)| !Path::new(word).is_absolute() && file.is_file())
            .partition(|(_, file)| is_copy(file));
        // A copied interpreter may load each side's own module.
        let loads_module = spec.command.iter().any(|word| word == "-m");
        match copies.first() {
            Some((word, _)) if own.is_empty() && !loads_module => Err(Error::new(format!(
                "`{word}` comes from --copy, so both sides would be the same program"
            ))
            .remedy("leave it out of --copy, and make it for each side with --build")),
            _ => Ok(()),
        }
    }
}

/// Each word of the command, and where it leads. That of the program may lack the file's ending.
pub fn named_paths(spec: &EngineSpec) -> impl Iterator<Item = (&String, PathBuf)> {
    let words = spec.command.iter().enumerate();
    words.map(|(at, word)| match at {
        0 => (word, os::program_file(&spec.dir.join(word))),
        _ => (word, spec.dir.join(word)),
    })
}

/// `path` without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let resolve = |known: &Path| {
        let rest = path.strip_prefix(known).ok()?;
        Some(os::real_path(known).ok()?.join(rest).components().collect())
    };
    path.ancestors()
        .find_map(resolve)
        .unwrap_or(path.to_owned())
}
