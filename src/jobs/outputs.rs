//! The files that a run or a merge leaves when it ends.

use std::fs::{self, File};
use std::path::PathBuf;

use super::derived::write_derived;
use super::feedback;
use crate::config::{FeedbackOptions, RunConfig};
use crate::error::{Error, Result};
use crate::pool::Sources;
use crate::report::{self, Format};
use crate::standings::Summary;
use crate::store::{JOURNAL, MANIFEST, Run, is_record};

/// A run that has stopped, finished or not.
pub struct Ended {
    pub run: Run,
    pub summary: Summary,
    /// Whether its reports could be written. A full disk does not hide the result.
    pub written: Result<()>,
    pub feedback: Option<FeedbackOptions>,
}

pub struct Outputs {
    junit: Option<PathBuf>,
    feedback: Option<FeedbackOptions>,
}

impl Outputs {
    /// Fails now, and not after a long run, if the JUnit file cannot be written.
    pub fn prepare(junit: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &junit {
            if path.ends_with(JOURNAL) || path.ends_with(MANIFEST) || is_record(path) {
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
        Ok(Self {
            junit,
            feedback: None,
        })
    }

    /// Likewise for the feedback that `config` asks for.
    pub fn with_feedback(self, config: &RunConfig) -> Result<Self> {
        let Some(options) = config.feedback.clone() else {
            return Ok(self);
        };
        if config.shard.is_some_and(|shard| shard.count() > 1) {
            return Err(Error::new("a shard has only a part of each entry's games")
                .at_argument("--feedback")
                .remedy(
                    "leave it out, and give it to `fourney report`, once the shards are merged",
                ));
        }
        let entries = config.plan.entries().skip(config.plan.contest.panel);
        feedback::prepare(&options.dir, &entries.collect::<Vec<_>>())?;
        Ok(Self {
            feedback: Some(options),
            ..self
        })
    }

    pub fn write(&self, run: &Run, summary: Summary) -> Ended {
        let written = write_derived(run, &summary)
            .and_then(|()| self.write_junit(&summary))
            .and_then(|()| self.write_feedback(run));
        Ended {
            run: run.clone(),
            summary,
            written,
            feedback: self.feedback.clone(),
        }
    }

    fn write_feedback(&self, run: &Run) -> Result<()> {
        let Some(options) = &self.feedback else {
            return Ok(());
        };
        let sources = Sources::open(std::slice::from_ref(&run.dir))?;
        feedback::write_feedback(&sources, None, options, &mut |_| {})
    }

    fn write_junit(&self, summary: &Summary) -> Result<()> {
        let Some(path) = &self.junit else {
            return Ok(());
        };
        fs::write(path, report::render(summary, Format::Junit))
            .map_err(|error| Error::io("write the JUnit file", path, &error))
    }
}
