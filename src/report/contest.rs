//! The words and tables of a contest, for every format.

use std::collections::HashMap;

use super::document::{Document, Table, TableBuilder};
use super::words::{self};
use crate::model::Schedule;
use crate::standings::Summary;
use crate::standings::contest::{Contest, Match, Placing, Round};
use crate::util::text::{count, gist, shorten};

/// A table of more rounds or references is too wide to read.
const MOST_COLUMNS: usize = 30;

/// Adds the tables that the text and Markdown reports begin with.
pub fn add_tables(report: &mut Document, summary: &Summary, contest: &Contest) {
    if contest.schedule == Schedule::Knockout {
        for round in &contest.rounds {
            report.table(round_name(contest, round), matches(&round.matches));
        }
    }
    let tables = [Some(placings(summary, contest)), details(summary, contest)];
    for (title, note, table) in tables.into_iter().flatten() {
        report.table(format!("{title}: {note}"), table);
    }
}

/// Who has won, once that is known.
pub fn outcome(summary: &Summary) -> Option<String> {
    let contest = summary.contest.as_ref().filter(|_| summary.finished)?;
    let first = contest.placings.first()?;
    let winners = contest.placings.iter().take_while(|it| it.place == 1);
    let names = words::list(winners.clone().map(|it| &it.name))?;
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

/// The places, with a title and what they go by.
pub fn placings(summary: &Summary, contest: &Contest) -> (&'static str, &'static str, Table) {
    let points = |points: Option<f64>| points.unwrap_or(0.0).to_string();
    let table = by_place(contest)
        .figures("Points", |it| points(it.points))
        .only_if(contest.schedule == Schedule::Swiss)
        .figures("Opponents' points", |it| points(it.opponents_points))
        .only_if(contest.schedule == Schedule::Swiss)
        .figures("Score", |it| it.score.map(words::percent))
        .only_if(contest.schedule != Schedule::Knockout);
    let note = match contest.schedule {
        Schedule::Swiss => "by points (1 for a match won or a bye), then by the next columns",
        Schedule::Knockout => "those that go out in one round share a place",
        _ if summary.finished => "by the score against the panel",
        _ => "by the points won against the panel",
    };
    let title = match summary.finished {
        true => "Places",
        false => "Places so far",
    };
    (title, note, table.build())
}

fn by_place(contest: &Contest) -> TableBuilder<&Placing> {
    Table::of(&contest.placings)
        .figures("Place", |it| it.place.to_string())
        .names("Engine", |it| &*it.name)
}

/// Each entry's rounds of a Swiss or its scores against a panel, with a title and how to read them.
pub fn details(
    summary: &Summary,
    contest: &Contest,
) -> Option<(&'static str, &'static str, Table)> {
    if (2..=MOST_COLUMNS).contains(&contest.panel.len()) {
        let mut table = by_place(contest);
        for reference in &contest.panel {
            let scores = summary.scores_against(reference);
            let score = |it: &Placing| scores.get(&*it.name).copied().map(words::percent);
            table = table.figures(&shorten(reference, 24), score);
        }
        let note = "each entry's score against each of its engines";
        return Some(("The panel", note, table.build()));
    }
    if contest.schedule != Schedule::Swiss || !(1..=MOST_COLUMNS).contains(&contest.rounds.len()) {
        return None;
    }
    let rows: HashMap<_, _> = contest
        .placings
        .iter()
        .map(|it| &it.name)
        .zip(1..)
        .collect();
    let cell = |game: Match| match &game.b {
        None => "bye".to_owned(),
        Some(other) => format!("{} {}", letter(&game), rows[other]),
    };
    let mut table = Table::of(&contest.placings)
        .figures("#", |it| rows[&it.name].to_string())
        .names("Engine", |it| &*it.name);
    for round in &contest.rounds {
        let heading = format!("R{}", round.round);
        table = table.words(&heading, |it| round.match_of(&it.name).map(cell));
    }
    let note = "won, drew or lost (W, D, L), and the # of the opponent";
    Some(("Rounds", note, table.build()))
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
    Table::of(&rows)
        .names("Engine", |game| &*game.a)
        .names("Against", |game| game.b.as_deref())
        .words("Result", result)
        .build()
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

/// The entries that were left out.
pub fn excluded(summary: &Summary) -> Table {
    Table::of(&summary.excluded)
        .words("Entry", |entry| &*entry.name)
        .words("Stage", |entry| entry.stage.name())
        .words("Reason", |entry| gist(&entry.reason))
        .build()
}
