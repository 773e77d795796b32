//! A commit's files, in a folder of their own.
//!
//! `git worktree` would leave its mark in the user's repository, and a clone lacks its filters
//! (LFS) and its way to fetch what a partial clone left out. So the user's repository writes the
//! files, against an index that belongs to the new folder.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;

use super::repository::{Repository, git, output};
use crate::error::{Error, Result};
use crate::results::event::{Event, Notice};

const SUBMODULE_MODE: &str = "160000 ";

/// Checks out `commit` and its submodules in `tree`.
pub fn of(
    repository: &Repository,
    commit: &str,
    tree: &Path,
    tell: &mut dyn FnMut(Event),
) -> Result<()> {
    let commit = &repository.commit(commit)?;
    imitate(repository, commit, tree)?;
    output(
        git(tree)
            .env(
                "GIT_DIR",
                repository.ask(&["rev-parse", "--absolute-git-dir"])?,
            )
            .env("GIT_WORK_TREE", tree)
            .env("GIT_INDEX_FILE", tree.join(".git/index"))
            .args(["read-tree", "--reset", "-u", "--no-sparse-checkout"])
            .args(["--no-recurse-submodules", commit]),
    )?;

    let entries = repository.ask(&["ls-tree", "-r", "-d", "-z", commit])?;
    let submodules = entries.split('\0').filter_map(|entry| {
        let (facts, path) = entry.strip_prefix(SUBMODULE_MODE)?.split_once('\t')?;
        Some((facts.rsplit(' ').next()?, path))
    });
    for (commit, path) in submodules {
        match repository.nested(path) {
            Some(submodule) => of(&submodule, commit, &tree.join(path), tell)?,
            None => tell(Notice::EmptySubmodule { path: path.into() }.into()),
        }
    }
    Ok(())
}

/// Makes `tree` a repository that borrows the user's objects and tags, for a build that stamps
/// its version with `git describe`.
fn imitate(repository: &Repository, commit: &str, tree: &Path) -> Result<()> {
    let failed = |error| Error::io("check out the commit", tree, &error);
    let inside = |name| {
        let path = repository.ask(&["rev-parse", "--git-path", name]);
        path.map(|path| repository.root().join(path))
    };
    fs::create_dir_all(tree).map_err(failed)?;
    let format = repository.ask(&["rev-parse", "--show-object-format"])?;
    output(git(tree).args(["init", "--template=", "--object-format", &format]))?;
    let (objects, shallow) = (inside("objects")?, inside("shallow")?);
    let alternates = tree.join(".git/objects/info/alternates");
    fs::write(alternates, objects.as_os_str().as_encoded_bytes()).map_err(failed)?;
    if shallow.exists() {
        fs::copy(shallow, tree.join(".git/shallow")).map_err(failed)?;
    }

    let tags = repository.ask(&[
        "for-each-ref",
        "--format=create %(refname) %(objectname)",
        "refs/tags",
    ])?;
    let mut updates = tempfile::tempfile().map_err(failed)?;
    for line in tags
        .lines()
        .chain([format!("update HEAD {commit}").as_str()])
    {
        writeln!(updates, "{line}").map_err(failed)?;
    }
    updates.rewind().map_err(failed)?;
    output(
        git(tree)
            .args(["update-ref", "--no-deref", "--stdin"])
            .stdin(updates),
    )
    .map(drop)
}
