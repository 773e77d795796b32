//! Renderers. They format what [`Summary`] holds, and never compute.

mod document;
mod games;
mod html;
mod junit;
mod markdown;
mod sections;
mod standings_csv;
mod text;

use std::io::{self, Write};

pub use document::Table;
pub use games::{GamesCsv, write_pgn};
pub use html::Page;
pub use sections::strength;

use crate::error::Result;
use crate::results::standings::Summary;
use crate::storage::{Run, write_atomically};

const GAMES_CSV: &str = "games.csv";
const REPORT_HTML: &str = "report.html";
const STANDINGS_CSV: &str = "standings.csv";

/// The forms that a summary takes on its own, without the games.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Junit,
}

/// Writes a summary, ending with a line break.
pub fn write(summary: &Summary, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text => out.write_all(text::render(&sections::of(summary)).as_bytes()),
        Format::Markdown => out.write_all(markdown::render(&sections::of(summary)).as_bytes()),
        Format::Junit => junit::write(summary, out),
        Format::Csv => standings_csv::write(summary, out),
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, summary)?;
            writeln!(out)
        }
    }
}

/// Replaces the files that are derived from a run's journal, each in one step.
pub fn write_derived(run: &Run, summary: &Summary) -> Result<()> {
    write_atomically(&run.dir.join(STANDINGS_CSV), |out| {
        write(summary, Format::Csv, out)
    })?;
    let mut page = Page::new([run])?;
    write_atomically(&run.dir.join(GAMES_CSV), |out| {
        games::write_in_order(run, out, |game| page.add(game))
    })?;
    write_atomically(&run.dir.join(REPORT_HTML), |out| page.write(summary, out))
}
