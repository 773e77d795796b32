//! From the first word of a command to a file.
//!
//! `PATHEXT` is not asked: it also lists scripts, which only Explorer knows how to start.

use std::path::{Path, PathBuf};

/// MinGW has no `cc`.
pub const C_COMPILER: &str = "gcc";
pub const HAS_BIN_FOLDERS: bool = false;
/// Python would else read and write text in the old code page.
pub const ENGINE_VARIABLES: &[(&str, &str)] = &[("PYTHONUTF8", "1")];
pub const LIST_SEPARATOR: &str = ";";

const ENDINGS: [&str; 4] = ["exe", "com", "bat", "cmd"];

/// The program at `path`, whose ending may have been left out.
pub(super) fn program_at(path: &Path) -> Option<PathBuf> {
    let own = path.extension().unwrap_or_default();
    if ENDINGS.iter().any(|it| own.eq_ignore_ascii_case(it)) {
        return path.is_file().then(|| path.to_owned());
    }
    let files = ENDINGS.map(|ending| path.with_added_extension(ending));
    files.into_iter().find(|file| file.is_file())
}

pub fn program_file(path: &Path) -> PathBuf {
    program_at(path).unwrap_or(path.to_owned())
}

/// Such paths are the rule here, and a shell completes them with one pair of quotes, which it then
/// takes off. So the first words are one if together they name a file, and fewer do not.
pub fn with_program_whole(mut words: Vec<String>, dir: &Path) -> Vec<String> {
    let is_file = |&count: &usize| program_file(&dir.join(words[..count].join(" "))).is_file();
    if let Some(count) = (1..=words.len()).find(is_file) {
        let program = words[..count].join(" ");
        words.splice(..count, [program]);
    }
    words
}

pub fn interpreter_remedy(file: &str) -> String {
    let quote = if file.contains(' ') { "'" } else { "" };
    let file = format!("{quote}{file}{quote}");
    format!("put its interpreter first, as in \"python {file}\", or name an .exe or a .bat file")
}

/// `Path` is `PATH`.
pub fn variable_name(name: &str) -> String {
    name.to_ascii_uppercase()
}
