//! An engine that is built from git, and identified by what went into the build.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::util::digest;

/// How to make an engine's folder again. Paths but the first are relative to the repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GitBuild {
    pub repository: PathBuf,
    pub commit: String,
    /// The files in which the working tree differed from the commit, and what each was there.
    pub changes: BTreeMap<String, String>,
    /// The paths of `--copy`, each with a digest of what it brought.
    pub copies: BTreeMap<String, String>,
    /// The build, for the system's shell.
    pub command: Option<String>,
    pub build_dir: PathBuf,
    pub engine_dir: PathBuf,
    /// What the latest start showed. It is no part of the engine's identity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
    /// Variables that named the user's tree, with values that name the checkout.
    #[serde(skip)]
    pub redirected: BTreeMap<String, OsString>,
}

/// Which of the repository's files made an engine. A list is `None` if the system did not show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// The files that are not the same for every engine from this repository.
    pub differing: Vec<String>,
    /// Those of them that the build read.
    pub built_from: Option<Vec<String>>,
    /// The files that the engine read or ran, but for installed packages.
    pub loaded: Option<Vec<String>>,
}

impl GitBuild {
    /// Variables that would send both sides to one folder, or back to the user's repository.
    pub const SHARED_PLACES: [&str; 7] = [
        "CARGO_TARGET_DIR",
        "CARGO_BUILD_TARGET_DIR",
        "GIT_DIR",
        "GIT_COMMON_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_OBJECT_DIRECTORY",
    ];

    /// The same on every host, wherever the repository lies.
    pub fn digest(&self) -> String {
        let essence = json!([
            self.commit,
            self.changes,
            self.copies,
            self.command,
            self.build_dir,
            self.engine_dir
        ]);
        digest::of_json(essence)
    }

    /// The first thing that makes `other` another build of the engine `name`.
    pub(super) fn difference(&self, other: &Self, name: &str) -> Option<String> {
        let file = |ours: &BTreeMap<String, String>, theirs: &BTreeMap<String, String>| {
            let mut paths = ours.keys().chain(theirs.keys());
            paths
                .find(|&path| ours.get(path) != theirs.get(path))
                .cloned()
        };
        let build = |git: &Self| {
            git.command
                .as_ref()
                .map_or("none".into(), |text| format!("`{text}`"))
        };
        if self.commit != other.commit {
            Some(format!(
                "the commit of engine `{name}` changed from {:.10} to {:.10}",
                self.commit, other.commit
            ))
        } else if self.command != other.command {
            Some(format!(
                "the build of engine `{name}` changed from {} to {}",
                build(self),
                build(other)
            ))
        } else if let Some(path) = file(&self.changes, &other.changes) {
            Some(format!(
                "the uncommitted file `{path}` of engine `{name}` changed"
            ))
        } else if let Some(path) = file(&self.copies, &other.copies) {
            Some(format!("the copied `{path}` of engine `{name}` changed"))
        } else {
            (self.digest() != other.digest())
                .then(|| format!("the folder of engine `{name}` within the repository changed"))
        }
    }
}
