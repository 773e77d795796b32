//! The files that a run or a merge leaves when it ends.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::derived::write_derived;
use crate::error::{Error, Result};
use crate::report::{self, Format};
use crate::results::standings::Summary;
use crate::storage::{JOURNAL, MANIFEST, Run};

/// A run that has stopped, finished or not.
pub struct Ended {
    pub run: Run,
    pub summary: Summary,
    /// Whether its reports could be written. A full disk does not hide the result.
    pub written: Result<()>,
}

pub struct Outputs {
    junit: Option<PathBuf>,
}

impl Outputs {
    /// Fails now, and not after a long run, if the JUnit file cannot be written.
    pub fn prepare(junit: Option<PathBuf>) -> Result<Self> {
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
        Ok(Self { junit })
    }

    pub fn write(&self, run: &Run, summary: Summary) -> Ended {
        let written = write_derived(run, &summary).and_then(|()| self.write_junit(&summary));
        Ended {
            run: run.clone(),
            summary,
            written,
        }
    }

    fn write_junit(&self, summary: &Summary) -> Result<()> {
        let Some(path) = &self.junit else {
            return Ok(());
        };
        let mut text = Vec::new();
        report::write(summary, Format::Junit, &mut text)
            .and_then(|()| File::create(path)?.write_all(&text))
            .map_err(|error| Error::io("write the JUnit file", path, &error))
    }
}
