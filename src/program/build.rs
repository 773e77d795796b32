//! One build, within limits of time and memory, in the sandbox or out of it.
//!
//! In the sandbox it works on a copy in memory, whose size is bounded, and hands back a tar stream,
//! which is checked like any submission. So it can write to no file of the host.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use bytesize::ByteSize;

use crate::archive::{self, Quota, Tree};
use crate::engine::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::game::clock::brief;
use crate::model::{EngineSpec, GitBuild};
use crate::os::{self, Bounds, Ended, Finish, Sandbox};
use crate::util::text::printable_lines;

/// Compilers start a few processes and threads for each core.
const MOST_PROCESSES: u32 = 1024;
const LEAST_MEMORY: u64 = 2 << 30;
const SOURCE: &str = "/.source";
/// Its arguments are the tree, the folder to build in, and the build.
const INSIDE: &str = r#"cd "$1" && find /.source -mindepth 1 -maxdepth 1 -exec cp -RP --preserve=timestamps -t . {} + &&
(cd "$2" && exec sh -c "$3" >&2) && exec tar --format=posix -cf - ."#;

pub struct Build<'a> {
    /// For the system's shell.
    pub script: &'a str,
    /// The folder that it may change, and the one in there that it runs in.
    pub tree: &'a Path,
    pub dir: &'a Path,
    /// What it gets outside the sandbox, besides our own variables.
    pub variables: BTreeMap<String, OsString>,
    /// A build without a limit of time has none of memory either.
    pub time: Option<Duration>,
    /// For the tree, in the sandbox.
    pub quota: Quota,
    pub engine: &'a EngineSpec,
}

impl Build<'_> {
    /// An error of the kind `Build` is the build's own fault.
    pub fn run(&self, context: &Context, log: &mut dyn Write) -> Result<()> {
        if !self.engine.sandbox {
            let mut shell = os::shell(self.script);
            shell.current_dir(self.dir).env("PWD", self.dir);
            shell.envs(&self.variables);
            for variable in GitBuild::SHARED_PLACES {
                shell.env_remove(variable);
            }
            return self.wait_for(shell, context, None, log);
        }
        let beside = self.tree.parent().unwrap_or(self.tree);
        let failed = |error| Error::io("keep what the build made", beside, &error);
        let mut product = Capped {
            file: tempfile::tempfile_in(beside).map_err(failed)?,
            room: 2 * self.quota.bytes,
        };
        let command = self.confined(context.sandbox()?, context)?;
        self.wait_for(command, context, Some(&mut product), log)?;

        product.file.rewind().map_err(failed)?;
        os::remove_folder(self.tree).map_err(failed)?;
        let mut tree = Tree::create(self.tree, self.quota, |_| true)?;
        let stream = BufReader::new(product.file);
        archive::add_tar(stream, Path::new("what the build made"), &mut tree)
            .map_err(|error| error.or_of_kind(ErrorKind::Build))?;
        for link in tree.finish().1 {
            // A log that cannot be written is no reason to fail.
            let _ = writeln!(log, "{}", left_out(&link));
        }
        Ok(())
    }

    fn confined(&self, sandbox: &Sandbox, context: &Context) -> Result<Command> {
        sandbox.ensure_readable(self.tree)?;
        let mut view = sandbox.system().clone();
        view.show_as(self.tree, Path::new(SOURCE));
        view.add_scratch(self.tree, self.quota.bytes);
        context.hide_private(&mut view)?;
        let mut shell = os::shell(INSIDE);
        shell.arg("sh").args([self.tree, self.dir]).arg(self.script);
        sandbox.confine(&shell, view, MOST_PROCESSES)
    }

    fn wait_for<'a>(
        &self,
        command: Command,
        context: &Context,
        product: Option<&'a mut dyn Write>,
        log: &'a mut dyn Write,
    ) -> Result<()> {
        let memory = LEAST_MEMORY.max(self.engine.memory.unwrap_or(0));
        let bounds = Bounds {
            time: self.time.unwrap_or(Duration::MAX),
            memory: self.time.map_or(u64::MAX, |_| memory),
            is_confined: self.engine.sandbox,
        };
        let finish = os::run_within(command, &bounds, &context.cancel, product, log);
        context.cancel.check()?;
        let what = match finish {
            Ok(Finish::Ended(Ended::Code(0))) => return Ok(()),
            Ok(Finish::Ended(ended)) => ended.to_string(),
            Ok(Finish::OutOfTime) => format!("took longer than {}", brief(bounds.time)),
            Ok(Finish::OutOfMemory) => {
                format!("used more than {} of memory", ByteSize(bounds.memory))
            }
            Ok(Finish::Cancelled) => "was stopped".to_owned(),
            Err(error) if error.kind() == io::ErrorKind::WriteZero => {
                format!("made more than {}", ByteSize(self.quota.bytes))
            }
            Err(error) => {
                return Err(Error::new(format!("cannot run the build: {error}"))
                    .remedy(os::SHELL_REMEDY)
                    .of_kind(ErrorKind::System));
            }
        };
        Err(Error::new(format!("the build {what}")).of_kind(ErrorKind::Build))
    }
}

/// The line of a log for a link that a copy does not have.
pub fn left_out(link: &Path) -> String {
    let link = link.display();
    format!("The link `{link}` is left out, as it leads out of the folder.")
}

/// Passes a build's output on as text that is safe for a terminal.
pub struct Printable<W>(pub W);

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        self.0.write_all(printable_lines(&text).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A file that accepts only `room` more bytes.
struct Capped {
    file: fs::File,
    room: u64,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fitting = self.room.min(bytes.len() as u64) as usize;
        let written = self.file.write(&bytes[..fitting])?;
        self.room -= written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
