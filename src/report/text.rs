//! A report for the terminal.

use std::fmt;

use console::{Alignment, measure_text_width, pad_str};

use super::document::{Block, Table};
use crate::util::text::printable;

pub fn render(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        text += &match block {
            Block::Title(line) => format!("{}\n\n", printable(line)),
            Block::Caption(line) => format!("{}\n", printable(line)),
            Block::Table(table) => format!("{table}\n"),
            Block::Facts(facts) => format!("{}\n", Table::of_facts(facts)),
            // Sentences are not wrapped, so that a search of a log finds them whole.
            Block::Warning(warning) => format!(
                "warning: {}\n   help: {}\n\n",
                printable(&warning.message),
                printable(&warning.remedy)
            ),
            Block::Conclusion(line) => format!("{}\n", printable(line)),
        };
    }
    text
}

/// Indented and aligned, with cells made safe for a terminal.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |cells: &[String]| {
            cells
                .iter()
                .map(|cell| measure_text_width(&printable(cell)))
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<_> = self
            .columns
            .iter()
            .map(|column| width(&column.cells))
            .collect();
        for row in self.rows() {
            let mut line = String::new();
            for ((column, cell), &width) in row.zip(&widths) {
                let side = if column.is_figure {
                    Alignment::Right
                } else {
                    Alignment::Left
                };
                line += "  ";
                line += &pad_str(&printable(cell), width, side, None);
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
