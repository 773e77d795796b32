//! A file's games, one at a time.

use std::path::Path;

use super::cells::plain;
use super::columns::{Columns, Headings, NEEDS};
use super::row::Game;
use super::seats::Spelling;
use crate::error::{Error, Result};
use crate::util::sheet::Sheet;

pub struct Games {
    sheet: Sheet,
    columns: Columns,
    any: bool,
    /// Whether the file has shown that its bare numbers are red's score.
    numbers_are_scores: bool,
    /// The complaint to make at the end if it never does.
    doubt: Option<Error>,
}

impl Games {
    pub fn open(path: &Path, named: &Headings) -> Result<Self> {
        let sheet = Sheet::open(path, |cells| named.likeness(cells))?.ok_or_else(|| {
            Error::new("this is neither a run's folder nor a CSV of games: no header was found")
                .in_file(path)
                .remedy(format!("{NEEDS}; save a workbook as CSV first"))
        })?;
        let columns = Columns::find(sheet.header(), named).map_err(|error| sheet.blame(error))?;
        let numbers_are_scores = plain(&sheet.header()[columns.result]) == "redscore";
        Ok(Self {
            sheet,
            columns,
            any: false,
            numbers_are_scores,
            doubt: None,
        })
    }

    pub fn next(&mut self) -> Result<Option<Game<'_>>> {
        if !self.sheet.advance()? {
            return match self.doubt.take().filter(|_| !self.numbers_are_scores) {
                Some(doubt) => Err(doubt),
                None if self.any => Ok(None),
                None => Err(Error::new("the file has no games below its header")
                    .in_file(self.sheet.path())
                    .remedy("add a row for each game")),
            };
        }
        self.any = true;
        let (game, spelling) =
            Game::read(&self.sheet, &self.columns).map_err(|error| self.sheet.blame(error))?;
        self.numbers_are_scores |= spelling == Spelling::HalfScore;
        if spelling == Spelling::WholeScore && self.doubt.is_none() {
            let doubt =
                Error::new("a result of 1 or 0 could be red's score or the winner's number");
            self.doubt = Some(self.sheet.blame(doubt.remedy("if it is red's score, name the column `red_score`; or write `red`, `yellow` and `draw`")));
        }
        Ok(Some(game))
    }
}
