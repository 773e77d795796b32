//! Finding the program that an engine's command starts and the matches of its `files`, and
//! recognising the kind of program.

use std::path::{Path, PathBuf, is_separator};

use crate::error::{Error, Result};
use crate::model::{EngineSpec, Protocol};
use crate::os;

const INTERPRETERS: &str = "python pypy py sh bash dash zsh ksh node nodejs deno bun tsx ts-node java \
                            ruby lua luajit php perl julia Rscript racket dotnet mono wine env uv \
                            poetry conda pipenv npx";
const COMPILERS: &str = "cc c++ gcc g++ clang clang++ rustc cargo go javac make cmake";

/// Whether `word` starts a program that runs other programs, and is no engine itself.
pub fn is_interpreter(word: &str) -> bool {
    INTERPRETERS.split(' ').any(|name| name == tool(word))
}

pub fn is_compiler(word: &str) -> bool {
    COMPILERS.split(' ').any(|name| name == tool(word))
}

/// `python` for `.venv/bin/python3.12`.
fn tool(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c))
}

/// The files that the engine's `files` match. A pattern that matches none is an error.
pub fn listed_files(spec: &EngineSpec) -> Result<Vec<PathBuf>> {
    let (dir, mut files) = (
        glob::Pattern::escape(&spec.dir.to_string_lossy()),
        Vec::new(),
    );
    for pattern in &spec.files {
        let whole = Path::new(&dir).join(pattern);
        let paths = glob::glob(&whole.to_string_lossy()).map_err(|error| {
            Error::new(format!("`{pattern}` is no pattern: {}", error.msg))
                .remedy("write one such as `weights/*.bin`")
        })?;
        let known = files.len();
        files.extend(paths.flatten().filter(|path| path.is_file()));
        if files.len() == known && !pattern.starts_with('!') {
            let cause = format!(
                "the `files` pattern `{pattern}` matches no file in {}",
                spec.dir.display()
            );
            return Err(Error::new(cause).remedy("correct it; `folder/**/*` takes all of a folder"));
        }
    }
    Ok(files)
}

/// The word that names an engine's executable.
pub fn program_word(spec: &EngineSpec) -> &str {
    match spec.protocol {
        Protocol::Kaggle => spec.python.as_deref().unwrap_or("python3"),
        _ => &spec.command[0],
    }
}

/// The executable of an engine that is not bundled, found as a shell in its folder would find it.
pub fn find_program(spec: &EngineSpec) -> Result<PathBuf> {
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

/// Whether Python source has a function for Kaggle to call, and reads no requests of its own.
pub fn is_kaggle_agent(source: &str) -> bool {
    let mut code = (source.lines()).map(|line| line.split('#').next().unwrap_or_default());
    let is_agent = |line: &str| {
        let head = line.strip_prefix("def ").and_then(|it| it.split_once('('));
        head.is_some_and(|(name, rest)| {
            name == "act" || name.ends_with("agent") || rest.trim_start().starts_with("obs")
        })
    };
    code.clone().any(is_agent)
        && !code.any(|line| line.contains("stdin") || line.contains("input()"))
}
