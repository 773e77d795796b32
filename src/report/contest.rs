//! The words and tables of a contest, for every format.

use std::collections::HashMap;

use super::document::{Block, Table};
use super::words::{self, NONE};
use crate::model::Schedule;
use crate::standings::Summary;
use crate::standings::contest::{Contest, Match, Placing, Round};
use crate::util::text::{count, gist, shorten};

/// A table of more rounds or references is too wide to read.
const MOST_COLUMNS: usize = 30;

/// What the text and Markdown reports begin with.
pub fn blocks(summary: &Summary) -> Vec<Block> {
    let Some(contest) = &summary.contest else {
        return Vec::new();
    };
    let mut tables = Vec::new();
    if contest.schedule == Schedule::Knockout {
        let table = |round| (round_name(contest, round), matches(&round.matches));
        tables.extend(contest.rounds.iter().map(table));
    }
    let (title, note, table) = placings(summary, contest);
    tables.push((format!("{title}: {note}"), table));
    if let Some((title, note, table)) = details(summary, contest) {
        tables.push((format!("{title}: {note}"), table));
    }
    let blocks = tables
        .into_iter()
        .flat_map(|(caption, table)| [Block::Caption(caption), Block::Table(table)]);
    blocks
        .chain([Block::Caption("Ratings, from all the games".into())])
        .collect()
}

/// Who has won, once that is known.
pub fn outcome(summary: &Summary) -> Option<String> {
    let contest = summary.contest.as_ref().filter(|_| summary.finished)?;
    let first = contest.placings.first()?;
    let winners = contest.placings.iter().take_while(|it| it.place == 1);
    let names = words::list(winners.clone().map(|it| it.name.clone()))?;
    let verb = if winners.count() == 1 {
        "takes"
    } else {
        "share"
    };
    Some(match contest.schedule {
        Schedule::Knockout => format!("{names} wins the knockout."),
        Schedule::Swiss => format!(
            "{names} {verb} first place in the Swiss, with {} of {}.",
            first.points?,
            count(contest.rounds.len() as u64, "point")
        ),
        _ => format!(
            "{names} {verb} first place, with a score of {} against the panel.",
            words::percent(first.score?)
        ),
    })
}

fn share(score: Option<f64>) -> String {
    score.map_or_else(|| NONE.into(), words::percent)
}

fn named(contest: &Contest, heading: &str, number: fn(usize, &Placing) -> usize) -> Table {
    let (placings, mut table) = (contest.placings.iter(), Table::default());
    table
        .figures(
            heading,
            placings
                .clone()
                .enumerate()
                .map(|(row, it)| number(row, it).to_string()),
        )
        .names("Engine", placings.map(|it| it.name.clone()));
    table
}

/// The places, with a title and what they go by.
pub fn placings(summary: &Summary, contest: &Contest) -> (&'static str, &'static str, Table) {
    let each = |cell: fn(&Placing) -> String| contest.placings.iter().map(cell);
    let mut table = named(contest, "Place", |_, it| it.place);
    let note = match contest.schedule {
        Schedule::Swiss => {
            table
                .figures("Points", each(|it| it.points.unwrap_or(0.0).to_string()))
                .figures(
                    "Opponents' points",
                    each(|it| it.opponents_points.unwrap_or(0.0).to_string()),
                );
            "by points (1 for a match won or a bye), then by the next columns"
        }
        Schedule::Knockout => "those that go out in one round share a place",
        _ => "by the score against the panel",
    };
    if contest.schedule != Schedule::Knockout {
        table.figures("Score", each(|it| share(it.score)));
    }
    (
        if summary.finished {
            "Places"
        } else {
            "Places so far"
        },
        note,
        table,
    )
}

/// Each entry's rounds of a Swiss or its scores against a panel, with a title and how to read them.
pub fn details(
    summary: &Summary,
    contest: &Contest,
) -> Option<(&'static str, &'static str, Table)> {
    let placings = || contest.placings.iter();
    if (2..=MOST_COLUMNS).contains(&contest.panel.len()) {
        let mut table = named(contest, "Place", |_, it| it.place);
        for reference in &contest.panel {
            let scores = summary.scores_against(reference);
            table.figures(
                &shorten(reference, 24),
                placings().map(|it| share(scores.get(it.name.as_str()).copied())),
            );
        }
        return Some((
            "The panel",
            "each entry's score against each of its engines",
            table,
        ));
    }
    if contest.schedule != Schedule::Swiss || !(1..=MOST_COLUMNS).contains(&contest.rounds.len()) {
        return None;
    }
    let rows: HashMap<_, _> = placings().map(|it| &it.name).zip(1..).collect();
    let cell = |game: Match| match &game.b {
        None => "bye".to_owned(),
        Some(other) => format!("{} {}", letter(&game), rows[other]),
    };
    let mut table = named(contest, "#", |row, _| row + 1);
    for round in &contest.rounds {
        let cells = placings().map(|it| round.match_of(&it.name).map_or_else(|| NONE.into(), cell));
        table.words(&format!("R{}", round.round), cells);
    }
    Some((
        "Rounds",
        "won, drew or lost (W, D, L), and the # of the opponent",
        table,
    ))
}

fn letter(game: &Match) -> char {
    match &game.winner {
        _ if !game.finished => '?',
        Some(winner) if *winner == game.a => 'W',
        Some(_) => 'L',
        None => 'D',
    }
}

pub fn round_name(contest: &Contest, round: &Round) -> String {
    name_of_round(contest.schedule, round.round, round.matches.len())
}

pub fn name_of_round(schedule: Schedule, round: usize, matches: usize) -> String {
    match (schedule, matches) {
        (Schedule::Knockout, 1) => "Final".into(),
        (Schedule::Knockout, 2) => "Semi-finals".into(),
        (Schedule::Knockout, 4) => "Quarter-finals".into(),
        _ => format!("Round {round}"),
    }
}

/// A row for each match, with its winner first.
pub fn matches(matches: &[Match]) -> Table {
    let from_winner = |game: &Match| game.told_by(game.winner.as_ref().unwrap_or(&game.a));
    let rows: Vec<_> = matches.iter().filter_map(from_winner).collect();
    let mut table = Table::default();
    table
        .names("Engine", rows.iter().map(|game| game.a.clone()))
        .names(
            "Against",
            rows.iter()
                .map(|game| game.b.clone().unwrap_or(NONE.into())),
        )
        .words("Result", rows.iter().map(result));
    table
}

/// `won 3.5-2.5 after 1 extra pair`, from the side of `a`.
pub fn result(game: &Match) -> String {
    let points = format!("{}-{}", game.a_points, game.b_points);
    let result = match letter(game) {
        _ if game.b.is_none() => return "bye".into(),
        'W' => format!("won {points}"),
        'L' => format!("lost {points}"),
        'D' => format!("drew {points}"),
        _ => format!("{points} so far"),
    };
    result + &tie_break(game).map_or_else(String::new, |how| format!(" {how}"))
}

pub fn tie_break(game: &Match) -> Option<String> {
    if game.b.is_some() && game.winner.is_some() && game.a_points == game.b_points {
        return Some("by seed".into());
    }
    (game.tie_break_pairs > 0)
        .then(|| format!("after {}", count(game.tie_break_pairs, "extra pair")))
}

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
