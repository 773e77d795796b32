//! What plays here, and would lose every game on Kaggle.

use super::finding::{Status, Tried, Verdict};
use super::subject::Subject;

/// The word of a reply that lists what the agent needed and Kaggle denies, separated by commas.
pub const WORD: &str = "on_kaggle";

/// Each by the shim's name for it, with what the agent does and the remedy.
const REFUSED: [(&str, &str, &str); 4] = [
    (
        "not-int",
        "returns a NumPy integer, a `bool` or the like, and not a plain `int`",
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
pub fn on_kaggle(subject: &mut Subject) -> Tried {
    let found = REFUSED
        .iter()
        .filter(|(name, ..)| subject.refused_on_kaggle.contains(*name));
    let (faults, remedies): (Vec<_>, Vec<_>) = found.map(|it| (it.1, it.2)).unzip();
    if faults.is_empty() {
        return Ok(Verdict::pass("it did nothing that Kaggle refuses"));
    }
    let (status, summary) = match subject.spec.as_on_kaggle {
        true => (
            Status::Fail,
            "it would forfeit on Kaggle, and so under these rules",
        ),
        false => (Status::Warn, "it plays here, but would forfeit on Kaggle"),
    };
    let detail = format!("{summary}:\nit {}", faults.join("\nit "));
    Ok(Verdict::new(status, detail).remedy(remedies.join("\n")))
}
