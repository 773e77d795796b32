//! The sandbox on Linux: namespaces and mounts by bubblewrap, and a filter on system calls.
//!
//! No file of the host is ever writable inside. `absent.rs` has the same items.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, PipeReader, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl, open};
use nix::sys::resource::Resource::{RLIMIT_CORE, RLIMIT_NOFILE};
use nix::sys::resource::getrlimit;
use nix::sys::stat::Mode;
use nix::{libc, unistd};

use super::filter;
use super::toolchains::{SYSTEM_PATH, Toolchains};
use super::view::{Mount, View};
use crate::error::{Error, ErrorKind, Result};

const SCRATCH_BYTES: u64 = 256 << 20;
const SHARED_MEMORY_BYTES: u64 = 64 << 20;
const OPEN_FILES: u64 = 1024;
/// Numbers that no distribution gives to a user.
const UNUSED_USERS: std::ops::Range<u64> = 0x7000_0000..0x7800_0000;
const ANY_USER: &str = "--unshare-ipc --unshare-pid --unshare-net --unshare-uts --unshare-cgroup-try --hostname sandbox --cap-drop ALL --proc /proc --dev /dev";
/// The first release of bubblewrap that has `--size`.
const OLDEST_VERSION: [u32; 2] = [0, 7];
const APPARMOR_SWITCH: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/// A sandbox that has been seen to work on this machine.
#[derive(Debug)]
pub struct Sandbox {
    bwrap: PathBuf,
    prlimit: PathBuf,
    /// For root, who is exempt from the limit on processes and owns the devices even without
    /// privileges, and so has to become someone else.
    setpriv: Option<PathBuf>,
    filter: Vec<u8>,
    toolchains: Toolchains,
}

impl Sandbox {
    pub fn open() -> Result<Self> {
        let bwrap = which::which_global("bwrap").map_err(|_| {
            refusal("bubblewrap (`bwrap`) is not on the PATH")
                .remedy("install it, as with `sudo apt install bubblewrap`")
        })?;
        let tool = |name| {
            which::which_in(name, Some(SYSTEM_PATH), "/").map_err(|_| {
                refusal(&format!("`{name}` is missing")).remedy("install the package util-linux")
            })
        };
        let sandbox = Self {
            bwrap,
            prlimit: tool("prlimit")?,
            setpriv: is_real_root().then(|| tool("setpriv")).transpose()?,
            filter: filter::program().ok_or_else(|| {
                refusal("it is not made for this processor").remedy("use x86-64 or 64-bit Arm")
            })?,
            toolchains: Toolchains::find(),
        };
        sandbox.prove().map(|()| sandbox)
    }

    /// Without a trial, a sandbox that does not work would look like an engine that crashes.
    fn prove(&self) -> Result<()> {
        let view = self.system().clone();
        let mut trial = self.confine(Command::new("sh").args(["-c", "(:) && :"]), view, 8)?;
        let cause = match trial.stdin(Stdio::null()).output() {
            Ok(output) if output.status.success() => return Ok(()),
            Ok(output) if output.stderr.is_empty() => format!("bwrap failed ({})", output.status),
            Ok(output) => String::from_utf8_lossy(&output.stderr)
                .replace('\0', "")
                .trim()
                .to_owned(),
            Err(error) => format!("bwrap does not start: {error}"),
        };
        Err(self.explain(&cause))
    }

    /// The error for a trial that failed with `cause`.
    fn explain(&self, cause: &str) -> Error {
        let output = Command::new(&self.bwrap).arg("--version").output();
        let printed = output.map(|it| it.stdout).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed);
        let version = printed
            .split_whitespace()
            .nth(1)
            .unwrap_or("of an unknown version");
        let numbers: Vec<u32> = version.split('.').flat_map(str::parse).collect();
        let is_restricted =
            std::fs::read_to_string(APPARMOR_SWITCH).is_ok_and(|it| it.trim() == "1");
        let bwrap = self.bwrap.display();
        let remedy = if !numbers.is_empty() && numbers[..] < OLDEST_VERSION[..] {
            "install bubblewrap 0.7 or later, as with `conda install -c conda-forge bubblewrap`"
                .into()
        } else if cause.starts_with("setpriv") {
            "run fourney as an ordinary user, since root may not change its user inside the sandbox here".into()
        } else if is_restricted && self.setpriv.is_none() {
            format!(
                "AppArmor keeps bwrap from making namespaces; allow it with\n\
                 echo 'abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' \
                 | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"
            )
        } else {
            "use Linux 5.14 or later, outside a container, and allow namespaces with \
             `sudo sysctl user.max_user_namespaces=10000`"
                .into()
        };
        refusal(&format!("{cause} ({bwrap} is bubblewrap {version})")).remedy(remedy)
    }

    /// What every confined command sees.
    pub fn system(&self) -> &View {
        &self.toolchains.view
    }

    /// The program that runs when `program` is called, if that is a version manager's shim.
    pub fn behind_shim(&self, program: &Path) -> PathBuf {
        self.toolchains.behind_shim(program)
    }

    /// Fails if a confined command would see `path` and yet be unable to read it.
    pub fn ensure_readable(&self, path: &Path) -> Result<()> {
        let needed = if path.is_dir() { 0o005 } else { 0o004 };
        let is_private = path.metadata().is_ok_and(|it| it.mode() & needed != needed);
        if self.setpriv.is_none() || !is_private {
            return Ok(());
        }
        Err(Error::new(format!(
            "root's sandbox runs as another user, who may not read {}",
            path.display()
        ))
        .remedy("run fourney as an ordinary user; or allow it with `chmod -R o+rX`, and with `umask 022` for the copies that fourney makes"))
    }

    /// `command` in the sandbox, with only the variables that are set on it. What is returned leads
    /// a session and a process group of its own, which nothing inside can leave. `processes` limits
    /// its processes and threads together.
    pub fn confine(&self, command: &Command, mut view: View, processes: u32) -> Result<Command> {
        let dir = command.get_current_dir().unwrap_or(Path::new("/"));
        view.add_folder(dir);
        view.add_scratch(Path::new("/tmp"), SCRATCH_BYTES);
        view.add_scratch(Path::new("/dev/shm"), SHARED_MEMORY_BYTES);

        let mut bwrap = Command::new(&self.bwrap);
        bwrap.env_clear().current_dir("/").args(ANY_USER.split(' '));
        match self.setpriv {
            Some(_) => bwrap.args(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]),
            None => bwrap.arg("--unshare-user"),
        };
        add_mounts(&mut bwrap, &view);
        let filter = self.filter_pipe().map_err(|error| {
            refusal(&error.to_string()).remedy("lower --concurrency, or raise `ulimit -n`")
        })?;
        bwrap.args(["--seccomp", &filter.as_raw_fd().to_string(), "--"]);

        if let Some(setpriv) = &self.setpriv {
            // A user for each sandbox, since the limit on processes counts all of a user's.
            let luck = RandomState::new().hash_one(());
            let user = UNUSED_USERS.start + luck % (UNUSED_USERS.end - UNUSED_USERS.start);
            bwrap.arg(setpriv);
            bwrap.args([format!("--reuid={user}"), format!("--regid={user}")]);
            bwrap.args(["--clear-groups", "--inh-caps=-all"]);
        }
        let files = getrlimit(RLIMIT_NOFILE).map_or(OPEN_FILES, |(_, most)| most.min(OPEN_FILES));
        let core = getrlimit(RLIMIT_CORE).map_or(0, |(_, most)| most.min(1));
        bwrap.arg(&self.prlimit).args([
            format!("--nproc={processes}"),
            format!("--nofile={files}"),
            // A limit of exactly 1 also keeps a dump from a handler such as systemd-coredump.
            format!("--core={core}"),
        ]);
        // `CommandStderr` waits for this byte. Nothing that the command controls has run before it.
        bwrap.args(["/bin/sh", "-c", r#"printf '\000' >&2 && exec "$@""#, "sh"]);
        // The variables come last, so that one like LD_PRELOAD acts on nothing before the limits.
        bwrap.args(["/usr/bin/env", "-i", "--"]);
        bwrap.args(self.variables(command));
        bwrap.args(["/bin/sh", "-c", r#"cd "$1" && shift && exec "$@""#, "sh"]);
        bwrap.arg(dir).arg(command.get_program());
        bwrap.args(command.get_args());
        // SAFETY: `detach` makes system calls and nothing else, as a forked child may.
        unsafe { bwrap.pre_exec(move || detach(&filter)) };
        Ok(bwrap)
    }

    fn variables(&self, command: &Command) -> Vec<OsString> {
        let fixed = [
            ("HOME", "/tmp"),
            ("TMPDIR", "/tmp"),
            ("USER", "player"),
            ("LANG", "C.UTF-8"),
        ];
        let fixed = fixed.into_iter().map(|(name, value)| (name, value.into()));
        let ours = fixed.chain(self.toolchains.variables());
        let ours = ours.map(|(name, value)| (OsString::from(name), value));
        let own = command.get_envs();
        let own = own.filter_map(|(name, value)| Some((name.into(), value?.into())));
        ours.chain(own)
            .map(|(name, value)| [name, value].join("=".as_ref()))
            .collect()
    }

    fn filter_pipe(&self) -> io::Result<PipeReader> {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(&self.filter).map(|()| reader)
    }
}

fn refusal(cause: &str) -> Error {
    Error::new(format!("cannot set up the sandbox: {cause}")).of_kind(ErrorKind::System)
}

/// The root of a rootless container is an ordinary user to the kernel.
fn is_real_root() -> bool {
    let map = std::fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    let outside = map.split_whitespace().nth(1);
    rustix::process::geteuid().is_root() && outside.is_none_or(|user| user == "0")
}

fn add_mounts(bwrap: &mut Command, view: &View) {
    let mut sealed = vec![Path::new("/dev"), Path::new("/")];
    for (path, mount) in view.mounts() {
        // Left to itself, bwrap makes the folders above a mount for their owner alone.
        if let Some(folder) = path.parent().filter(|folder| !view.shows(folder)) {
            bwrap.arg("--dir").arg(folder);
        }
        match mount {
            Mount::Shown(source) => bwrap.arg("--ro-bind").arg(source),
            Mount::Link(target) => bwrap.arg("--symlink").arg(target),
            Mount::Empty => bwrap.arg("--dir"),
            Mount::Scratch(bytes) => {
                bwrap.args(["--perms", "1777", "--size", &bytes.to_string(), "--tmpfs"])
            }
            Mount::Hidden if path.is_dir() => {
                sealed.push(path);
                bwrap.arg("--tmpfs")
            }
            Mount::Hidden if path.exists() => bwrap.args(["--ro-bind", "/dev/null"]),
            Mount::Hidden => continue,
        }
        .arg(path);
    }
    // These are folders in memory too, of no set size.
    for path in sealed {
        bwrap.arg("--remount-ro").arg(path);
    }
}

/// Separates a forked child from our terminal and from every file that we inherited.
fn detach(filter: &PipeReader) -> io::Result<()> {
    unistd::setsid()?;
    // SAFETY: the call takes no pointer, and only marks descriptors to be closed by `exec`.
    Errno::result(unsafe {
        libc::syscall(
            libc::SYS_close_range,
            3,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    })?;
    fcntl(filter, FcntlArg::F_SETFD(FdFlag::empty()))?;
    // Should the machine run out of memory, the kernel ends this first. Nothing depends on it.
    let flags = OFlag::O_WRONLY | OFlag::O_CLOEXEC;
    let _ = open(c"/proc/self/oom_score_adj", flags, Mode::empty())
        .and_then(|score| unistd::write(score, b"1000"));
    Ok(())
}
