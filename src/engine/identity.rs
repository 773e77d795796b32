//! Telling whether an engine is still the same program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Context;
use super::launcher::{find_program, program_word};
use crate::error::{Error, ErrorKind, Result};
use crate::storage::schema::{EngineSpec, Protocol};
use crate::util::digest;

/// Checks that the engine can be started, and records in `spec` what it is made of.
pub fn identify(spec: &mut EngineSpec, context: &Context) -> Result<()> {
    let failed = |error: Error| error.about_engine(&spec.name).of_kind(ErrorKind::Engine);
    let mut hashes = hash_files(spec).map_err(failed)?;
    if spec.builtin().is_some() {
        // Not the executable's hash, or no run could be resumed after an upgrade.
        let revision = context.bundled_revision().map_err(failed)?;
        hashes.insert(spec.command[0].clone(), format!("revision {revision}"));
    }
    spec.hashes = hashes;
    Ok(())
}

/// The SHA-256 of an engine's executable, of those arguments that are files, and of its `files`.
///
/// A build from git is what went into it, since no two hosts need make the same bytes of that.
fn hash_files(spec: &EngineSpec) -> Result<BTreeMap<String, String>> {
    let mut hashes = BTreeMap::new();
    let mut files = files(spec)?;
    if let Some(git) = &spec.git {
        hashes.insert("git".into(), git.digest());
        files.retain(|(name, _)| name.starts_with('/') && name != program_word(spec));
    }
    for (name, path) in files {
        let hash = digest::of_file(&path)
            .map_err(|error| Error::io("read the engine's file", &path, &error))?;
        hashes.insert(name, hash);
    }
    Ok(hashes)
}

/// The first file of the program itself that is not as `spec` has it on record.
///
/// Of the arguments only an interpreter's script counts: the engine may be writing the others.
pub fn changed_program(spec: &EngineSpec) -> Result<Option<String>> {
    let now = hash_files(spec)
        .map_err(|error| error.about_engine(&spec.name).of_kind(ErrorKind::Engine))?;
    let arguments = &spec.command[1..];
    let script = arguments
        .iter()
        .find(|word| spec.hashes.contains_key(*word) && !spec.command[0].contains('/'));
    let mut files = spec
        .hashes
        .keys()
        .filter(|file| !file.starts_with(EngineSpec::BUILTIN))
        .filter(|&file| Some(file) == script || !arguments.contains(file));
    Ok(files
        .find(|&file| now.get(file) != spec.hashes.get(file))
        .cloned())
}

fn files(spec: &EngineSpec) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    if spec.builtin().is_none() {
        files.push((program_word(spec).to_owned(), find_program(spec)?));
    }
    let is_kaggle = spec.protocol == Protocol::Kaggle;
    if is_kaggle && !spec.dir.join(&spec.command[0]).is_file() {
        return Err(Error::new(format!("there is no file `{}` in {}", spec.command[0], spec.dir.display())).remedy("name the submission alone, as in `kaggle:submission.py`; `python` sets the interpreter"));
    }
    let arguments = spec.command.iter().skip(usize::from(!is_kaggle));
    files.extend(
        arguments
            .map(|word| (word.clone(), spec.dir.join(word)))
            .filter(|(_, path)| path.is_file()),
    );
    for pattern in &spec.files {
        let found = matches(&spec.dir, pattern)?;
        if found.is_empty() {
            return Err(Error::new(format!(
                "the `files` pattern `{pattern}` matches no file in {}",
                spec.dir.display()
            ))
            .remedy("correct it; `folder/**/*` takes all of a folder"));
        }
        files.extend(found.into_iter().map(|path| {
            (
                path.strip_prefix(&spec.dir)
                    .unwrap_or(&path)
                    .display()
                    .to_string(),
                path,
            )
        }));
    }
    Ok(files)
}

fn matches(dir: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let whole = Path::new(&glob::Pattern::escape(&dir.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy()).map_err(|error| {
        Error::new(format!("`{pattern}` is no pattern: {}", error.msg))
            .remedy("write one such as `weights/*.bin`")
    })?;
    Ok(paths.flatten().filter(|path| path.is_file()).collect())
}
