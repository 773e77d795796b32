//! The keys that ask for a page for each entry.

use std::path::PathBuf;

use super::key::{self, Key, put};
use super::setting::Setting;
use crate::error::Result;
use crate::os;

/// These may be given to `run`, `resume` and `report`.
pub const FEEDBACK: &[Key<FeedbackKeys>] = &[
    Key::value(
        "feedback",
        "DIR",
        "Also write a page for each entry, and grades.csv, into this folder",
        |keys, it| put(&mut keys.dir, Some(it.path()?)),
    ),
    Key::switch(
        "hide-names",
        "In the feedback, give the other entries numbers in place of their names",
        |keys, it| put(&mut keys.hide_names, it.truth()?.then(|| it.clone())),
    ),
];

#[derive(Debug, Default)]
pub struct FeedbackKeys {
    dir: Option<PathBuf>,
    hide_names: Option<Setting>,
}

/// Where feedback goes, and what it may show.
#[derive(Debug, Clone)]
pub struct FeedbackOptions {
    pub dir: PathBuf,
    pub hides_names: bool,
}

impl FeedbackKeys {
    /// `None` if no feedback is asked for.
    pub fn finish(self) -> Result<Option<FeedbackOptions>> {
        match (self.dir, self.hide_names) {
            (None, Some(setting)) => Err(setting
                .error("names are hidden only in feedback")
                .remedy("give --feedback DIR too")),
            (dir, hide_names) => Ok(dir.map(|dir| FeedbackOptions {
                dir,
                hides_names: hide_names.is_some(),
            })),
        }
    }
}

impl FeedbackOptions {
    /// `settings` are keys of [`FEEDBACK`].
    pub fn from_settings(settings: &[Setting]) -> Result<Option<Self>> {
        let mut keys = FeedbackKeys::default();
        key::apply(FEEDBACK, &mut keys, settings)?;
        keys.finish()
    }

    /// The flags that ask for the same again.
    pub fn flags(&self) -> String {
        let dir = self.dir.to_string_lossy();
        let hide = if self.hides_names {
            " --hide-names"
        } else {
            ""
        };
        format!("--feedback {}{hide}", os::quote(&dir))
    }
}
