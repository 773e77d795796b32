//! The system's shell, for builds, and how it reads words.

use std::borrow::Cow;
use std::path::PathBuf;
use std::process::Command;

/// What goes between the lines of one command.
pub const CONTINUATION: &str = " \\\n  ";
/// What to do about a quote that is not closed.
pub const QUOTE_REMEDY: &str = "close it, or put a backslash before it";
/// What to do when the shell cannot be started.
pub const SHELL_REMEDY: &str = "check that /bin/sh exists, and the limits in `ulimit -a`";

/// The system's shell on `script`.
pub fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]);
    shell
}

/// The words of a command. `None` if a quote is not closed.
pub fn split(command: &str) -> Option<Vec<String>> {
    shell_words::split(command).ok()
}

/// `word` as it has to be typed.
pub fn quote(word: &str) -> Cow<'_, str> {
    shell_words::quote(word)
}

/// `word` in quotes, whether it needs them or not.
pub fn in_quotes(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `words` as they have to be typed.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    shell_words::join(words)
}

/// The script that gives a file in the working folder another name.
pub fn rename_script(from: &str, to: &str) -> String {
    join(["mv", from, to])
}

/// Our arguments with their patterns expanded, which here the shell has done.
pub fn expand_wildcards(arguments: &[PathBuf]) -> Vec<PathBuf> {
    arguments.to_vec()
}
