//! From an engine's settings to a process.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Notation;
use crate::os::{self, Output, Process, Supervisor};
use crate::storage::schema::{EngineSpec, GitBuild, Protocol};

const KAGGLE_SHIM: &str = include_str!("kaggle_shim.py");

/// Starts engines. When it and they are dropped, nothing that they started is left.
pub struct Launcher {
    supervisor: Arc<Supervisor>,
    context: Context,
}

impl Launcher {
    pub fn new(context: &Context) -> Result<Self> {
        let supervisor = Supervisor::start().map_err(|error| {
            Error::new(format!(
                "cannot start the process that cleans up after engines: {error}"
            ))
            .remedy(os::SHELL_REMEDY)
            .of_kind(ErrorKind::System)
        })?;
        Ok(Self {
            supervisor,
            context: context.clone(),
        })
    }

    pub(super) fn spawn(&self, spec: &EngineSpec) -> Result<(Process, Output)> {
        let spec = &*spec.as_started();
        let mut command = self
            .command(spec)
            .map_err(|error| error.of_engine(&spec.name).of_kind(ErrorKind::Engine))?;
        if std::env::var_os("OMP_NUM_THREADS").is_none() {
            command.env("OMP_NUM_THREADS", spec.threads.to_string());
        }
        for variable in spec.git.iter().flat_map(|_| GitBuild::SHARED_PLACES) {
            command.env_remove(variable);
        }
        command
            .current_dir(&spec.dir)
            .env("PWD", &spec.dir)
            .envs(&spec.env)
            .envs(spec.git.iter().flat_map(|git| &git.redirected));
        self.supervisor
            .spawn(&mut command, spec.memory)
            .map_err(|error| {
                let program = Path::new(command.get_program()).display();
                Error::new(format!("cannot start {program}: {error}"))
                    .remedy(os::start_remedy(&error))
                    .of_engine(&spec.name)
                    .of_kind(if os::is_shortage(&error) {
                        ErrorKind::System
                    } else {
                        ErrorKind::Engine
                    })
            })
    }

    fn command(&self, spec: &EngineSpec) -> Result<Command> {
        let mut command = match spec.builtin() {
            Some(bot) => {
                let mut command = Command::new(self.context.bundled_program()?);
                command.args(["engine", bot]);
                if spec.notation != Notation::default()
                    && !spec
                        .command
                        .iter()
                        .any(|word| word.starts_with("--notation"))
                {
                    command.args(["--notation", spec.notation.name()]);
                }
                command
            }
            None => Command::new(find_program(spec)?),
        };
        if spec.protocol == Protocol::Kaggle {
            command.args(["-c", KAGGLE_SHIM, &spec.command[0]]);
        }
        command.args(&spec.command[1..]);
        Ok(command)
    }
}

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
    let path = redirected
        .cloned()
        .or_else(|| spec.env.get("PATH").map(Into::into))
        .or_else(|| std::env::var_os("PATH"));
    which::which_in(word, path, &spec.dir).map(|program| spec.dir.join(program)).map_err(|_| {
        let local = spec.dir.join(word);
        let (cause, remedy) = if local.is_dir() {
            (format!("`{word}` is a folder"), "name the program in it".to_owned())
        } else if which::which(&local).is_ok() {
            (format!("the program `{word}` is not on the PATH"), format!("write `./{word}` for the file in {}", spec.dir.display()))
        } else if local.exists() {
            (format!("`{word}` is not executable"), format!("put its interpreter first, as in \"python3 {word}\", or run `chmod +x {word}`"))
        } else if spec.dir.join(spec.command.join(" ")).is_file() {
            (format!("there is no program `{word}`"), format!("quote a path that has spaces once more: \"'{}'\"", spec.command.join(" ")))
        } else if word.contains('/') {
            (format!("there is no program `{word}` in {}", spec.dir.display()), "check the path, or build the engine first".to_owned())
        } else if crate::engine::builtin::validate(word, &[]).is_ok() {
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
