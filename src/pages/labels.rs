//! How much of a long name, or of a long list of engines, the page shows.

use crate::report::abbreviations;
use crate::standings::Summary;
use crate::util::text::{elide, thousands};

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

/// The width of a name in the list of games, its filters and the crosstable.
pub const BRIEF: usize = 28;

/// A name as the page shows it. Imported names may be of any length, and a long one loses its middle.
pub fn label(name: &str) -> String {
    elide(name, 30, 50)
}

/// Each of `names` within `width`, with the parts that tell it from the others.
pub fn brief_labels<'a>(names: impl Iterator<Item = &'a str> + Clone, width: usize) -> Vec<String> {
    let short = abbreviations(names.clone(), width);
    let brief = |name| short.get(name).map_or(name, String::as_str).to_owned();
    names.map(brief).collect()
}
