//! An empty folder with the actor in it, and the processes that work there.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::ops::Deref;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::actor::{ALIVE, FLAG};
use crate::support::{FOURNEY, Output, Sandbox};

pub struct Folder(Sandbox);

impl Deref for Folder {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Folder {
    /// `./bot` is the actor.
    pub fn new() -> Self {
        let folder = Self(Sandbox::new());
        folder.write("alive", "");
        folder.add_actor("bot");
        folder
    }

    /// Puts a copy of the actor at `path`, with the ending that programs have here.
    pub fn add_actor(&self, path: &str) {
        let copy = self.path(&format!("{path}{EXE_SUFFIX}"));
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        // A file that this process had open for writing could not be run while another test forks.
        let own = std::env::current_exe().unwrap();
        let mut copier = Command::new(&own);
        copier.env(ALIVE, self.path("alive")).args([FLAG, "copy"]);
        assert!(copier.args([own, copy]).status().unwrap().success());
    }

    /// `fourney` with `arguments`, split as a Unix shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(arguments);
        command.env(ALIVE, self.path("alive"));
        command.env("FOURNEY", std::path::absolute(FOURNEY).unwrap());
        command
    }

    /// Runs it, and checks that it leaves no actor.
    #[track_caller]
    pub fn fourney(&self, arguments: &str) -> Output {
        self.finish(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn finish(&self, command: &mut Command) -> Output {
        let output = command.output().unwrap().into();
        self.expect_no_actor();
        output
    }

    pub fn start(&self, arguments: &str) -> Running {
        let mut command = self.command(arguments);
        command.stdout(File::create(self.path("stdout")).unwrap());
        command.stderr(File::create(self.path("stderr")).unwrap());
        // It gets a console of its own, for Ctrl-Break, whether the tests have one or not.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
        );
        Running(command.spawn().unwrap())
    }

    pub fn has_actor(&self) -> bool {
        File::open(self.path("alive")).unwrap().try_lock().is_err()
    }

    #[track_caller]
    pub fn expect_no_actor(&self) {
        until("no actor is left", || !self.has_actor());
    }

    /// What a run's games were, without how long they took.
    pub fn games(&self, run: &str) -> Vec<String> {
        let keys = ["game", "red", "yellow", "moves", "result", "ending"];
        let games = self.journal(run).into_iter();
        let words = games.map(|game| keys.map(|key| game[key].to_string().replace('"', "")));
        words.map(|words| words.join(" ")).collect()
    }
}

/// A `fourney` that is killed when this is dropped, with no chance to clean up.
pub struct Running(Child);

impl Running {
    /// Does what Ctrl-C does, and returns the exit code.
    pub fn interrupt(mut self) -> Option<i32> {
        #[cfg(unix)]
        {
            use nix::sys::signal::{Signal, kill};
            kill(
                nix::unistd::Pid::from_raw(self.0.id() as i32),
                Signal::SIGINT,
            )
            .unwrap();
        }
        #[cfg(windows)]
        {
            let mut presser = Command::new(std::env::current_exe().unwrap());
            presser.args([FLAG, "ctrl-break", &self.0.id().to_string()]);
            presser.status().unwrap();
        }
        until("it ends", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Waits for something that is bound to happen. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn until(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(
            start.elapsed() < Duration::from_secs(90),
            "still waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
