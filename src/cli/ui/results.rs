//! Where the result of a run goes: its folder, standard output, CI's files and the exit code.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::exit::Exit;
use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::report::{self, Format};
use crate::results::standings::{Summary, Verdict};
use crate::storage::{JOURNAL, MANIFEST, Run};

pub struct Results {
    json: bool,
    junit: Option<PathBuf>,
}

impl Results {
    /// Fails now, and not after a long run, if the JUnit file cannot be written.
    pub fn prepare(json: bool, junit: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &junit {
            if path.ends_with(JOURNAL) || path.ends_with(MANIFEST) {
                return Err(Error::new("the JUnit file would replace a run's own")
                    .in_file(path)
                    .remedy("choose a name such as junit.xml"));
            }
            // Removing it also keeps CI from reading an old pass if this run ends in an error.
            let tried = fs::create_dir_all(path.parent().unwrap_or(path))
                .and_then(|()| File::create(path)?.metadata())
                .and_then(|metadata| {
                    if metadata.is_file() && !path.is_symlink() {
                        fs::remove_file(path)
                    } else {
                        Ok(())
                    }
                });
            tried.map_err(|error| Error::io("write the JUnit file", path, &error))?;
        }
        Ok(Self { json, junit })
    }

    /// Hands the result out, and returns the exit code that it stands for.
    pub fn write(&self, run: &Run, summary: &Summary) -> Result<Exit> {
        // Files come first, as standard output may block; but a full disk does not hide the result.
        let written =
            crate::tournament::write_derived(run, summary).and_then(|()| match &self.junit {
                Some(path) => write(File::create(path), summary, Format::Junit)
                    .map_err(|error| Error::io("write the JUnit file", path, &error)),
                None => Ok(()),
            });
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
            && let Err(error) = write(
                File::options().create(true).append(true).open(&path),
                summary,
                Format::Markdown,
            )
        {
            output::warn(format_args!(
                "cannot append to GITHUB_STEP_SUMMARY, {}: {error}",
                Path::new(&path).display()
            ));
        }
        output::stream(|out| {
            report::write(
                summary,
                if self.json {
                    Format::Json
                } else {
                    Format::Text
                },
                out,
            )
        })?;
        written?;
        output::note(format_args!(
            "\nGames and report: {}",
            run.dir.join("report.html").display()
        ));

        let is_shard = summary.shard.is_some();
        Ok(match summary.gate.as_ref().map(|gate| gate.verdict) {
            None | Some(Verdict::Pass) => Exit::Done,
            Some(Verdict::Fail) => Exit::Failed,
            Some(Verdict::Inconclusive) if is_shard && summary.finished => Exit::Done,
            Some(Verdict::Inconclusive) => Exit::Inconclusive,
            Some(Verdict::Void) => {
                return Err(Error::new("the test is void: the base forfeited too many games, and beating a broken opponent proves nothing")
                    .remedy(format!("see {} for what it did, and mend it or give it more time", run.dir.join("faults").display())));
            }
        })
    }
}

fn write(file: io::Result<File>, summary: &Summary, format: Format) -> io::Result<()> {
    let mut text = Vec::new();
    report::write(summary, format, &mut text)?;
    file?.write_all(&text)
}
