//! The system's shell, for builds, and how it reads words.

use std::borrow::Cow;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::child::Group;
use super::inherit::spawn;
use super::reaper::Reaper;
use crate::os::wait::wait_until;
use crate::util::cancel::CancelToken;

/// What goes between the lines of one command.
pub const CONTINUATION: &str = " \\\n  ";
/// What to do about a quote that is not closed.
pub const QUOTE_REMEDY: &str = "close it, or put a backslash before it";
/// What to do when the shell cannot be started.
pub const SHELL_REMEDY: &str = "check that /bin/sh exists, and the limits in `ulimit -a`";

/// The system's shell on `script`, with no input, and with its output on our standard error.
pub fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell
        .args(["-c", script])
        .stdin(Stdio::null())
        .stdout(io::stderr());
    shell
}

/// Waits for `command`, unless it is cancelled. Nothing of its process group is left.
pub fn run_to_end(command: &mut Command, cancel: &CancelToken) -> io::Result<ExitStatus> {
    let reaper = Reaper::start()?;
    let mut child = spawn(command.process_group(0))?;
    let group = Group::led_by(&child);
    reaper.add(&group);
    let mut has_ended = || !matches!(child.try_wait(), Ok(None));
    wait_until(Duration::MAX, || cancel.is_cancelled() || has_ended());
    if !has_ended() {
        // A compiler that is asked first removes its temporary files.
        group.ask_to_end();
        wait_until(Duration::from_millis(500), has_ended);
    }
    drop(reaper);
    child.wait()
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
