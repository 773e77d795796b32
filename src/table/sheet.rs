//! The rows of a CSV file as spreadsheets save it: any common separator or line ending, a title
//! above the header, empty rows.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Cursor, Read, Take};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::util::text::thousands;

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// It stays round a table that was copied from Markdown.
pub const CODE_FENCE: &str = "```";

/// The header must lie within this many bytes of the start.
const HEADER_WITHIN: u64 = 1 << 16;

/// A longer row is refused before it is read to its end.
const LONGEST_ROW: ByteSize = ByteSize::mib(1);

/// The line that names a table's columns.
pub struct Header {
    separator: u8,
    pub names: Vec<String>,
}

impl Header {
    /// Splits a line at the separator under which `likeness` rates it highest, and gives that
    /// rating. `None` if every rating is zero.
    pub fn sniff(line: &[u8], likeness: impl Fn(&[String]) -> usize) -> Option<(Self, usize)> {
        let separators = SEPARATORS.into_iter().filter(|byte| line.contains(byte));
        let rated = separators.map(|separator| {
            let names = split(line, separator);
            let rating = likeness(&names);
            (Self { separator, names }, rating)
        });
        first_best(rated)
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// The index of the column with this name, in any case.
    pub fn find(&self, name: &str) -> Option<usize> {
        (self.names.iter()).position(|own| own.eq_ignore_ascii_case(name))
    }

    /// The cells of a line below this header.
    pub fn cells(&self, line: &str) -> Vec<String> {
        split(line.as_bytes(), self.separator)
    }
}

fn first_best<T>(rated: impl Iterator<Item = (T, usize)>) -> Option<(T, usize)> {
    rated
        .filter(|&(_, rating)| rating > 0)
        .min_by_key(|&(_, rating)| Reverse(rating))
}

/// A file, read a row at a time from below its header.
pub struct Sheet {
    path: PathBuf,
    reader: csv::Reader<Take<Box<dyn Read>>>,
    lines_above: u64,
    header: Header,
    row: ByteRecord,
}

pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::io("read the games", path, error)
}

impl Sheet {
    /// Takes for the header the first of the lines that `likeness` rates highest. `None` if it
    /// rates them all zero. The header is the current row until `advance` is called.
    pub fn open(path: &Path, likeness: impl Fn(&[String]) -> usize) -> Result<Option<Self>> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        let text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file);
        // The last row ends in a line break like the others, so that its line is counted alike.
        let mut text = LineFeeds {
            inner: text,
            after_return: false,
        }
        .chain(&b"\n"[..]);
        let mut start = Vec::new();
        text.by_ref()
            .take(HEADER_WITHIN)
            .read_to_end(&mut start)
            .map_err(|error| unreadable(path, &error))?;

        let mut end = 0;
        let lines = (0..).zip(start.split_inclusive(|&byte| byte == b'\n'));
        let rated = lines.filter_map(|(lines_above, line)| {
            end += line.len();
            let (header, rating) = Header::sniff(line, &likeness)?;
            Some(((header, lines_above, end - line.len()), rating))
        });
        let Some(((header, lines_above, offset), _)) = first_best(rated) else {
            return Ok(None);
        };
        let rest: Box<dyn Read> = Box::new(Cursor::new(start.split_off(offset)).chain(text));
        let mut sheet = Self {
            path: path.to_owned(),
            reader: reader(header.separator).from_reader(rest.take(0)),
            lines_above,
            header,
            row: ByteRecord::new(),
        };
        sheet.read()?;
        Ok(Some(sheet))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn header(&self) -> &[String] {
        &self.header.names
    }

    /// Moves to the next row that holds data, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        while self.read()? {
            let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
            let is_comment = (self.row[0].starts_with(b"#")
                || self.row[0].starts_with(CODE_FENCE.as_bytes()))
                && self.row.iter().skip(1).all(is_blank);
            // Files that were joined repeat their header.
            let is_header = self
                .row
                .iter()
                .zip(&self.header.names)
                .all(|(cell, heading)| tidy(&String::from_utf8_lossy(cell)) == heading);
            if is_comment || is_header || self.row.iter().all(is_blank) {
                continue;
            }
            if !self.row.iter().skip(self.header.names.len()).all(is_blank) {
                let cause = format!(
                    "the row has {} cells, and the header only {}",
                    self.row.len(),
                    self.header.names.len()
                );
                return Err(self.blame(
                    Error::new(cause)
                        .remedy("put double quotes around any cell that holds the separator"),
                ));
            }
            if self.row.iter().any(|cell| self.swallows_rows(cell)) {
                return Err(self.blame(
                    Error::new(
                        "a double quote is not closed, so the rows below it run into one cell",
                    )
                    .remedy("close or delete the quote"),
                ));
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn read(&mut self) -> Result<bool> {
        // The reader's buffer may take in the start of the next row too.
        self.reader.get_mut().set_limit(2 * LONGEST_ROW.0);
        let is_row = self.reader.read_byte_record(&mut self.row);
        let is_row = is_row.map_err(|error| unreadable(&self.path, &error.into()))?;
        let is_cut = self.reader.get_ref().limit() == 0;
        if is_cut || (self.row.as_slice().len() + self.row.len()) as u64 > LONGEST_ROW.0 {
            let error = Error::new(format!("the row is longer than the limit of {LONGEST_ROW}"));
            let error = error.remedy("shorten its cells, or close a double quote that is open");
            return Err(self.blame_row(error, !is_cut));
        }
        Ok(is_row)
    }

    /// A note may have several lines, but not lines that look like rows.
    fn swallows_rows(&self, cell: &[u8]) -> bool {
        let cells = |line: &[u8]| line.split(|&byte| byte == self.header.separator).count();
        cell.split(|&byte| byte == b'\n')
            .skip(1)
            .any(|line| cells(line) == self.header.names.len())
    }

    /// A cell of the current row, of at most `limit` characters and without the spaces around it.
    /// It is empty if the row ends before it.
    pub fn cell(&self, column: usize, limit: usize) -> Result<&str> {
        let refuse = |why: &str| {
            Error::new(format!(
                "the cell under `{}` {why}",
                self.header.names[column]
            ))
        };
        let cell = str::from_utf8(self.row.get(column).unwrap_or_default())
            .map(tidy)
            .map_err(|_| refuse("is not UTF-8 text").remedy("save the file as \"CSV UTF-8\""))?;
        if cell.len() > limit && cell.chars().count() > limit {
            let why = format!(
                "is longer than the limit of {} characters",
                thousands(limit as u64)
            );
            return Err(refuse(&why).remedy("shorten it"));
        }
        Ok(cell)
    }

    /// Places an error at the current row.
    pub fn blame(&self, error: Error) -> Error {
        self.blame_row(error, true)
    }

    fn blame_row(&self, error: Error, is_whole: bool) -> Error {
        let cells: Vec<_> = self.row.iter().map(String::from_utf8_lossy).collect();
        let text = cells.join(&char::from(self.header.separator).to_string());
        let breaks = text.matches('\n').count() as u64;
        // A quote left open takes even the file's last line break into its cell.
        let ended = u64::from(is_whole && !text.ends_with('\n'));
        let line =
            (self.lines_above + self.reader.position().line()).saturating_sub(breaks + ended);
        error.at_line(&self.path, line, text.lines().next().unwrap_or_default())
    }
}

fn reader(separator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    builder
}

fn split(line: &[u8], separator: u8) -> Vec<String> {
    let row = reader(separator)
        .buffer_capacity(256)
        .from_reader(line)
        .into_byte_records()
        .flatten()
        .next()
        .unwrap_or_default();
    row.iter()
        .map(|cell| tidy(&String::from_utf8_lossy(cell)).to_owned())
        .collect()
}

/// Drops the spaces around a cell, and the quotes that a space after the separator leaves on it.
fn tidy(cell: &str) -> &str {
    let trimmed =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    let unquoted = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    unquoted
        .filter(|_| cell.starts_with(' '))
        .unwrap_or(trimmed)
}

/// Turns every kind of line ending into a line feed, the only one that the csv crate counts lines by.
struct LineFeeds<R> {
    inner: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (length, mut kept) = (self.inner.read(buffer)?, 0);
            for index in 0..length {
                let byte = buffer[index];
                if !(self.after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
