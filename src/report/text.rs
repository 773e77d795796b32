//! A report for the terminal.

use std::fmt;

use console::{Alignment, measure_text_width, pad_str};

use super::abbreviate::abbreviations;
use super::document::{Block, FactList, Table};
use crate::util::text::{printable, printable_lines};

/// What every table and list of facts keeps within.
const WIDTH: usize = 80;

/// Before each column.
const GAP: &str = "  ";

/// A table is printed in parts rather than with names shorter than this.
const NARROWEST_NAMES: usize = 16;

pub fn render(blocks: &[Block]) -> String {
    let mut text = String::new();
    for block in blocks {
        text += &match block {
            Block::Title(line) => format!("{}\n\n", printable(line)),
            Block::Caption(line) => format!("{}\n", printable(line)),
            Block::Table(table) => format!("{table}\n"),
            Block::Facts(facts) => format!("{}\n", FactList(facts)),
            Block::Code(lines) => format!("{}\n\n", printable_lines(lines)),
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

/// A long fact goes on below itself, after a comma.
impl fmt::Display for FactList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labels = self
            .0
            .iter()
            .map(|(label, _)| label.len())
            .max()
            .unwrap_or(0);
        for (label, fact) in self.0 {
            let mut line = format!("{GAP}{label:labels$}{GAP}");
            for (index, clause) in printable(fact).split_inclusive(", ").enumerate() {
                if index > 0
                    && measure_text_width(&line) + measure_text_width(clause.trim_end()) > WIDTH
                {
                    writeln!(f, "{}", line.trim_end())?;
                    line = format!("{GAP}{:labels$}{GAP}", "");
                }
                line += clause;
            }
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}

/// Indented and aligned, with cells made safe for a terminal. To fit one, long names are shortened,
/// and the columns that are still too many go into further parts below.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cells: Vec<Vec<String>> = (self.columns.iter())
            .map(|column| {
                column
                    .cells
                    .iter()
                    .map(|cell| printable(cell).into())
                    .collect()
            })
            .collect();
        let names: Vec<_> = (0..cells.len())
            .filter(|&at| self.columns[at].is_name)
            .collect();
        let natural: Vec<_> = cells.iter().map(|cells| widest(cells)).collect();
        // What a column takes of a line, with names of at most `limit`.
        let span = |at: usize, limit: usize| {
            GAP.len()
                + if names.contains(&at) {
                    natural[at].min(limit)
                } else {
                    natural[at]
                }
        };
        let keys = names.last().map_or(1, |last| last + 1);
        let parts = parts(cells.len(), keys, |at| span(at, NARROWEST_NAMES));
        let fits = |limit: &usize| {
            let width = |part: &Vec<usize>| part.iter().map(|&at| span(at, *limit)).sum::<usize>();
            parts.iter().all(|part| width(part) <= WIDTH)
        };
        let limit = (NARROWEST_NAMES..WIDTH)
            .rev()
            .find(fits)
            .unwrap_or(NARROWEST_NAMES);
        let all_names = names.iter().flat_map(|&at| &cells[at][1..]);
        let short = abbreviations(all_names.map(String::as_str), limit);
        for &at in &names {
            for cell in &mut cells[at][1..] {
                *cell = short.get(cell).unwrap_or(cell).clone();
            }
        }

        let widths: Vec<_> = cells.iter().map(|cells| widest(cells)).collect();
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            for (row, _) in self.rows().enumerate() {
                let mut line = String::new();
                for &at in part {
                    let side = if self.columns[at].is_figure {
                        Alignment::Right
                    } else {
                        Alignment::Left
                    };
                    line += GAP;
                    line += &pad_str(&cells[at][row], widths[at], side, None);
                }
                writeln!(f, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }
}

fn widest(cells: &[String]) -> usize {
    cells
        .iter()
        .map(|cell| measure_text_width(cell))
        .max()
        .unwrap_or(0)
}

/// The columns of each part: the first `keys`, and an even share of the rest.
fn parts(columns: usize, keys: usize, span: impl Fn(usize) -> usize) -> Vec<Vec<usize>> {
    let keys = keys.min(columns);
    let rest: Vec<_> = (keys..columns).collect();
    let in_parts = |count: usize| -> Vec<Vec<usize>> {
        let shares = rest.chunks(rest.len().div_ceil(count));
        shares
            .map(|share| (0..keys).chain(share.iter().copied()).collect())
            .collect()
    };
    let fits = |part: &Vec<usize>| part.iter().map(|&at| span(at)).sum::<usize>() <= WIDTH;
    // Where even one column at a time is too wide, parts would not help.
    let fitting = (1..=rest.len())
        .map(in_parts)
        .find(|parts| parts.iter().all(fits));
    fitting.unwrap_or_else(|| vec![(0..columns).collect()])
}
