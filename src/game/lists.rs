//! Move lists in text, as people type them and as spreadsheets save them.

use crate::error::{Error, Result};
use crate::game::{History, Moves, MovesError, Position, Rules, read_board};
use crate::table::cell::{self, in_plain_digits};
use crate::table::sheet::{CODE_FENCE, Header, SEPARATORS};

/// Headers of the column that holds the openings, the likeliest first.
const HEADERS: [&str; 4] = ["opening", "openings", "moves", "board"];

/// Headers that mark a run's `games.csv`, and the positions that `analyze` exports.
const OURS: [&str; 2] = ["run_id", "board"];

const AS_DIGITS: &str =
    "write one move list on each line as digits, such as `4453`; a comment starts with #";

/// No score is further from zero.
const BEST_SCORE: i8 = 18;

/// Reads a move list from each line of a text, which may have comments, a title, scores and other
/// columns. For a board in its place, it gives moves that lead there.
pub struct MoveLists {
    known_score: fn(&Position) -> Option<i8>,
    rules: Rules,
    column: Option<Column>,
    has_header: bool,
    has_begun: bool,
    has_scores: bool,
    /// Whether a line such as `1 2` was read as two moves.
    has_two_moves: bool,
    /// Lines above the first move list that were taken for titles.
    pub titles: u64,
}

impl MoveLists {
    /// `known_score` gives the scores of short lists, which tell `44 1` from the moves `441`.
    pub fn new(known_score: fn(&Position) -> Option<i8>) -> Self {
        Self {
            known_score,
            rules: Rules::STANDARD,
            column: None,
            has_header: false,
            has_begun: false,
            has_scores: false,
            has_two_moves: false,
            titles: 0,
        }
    }

    /// For [`Self::read_any`]. Only the standard game has scores.
    pub fn under(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Once it has been read, if the move lists are a column of a table.
    pub fn header(&self) -> Option<&Header> {
        self.column.as_ref().map(|column| &column.header)
    }

    /// Refuses a text that had lines to read, and no move list among them.
    pub fn finish(&self) -> Result<()> {
        if self.has_begun || !(self.has_header || self.titles > 0) {
            return Ok(());
        }
        if self.header().is_some() {
            let error = Error::new("the table has a header and no positions");
            return Err(error.remedy("add rows below it, or name another file"));
        }
        Err(Error::new("no line is a move list").remedy(AS_DIGITS))
    }

    /// `None` for a line that is not meant to hold one.
    pub fn read(&mut self, line: &str) -> Result<Option<Moves>> {
        Ok(self.read_any(line)?.and_then(|moves| moves.standard()))
    }

    /// The same under any rules.
    pub fn read_any(&mut self, line: &str) -> Result<Option<History>> {
        let (line, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        if words(line).next().is_none() || line.starts_with(CODE_FENCE) {
            if let Some(error) = cell::ERRORS
                .iter()
                .find(|&error| comment.starts_with(error))
            {
                let error = Error::new(format!("a spreadsheet has left its error `{error}` here"));
                return Err(error.remedy("put the moves in its place, or remove the line"));
            }
            return Ok(None);
        }
        if self.column.is_none()
            && let Some(moves) = read_board(line, self.rules)
        {
            self.has_begun = true;
            return moves.map(Some);
        }
        if !self.has_begun && names_cells(line) {
            self.has_header = true;
            return Ok(None);
        }
        if !self.has_begun && is_title(line, self.rules) {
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
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if let Some(column) = &self.column {
            if is_first && column.may_give_units(line) {
                let error = Error::new("this could be a row of units, or the empty board");
                return Err(error.remedy(
                    "remove a row of units; for the empty board, leave the other cells empty",
                ));
            }
            let cell = column.cell(line)?;
            let board = read_board(&cell, self.rules);
            let moves = || parse(&cell, self.rules).map_err(|error| column.explain(error));
            return board.unwrap_or_else(moves).map(Some);
        }
        let scored = self
            .before_scores(line)
            .filter(|_| self.rules.is_standard());
        let moves = parse(scored.unwrap_or(line), self.rules)?;
        self.has_scores |= scored.is_some();
        self.has_two_moves |= scored.is_none() && words(line).count() == 2;
        if self.has_scores && self.has_two_moves {
            let cause = "some lines end in a score, so a line such as `1 2` could be two moves, or a move and its score";
            return Err(
                Error::new(cause).remedy("leave the scores out, or the spaces between the moves")
            );
        }
        Ok(Some(moves))
    }

    /// The first word, if the others are its score and perhaps those of its seven columns.
    fn before_scores<'a>(&self, line: &'a str) -> Option<&'a str> {
        let mut words = numbers(line);
        let (first, score) = (words.next()?, as_score(words.next()?)?);
        let columns: Vec<_> = words.collect();
        let open = columns.iter().filter(|&&word| word != ".");
        let open: Vec<_> = open.map(|word| as_score(word)).collect::<Option<_>>()?;
        if ![0, 7].contains(&columns.len()) || open.iter().max().is_some_and(|&best| best != score)
        {
            return None;
        }
        let could_be_moves = numbers(line).all(|word| is_columns(word, self.rules));
        let moves = first.parse::<Moves>().ok();
        let known = moves.and_then(|moves| (self.known_score)(moves.position()));
        let is_expected = self.has_scores || !could_be_moves;
        let is_score = match first.len() {
            // `4 0` may count columns from 0, and `1 2` is how spaced moves look.
            1 => is_expected && known == Some(score),
            // `4453 2` may be five moves in groups. No group is too long for its score to be known.
            _ => is_expected || known.is_none_or(|known| known == score),
        };
        is_score.then_some(first)
    }
}

fn as_score(word: &str) -> Option<i8> {
    let score = word.replace('−', "-").parse().ok();
    score.filter(|score| (-BEST_SCORE..=BEST_SCORE).contains(score))
}

fn is_columns(word: &str, rules: Rules) -> bool {
    (word.bytes()).all(|digit| rules.column(digit.wrapping_sub(b'1').into()).is_some())
}

/// A line's words, without the `.0` that a program may add to what it takes for a number.
fn numbers(line: &str) -> impl Iterator<Item = &str> {
    words(line).map(|word| word.strip_suffix(".0").unwrap_or(word))
}

/// A line's words, without the quotes and brackets that spreadsheets and programs put round them.
fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| {
        c.is_whitespace() || SEPARATORS.map(char::from).contains(&c) || "\"'=[]".contains(c)
    })
    .filter(|word| !word.is_empty())
}

/// Whether a line has real words and does not start as a move list would, in any notation.
fn is_title(line: &str, rules: Rules) -> bool {
    let is_real = |word: &str| {
        word.chars().count() > 2 && word.to_lowercase().contains(|c| !('a'..='g').contains(&c))
    };
    let starts_with_moves = words(line)
        .next()
        .is_some_and(|word| is_columns(word, rules));
    !starts_with_moves && line.split(|c: char| !c.is_alphabetic()).any(is_real)
}

/// Whether a line is the header that the UCI data set is often given: `a1,a2,...`.
fn names_cells(line: &str) -> bool {
    let first = words(line).take(2).map(str::to_lowercase);
    first.eq(["a1", "a2"])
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

    /// Under `board`, a cell that is no move list was not meant as one.
    fn explain(&self, error: Error) -> Error {
        if !self.header.names[self.index].eq_ignore_ascii_case("board") {
            return error;
        }
        Error::new("the cell under `board` is no board").remedy(
            "write its cells from the top row on, as `r`, `y` and `.`, or as Kaggle's list in double quotes",
        )
    }

    /// Whether a row has a dash for its moves, and beside it no more than dashes and units.
    fn may_give_units(&self, line: &str) -> bool {
        let cells = self.header.cells(line);
        let is_unit = |(cell, name): (&String, &String)| {
            let is_unit =
                cell == "-" || cell.starts_with(['(', '[']) || name.eq_ignore_ascii_case("score");
            is_unit && !cell.contains(char::is_numeric)
        };
        let filled = || {
            cells
                .iter()
                .zip(&self.header.names)
                .filter(|(cell, _)| !cell.is_empty())
        };
        cells.get(self.index).is_some_and(|cell| cell == "-")
            && filled().count() > 1
            && filled().all(is_unit)
    }

    fn cell(&self, line: &str) -> Result<String> {
        let cell = self
            .header
            .cells(line)
            .into_iter()
            .nth(self.index)
            .unwrap_or_default();
        // Only in our own files is an empty cell known to be the empty board.
        if cell.is_empty()
            && !self
                .header
                .names
                .iter()
                .enumerate()
                .any(|(index, name)| index != self.index && OURS.contains(&name.as_str()))
        {
            let error = Error::new(format!(
                "the cell under `{}` is empty",
                self.header.names[self.index]
            ));
            return Err(error.remedy("write `-` for the empty board, or remove the line"));
        }
        Ok(cell)
    }
}

fn parse(line: &str, rules: Rules) -> Result<History> {
    let digits = numbers(line).map(|word| in_plain_digits(word).unwrap_or(word.into()));
    let moves = History::parse(&digits.collect::<String>(), rules).map_err(|error| {
        let remedy = match error {
            MovesError::NotAColumn { found: '0', .. } => "number the columns from 1, not from 0",
            MovesError::NotAColumn { found: '.' | 'E', .. } => "write digits alone; if a spreadsheet took the moves for a number, format their column as text",
            MovesError::NotAColumn { .. } => AS_DIGITS,
            MovesError::Illegal { .. } => "correct the moves, or remove the line",
        };
        Error::new(error).remedy(remedy)
    })?;
    // Read as one list, `4453,1` would silently become another opening.
    if numbers(line).nth(1).is_some() && numbers(line).any(|word| word.len() > 1) {
        return Err(Error::new("this could be one move list or several values").remedy("write one move list on each line, or put a header such as `moves,score` above the columns"));
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solver::opening_table::raw_score;
    use crate::testing::{any_moves, seeded};

    fn read(text: &str) -> Result<String> {
        let (mut reader, mut lists) = (MoveLists::new(raw_score), Vec::new());
        for line in text.lines() {
            lists.extend(reader.read(line)?.map(|moves| moves.to_string()));
        }
        reader.finish().map(|()| lists.join(" "))
    }

    #[test]
    fn a_score_after_the_moves_is_no_move() {
        for (text, expected) in [
            ("4453 -2\n4455 18", "4453 4455"),
            ("position;score\n4453;−2\n44;1.0", "4453 44"),
            ("44 1", "44"),
            ("moves,score\n-,1\n44,1\n-,-", "- 44 -"),
            ("moves,name\n-,start", "-"),
            ("moves,score\n-,", "-"),
            ("```\nmoves,score\n4.453E+03,-2\n４４,1\n```", "4453 44"),
            ("4453445321 2", "4453445321"),
            ("- 1 -2 -1 0 1 0 -1 -2\n1 2\n4 -1", "- 1 4"),
            ("444444 1 -1 0 1 . 1 0 -1", "444444"),
            ("1 2\n4 4 5 3 1 1 1 1 2", "12 445311112"),
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn what_could_be_moves_or_a_score_is_refused() {
        for (text, cause) in [
            ("4453 2", "one move list or several values"),
            ("44 53 12", "one move list or several values"),
            ("4 0", "move 2 is `0`"),
            ("1 2\n4 -1", "two moves, or a move and its score"),
            ("x,o,b,b,win", "no line is a move list"),
            ("moves,score\n,points", "the cell under `moves` is empty"),
            ("moves,score\n-,-\n44,1", "a row of units"),
            ("Moves;Score\n-;points\n44;1", "a row of units"),
            ("id,moves,time\n,-,[ms]\n1,44,5", "a row of units"),
            ("44\n#NUM!", "its error `#NUM!`"),
            ("moves,score", "a header and no positions"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_list_reads_back_in_any_layout(moves in any_moves(), gap in "[ ,;\t|]|, ", score in -18..=18_i8, layout in 0..5) {
            let digits = moves.to_string();
            let score = raw_score(moves.position()).unwrap_or(score);
            let spaced = digits.chars().map(String::from).collect::<Vec<_>>().join(&gap);
            let text = match layout {
                0 => format!("My book\n\n\"{digits}\" # note"),
                1 => format!("[{spaced}]"),
                2 => format!("id;Moves\n7;\"{spaced}\""),
                3 if moves.len() != 1 => format!("{digits}{gap}{score}"),
                _ => digits.clone(),
            };
            prop_assert_eq!(read(&text).unwrap(), digits);
        }

        #[test]
        fn what_is_read_stands_in_the_line(line in "([1-7]{1,9}|[ ,;.\"#=é−-]|0|18|moves){0,10}") {
            if let Ok(moves) = read(&line) {
                let digits: String = line.chars().filter(char::is_ascii_digit).collect();
                prop_assert!(digits.contains(moves.trim_matches('-')));
            }
        }
    }
}
