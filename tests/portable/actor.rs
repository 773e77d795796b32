//! This executable as an engine, or as a step of a build: `portable --act ROLE [ARGUMENTS]`.

#![expect(
    clippy::print_stdout,
    clippy::print_stderr,
    reason = "an engine prints"
)]

use std::env;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{Write, stderr, stdin, stdout};
use std::process::{Command, Stdio, exit};
use std::thread;
use std::time::Duration;

pub const FLAG: &str = "--act";
/// The variable with the file on which every actor holds a shared lock for as long as it lives.
pub const ALIVE: &str = "FOURNEY_TEST_ALIVE";

pub fn act(words: &[String]) {
    #[cfg(windows)]
    if words[0] == "ctrl-break" {
        return press_ctrl_break(words[1].parse().unwrap());
    }
    let alive = File::open(env::var_os(ALIVE).unwrap()).unwrap();
    alive.lock_shared().unwrap();
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["copy", from, to] => _ = fs::copy(from, to).unwrap(),
        ["fail", text] => {
            eprintln!("{text}");
            exit(3);
        }
        ["linger"] => {
            fs::write("lingering", "").unwrap();
            hang();
        }
        ["hoard"] => hoard(),
        // A wrapper of the bundled bot that a file names.
        ["brain", file] => {
            let bot = fs::read_to_string(file).unwrap();
            let mut engine = Command::new(env::var_os("FOURNEY").unwrap());
            engine.args(["engine", bot.trim()]).status().unwrap();
        }
        ["note", ..] => {
            fs::write("arguments", words[1..].join("\n")).unwrap();
            play(|_| {});
        }
        ["always", habit] => play(|_| indulge(habit)),
        // The first process does it for its first move after the warm-up, and the later ones never.
        ["once", misdeed] => {
            let is_first = File::create_new("tried").is_ok();
            play(|request| {
                if is_first && request == 1 {
                    eprintln!("last words");
                    commit(misdeed);
                    hang();
                }
            });
        }
        _ => panic!("no such role: {words:?}"),
    }
}

/// Plays the leftmost open column, after telling `before` the number of the request.
fn play(before: impl Fn(usize)) {
    for (number, request) in stdin().lines().map_while(Result::ok).enumerate() {
        before(number);
        let moves = request.split(' ').next().unwrap();
        let column = ('1'..='7').find(|&column| moves.matches(column).count() < 6);
        say(&format!("{}\r", column.unwrap()));
    }
}

fn commit(misdeed: &str) {
    match misdeed {
        "hang" => {}
        "exit" => exit(7),
        "abort" => std::process::abort(),
        "illegal" => say("8"),
        "babble" => say("hello"),
        "comment" => loop {
            say("# thinking");
        },
        "hoard" => hoard(),
        "hoard-in-child" => start_child("hoard"),
        "leave-child" => start_child("linger"),
        "exit-before-child" => {
            start_child("linger");
            exit(7);
        }
        _ => panic!("no such misdeed: {misdeed}"),
    }
}

/// What is odd and breaks no rule.
fn indulge(habit: &str) {
    match habit {
        "chatter" => stderr().write_all(&vec![b'x'; 3 << 20]).unwrap(),
        "write-nothing" => {
            #[cfg(unix)]
            let output = std::os::fd::AsFd::as_fd(&stdout()).try_clone_to_owned();
            #[cfg(windows)]
            let output = std::os::windows::io::AsHandle::as_handle(&stdout()).try_clone_to_owned();
            assert_eq!(File::from(output.unwrap()).write(b"").unwrap(), 0);
            thread::sleep(Duration::from_millis(5));
        }
        "ponder" => {
            static ONCE: std::sync::Once = std::sync::Once::new();
            ONCE.call_once(|| _ = thread::spawn(|| while black_box(true) {}));
        }
        "dawdle" => thread::sleep(Duration::from_millis(100)),
        // The test says when the games may go on.
        "wait-if-told" => {
            while fs::exists("wait").unwrap() {
                thread::sleep(Duration::from_millis(10));
            }
            thread::sleep(Duration::from_millis(2));
        }
        _ => panic!("no such habit: {habit}"),
    }
}

/// It keeps our output open.
#[expect(clippy::zombie_processes, reason = "ending it is the referee's job")]
fn start_child(role: &str) {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([FLAG, role]).stdin(Stdio::null());
    child.spawn().unwrap();
}

/// Presses it on the console of `process`, which ends this one too. A process may inherit deafness
/// to Ctrl-C, so that is only for Wine 8, which has no Ctrl-Break.
#[cfg(windows)]
fn press_ctrl_break(process: u32) {
    use windows_sys::Win32::System::Console::{
        AttachConsole, CTRL_BREAK_EVENT, CTRL_C_EVENT, FreeConsole, GenerateConsoleCtrlEvent,
    };
    // SAFETY: none of the calls takes a pointer.
    let is_sent = unsafe {
        FreeConsole();
        AttachConsole(process) != 0
            && [CTRL_BREAK_EVENT, CTRL_C_EVENT]
                .into_iter()
                .any(|key| GenerateConsoleCtrlEvent(key, 0) != 0)
    };
    assert!(is_sent, "{}", std::io::Error::last_os_error());
}

fn say(line: &str) {
    println!("{line}");
}

fn hoard() {
    let _memory = black_box(vec![1_u8; 300 << 20]);
    hang();
}

/// Longer than any test waits, and not for ever, in case the referee fails to end it.
fn hang() {
    thread::sleep(Duration::from_secs(300));
    exit(1);
}
