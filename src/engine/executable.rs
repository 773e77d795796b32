//! Finding the program that an engine's command starts.

use std::path::{PathBuf, is_separator};

use crate::error::{Error, Result};
use crate::model::{EngineSpec, Protocol};
use crate::os;

/// The word that names an engine's executable.
pub(super) fn program_word(spec: &EngineSpec) -> &str {
    match spec.protocol {
        Protocol::Kaggle => spec.python.as_deref().unwrap_or("python3"),
        _ => &spec.command[0],
    }
}

/// The executable of an engine that is not bundled, found as a shell in its folder would find it.
pub(super) fn find_program(spec: &EngineSpec) -> Result<PathBuf> {
    if !spec.dir.is_dir() {
        return Err(
            Error::new(format!("its folder {} does not exist", spec.dir.display()))
                .remedy("check its `dir`"),
        );
    }
    let word = program_word(spec);
    let redirected = spec.git.as_ref().and_then(|git| git.redirected.get("PATH"));
    let mut own = spec.env.iter();
    let own = own.find(|(name, _)| os::variable_name(name) == "PATH");
    let path = redirected
        .cloned()
        .or_else(|| own.map(|(_, value)| value.into()))
        .or_else(|| std::env::var_os("PATH"));
    os::find_program(word, path, &spec.dir).ok_or_else(|| {
        let local = spec.dir.join(word);
        let (cause, remedy) = if local.is_dir() {
            (format!("`{word}` is a folder"), "name the program in it".to_owned())
        } else if os::find_program(&local.to_string_lossy(), None, &spec.dir).is_some() {
            (format!("the program `{word}` is not on the PATH"), format!("write `./{word}` for the file in {}", spec.dir.display()))
        } else if local.exists() {
            (format!("`{word}` is not executable"), os::interpreter_remedy(word))
        } else if spec.protocol == Protocol::Kaggle && !word.contains(is_separator) {
            (format!("the program `{word}` is not on the PATH"), "install Python 3, or give its path with --set \"*.python=PATH\"".to_owned())
        } else if spec.protocol != Protocol::Kaggle && spec.dir.join(spec.command.join(" ")).is_file() {
            (format!("there is no program `{word}`"), format!("quote a path that has spaces once more: \"'{}'\"", spec.command.join(" ")))
        } else if word.contains(is_separator) {
            (format!("there is no program `{word}` in {}", spec.dir.display()), "check the path, or build the engine first".to_owned())
        } else if crate::bots::validate(word, &[], Default::default()).is_ok() {
            (format!("the program `{word}` is not on the PATH"), format!("write `builtin:{word}` for the bundled bot"))
        } else if spec.command.len() > 1 {
            let remedy = "install it, or give its path. No shell runs a command, so use the keys `env` and `dir` for variables and `cd`; a NAME before `=` has only letters, digits and _.-";
            (format!("the program `{word}` is not on the PATH"), remedy.to_owned())
        } else {
            (format!("the program `{word}` is not on the PATH"), "install it, or give its path".to_owned())
        };
        Error::new(cause).remedy(remedy)
    })
}
