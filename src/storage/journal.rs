//! Reading the journal.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use super::{GameSet, JOURNAL, Run};
use crate::error::{Error, Result};
use crate::storage::schema::{GameRecord, Plan};

/// Far above the longest record that a game can leave.
const LONGEST_LINE: u64 = 1 << 20;

/// The games of a journal, each checked against the plan, and none twice.
///
/// An unfinished last line is no damage: it is being written, or a power cut tore it.
pub struct Games<'a> {
    plan: &'a Plan,
    matchups: Vec<(usize, usize)>,
    path: PathBuf,
    /// `None` after the last line, or after damage.
    reader: Option<BufReader<File>>,
    line: Vec<u8>,
    line_number: u64,
    seen: GameSet,
    sound_bytes: u64,
}

impl<'a> Games<'a> {
    pub(super) fn open(run: &'a Run) -> Result<Self> {
        Ok(Self {
            plan: &run.manifest.plan,
            matchups: run.manifest.plan.matchups(),
            path: run.dir.join(JOURNAL),
            reader: Some(BufReader::with_capacity(1 << 16, run.open_journal()?)),
            line: Vec::new(),
            line_number: 0,
            seen: GameSet::default(),
            sound_bytes: 0,
        })
    }

    /// The games read so far, and the length of the journal up to the last of them.
    pub(super) fn into_progress(self) -> (GameSet, u64) {
        (self.seen, self.sound_bytes)
    }

    fn read(&mut self) -> Result<Option<GameRecord>> {
        while let Some(reader) = &mut self.reader {
            self.line.clear();
            self.line_number += 1;
            let length = reader
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut self.line)
                .map_err(|error| Error::io("read the journal", &self.path, &error))?
                as u64;
            if length == LONGEST_LINE {
                return Err(self.damage("the line is longer than any record"));
            }
            let is_last = !self.line.ends_with(b"\n");
            if is_last {
                self.reader = None;
            }
            let json = self
                .line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&self.line)
                .trim_ascii();
            if json.is_empty() {
                self.sound_bytes += length;
                continue;
            }
            return match serde_json::from_slice(json) {
                Ok(record) => {
                    self.admit(&record).map_err(|cause| self.damage(cause))?;
                    self.sound_bytes += length;
                    Ok(Some(record))
                }
                Err(error) if is_last && !error.is_data() => Ok(None),
                // Serde counts lines within this one line, which would only mislead.
                Err(error) => {
                    Err(self.damage(&error.to_string().replace("at line 1 column", "at column")))
                }
            };
        }
        Ok(None)
    }

    fn admit(&mut self, record: &GameRecord) -> Result<(), &'static str> {
        let (index, matchups) = (record.pair() - 1, self.matchups.len() as u64);
        if index / matchups >= self.plan.pairs {
            return Err("the plan in run.json has no game of this number");
        }
        let (a, b) = self.matchups[(index % matchups) as usize];
        let (red, yellow) = if record.game % 2 == 1 { (a, b) } else { (b, a) };
        if record.players.red != self.plan.engines[red].name
            || record.players.yellow != self.plan.engines[yellow].name
        {
            return Err("the plan in run.json gives this game to other players");
        }
        if self.seen.insert(record.game) {
            Ok(())
        } else {
            Err("an earlier line has the same game")
        }
    }

    fn damage(&self, cause: &str) -> Error {
        Error::new(format!("the journal is damaged: {cause}"))
            .at_line(
                &self.path,
                self.line_number,
                &String::from_utf8_lossy(&self.line),
            )
            .remedy("mend or delete that line; `fourney resume` plays any missing game again")
    }
}

impl Iterator for Games<'_> {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.reader = None).transpose()
    }
}
