//! The words for a league: what was added, and why a goal was not reached.

use std::io::{self, Write};
use std::path::PathBuf;

use bytesize::ByteSize;

use super::words;
use crate::model::{Addition, Additions};
use crate::os;
use crate::standings::{LeagueGoal, Shortfall};
use crate::util::text::{count, printable};

pub(super) fn shortfall(
    LeagueGoal { precision, top, .. }: LeagueGoal,
    engines: &[String],
    cause: &Shortfall,
) -> (String, &'static str) {
    let who = list(engines);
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
                list(absent)
            ),
            "Choose an --anchor that still plays, or ask for a wider --precision.",
        ),
    }
}

pub fn write_additions(additions: &Additions, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |text: String| writeln!(out, "{}", printable(&text));
    let dir = additions.dir.to_string_lossy();
    if let Some((limits, book, rules)) = &additions.conditions {
        line(format!("Made the league {dir}: openings {book}, {limits}."))?;
        if !rules.is_standard() {
            line(format!("Rules: {}.", rules.in_words()))?;
        }
    }
    for Addition {
        name,
        files,
        bytes,
        replaced,
        ..
    } in &additions.added
    {
        line(match files.len() as u64 {
            0 => format!("Added {name}, with no files to copy."),
            many => format!(
                "Added {name}, with a copy of {} ({}): {}",
                count(many, "file"),
                ByteSize(*bytes).display().si(),
                paths(files)
            ),
        })?;
        if let Some(old) = replaced {
            line(format!(
                "The earlier {name} is retired as {old}, and keeps its games."
            ))?;
        }
    }
    if !additions.unchanged.is_empty() {
        line(format!(
            "Passed over {}, which the league has already.",
            list(&additions.unchanged)
        ))?;
    }
    line(format!(
        "To rate them: fourney league play {}",
        os::quote(&dir)
    ))
}

/// What the user has to know of the additions. What holds for several is said once.
pub fn warnings(additions: &Additions) -> Vec<String> {
    let mut warnings = Vec::new();
    for alike in additions
        .added
        .chunk_by(|a, b| a.not_frozen == b.not_frozen)
    {
        let names: Vec<_> = alike.iter().map(|it| it.name.clone()).collect();
        let (who, not_frozen) = (list(&names), &alike[0].not_frozen);
        if !not_frozen.is_empty() {
            warnings.push(format!(
                "{who} still loads {} from outside its copy, and stops playing if that changes; load it by a path relative to the bot",
                list(not_frozen)));
        }
    }
    for Addition {
        name,
        same_as,
        differs_in,
        ..
    } in &additions.added
    {
        warnings.extend(same_as.as_ref().map(|twin| match differs_in {
            None => format!("{name} is the same program as {twin}, with the same settings"),
            Some(file) => format!("{name} has the same code and settings as {twin}, and differs only in other files, such as {}", file.display()),
        }));
    }
    warnings
        .iter()
        .map(|text| printable(text).into_owned())
        .collect()
}

/// After `retire`, or after its undoing.
pub fn retired(names: &[String], is_retired: bool) -> String {
    let who = list(names);
    let text = if is_retired {
        format!("Retired {who}. Games already played still count.")
    } else {
        format!("Brought back {who}.")
    };
    printable(&text).into_owned()
}

fn list(names: &[String]) -> String {
    words::list(names.iter().cloned()).unwrap_or_default()
}

fn paths(paths: &[PathBuf]) -> String {
    words::list(paths.iter().map(|path| path.display().to_string())).unwrap_or_default()
}
