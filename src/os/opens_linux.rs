//! Seeing which files get opened. `opens_portable.rs` has the same items.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::channel;
use std::{io, panic, thread};

use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

/// The system calls that read or run a file by its name.
const CALLS: &[libc::c_long] = &[
    libc::SYS_openat,
    libc::SYS_openat2,
    libc::SYS_execve,
    #[cfg(any(target_arch = "x86_64", target_arch = "x86", target_arch = "arm"))]
    libc::SYS_open,
];

/// Does `work`, and returns every file that the processes it starts read or run, without links.
///
/// Those processes cannot gain rights by set-user-ID, and cannot open files once `work` is over.
/// It uses seccomp's notifications (Linux 5.5), which unlike ptrace leave `wait` alone.
pub fn trace_reads<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<(T, BTreeSet<PathBuf>)> {
    let (sender, receiver) = channel();
    thread::scope(|scope| {
        // A filter stays with its thread for good.
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _ = sender.send(filter_this_thread()?);
            io::Result::Ok(work())
        })?;
        let files = receiver
            .recv()
            .map(|listener| serve(&listener, || worker.is_finished()));
        let result = worker
            .join()
            .unwrap_or_else(|it| panic::resume_unwind(it))?;
        Ok((result, files.map_err(io::Error::other)??))
    })
}

fn filter_this_thread() -> io::Result<OwnedFd> {
    let step = |code: u32, k: u32, jf| libc::sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let answer = |action| step(libc::BPF_RET | libc::BPF_K, action, 0);
    let on = |call: libc::c_long, action| {
        let test = libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K;
        [step(test, call as u32, 1), answer(action)]
    };
    let mut steps = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    steps.extend(
        CALLS
            .iter()
            .flat_map(|&call| on(call, libc::SECCOMP_RET_USER_NOTIF)),
    );
    // Files opened through io_uring would not be seen; Node does without it.
    let unknown = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
    steps.extend(on(libc::SYS_io_uring_setup, unknown));
    steps.push(answer(libc::SECCOMP_RET_ALLOW));
    let program = libc::sock_fprog {
        len: steps.len() as u16,
        filter: steps.as_mut_ptr(),
    };
    nix::sys::prctl::set_no_new_privs()?;
    // SAFETY: `program` and its steps outlive the call, which returns a new descriptor.
    unsafe {
        let listener = Errno::result(libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
            &raw const program,
        ))?;
        Ok(OwnedFd::from_raw_fd(listener as i32))
    }
}

/// Notes the file of each call, and lets the call go on.
fn serve(listener: &OwnedFd, is_over: impl Fn() -> bool) -> io::Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    while !is_over() {
        let mut waiting = [PollFd::new(listener.as_fd(), PollFlags::POLLIN)];
        let _ = poll(&mut waiting, 10_u8);
        if !waiting[0]
            .revents()
            .is_some_and(|it| it.contains(PollFlags::POLLIN))
        {
            continue;
        }
        let fd = listener.as_raw_fd();
        // SAFETY: the struct holds only integers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request writes one `seccomp_notif`.
        let received = unsafe { libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) };
        match Errno::result(received) {
            // The caller has died, or was interrupted and will ask again.
            Err(Errno::ENOENT | Errno::EINTR) => continue,
            received => received?,
        };
        match file_of(&call) {
            Ok(file) => files.extend(file),
            // A system that hides one process's memory from its parent hides that of all.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && files.is_empty() => {
                return Err(error);
            }
            Err(_) => {}
        }
        let mut reply = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
        };
        // SAFETY: this request reads one `seccomp_notif_resp`.
        let send = || unsafe { libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
        let mut replies = std::iter::repeat_with(send).map(Errno::result);
        if let Some(Err(error)) = replies.find(|sent| *sent != Err(Errno::EINTR))
            && error != Errno::ENOENT
        {
            return Err(error.into());
        }
    }
    Ok(files)
}

/// The ordinary file that a waiting call is about to read.
fn file_of(call: &libc::seccomp_notif) -> io::Result<Option<PathBuf>> {
    let [first, second, third, ..] = call.data.args;
    let (folder, address, flags) = match libc::c_long::from(call.data.nr) {
        libc::SYS_openat => (first as i32, second, third as i32),
        libc::SYS_openat2 => (first as i32, second, 0),
        libc::SYS_execve => (libc::AT_FDCWD, first, 0),
        _ => (libc::AT_FDCWD, first, second as i32),
    };
    if flags & (libc::O_WRONLY | libc::O_TRUNC) != 0 {
        return Ok(None);
    }
    let process = PathBuf::from(format!("/proc/{}", call.pid));
    let mut name = [0; libc::PATH_MAX as usize];
    File::open(process.join("mem"))?.read_at(&mut name, address)?;
    let name = CStr::from_bytes_until_nul(&name).map_err(io::Error::other)?;
    let name = Path::new(OsStr::from_bytes(name.to_bytes()));
    let is_device = name.starts_with("/dev") && !name.starts_with("/dev/shm");
    if is_device || name.starts_with("/proc") || name.starts_with("/sys") {
        return Ok(None);
    }
    let folder = match folder {
        libc::AT_FDCWD => process.join("cwd"),
        descriptor => process.join(format!("fd/{descriptor}")),
    };
    let file = folder.join(name).canonicalize().ok();
    Ok(file.filter(|file| file.is_file() && !file.starts_with("/proc")))
}

/// Tells which of some files were opened, though not by whom. It changes nothing for the opener.
pub struct OpenWatch {
    events: OwnedFd,
    files: HashMap<i32, PathBuf>,
}

impl OpenWatch {
    /// Files that do not exist are left out.
    pub fn start(files: impl IntoIterator<Item = PathBuf>) -> io::Result<Self> {
        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let once = WatchFlags::OPEN | WatchFlags::ONESHOT | WatchFlags::DONT_FOLLOW;
        let files = files.into_iter().filter(|file| file.is_file());
        let files = files.map(|file| Ok((inotify::add_watch(&events, &file, once)?, file)));
        let files = files.collect::<io::Result<_>>()?;
        Ok(Self { events, files })
    }

    pub fn opened(mut self) -> BTreeSet<PathBuf> {
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.events, &mut buffer);
        let mut opened = BTreeSet::new();
        while let Ok(event) = events.next() {
            if event.events().contains(inotify::ReadFlags::OPEN) {
                opened.extend(self.files.remove(&event.wd()));
            }
        }
        opened
    }
}
