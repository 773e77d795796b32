//! Finding the program that an engine's command starts, and the matches of its `files`.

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
        let (dir, whole) = (spec.dir.display(), spec.command.join(" "));
let is_kaggle = spec.protocol == Protocol::Kaggle;
let not_on_path = Error::new(format!("the program `{word}` is not on the PATH"));
if local.is_dir() { Error::new(format!("`{word}` is a folder")).remedy("name the program in it") }
else if os::find_program(&local.to_string_lossy(), None, &spec.dir).is_some() { not_on_path.remedy(format!("write `./{word}` for the file in {dir}")) }
else if local.exists() { Error::new(format!("`{word}` is not executable")).remedy(os::interpreter_remedy(word)) }
else if is_kaggle && !word.contains(is_separator) { not_on_path.remedy("install Python 3, or give its path with --set \"*.python=PATH\"") }
else if !is_kaggle && spec.dir.join(&whole).is_file() { Error::new(format!("there is no program `{word}`")).remedy(format!("quote a path that has spaces once more: \"'{whole}'\"")) }
else if word.contains(is_separator) { Error::new(format!("there is no program `{word}` in {dir}")).remedy("check the path, or build the engine first") }
else if crate::bots::validate(word, &[], Default::default()).is_ok() { not_on_path.remedy(format!("write `builtin:{word}` for the bundled bot")) }
else if spec.command.len() > 1 {
let remedy = "install it, or give its path. No shell runs a command, so use the keys `env` and `dir` for variables and `cd`; a NAME before `=` has only letters, digits and _.-";
not_on_path.remedy(remedy) }
else { not_on_path.remedy("install it, or give its path") }
    })
}
