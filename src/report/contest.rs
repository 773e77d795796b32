//! The tables of a contest, for every format.

use super::document::Table;
use crate::results::standings::Summary;
use crate::util::text::gist;

/// The entries that were left out, with a caption.
pub fn excluded(summary: &Summary) -> Option<(&'static str, Table)> {
    let entries = || summary.excluded.iter();
    let mut table = Table::default();
    table
        .words("Entry", entries().map(|entry| entry.name.clone()))
        .words("Stage", entries().map(|entry| entry.stage.name().into()))
        .words("Reason", entries().map(|entry| gist(&entry.reason)));
    entries().next().map(|_| ("Left out", table))
}
