//! Finding a program, where `python3` and `python` both mean the first Python 3 that works.
//!
//! python.org installs no `python3`, and by default only `py` is on the `PATH`. A virtual environment
//! has only `python`. Windows itself has both names, as stubs that advertise its Store.

use std::collections::BTreeMap;
use std::env::split_paths;
use std::ffi::OsString;
use std::os::windows::process::CommandExt;
use std::path::{self, Path, PathBuf, is_separator};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::programs::program_at;
use crate::util::lock::lock;

/// Python 2 fails on it.
const WHERE: &str = "import sys;sys.stdout.buffer.write(sys.executable.encode())";

pub fn find_program(word: &str, path: Option<OsString>, dir: &Path) -> Option<PathBuf> {
    let at = |place: PathBuf| program_at(&path::absolute(dir.join(place)).ok()?);
    if word.contains(is_separator) {
        return at(word.into());
    }
    let folders = path.iter().flat_map(split_paths);
    let folders: Vec<_> = folders.filter(|it| !it.as_os_str().is_empty()).collect();
    let on_path = |names: &[&str]| {
        let places = (folders.iter()).flat_map(|it| names.iter().map(|name| it.join(name)));
        Vec::from_iter(places).into_iter().filter_map(at)
    };
    let names = match word {
        "python3" => [word, "python"],
        "python" => [word, "python3"],
        _ => return on_path(&[word]).next(),
    };
    on_path(&names).chain(on_path(&["py"])).find_map(behind)
}

/// The interpreter that `program` starts. A version manager's batch file could not pass a script on.
fn behind(program: PathBuf) -> Option<PathBuf> {
    static KNOWN: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());

    let ask = |program: &PathBuf| {
        let mut ask = Command::new(program);
        ask.args(["-I", "-c", WHERE]).stdin(Stdio::null());
        let answer = ask.creation_flags(CREATE_NO_WINDOW).output().ok()?;
        let text = String::from_utf8(answer.stdout).ok()?;
        let real = PathBuf::from(text.lines().last()?);
        (answer.status.success() && real.is_file()).then_some(real)
    };
    lock(&KNOWN).entry(program).or_insert_with_key(ask).clone()
}
