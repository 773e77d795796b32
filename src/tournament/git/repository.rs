//! Asking git about the user's repository.

use std::path::{Component, Path, PathBuf};
use std::process::Command;

use crate::error::{Error, Result};
use crate::storage::schema::GitBuild;

/// A working tree and the repository behind it.
pub struct Repository {
    /// Absolute, and without links.
    root: PathBuf,
}

/// A path in which the working tree differs from `HEAD`.
pub struct Change {
    pub path: String,
    pub is_tracked: bool,
}

impl Repository {
    /// The repository that `dir` lies in.
    pub fn around(dir: &Path) -> Result<Self> {
        let root = output(git(dir).args(["rev-parse", "--show-toplevel"])).map_err(|error| {
            error.remedy("install git, and run the gate inside the bot's repository")
        })?;
        Ok(Self { root: root.into() })
    }

    /// The submodule or other repository at `path`, if one is checked out there.
    pub(super) fn nested(&self, path: &str) -> Option<Self> {
        let root = self.root.join(path);
        (!root.is_symlink() && root.join(".git").exists()).then_some(Self { root })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn ask(&self, arguments: &[&str]) -> Result<String> {
        output(git(&self.root).args(arguments))
    }

    /// The commit that `reference` names. CI often has a branch only as `origin/NAME`.
    pub fn commit(&self, reference: &str) -> Result<String> {
        if reference.is_empty() || reference.starts_with('-') {
            return Err(Error::new("a ref cannot be empty or start with a dash")
                .remedy("name a branch, a tag or a commit, such as `main`"));
        }
        let find = |name: &str| {
            self.ask(&[
                "rev-parse",
                "--verify",
                "--quiet",
                &format!("{name}^{{commit}}"),
            ])
        };
        let on_origin = || match reference.starts_with("HEAD") {
            true => None,
            false => find(&format!("refs/remotes/origin/{reference}")).ok(),
        };
        find(reference).ok().or_else(on_origin).ok_or_else(|| {
            let cause = format!("{} has no commit `{reference}`", self.root.display());
            if self.ask(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true") {
                Error::new(format!("{cause}, and it is a shallow clone")).remedy(
                    "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, give actions/checkout `fetch-depth: 0`",
                )
            } else {
                Error::new(cause).remedy("check the name against `git log --all --oneline --decorate`, or fetch it first")
            }
        })
    }

    /// What is modified, deleted, or new and not ignored.
    pub fn changes(&self) -> Result<Vec<Change>> {
        let status = self.ask(&[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=none",
        ])?;
        let mut changes = Vec::new();
        for (state, path) in status
            .split('\0')
            .filter_map(|entry| entry.split_at_checked(3))
        {
            let mut paths = Vec::new();
            self.list(path, &mut paths)?;
            let is_tracked = state != "?? ";
            changes.extend(paths.into_iter().map(|path| Change { path, is_tracked }));
        }
        Ok(changes)
    }

    /// Adds `path` and, if a repository of its own is there, every file that this does not ignore.
    fn list(&self, path: &str, paths: &mut Vec<String>) -> Result<()> {
        let path = path.trim_end_matches('/');
        paths.push(path.to_owned());
        if let Some(nested) = self.nested(path) {
            let files = nested.ask(&[
                "ls-files",
                "-z",
                "--cached",
                "--others",
                "--exclude-standard",
            ])?;
            for file in files.split_terminator('\0') {
                self.list(&format!("{path}/{file}"), paths)?;
            }
        }
        Ok(())
    }

    /// An absolute path as seen from the root, if it lies inside. Links are followed only on the
    /// way into the repository, and the path need not exist.
    pub fn locate(&self, path: &Path) -> Option<PathBuf> {
        let mut place = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => _ = place.pop(),
                _ => place.push(part),
            }
            if !place.starts_with(&self.root) {
                place = place.canonicalize().unwrap_or(place);
            }
        }
        Some(place.strip_prefix(&self.root).ok()?.to_owned())
    }
}

/// git in `dir`, kept from running hooks and from the writes that it makes in passing.
pub(super) fn git(dir: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("--no-optional-locks").arg("-C").arg(dir);
    for setting in [
        "core.hooksPath=/dev/null",
        "core.fsmonitor=",
        "core.splitIndex=false",
    ] {
        git.args(["-c", setting]);
    }
    for variable in GitBuild::SHARED_PLACES {
        git.env_remove(variable);
    }
    git
}

/// What git prints, without the last line break.
pub(super) fn output(git: &mut Command) -> Result<String> {
    let output = git
        .output()
        .map_err(|error| Error::new(format!("cannot run git: {error}")).remedy("install git"))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("git failed: {}", complaint.trim()))
            .remedy("check that `git status` works here, and that the commit has been fetched"));
    }
    let text = String::from_utf8(output.stdout).map_err(|_| {
        Error::new("the repository has a path that is not UTF-8, which cannot be recorded")
            .remedy("rename it")
    })?;
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}
