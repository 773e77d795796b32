//! Engines from git: each is checked out and built in a temporary folder of its own, and the
//! user's tree, index and repository are only ever read.

mod checkout;
mod files;
mod isolation;
mod repository;
mod source;

use std::io;
use std::path::{Path, PathBuf};

use repository::Repository;
pub use source::resolve;
use tempfile::TempDir;

use crate::engine::{self, Context};
use crate::error::{Error, Result};
use crate::os;
use crate::results::event::Event;
use crate::storage::schema::{EngineSpec, GitBuild};

/// The folders that the engines were built in. They go when this is dropped.
#[must_use]
pub struct Trees {
    _folders: Vec<TempDir>,
}

/// Builds those engines that come from git, points them at their folders and identifies them.
pub fn build(
    engines: &mut [EngineSpec],
    context: &Context,
    tell: &mut dyn FnMut(Event),
) -> Result<Trees> {
    // Every tree is laid out before the first build, during which the user may edit on.
    let mut sides = Vec::new();
    for spec in engines.iter_mut() {
        if let Some(git) = &mut spec.git {
            let named = |error: Error| error.about_engine(&spec.name);
            let (folder, tree) = lay_out(git, tell).map_err(named)?;
            spec.dir = tree.join(&git.engine_dir).components().collect();
            let files: Vec<_> = spec
                .command
                .iter()
                .map(|word| spec.dir.join(word))
                .collect();
            let copied =
                isolation::Copied::during(files, || bring_copies(git, &tree)).map_err(named)?;
            sides.push((git.clone(), spec, copied, (folder, tree)));
        }
    }
    for (git, spec, copied, (_, tree)) in &mut sides {
        tell(Event::Building {
            engine: spec.name.clone(),
            commit: git.commit.clone(),
            uncommitted_files: git.changes.len(),
            command: git.command.clone(),
        });
        finish(spec, git, tree, context, tell)
            .and_then(|()| copied.check(spec))
            .map_err(|error| error.about_engine(&spec.name))?;
    }
    Ok(Trees {
        _folders: sides.into_iter().map(|(.., (folder, _))| folder).collect(),
    })
}

/// Returns a temporary folder and the tree in it, and records in `git` what was copied there.
fn lay_out(git: &mut GitBuild, tell: &mut dyn FnMut(Event)) -> Result<(TempDir, PathBuf)> {
    // A run that was merged or moved from another host goes on in the clone that we are in.
    let known = Some(git.repository.as_path()).filter(|path| path.is_dir());
    let repository = Repository::around(known.unwrap_or(Path::new(".")))?;
    git.repository = repository.root().to_owned();

    let failed = |error: io::Error| {
        Error::io("make a temporary folder", &std::env::temp_dir(), &error)
            .remedy("set TMPDIR to a folder with room for a build")
    };
    let folder = TempDir::with_prefix("fourney-").map_err(failed)?;
    // Some builds name their product after the folder.
    let name = repository.root().file_name().unwrap_or("tree".as_ref());
    let tree = folder.path().canonicalize().map_err(failed)?.join(name);
    checkout::of(&repository, &git.commit, &tree, tell)?;
    for (path, state) in &mut git.changes {
        *state = files::mirror(&git.repository.join(path), &tree.join(path))?;
    }
    Ok((folder, tree))
}

fn bring_copies(git: &mut GitBuild, tree: &Path) -> Result<()> {
    for (path, digest) in &mut git.copies {
        *digest = files::supplement(&git.repository.join(path), &tree.join(path))?;
    }
    Ok(())
}

fn finish(
    spec: &mut EngineSpec,
    git: &GitBuild,
    tree: &Path,
    context: &Context,
    tell: &mut dyn FnMut(Event),
) -> Result<()> {
    let outside = isolation::Outside::note(spec, tree);
    if let Some(command) = &git.command {
        run_build(command, git, tree, context)?;
    }
    engine::identify(spec, context).map_err(|error| {
        let program = &spec.command[0];
        match git.command {
            _ if !program.contains('/') || spec.dir.join(program).exists() => error,
            Some(_) => error.remedy("check that --build makes it, inside the folder that it runs in"),
            None => error.remedy("check the path; a program that git ignores has to be made for each side, with --build"),
        }
    })?;
    outside.check(spec, git, tree, tell)
}

fn run_build(command: &str, git: &GitBuild, tree: &Path, context: &Context) -> Result<()> {
    let dir = tree.join(&git.build_dir);
    if !dir.is_dir() {
        return Err(Error::new(format!(
            "commit {:.10} has no folder `{}` to build in",
            git.commit,
            git.build_dir.display()
        ))
        .remedy("choose a later commit, or run the gate from a folder that both sides have"));
    }
    let run = || {
        let mut shell = os::shell(command);
        shell.current_dir(&dir).env("PWD", &dir);
        for variable in GitBuild::SHARED_PLACES {
            shell.env_remove(variable);
        }
        os::run_to_end(&mut shell, &context.cancel)
    };
    let status = run();
    context.cancel.check()?;
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Error::new(format!(
            "the build of commit {:.10} failed ({status})",
            git.commit
        ))
        .remedy("see its output above; it runs in a fresh checkout, so bring any file that git ignores with --copy")),
        Err(error) => Err(Error::new(format!("cannot run the build: {error}"))
            .remedy(os::SHELL_REMEDY)),
    }
}
