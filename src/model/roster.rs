//! What a change to a league's engines did.

use std::path::PathBuf;

use serde::Serialize;

use crate::game::Rules;
use crate::game::clock::Limits;
use crate::model::Excluded;

#[derive(Debug, Clone, Serialize)]
pub struct Additions {
    pub dir: PathBuf,
    /// Where this made the league: its limits, its book and its rules.
    #[serde(skip)]
    pub conditions: Option<(Limits, String, Rules)>,
    pub added: Vec<Addition>,
    /// Engines that the league has already, unchanged, where a series is added again.
    pub unchanged: Vec<String>,
    /// With `keep-going`, those that did not build or start.
    pub excluded: Vec<Excluded>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Addition {
    pub name: String,
    /// What was frozen, from the engine's folder.
    pub files: Vec<PathBuf>,
    pub bytes: u64,
    /// Files and folders beside the program that it did not use.
    pub left_out: Vec<PathBuf>,
    /// Files that the frozen copy still loads from outside itself.
    pub not_frozen: Vec<String>,
    /// The new name of the version that it replaces.
    pub replaced: Option<String>,
    /// An earlier engine with the same code and settings.
    pub same_as: Option<String>,
    /// A file of data in which it differs from that one.
    pub differs_in: Option<PathBuf>,
}
