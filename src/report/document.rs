//! A report's content, before it takes the form of plain text or Markdown.

use super::warnings::WarningText;

/// A figure with its label.
pub type Fact = (&'static str, String);

/// Facts that display as a line each, for a terminal.
pub struct FactList<'a>(pub &'a [Fact]);

/// One part of a report. Texts are raw: each renderer escapes them in its own way.
pub enum Block {
    Title(String),
    /// What the next table shows.
    Caption(String),
    Table(Table),
    Facts(Vec<Fact>),
    /// Lines to copy as they are.
    Code(String),
    Warning(WarningText),
    Conclusion(String),
}

/// A table, built a column at a time.
#[derive(Default)]
pub struct Table {
    pub(super) columns: Vec<Column>,
}

pub struct Column {
    /// The heading, then a cell for each row.
    pub cells: Vec<String>,
    pub is_figure: bool,
    /// Whether the cells are engines' names, which a narrow table may shorten.
    pub is_name: bool,
}

impl Table {
    /// Adds a column that is aligned to the left.
    pub fn words(&mut self, heading: &str, cells: impl IntoIterator<Item = String>) -> &mut Self {
        self.push(heading, cells, false)
    }

    /// Adds a column of engines' names. Where a terminal needs the table in parts, each repeats the
    /// columns up to the last of these.
    pub fn names(&mut self, heading: &str, cells: impl IntoIterator<Item = String>) -> &mut Self {
        self.push(heading, cells, false);
        if let Some(column) = self.columns.last_mut() {
            column.is_name = true;
        }
        self
    }

    /// Adds a column that is aligned to the right.
    pub fn figures(&mut self, heading: &str, cells: impl IntoIterator<Item = String>) -> &mut Self {
        self.push(heading, cells, true)
    }

    fn push(
        &mut self,
        heading: &str,
        cells: impl IntoIterator<Item = String>,
        is_figure: bool,
    ) -> &mut Self {
        let cells = [heading.to_owned()].into_iter().chain(cells).collect();
        self.columns.push(Column {
            cells,
            is_figure,
            is_name: false,
        });
        self
    }

    /// The headings, then each row: every cell with its column.
    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&Column, &str)>> {
        let height = self
            .columns
            .iter()
            .map(|column| column.cells.len())
            .min()
            .unwrap_or(0);
        (0..height).map(|row| {
            self.columns
                .iter()
                .map(move |column| (column, column.cells[row].as_str()))
        })
    }
}
