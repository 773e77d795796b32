//! The files in a run's folder that are made from its journal.

use crate::error::Result;
use crate::report::{self, Format, Page};
use crate::results::standings::Summary;
use crate::storage::Run;
use crate::util::atomic::write_atomically;

const GAMES_CSV: &str = "games.csv";
const REPORT_HTML: &str = "report.html";
const STANDINGS_CSV: &str = "standings.csv";

/// Replaces the files that are derived from a run's journal, each in one step.
pub fn write_derived(run: &Run, summary: &Summary) -> Result<()> {
    write_atomically(&run.dir.join(STANDINGS_CSV), |out| {
        report::write(summary, Format::Csv, out)
    })?;
    let mut page = Page::new([run])?;
    write_atomically(&run.dir.join(GAMES_CSV), |out| {
        report::write_in_order(run, out, |game| page.add(game))
    })?;
    write_atomically(&run.dir.join(REPORT_HTML), |out| page.write(summary, out))
}
