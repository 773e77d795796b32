//! What the sides of a gate from git loaded, for a reader who expected them to play differently.

use super::words;
use crate::model::Observed;
use crate::standings::GateFiles;
use crate::util::text::{count, printable};

const MOST_NAMED: usize = 5;

/// Sentences, each with a space before it.
pub fn describe(files: &GateFiles, candidate: &str, base: &str) -> String {
    let Some(differing) = list(&files.candidate.differing) else {
        return " Both sides have the same files, so no change was tested.".into();
    };
    let loaded = match [&files.candidate, &files.base].map(side) {
        [Some(ours), Some(theirs)] if ours == theirs => {
            format!("From the repository, each side {ours}.")
        }
        [Some(ours), Some(theirs)] => {
            format!("From the repository, {candidate} {ours}; {base} {theirs}.")
        }
        _ => {
            "What each side loaded could not be seen, so make sure that it was its own code.".into()
        }
    };
    let unread = files.unread().and_then(|unread| list(&unread));
    let unread = unread.map_or_else(String::new, |unread| {
        format!(" Neither read {unread}, so no change there was tested.")
    });
    format!(" The sides differ in {differing}. {loaded}{unread}")
}

fn side(side: &Observed) -> Option<String> {
    let mut loaded = side.loaded.clone()?;
    loaded.sort_by_key(|file| side.differing.binary_search(file).is_err());
    let loaded = list(&loaded).unwrap_or("only installed packages".into());
    Some(match side.built_from.as_deref().and_then(list) {
        Some(sources) => format!("loaded {loaded}, and its build read {sources}"),
        None => format!("loaded {loaded}"),
    })
}

fn list(files: &[String]) -> Option<String> {
    let named = files.iter().take(MOST_NAMED).map(|it| printable(it));
    let rest = files.len().saturating_sub(MOST_NAMED) as u64;
    words::list(named.chain((rest > 0).then(|| count(rest, "more file").into())))
}
