//! Move lists in text, as people type them and as spreadsheets save them.

use crate::error::{Error, Result};
use crate::game::{Moves, MovesError};
use crate::util::sheet::{Header, SEPARATORS};

/// Headers of the column that holds the openings, the likeliest first.
const HEADERS: [&str; 3] = ["opening", "openings", "moves"];

/// Reads a move list from each line of a text, which may have comments, a title and other columns.
#[derive(Default)]
pub struct MoveLists {
    column: Option<Column>,
    has_header: bool,
    has_begun: bool,
    /// Lines above the first move list that were taken for titles.
    pub titles: u64,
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
            let is_header = words(line).any(|word| HEADERS.contains(&word.to_lowercase().as_str()));
            if is_header || !self.has_header {
                self.column = Column::named_in(line);
                // A title may mention openings too, so only a column's name closes the titles.
                self.has_header = self.column.is_some() || (is_header && words(line).count() == 1);
                self.titles += u64::from(!self.has_header);
                return Ok(None);
            }
        }
        self.has_begun = true;
        match &self.column {
            Some(column) => parse(&column.cell(line)).map(Some),
            None => parse(line).map(Some),
        }
    }
}

/// A line's words, without the quotes and brackets that spreadsheets and programs put round them.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| {
        c.is_whitespace() || SEPARATORS.map(char::from).contains(&c) || "\"'=[]".contains(c)
    })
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
struct Column {
    header: Header,
    index: usize,
}

impl Column {
    fn named_in(line: &str) -> Option<Self> {
        let (header, _) =
            Header::sniff(line.as_bytes(), |names| Self::find(names).is_some().into())?;
        Some(Self {
            index: Self::find(&header.names)?,
            header,
        })
    }

    fn find(names: &[String]) -> Option<usize> {
        let names: Vec<_> = names
            .iter()
            .map(|name| words(name).collect::<String>().to_lowercase())
            .collect();
        let index = HEADERS
            .iter()
            .find_map(|header| names.iter().position(|name| name == header))?;
        // Under a lone header, a move in each cell is still one opening.
        (names.iter().filter(|name| !name.is_empty()).count() > 1).then_some(index)
    }

    fn cell(&self, line: &str) -> String {
        self.header
            .cells(line)
            .into_iter()
            .nth(self.index)
            .unwrap_or_default()
    }
}

fn parse(line: &str) -> Result<Moves> {
    // A program that took the moves for a number may have added `.0`.
    let words = |line| words(line).map(|word| word.strip_suffix(".0").unwrap_or(word));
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
