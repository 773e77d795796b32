//! What plays here, and would lose every game on Kaggle.

use super::finding::{Status, Verdict};
use super::subject::Subject;
use crate::error::Result;

/// Has the shim deny an agent what Kaggle does, and tell what the agent could not do without.
pub const VARIABLE: &str = "FOURNEY_AS_ON_KAGGLE";
/// The word of a reply that lists those things, separated by commas.
pub const WORD: &str = "on_kaggle";
/// Ends the shim's words for an agent that has to see a game from its first move.
pub const NO_OPENINGS: &str = "`--openings none`";

/// Each by the shim's name for it, with what the agent does and the remedy.
const REFUSED: [(&str, &str, &str); 5] = [
    (
        "not-int",
        "returns a NumPy integer or the like, which is no `int`",
        "write `return int(column)`",
    ),
    (
        "bool",
        "returns `True` or `False` as its move",
        "write `return int(column)`",
    ),
    (
        "file",
        "uses `__file__`, which Kaggle does not set",
        "in place of `__file__`, submit a .tar.gz and name its files as /kaggle_simulations/agent/NAME",
    ),
    (
        "sibling",
        "imports one of its own modules inside a function, when Kaggle no longer looks in its folder",
        "import its own modules at the top of the file",
    ),
    (
        "byte-order-mark",
        "starts with a byte-order mark",
        "save the file as UTF-8 without a byte-order mark",
    ),
];

/// Judges the answers of all the trials before it.
pub fn on_kaggle(subject: &mut Subject) -> Result<Verdict> {
    let found = REFUSED
        .iter()
        .filter(|(name, ..)| subject.refused_on_kaggle.contains(*name));
    let (faults, mut remedies): (Vec<_>, Vec<_>) = found.map(|it| (it.1, it.2)).unzip();
    if faults.is_empty() {
        return Ok(Verdict::pass("it did nothing that Kaggle refuses"));
    }
    remedies.dedup();
    let detail = format!(
        "it plays here, but would forfeit on Kaggle:\nit {}",
        faults.join("\nit ")
    );
    Ok(Verdict::new(Status::Warn, detail).remedy(remedies.join("\n")))
}
