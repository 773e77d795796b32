//! How much of a long name, or of a long list of engines, the page shows.

use crate::results::standings::Summary;
use crate::util::text::{shorten, thousands};

/// Charts and the crosstable show this many engines from the top.
pub const CHARTED_ENGINES: usize = 100;

/// What a note has to add if its chart leaves engines out.
pub fn cut_note(summary: &Summary) -> String {
    match summary.engines.len() {
        ..=CHARTED_ENGINES => String::new(),
        all => format!(
            " These are the first {CHARTED_ENGINES} of {} engines.",
            thousands(all as u64)
        ),
    }
}

/// A name as the page shows it. Imported names may be of any length.
pub fn label(name: &str) -> String {
    shorten(name, 80).into_owned()
}
