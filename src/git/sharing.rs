//! Noticing a command that reaches out of its checkout. Both sides would then be one program, and
//! the gate would pass on identical play.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Remark;
use crate::error::{Error, Result};
use crate::record::{EngineSpec, GitBuild};

const REMEDY: &str = "name the program or script by its path in the repository, and let --build write there; a command of several words goes in quotes";

/// When each file that the command names outside the checkout was last written, before the build.
pub struct Outside(Vec<(PathBuf, Option<SystemTime>)>);

impl Outside {
    pub fn note(spec: &EngineSpec, tree: &Path) -> Self {
        let paths = spec.command.iter().map(|word| spec.dir.join(word));
        let outside = paths.filter(|path| !real(path).starts_with(tree) && !path.is_dir());
        Self(
            outside
                .map(|path| (path.clone(), modified(&path)))
                .collect(),
        )
    }

    /// To be called after the build.
    pub fn check(
        self,
        spec: &EngineSpec,
        git: &GitBuild,
        tree: &Path,
        tell: &mut dyn FnMut(Remark),
    ) -> Result<()> {
        if let Some((path, _)) = self
            .0
            .iter()
            .find(|(path, before)| modified(path) != *before)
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
                tell(Remark::Warning(format!(
                    "{} has no `{word}`, though your tree does; --copy brings a file that git ignores",
                    spec.name
                )));
            }
        }

        let is_own = |word: &String| {
            spec.dir
                .join(word)
                .canonicalize()
                .is_ok_and(|path| path.starts_with(tree))
        };
        match &spec.command[..] {
            words if words.iter().any(is_own) => {}
            [program, arguments @ ..] if arguments.is_empty() || program.contains('/') => {
                return Err(Error::new(format!(
                    "`{program}` is outside the repository, so both sides would be the same program"
                ))
                .remedy(REMEDY));
            }
            _ => tell(Remark::Warning(format!(
                "the command of {} names no file of the repository; unless it loads the bot from its working folder, both sides are the same",
                spec.name
            ))),
        }
        Ok(())
    }
}

/// `path` without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let resolve = |known: &Path| {
        let rest = path.strip_prefix(known).ok()?;
        Some(known.canonicalize().ok()?.join(rest).components().collect())
    };
    path.ancestors()
        .find_map(resolve)
        .unwrap_or(path.to_owned())
}

fn modified(path: &Path) -> Option<SystemTime> {
    let file = path.metadata().ok().filter(Metadata::is_file)?;
    file.modified().ok()
}
