//! The words for a league: what was added, and why a goal was not reached.

use bytesize::ByteSize;

use super::document::Document;
use super::words::{joined, paths};
use crate::model::Additions;
use crate::os;
use crate::standings::{LeagueGoal, Shortfall};
use crate::util::text::{count, printable};

pub(super) fn shortfall(
    LeagueGoal { precision, top, .. }: LeagueGoal,
    engines: &[String],
    cause: &Shortfall,
) -> (String, &'static str) {
    let who = joined(engines);
    let short = match (top, engines) {
        (None, [_]) => format!("{who} is not rated to ±{precision} Elo"),
        (None, _) => format!("{who} are not rated to ±{precision} Elo"),
        (Some(top), [_]) => format!("The place of {who} in the top {top} is not settled"),
        (Some(top), _) => format!("For the top {top}, the order of {who} is not settled"),
    };
    match cause {
        Shortfall::Stopped { games } => (
            format!(
                "{short} yet, which takes about {}.",
                count(*games, "more game")
            ),
            "Play the league again to go on.",
        ),
        Shortfall::NoOpponent => (
            format!("{short}, because it has no opponent."),
            "Add one with fourney league add, such as builtin:greedy.",
        ),
        Shortfall::BookUsedUp { openings } => (
            format!(
                "{short}, and cannot be: the matchups that would help have used up the book of {}.",
                count(*openings, "opening")
            ),
            "Add engines of similar strength, ask for a wider --precision, or start a league with more --openings.",
        ),
        Shortfall::Repeats => (
            format!("{short}, and cannot be: the matchups that would help repeat their games."),
            "Add engines of similar strength whose play varies, such as \"builtin:mcts --playouts 5000\", or ask for a wider --precision.",
        ),
        Shortfall::Gap { above, below } => (
            format!(
                "{short}, and cannot be: {above} is so far ahead of {below} that their games do not tell how far."
            ),
            "Add an engine of a strength between the two.",
        ),
        Shortfall::Absent(absent) => (
            format!(
                "{short}, and cannot be: the scale rests on {}, with too few games and no more to come.",
                joined(absent)
            ),
            "Choose an --anchor that still plays, or ask for a wider --precision.",
        ),
    }
}

pub fn additions(additions: &Additions) -> Document {
    let (mut text, dir) = (Document::default(), additions.dir.to_string_lossy());
    if let Some((limits, book, rules)) = &additions.conditions {
        text.line(format!("Made the league {dir}: openings {book}, {limits}."));
        if !rules.is_standard() {
            text.line(format!("Rules: {}.", rules.in_words()));
        }
    }
    for added in &additions.added {
        let name = &added.name;
        text.line(match added.files.len() as u64 {
            0 => format!("Added {name}, with no files to copy."),
            many => format!(
                "Added {name}, with a copy of {} ({}): {}",
                count(many, "file"),
                ByteSize(added.bytes).display().si(),
                paths(&added.files)
            ),
        });
        if let Some(old) = &added.replaced {
            text.line(format!(
                "The earlier {name} is retired as {old}, and keeps its games."
            ));
        }
    }
    if !additions.unchanged.is_empty() {
        let names = joined(&additions.unchanged);
        text.line(format!(
            "Passed over {names}, which the league has already."
        ));
    }
    let dir = os::quote(&dir);
    text.line(format!("To rate them: fourney league play {dir}"));
    text
}

/// The warnings about the additions. Engines that load the same outside files share one.
pub fn warnings(Additions { added, .. }: &Additions) -> Vec<String> {
    let alike = added.chunk_by(|a, b| a.not_frozen == b.not_frozen);
    let outside = alike.filter(|it| !it[0].not_frozen.is_empty()).map(|alike| {
        let (who, files) = (joined(alike.iter().map(|it| &it.name)), joined(&alike[0].not_frozen));
        format!("{who} still loads {files} from outside its copy, and stops playing if that changes; load it by a path relative to the bot")
    });
    let twins = added.iter().filter_map(|it| {
        let (name, twin) = (&it.name, it.same_as.as_ref()?);
        Some(match &it.differs_in {
            None => format!("{name} is the same program as {twin}, with the same settings"),
            Some(file) => format!("{name} has the same code and settings as {twin}, and differs only in other files, such as {}", file.display()),
        })
    });
    let warnings = outside.chain(twins);
    warnings.map(|text| printable(&text).into()).collect()
}

/// The message of `league retire`, with or without `--undo`.
pub fn retired(names: &[String], is_retired: bool) -> String {
    let who = joined(names.iter().map(|name| printable(name)));
    match is_retired {
        true => format!("Retired {who}. Games already played still count.\n"),
        false => format!("Brought back {who}.\n"),
    }
}
