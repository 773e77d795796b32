//! A file's games, one at a time.

use std::path::Path;

use super::cells::plain;
use super::columns::{Columns, Headings, NEEDS};
use super::row::ImportedGame;
use super::seats::Spelling;
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::table::sheet::Sheet;

pub struct Games {
    sheet: Sheet,
    columns: Columns,
    any: bool,
    /// For the games that name none.
    rules: Option<Rules>,
    /// Whether the file has shown that its bare numbers are red's score.
    numbers_are_scores: bool,
    /// The complaint to make at the end if it never does.
    doubt: Option<Error>,
}

impl Games {
    pub fn open(path: &Path, named: &Headings, rules: Option<Rules>) -> Result<Self> {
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
            rules,
            numbers_are_scores,
            doubt: None,
        })
    }

    pub fn next(&mut self) -> Result<Option<ImportedGame<'_>>> {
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
        let (game, spelling) = ImportedGame::read(&self.sheet, &self.columns, self.rules)
            .map_err(|error| self.sheet.blame(error))?;
        self.numbers_are_scores |= spelling == Spelling::HalfScore;
        if spelling == Spelling::WholeScore && self.doubt.is_none() {
            let doubt =
                Error::new("a result of 1 or 0 could be red's score or the winner's number");
            self.doubt = Some(self.sheet.blame(doubt.remedy("if it is red's score, name the column `red_score`; or write `red`, `yellow` and `draw`")));
        }
        Ok(Some(game))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::Side;

    /// Red, yellow and the winner of each game.
    type Read = Vec<(String, String, Option<Side>)>;

    fn read(bytes: &[u8], named: &Headings) -> Result<Read> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let (mut games, mut read) = (Games::open(file.path(), named, None)?, Read::new());
        while let Some(game) = games.next()? {
            let game = game.entry();
            read.push((
                game.players.red.into(),
                game.players.yellow.into(),
                game.winner,
            ));
        }
        Ok(read)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn games_read_back_however_they_were_saved(
            games in prop::collection::vec(("a[ ,;|\"é]{0,3}1", "b[ ,;\t#=]{0,3}2", 0..3_usize, any::<bool>()), 1..6),
            separator in "[,;\t|]",
            end in "\n|\r\n|\r|\n\n",
            above in "|\u{feff}|May, June\n|# note\n\n",
            heading in "[A-H]{1,3}_x",
        ) {
            let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
            let mut lines = vec![["Player 1", &heading, "STARTER", "winner"].join(&separator)];
            let mut expected = Read::new();
            for (a, b, winner, a_starts) in games {
                let (red, yellow) = if a_starts { (&a, &b) } else { (&b, &a) };
                lines.push([&a, &b, red, [red, yellow, "Draw"][winner]].map(quoted).join(&separator));
                expected.push((red.clone(), yellow.clone(), Side::BOTH.get(winner).copied()));
            }
            let named = format!("Yellow = {heading}").parse().unwrap();
            prop_assert_eq!(read((above + &lines.join(&end)).as_bytes(), &named).unwrap(), expected);
        }
    }
}
