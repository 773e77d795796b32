//! What the text and Markdown reports show, and in what order.

use itertools::Itertools;

use super::conclusion::conclusion;
use super::document::{Block, Fact, Table, TableBuilder};
use super::warnings::warning;
use super::words::{self};
use super::{contest, gate_line, speed, tuning};
use crate::standings::tuning::Tuning;
use crate::standings::{Basis, GateSummary, Lead, Matchup, Reason, Standing, Summary};
use crate::stats::Model;
use crate::util::text::{count, thousands};

/// A crosstable of more engines is too wide to read.
const CROSSTABLE_ENGINES: usize = 12;

/// With more matchups than this and than a gauntlet has, only neighbours near the top are listed.
const LISTED_MATCHUPS: usize = 15;
const LISTED_NEIGHBOURS: usize = 12;

/// The facts that the HTML report draws as charts.
pub const PAIRS_BY_POINTS: &str = "Pairs of games";
pub const RESULTS: &str = "Results";

pub fn of(summary: &Summary) -> Vec<Block> {
    let mut blocks = vec![Block::Title(title(summary))];
    if let Some(tuning) = &summary.tuning {
        blocks.extend(tuned(summary, tuning));
    } else if summary.games > 0 || summary.contest.is_some() && summary.finished {
        blocks.extend(contest::blocks(summary));
        blocks.push(Block::Table(standings(summary)));
        match summary.duel() {
            Some(matchup) => blocks.extend(head_to_head(summary, matchup)),
            None => {
                blocks.extend(crosstable(summary).into_iter().flatten());
                if let Some((caption, rows)) = listed_matchups(summary) {
                    blocks.extend([
                        Block::Caption(caption),
                        Block::Table(matchups(&rows).build()),
                    ]);
                }
            }
        }
        if let Some((caption, table)) = play(summary) {
            blocks.extend([Block::Caption(caption.into()), Block::Table(table)]);
        }
        blocks.extend([
            Block::Caption("All games, with 95% intervals".into()),
            Block::Facts(overall(summary)),
        ]);
    }
    if !summary.books.is_empty() {
        blocks.extend([
            Block::Caption("Conditions".into()),
            Block::Facts(conditions(summary)),
        ]);
    }
    if let Some((caption, table)) = contest::excluded(summary) {
        blocks.extend([Block::Caption(caption.into()), Block::Table(table)]);
    }
    blocks.extend(summary.warnings.iter().map(warning).map(Block::Warning));
    blocks.push(Block::Conclusion(conclusion(summary)));
    blocks
}

fn tuned(summary: &Summary, tuning: &Tuning) -> Vec<Block> {
    let mut blocks = vec![Block::Table(tuning::table(tuning))];
    if let Some(check) = summary.check() {
        let caption = "The check: the result against the start, with 95% intervals";
        blocks.extend([Block::Caption(caption.into()), Block::Facts(duel(check))]);
        if summary.matchups.len() > 1 {
            blocks.push(Block::Table(matchups(&summary.matchups).build()));
        }
    }
    if tuning::is_worth_trying(summary, tuning) {
        blocks.extend([
            Block::Caption("The result, in OpenBench's form".into()),
            Block::Code(tuning::openbench(tuning)),
            Block::Caption("To gate it, best at the limit that you play at".into()),
            Block::Code(gate_line::of(tuning)),
        ]);
    }
    blocks
}

/// What the games were played with.
fn conditions(summary: &Summary) -> Vec<Fact> {
    let engines_by_limit = (summary.engines.iter())
        .flat_map(|it| it.limits.iter().map(|limits| (limits, it.name.clone())))
        .into_group_map();
    let limits = engines_by_limit
        .into_iter()
        .sorted()
        .map(
            |(limits, names)| match names.len() == summary.engines.len() {
                true => ("Limits", limits.clone()),
                false => (
                    "Limits",
                    format!("{limits} for {}", words::list(names).unwrap_or_default()),
                ),
            },
        );
    let mut facts = vec![("Book", summary.books.join(", "))];
    facts.extend(limits);
    facts.push((
        "Played by",
        format!("fourney {}", summary.versions.join(", ")),
    ));
    facts
}

fn title(summary: &Summary) -> String {
    let name = summary.name.as_ref().map(|name| format!("{name}: "));
    let tuning = summary.tuning.as_deref().map(tuning::title);
    name.unwrap_or_default() + &tuning.unwrap_or_else(|| extent(summary))
}

/// How much the report rests on.
pub fn extent(summary: &Summary) -> String {
    let distinct = summary
        .distinct_games
        .map(|distinct| format!(" ({} distinct)", thousands(distinct)));
    let openings = summary
        .openings
        .map(|openings| format!(" from {}", count(openings, "opening")));
    let details = if summary.games > 0 {
        [distinct, openings]
    } else {
        [None, None]
    };
    let rules = (!summary.rules.is_standard()).then(|| format!(", rules {}", summary.rules));
    [Some(count(summary.games, "game"))]
        .into_iter()
        .chain(details)
        .chain([rules])
        .flatten()
        .collect()
}

pub fn rating_spelling(summary: &Summary) -> fn(f64) -> String {
    words::rating(summary.is_anchored)
}

pub fn standings(summary: &Summary) -> Table {
    let (is_duel, spell) = (summary.duel().is_some(), rating_spelling(summary));
    // Two engines get one Elo, that of their pairs, unless the user asked for an anchored scale.
    let has_ratings = !is_duel || summary.is_anchored;
    let interval = |engine: &Standing| match summary.shown_anchor() {
        Some(anchor) if anchor.name == engine.name => Some("anchor".to_owned()),
        _ => words::interval(engine.shown, spell),
    };
    Table::of(&summary.engines)
        .figures("#", |it| it.rank.to_string())
        .only_if(!is_duel)
        .names("Engine", |it| &*it.name)
        .figures("Group", |it| it.group.to_string())
        .only_if(!is_duel && summary.rated_groups() > 1)
        .figures("Elo", |it| it.shown.value.map(spell))
        .only_if(has_ratings)
        .figures("95% interval", interval)
        .only_if(has_ratings)
        .figures("Score", |it| it.score.map(words::percent))
        .figures("Wins", |it| it.record.wins)
        .figures("Draws", |it| it.record.draws)
        .figures("Losses", |it| it.record.losses)
        .figures("Forfeits", |it| it.forfeits)
        .if_any()
        .words("", |it| if it.retired { "retired" } else { "" })
        .if_any()
        .build()
}

/// Each engine's draw rate and its average move, as far as they are known, with a caption.
pub fn play(summary: &Summary) -> Option<(&'static str, Table)> {
    // Two engines have one draw rate, which stands with all the games.
    let has_draws = summary.engines.len() > 2;
    let has_times = summary.engines.iter().any(|engine| engine.time.is_some());
    let table = Table::of(&summary.engines)
        .names("Engine", |it| &*it.name)
        .figures("Draw rate (95% interval)", |it| {
            words::short_rate(it.draw_rate)
        })
        .only_if(has_draws)
        .figures("Time", |it| Some(words::move_times(it.time?)[0].clone()))
        .if_any()
        .figures("CPU time", |it| it.time?.mean_cpu_us.map(words::time))
        .if_any()
        .figures("Nodes", |it| it.mean_nodes.map(words::nodes))
        .if_any()
        .figures("Depth", |it| Some(format!("{:.1}", it.mean_depth?)))
        .if_any()
        .build();
    let caption = match (has_draws, has_times) {
        (true, true) => "Draws, and averages per move",
        (true, false) => "Draws",
        (false, true) => "Averages per move",
        (false, false) => return None,
    };
    Some((caption, table))
}

/// A gate is told from the candidate's side, and any other duel from the leader's.
fn head_to_head(summary: &Summary, matchup: &Matchup) -> [Block; 2] {
    let matchup = if summary.gate.is_some() {
        matchup.clone()
    } else {
        from_above(matchup)
    };
    let mut facts = duel(&matchup);
    if let Some(gate) = &summary.gate {
        facts.extend(test(gate, &matchup));
        let unread = summary.games - 2 * gate.pairs;
        if unread > 0 && gate.reason != Reason::Shard {
            facts.push((
                "Not in the test",
                format!("{} after those pairs", count(unread, "game")),
            ));
        }
    }
    [
        Block::Caption(format!(
            "{} against {}, with 95% intervals",
            matchup.a, matchup.b
        )),
        Block::Facts(facts),
    ]
}

fn from_above(matchup: &Matchup) -> Matchup {
    if matchup.places.0 < matchup.places.1 {
        matchup.clone()
    } else {
        matchup.reversed()
    }
}

/// A lead's size, and how likely it is to be real.
pub fn strength(lead: &Lead) -> Vec<Fact> {
    let mut facts = vec![("Elo", words::lead_estimate(lead))];
    facts.extend(
        lead.los
            .map(|los| ("Chance of a lead", words::likelihood(los))),
    );
    facts
}

/// For those who asked for it.
pub fn normalized(lead: &Lead) -> Option<Fact> {
    let figure = words::estimate(lead.normalized, words::signed);
    let fact = format!("{figure}, the lead scaled by how much results vary");
    lead.normalized.value.map(|_| ("Normalized Elo", fact))
}

pub fn duel(matchup: &Matchup) -> Vec<Fact> {
    const OUTCOMES: [&str; 5] = [
        "lost both",
        "lost and drew",
        "even",
        "won and drew",
        "won both",
    ];
    let mut facts = strength(&matchup.lead);
    if matchup.basis == Basis::Pairs && matchup.pairs > 0 {
        let outcomes = OUTCOMES.into_iter().zip(matchup.pentanomial.0).rev();
        let mut outcomes = outcomes
            .filter(|&(_, pairs)| pairs > 0)
            .map(|(outcome, pairs)| format!("{} {outcome}", thousands(pairs)));
        facts.push((PAIRS_BY_POINTS, outcomes.join(", ")));
        if matchup.clusters < matchup.pairs {
            let worth = (matchup.pairs as f64 / matchup.design_effect).round() as u64;
            let (pairs, worth) = (count(matchup.pairs, "pair"), thousands(worth.max(1)));
            facts.push((
                "Replays",
                format!("{pairs} tell as much as {worth} without replays"),
            ));
        }
    }
    facts
}

/// `matchup` is told from the candidate's side.
pub fn test(gate: &GateSummary, matchup: &Matchup) -> Vec<Fact> {
    let plan = gate.plan;
    let (unit, lead) = match plan.model {
        Model::Logistic => ("Elo", None),
        Model::Normalized => ("normalized Elo", normalized(&matchup.lead)),
    };
    let risk = |chance| words::percent(chance).replace(".0%", "%");
    let mut facts = Vec::from_iter(lead);
    facts.extend(speed::facts(gate));
    let (elo0, elo1) = gate.bounds();
    facts.push((
        "Test",
        format!(
            "should fail at {} {unit} ({} risk of a pass), and pass at {} ({} risk of a fail)",
            elo0,
            risk(plan.alpha),
            elo1,
            risk(plan.beta)
        ),
    ));
    if gate.reason != Reason::Shard {
        let ratio = format!(
            "{:+.2} after {} (fails at {:+.2}, passes at {:+.2})",
            gate.llr,
            count(gate.pairs, "pair"),
            gate.llr_lower,
            gate.llr_upper
        );
        facts.push(("Evidence (LLR)", ratio));
    }
    facts
}

fn crosstable(summary: &Summary) -> Option<[Block; 2]> {
    let engines = &summary.engines;
    if !(3..=CROSSTABLE_ENGINES).contains(&engines.len()) {
        return None;
    }
    let mut table = Table::of(0..engines.len())
        .figures("#", |row| engines[row].rank.to_string())
        .names("Engine", |row| &*engines[row].name);
    for (column, opponent) in engines.iter().enumerate() {
        let score = |row| summary.between(row, column)?.score.map(words::percent);
        table = table.figures(&opponent.rank.to_string(), score);
    }
    Some([
        Block::Caption("Each engine's score against the others, by their places".into()),
        Block::Table(table.build()),
    ])
}

/// The matchups that a report has room for, with a caption.
pub fn listed_matchups(summary: &Summary) -> Option<(String, Vec<Matchup>)> {
    let (caption, mut rows): (_, Vec<_>) =
        if summary.matchups.len() <= LISTED_MATCHUPS.max(summary.engines.len()) {
            (
                "Matchups, with 95% intervals".to_owned(),
                summary.matchups.iter().map(from_above).collect(),
            )
        } else {
            let neighbours =
                (1..summary.engines.len()).filter_map(|place| summary.between(place - 1, place));
            let all = count(summary.matchups.len() as u64, "matchup");
            (
                format!("Neighbours from the top, with 95% intervals (--json has all {all})"),
                neighbours.take(LISTED_NEIGHBOURS).collect(),
            )
        };
    rows.sort_by_key(|matchup| matchup.places);
    (!rows.is_empty()).then_some((caption, rows))
}

pub fn matchups(rows: &[Matchup]) -> TableBuilder<&Matchup> {
    Table::of(rows)
        .names("Engine", |it| &*it.a)
        .names("Against", |it| &*it.b)
        .figures("Elo", |it| words::lead_estimate(&it.lead))
        .figures("Wins-draws-losses", |it| {
            let games = [it.record.wins, it.record.draws, it.record.losses];
            games.map(thousands).join("-")
        })
}

pub fn overall(summary: &Summary) -> Vec<Fact> {
    let results = summary.results;
    let mut facts = vec![
        (
            RESULTS,
            format!(
                "red won {}, yellow won {}, {} drawn",
                thousands(results.red),
                thousands(results.yellow),
                thousands(results.draw)
            ),
        ),
        ("Draw rate", words::rate(summary.draw_rate)),
    ];
    if summary.first_mover.se.is_some() {
        facts.push((
            "Moving first",
            format!(
                "worth {} Elo to red",
                words::estimate(summary.first_mover.shown(), words::signed)
            ),
        ));
    }
    facts.extend(
        summary
            .mean_length
            .map(|length| ("Length", format!("{length:.1} discs on average"))),
    );
    // An imported game may have been forfeited without saying so.
    if summary.run_id.is_some() || summary.forfeits_by_kind.total() > 0 {
        facts.push(("Forfeits", words::forfeits(&summary.forfeits_by_kind)));
    }
    facts
}
