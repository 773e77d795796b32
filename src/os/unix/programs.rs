//! From the first word of a command to a file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const C_COMPILER: &str = "cc";
/// Whether interpreters are installed in folders named `bin`.
pub const HAS_BIN_FOLDERS: bool = true;
/// What engines get where the user has not set it.
pub const ENGINE_VARIABLES: &[(&str, &str)] = &[];
/// What parts the folders of a list such as the `PATH`.
pub const LIST_SEPARATOR: &str = ":";

/// The program that `word` starts in the folder `dir`, where the `PATH` is `path`.
pub fn find_program(word: &str, path: Option<OsString>, dir: &Path) -> Option<PathBuf> {
    Some(dir.join(which::which_in(word, path, dir).ok()?))
}

/// The file that is meant by `path` as a program. Here no ending is understood.
pub fn program_file(path: &Path) -> PathBuf {
    path.to_owned()
}

/// The `words` of a command in `dir`, with the spaces in its program's path made good. Here such a
/// path has to be in quotes.
pub fn with_program_whole(words: Vec<String>, _dir: &Path) -> Vec<String> {
    words
}

/// What to do about a `file` that is no program.
pub fn interpreter_remedy(file: &str) -> String {
    format!("put its interpreter first, as in \"python3 {file}\", or run `chmod +x {file}`")
}

/// The one spelling of an environment variable's name.
pub fn variable_name(name: &str) -> String {
    name.to_owned()
}
