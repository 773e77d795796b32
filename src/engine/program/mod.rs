//! Which files make up an engine's program.
//!
//! Modules are found by reading what the code names, from the command onward. Nothing is run and
//! no folder is walked, so neither an unrelated script nor the engine's own output is taken in.

mod java;
mod kind;
mod python;
mod script;
mod search;
#[cfg(test)]
mod tests;
mod trace;

use std::path::{Path, PathBuf};

pub use kind::is_interpreter;

use super::executable::{find_program, program_word};
use crate::error::{Error, Result};
use crate::model::{EngineSpec, Protocol};
use crate::os;

/// The files of one engine. A bundled bot has only its arguments and `files`.
#[derive(Debug)]
pub struct Program {
    pub files: Vec<ProgramFile>,
    /// False if there are more modules than the limits of the search allow.
    pub is_complete: bool,
}

#[derive(Debug)]
pub struct ProgramFile {
    /// As the command or the code names it: relative to the engine's `dir`, absolute, or for the
    /// executable a word on the `PATH`.
    pub name: String,
    pub path: PathBuf,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What is started: the engine itself, or its interpreter.
    Executable,
    /// An argument that is a file, and not a log.
    Argument,
    /// A match of a pattern in `files`.
    Listed,
    /// Found from the others: imported, run by a wrapper, or named inside an option.
    Module,
}

/// Every file that is known to decide how the engine plays.
pub fn program_files(spec: &EngineSpec) -> Result<Program> {
    let spec = &*spec.as_started();
    let mut files = Vec::new();
    let mut add = |name: &str, path, role| {
        files.push(ProgramFile {
            name: name.to_owned(),
            path,
            role,
        });
    };
    if spec.builtin().is_none() {
        add(program_word(spec), find_program(spec)?, Role::Executable);
    }
    let is_kaggle = spec.protocol == Protocol::Kaggle;
    if is_kaggle && !spec.dir.join(&spec.command[0]).is_file() {
        return Err(Error::new(format!("there is no file `{}` in {}", spec.command[0], spec.dir.display())).remedy("name the submission alone, as in `kaggle:submission.py`; `python` sets the interpreter"));
    }
    for word in spec.command.iter().skip(usize::from(!is_kaggle)) {
        let path = spec.dir.join(word);
        if path.is_file() && !spec.is_log(word) {
            add(word, path, Role::Argument);
        }
    }
    for pattern in &spec.files {
        for path in matches(&spec.dir, pattern)? {
            let name = path.strip_prefix(&spec.dir).unwrap_or(&path);
            add(&os::slashed(name), path, Role::Listed);
        }
    }
    let (modules, is_complete) = trace::modules(spec);
    for name in modules {
        let path = spec.dir.join(&name);
        if files.iter().all(|file| file.path != path) {
            files.push(ProgramFile {
                name: os::slashed(&name),
                path,
                role: Role::Module,
            });
        }
    }
    Ok(Program { files, is_complete })
}

/// Whether the engine may be writing the file that its argument `word` names.
pub(super) fn may_be_output(spec: &EngineSpec, word: &str) -> bool {
    let path = spec.dir.join(word);
    !kind::is_input(&path)
        && spec.files.iter().all(|listed| listed != word)
        && kind::script_in(&spec.command, &spec.dir) != Some(word)
}

pub(super) fn matches(dir: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let whole = Path::new(&glob::Pattern::escape(&dir.to_string_lossy())).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy()).map_err(|error| {
        Error::new(format!("`{pattern}` is no pattern: {}", error.msg))
            .remedy("write one such as `weights/*.bin`")
    })?;
    let found: Vec<_> = paths.flatten().filter(|path| path.is_file()).collect();
    if found.is_empty() {
        return Err(Error::new(format!(
            "the `files` pattern `{pattern}` matches no file in {}",
            dir.display()
        ))
        .remedy("correct it; `folder/**/*` takes all of a folder"));
    }
    Ok(found)
}
