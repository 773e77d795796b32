//! Books in files, as people type them and as spreadsheets save them.

use std::collections::HashSet;
use std::path::Path;

use super::MOST_OPENINGS;
use crate::error::{Error, Result};
use crate::game::{Moves, MovesError, PackedMoves};
use crate::text::{self, count, thousands};

const LARGEST_FILE: u64 = 100 << 20;
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// Headers of the column that holds the openings, the likeliest first.
const HEADERS: [&str; 3] = ["opening", "openings", "moves"];

/// The distinct openings of a file in its order, and what the user should know about them.
pub fn read(path: &Path) -> Result<(Vec<PackedMoves>, Vec<String>)> {
    let text = text::read_file(path, LARGEST_FILE)
        .map_err(|error| Error::io("read the book", path, &error))?;
    let (mut openings, mut lists, mut positions) = (Vec::new(), HashSet::new(), HashSet::new());
    let (mut reader, mut repeats) = (MoveLists::default(), 0);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (number, whole) in (1..).zip(lines) {
        let at_line = |error: Error| error.at_line(path, number, whole);
        let Some(opening) = reader.read(whole).map_err(at_line)? else {
            continue;
        };
        if opening.position().end().is_some() {
            let finished = Error::new("this opening is a finished game");
            return Err(at_line(finished.remedy("shorten it, or remove the line")));
        }
        if !lists.insert(opening.pack()) {
            repeats += 1;
        } else if openings.len() == MOST_OPENINGS {
            let cause = format!(
                "the book has more than the limit of {} openings",
                thousands(MOST_OPENINGS as u64)
            );
            return Err(Error::new(cause)
                .in_file(path)
                .remedy("take a sample of it"));
        } else {
            positions.insert(opening.position().key());
            openings.push(opening.pack());
        }
    }
    if openings.is_empty() {
        return Err(Error::new("the book has no openings")
            .in_file(path)
            .remedy("write a move list on each line, such as `4453`"));
    }
    let transposed = (openings.len() - positions.len()) as u64;
    let notes = [
        (repeats > 0).then(|| format!("{}: left out {} that an earlier line has", path.display(), count(repeats, "opening"))),
        (transposed > 0).then(|| {
            format!(
                "{}: an earlier line reaches the same position as {} by other moves; such lines count as separate evidence, so keep one of each",
                path.display(),
                count(transposed, "opening")
            )
        }),
    ];
    Ok((openings, notes.into_iter().flatten().collect()))
}

/// Reads a move list from each line of a text, which may have comments, a title and other columns.
#[derive(Default)]
pub struct MoveLists {
    column: Option<Column>,
    has_begun: bool,
}

impl MoveLists {
    /// `None` for a line that is not meant to hold one.
    pub fn read(&mut self, line: &str) -> Result<Option<Moves>> {
        let line = line.split('#').next().unwrap_or_default();
        if words(line).next().is_none() {
            return Ok(None);
        }
        if !self.has_begun && is_title(line) {
            // Below a table's header, words are a bad cell and not another title.
            let named = Column::named_in(line);
            if named.is_some() || self.column.is_none() {
                self.column = named;
                return Ok(None);
            }
        }
        self.has_begun = true;
        match self.column {
            Some(column) => parse(&column.cell(line)).map(Some),
            None => parse(line).map(Some),
        }
    }
}

/// A line's words, without the quotes and brackets that spreadsheets and programs put round them.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c) || "\"'=[]".contains(c))
        .filter(|word| !word.is_empty())
}

/// Whether a line has real words and does not start as a move list would, in any notation.
fn is_title(line: &str) -> bool {
    let is_real = |word: &str| {
        word.chars().count() > 2 && word.to_lowercase().contains(|c| !('a'..='g').contains(&c))
    };
    let starts_with_moves = words(line)
        .next()
        .is_some_and(|word| word.chars().all(|c| ('1'..='7').contains(&c)));
    !starts_with_moves && line.split(|c: char| !c.is_alphabetic()).any(is_real)
}

/// The column of openings in a table that has others too.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    separator: char,
}

impl Column {
    fn named_in(header: &str) -> Option<Self> {
        let separator = SEPARATORS
            .into_iter()
            .find(|&separator| header.contains(separator))?;
        let names: Vec<_> = header
            .split(separator)
            .map(|cell| words(cell).collect::<String>().to_lowercase())
            .collect();
        let index = HEADERS
            .iter()
            .find_map(|header| names.iter().position(|name| name == header))?;
        // Under a lone header, a move in each cell is still one opening.
        (names.iter().filter(|name| !name.is_empty()).count() > 1)
            .then_some(Self { index, separator })
    }

    fn cell(self, line: &str) -> String {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(self.separator as u8)
            .buffer_capacity(256)
            .from_reader(line.as_bytes());
        let row = reader
            .records()
            .next()
            .and_then(|row| row.ok())
            .unwrap_or_default();
        row.get(self.index).unwrap_or_default().to_owned()
    }
}

fn parse(line: &str) -> Result<Moves> {
    let moves: Moves = words(line).collect::<String>().parse().map_err(|error| {
        let remedy = match error {
            MovesError::NotAColumn { found: '0', .. } => "number the columns from 1, not from 0",
            MovesError::NotAColumn { found: '.' | 'E', .. } => "write digits alone; if a spreadsheet took the moves for a number, format their column as text",
            MovesError::NotAColumn { .. } => "write one move list on each line as digits, such as `4453`; a comment starts with #",
            MovesError::Illegal { .. } => "correct the moves, or remove the line",
        };
        Error::new(error).remedy(remedy)
    })?;
    // Read as one list, `4453,1` would silently become another opening.
    if words(line).nth(1).is_some() && words(line).any(|word| word.len() > 1) {
        return Err(Error::new("this could be one move list or several values").remedy("write one move list on each line, or put a header such as `moves,score` above the columns"));
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn openings(text: &str) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Ok(read(file.path())?
            .0
            .iter()
            .map(|opening| opening.unpack().to_string())
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn a_book_reads_the_same_however_it_was_saved() {
        for text in [
            "4453\n12\n",
            "\u{feff}4453\r\n\r\n12",
            "4453\r12\r",
            "My 4-ply book\n\nMoves\n\"4453\"\n'12 # odd\n4453\n",
            "sep=;\nmoves;;;\n4;4;5;3\n;;;\n1;2;;\n",
            "[4, 4, 5, 3]\n1 2\n",
            "id,Moves,score\n1,\"4,4,5,3\",0\n2,12,1\n",
        ] {
            assert_eq!(openings(text).unwrap(), "4453 12", "{text:?}");
        }
    }

    #[test]
    fn a_doubtful_line_is_named() {
        for (text, cause) in [
            (
                "44\n4453,1\n",
                "2: this could be one move list or several values",
            ),
            ("44x3\n44\n", "1: move 3 is `x`"),
            ("dde\n44\n", "1: move 1 is `d`"),
            ("4453 sharp\n44\n", "1: move 5 is `s`"),
            ("44\nsecond part\n", "2: move 1 is `s`"),
            ("moves,score\nNaN,1\n44,1\n", "2: move 1 is `N`"),
            ("4.45E+11\n", "1: move 2 is `.`"),
            ("44\n\n1212121\n", "3: this opening is a finished game"),
            ("moves\n", "the book has no openings"),
        ] {
            let error = openings(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
