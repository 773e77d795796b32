//! Kaggle's replays among the sources, from files and folders, with no episode twice.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::import::{KaggleReplay, is_json};
use crate::standings::{Duplicates, LeftOut, Warning};
use crate::util::digest;
use crate::util::text::thousands;

const MOST_FILES: usize = 200_000;

/// What has been read so far.
#[derive(Default)]
pub struct Episodes {
    /// By each replay's identity, a digest of its game.
    seen: HashMap<u64, u64>,
    /// Files that are the same as an earlier one, replays or not.
    pub copies: Vec<PathBuf>,
    left_out: BTreeMap<LeftOut, Vec<PathBuf>>,
}

impl Episodes {
    /// The replay in a file that was named, unless it has come before. One among `others` need not
    /// hold a game.
    pub fn of_file(&mut self, path: &Path, others: bool) -> Result<Option<KaggleReplay>> {
        match KaggleReplay::read(path)? {
            Ok(replay) => Ok(self.admit(replay)),
            Err(why) if others => {
                self.left_out.entry(why).or_default().push(path.to_owned());
                Ok(None)
            }
            Err(why) => Err(refusal(why).in_file(path)),
        }
    }

    /// The new replays in a folder, in the order of their names. `None` if it has no replay at all.
    pub fn of_folder(&mut self, folder: &Path) -> Result<Option<Vec<KaggleReplay>>> {
        let failed = |error| Error::io("read the folder", folder, &error);
        let mut files = Vec::new();
        for item in folder.read_dir().map_err(failed)? {
            let item = item.map_err(failed)?;
            // A Mac puts a hidden file beside each one that it packs.
            let is_hidden = item.file_name().as_encoded_bytes().starts_with(b".");
            files.extend(Some(item.path()).filter(|it| is_json(it) && !is_hidden && it.is_file()));
            if files.len() > MOST_FILES {
                let most = thousands(MOST_FILES as u64);
                let error = Error::new(format!(
                    "the folder has more than the limit of {most} replays"
                ));
                return Err(error.in_file(folder).remedy("split it into several"));
            }
        }
        alphanumeric_sort::sort_path_slice(&mut files);
        // Or `7 (1).json` would be taken for the original of `7.json`.
        files.sort_by_key(|path| {
            path.file_stem()
                .is_some_and(|it| it.as_encoded_bytes().ends_with(b")"))
        });
        let strangers = |it: &Self| it.left_out.get(&LeftOut::NoReplay).map_or(0, Vec::len);
        let (before, mut replays) = (strangers(self), Vec::new());
        for file in &files {
            replays.extend(self.of_file(file, true)?);
        }
        Ok((strangers(self) - before < files.len()).then_some(replays))
    }

    fn admit(&mut self, replay: KaggleReplay) -> Option<KaggleReplay> {
        let course = digest::short((replay.record.moves, replay.record.outcome.winner()));
        let list = match self.seen.get(&replay.identity) {
            None => {
                self.seen.insert(replay.identity, course);
                return Some(replay);
            }
            Some(&earlier) if earlier == course => &mut self.copies,
            Some(_) => self.left_out.entry(LeftOut::Conflicting).or_default(),
        };
        list.push(replay.path);
        None
    }

    /// The error for sources of which nothing is left.
    pub fn refusal(&self) -> Option<Error> {
        let (&why, files) = self.left_out.last_key_value()?;
        Some(refusal(why).in_file(&files[0]))
    }

    /// The warnings about the files that were left out.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let copies = Warning::about(self.copies.clone(), |files| {
            Warning::DuplicateGames(Duplicates::Files(files))
        });
        let left_out = self.left_out.iter();
        let left_out = left_out.map(|(&why, files)| Warning::FilesLeftOut(files.clone(), why));
        copies.into_iter().chain(left_out)
    }
}

fn refusal(why: LeftOut) -> Error {
    match why {
        LeftOut::NoReplay => Error::new("this JSON is no replay of ConnectX, which has that `name` and `steps`")
            .remedy("name a replay as Kaggle gives it or `env.toJSON()` makes it, a run's folder, or a CSV of games"),
        LeftOut::Unfinished | LeftOut::Conflicting => {
            Error::new("the replay has no result: its game is not over, or both agents failed")
                .remedy("save it when the episode has ended")
        }
    }
}
