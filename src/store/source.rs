//! Numbered games with their moves, from a run or from files: what `show` and `analyze` work on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::folder::Run;
use crate::error::Result;
use crate::game::Rules;

/// The solver's findings, in a run's folder.
pub const ANALYSIS: &str = "analysis.jsonl";

pub use super::folder::Records;

pub trait GameSource {
    /// What the user named; of several paths, the first.
    fn path(&self) -> &Path;

    fn rules(&self) -> Rules;

    /// Everyone who plays in it.
    fn names(&self) -> Vec<String>;

    /// The games that count.
    fn records(&self) -> Result<Records<'_>>;

    /// Those, and the games that a tuning learnt from.
    fn all_records(&self) -> Result<Records<'_>> {
        self.records()
    }

    /// Where the solver's findings are kept. `None` for games that came through a pipe.
    fn analysis_file(&self) -> Option<PathBuf>;

    fn run(&self) -> Option<&Run> {
        None
    }

    /// The one player that is in every game, against many others, as in a player's own replays.
    fn owner(&self) -> Option<String> {
        None
    }

    /// The file of a game, if it has one to itself.
    fn file_of(&self, _game: u64) -> Option<&Path> {
        None
    }

    /// Of games from several runs or files, by a game's number here: which, and its number there.
    fn origins(&self) -> Option<HashMap<u64, (&Path, u64)>> {
        None
    }
}

impl GameSource for Run {
    fn path(&self) -> &Path {
        &self.dir
    }

    fn rules(&self) -> Rules {
        self.manifest.plan.rules
    }

    fn names(&self) -> Vec<String> {
        let engines = self.manifest.plan.engines.iter();
        engines.map(|engine| engine.name.clone()).collect()
    }

    fn records(&self) -> Result<Records<'_>> {
        self.games()
    }

    fn all_records(&self) -> Result<Records<'_>> {
        self.games_from(1)
    }

    fn analysis_file(&self) -> Option<PathBuf> {
        Some(self.dir.join(ANALYSIS))
    }

    fn run(&self) -> Option<&Run> {
        Some(self)
    }
}
