//! Renderers. They format what [`Summary`] holds, and never compute.

mod document;
mod games;
mod html;
pub mod jobs;
mod junit;
mod markdown;
mod sections;
mod standings_csv;
mod text;
pub mod words;

use std::io::{self, Write};

pub use document::Table;
pub use games::{GamesCsv, write_in_order, write_pgn};
pub use html::Page;
pub use sections::strength;

use crate::results::standings::Summary;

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
