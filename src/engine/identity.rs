//! Telling whether an engine is still the same program.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::context::Context;
use super::executable::{find_program, program_word};
use super::program::{ProgramFile, Role, matches, may_be_output, program_files};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{EngineSpec, Modules, Submission};
use crate::os;
use crate::util::digest;

const GIT: &str = "git";

/// Checks that the engine can be started, and records in `spec` what it is made of.
pub fn identify(spec: &mut EngineSpec, context: &Context) -> Result<()> {
    let recorded = record(spec, context);
    recorded.map_err(|error| error.about_engine(&spec.name).of_kind(ErrorKind::Engine))?;
    spec.reads_time = spec.limits.advised.is_some() && may_read_time(spec);
    Ok(())
}

/// Whether a Kaggle agent's code names its time, or cannot be read, as in an archive.
fn may_read_time(spec: &EngineSpec) -> bool {
    let modules = spec.modules.iter().flat_map(|it| it.hashes.keys());
    let names_it = |code: String| {
        ["timeout", "Timeout", "Overage"]
            .iter()
            .any(|it| code.contains(it))
    };
    let mut sources = spec.command.iter().take(1).chain(modules);
    sources.any(|file| fs::read_to_string(spec.dir.join(file)).map_or(true, names_it))
}

fn record(spec: &mut EngineSpec, context: &Context) -> Result<()> {
    if spec.entry.is_some() {
        return record_submission(spec);
    }
    let program = program_files(spec)?;
    let files = program.files.into_iter();
    let (modules, mut named): (Vec<_>, Vec<_>) = files.partition(|file| file.role == Role::Module);
    if let Some(git) = &spec.git {
        // A build is what went into it, since no two hosts need make the same bytes of that.
        named.retain(|file| Path::new(&file.name).is_absolute() && file.name != program_word(spec));
        spec.hashes = hash(named)?;
        spec.hashes.insert(GIT.into(), git.digest());
    } else {
        spec.hashes = hash(named)?;
    }
    if spec.builtin().is_some() {
        // Not the executable's hash, or no run could be resumed after an upgrade.
        let revision = format!("revision {}", context.bundled_revision()?);
        spec.hashes.insert(spec.command[0].clone(), revision);
    } else if spec.git.is_none() {
        spec.modules = Some(Modules {
            hashes: hash(modules)?,
            complete: program.is_complete,
        });
    }
    Ok(())
}

/// A submission is what was handed in, and the `files` that the user adds. The words of its command
/// are its author's, so nothing that they name is read.
fn record_submission(spec: &mut EngineSpec) -> Result<()> {
    find_program(spec)?;
    for pattern in &spec.files {
        let listed = matches(&spec.dir, pattern)?.into_iter();
        let added = listed.filter(|path| !path.starts_with(&spec.dir));
        let added = added.map(|path| ProgramFile {
            name: path.display().to_string(),
            path,
            role: Role::Listed,
        });
        spec.hashes.extend(hash(added.collect())?);
    }
    Ok(())
}

fn hash(files: Vec<ProgramFile>) -> Result<BTreeMap<String, String>> {
    let files = files
        .into_iter()
        .filter(|it| !os::is_program_alias(&it.path));
    let hashed = files.map(|ProgramFile { name, path, .. }| {
        let hash = digest::of_file(&path);
        let hash = hash.map_err(|error| Error::io("read the engine's file", &path, &error))?;
        Ok((name, hash))
    });
    hashed.collect()
}

/// The first file of the program that is not as `spec` has it on record. An argument that the
/// engine may be writing is not even read.
pub fn changed_program(spec: &EngineSpec) -> Result<Option<String>> {
    let spec = &*spec.as_started();
    let executable = spec.builtin().is_none().then(|| find_program(spec));
    let executable = executable
        .transpose()
        .map_err(|error| error.about_engine(&spec.name).of_kind(ErrorKind::Engine))?;
    let is_build = |name: &str| {
        (spec.git.is_some() && name == GIT) || (spec.entry.is_some() && name == Submission::HASH)
    };
    let is_file = |name: &str| !name.starts_with(EngineSpec::BUILTIN) && !is_build(name);
    let is_output = |name: &String| spec.command[1..].contains(name) && may_be_output(spec, name);
    let named = spec.hashes.iter();
    let mut files = named
        .filter(|(name, _)| is_file(name) && !is_output(name))
        .chain(spec.modules.iter().flat_map(|modules| &modules.hashes));
    let changed = files.find(|&(name, hash)| {
        let path = match &executable {
            Some(path) if name == program_word(spec) => path.clone(),
            _ => spec.dir.join(name),
        };
        digest::of_file(&path).ok().as_ref() != Some(hash)
    });
    Ok(changed.map(|(name, _)| name.clone()))
}
