//! What the text and Markdown reports show, and in what order.

use super::conclusion::conclusion;
use super::document::{Block, Fact, Table};
use super::warnings::warning;
use super::words::{self, NONE};
use crate::results::standings::{Basis, GateSummary, Lead, Matchup, Reason, Standing, Summary};
use crate::util::text::{count, thousands};

/// A crosstable of more engines is too wide to read.
const CROSSTABLE_ENGINES: usize = 12;

/// With more matchups than this and than a gauntlet has, only neighbours near the top are listed.
const LISTED_MATCHUPS: usize = 15;
const LISTED_NEIGHBOURS: usize = 12;

/// The facts that the HTML report draws as charts.
pub const PAIRS_BY_POINTS: &str = "Pairs by points";
pub const RESULTS: &str = "Results";

pub fn of(summary: &Summary) -> Vec<Block> {
    let mut blocks = vec![Block::Title(title(summary))];
    if summary.games > 0 {
        blocks.push(Block::Table(standings(summary)));
        match summary.duel() {
            Some(matchup) => blocks.extend(head_to_head(summary, matchup)),
            None => {
                blocks.extend(crosstable(summary).into_iter().flatten());
                blocks.extend(narrow_matchups(summary).into_iter().flatten());
            }
        }
        blocks.extend([
            Block::Caption("All games".into()),
            Block::Facts(overall(summary)),
        ]);
    }
    blocks.extend(summary.warnings.iter().map(warning).map(Block::Warning));
    blocks.push(Block::Conclusion(conclusion(summary)));
    blocks
}

fn title(summary: &Summary) -> String {
    let name = summary.name.as_ref().map(|name| format!("{name}: "));
    name.unwrap_or_default() + &extent(summary)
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
    [Some(count(summary.games, "game"))]
        .into_iter()
        .chain(details)
        .flatten()
        .collect()
}

fn or_none<T>(figure: Option<T>, spell: impl FnOnce(T) -> String) -> String {
    figure.map_or_else(|| NONE.to_owned(), spell)
}

/// Ratings around an anchor have no plus sign.
pub fn rating_spelling(summary: &Summary) -> fn(f64) -> String {
    if summary.is_anchored {
        |elo| words::signed(elo).replace('+', "")
    } else {
        words::signed
    }
}

pub fn standings(summary: &Summary) -> Table {
    let each =
        |cell: &dyn Fn(&Standing) -> String| summary.engines.iter().map(cell).collect::<Vec<_>>();
    let is_anchor = |engine: &Standing| {
        summary
            .shown_anchor()
            .is_some_and(|anchor| anchor.name == engine.name)
    };
    let is_duel = summary.duel().is_some();
    let mut table = Table::default();
    if !is_duel {
        table.figures("#", each(&|engine| engine.rank.to_string()));
    }
    table.words("Engine", each(&|engine| engine.name.clone()));
    if !is_duel && summary.groups > 1 {
        table.figures("Group", each(&|engine| engine.group.to_string()));
    }
    // Two engines get one Elo, that of their pairs, unless the user asked for an anchored scale.
    if !is_duel || summary.is_anchored {
        let spell = rating_spelling(summary);
        let interval = |engine: &Standing| match words::interval(engine.shown, spell) {
            _ if is_anchor(engine) => "anchor".to_owned(),
            interval => or_none(interval, String::from),
        };
        table
            .figures("Elo", each(&|engine| or_none(engine.shown.value, spell)))
            .figures("95% interval", each(&interval));
    }
    table
        .figures(
            "Score",
            each(&|engine| or_none(engine.score, words::percent)),
        )
        .figures("Wins", each(&|engine| thousands(engine.record.wins)))
        .figures("Draws", each(&|engine| thousands(engine.record.draws)))
        .figures("Losses", each(&|engine| thousands(engine.record.losses)));
    if !is_duel {
        table.figures(
            "Draw rate",
            each(&|engine| words::short_rate(engine.draw_rate)),
        );
    }
    if summary.engines.iter().any(|engine| engine.time.is_some()) {
        table.figures(
            "A move",
            each(&|engine| or_none(engine.time, |time| words::time(time.mean_us))),
        );
    }
    if summary.forfeits_by_kind.total() > 0 {
        table.figures("Forfeits", each(&|engine| thousands(engine.forfeits)));
    }
    table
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
        facts.extend(test(gate));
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

/// The three measures of a lead, as far as they exist.
pub fn strength(lead: &Lead) -> Vec<Fact> {
    let Lead {
        normalized, los, ..
    } = *lead;
    let mut facts = vec![("Elo", words::lead_estimate(lead))];
    if normalized.value.is_some() {
        facts.push(("Normalized Elo", words::estimate(normalized, words::signed)));
    }
    facts.extend(los.map(|los| ("Superiority", format!("{} likely", words::likelihood(los)))));
    facts
}

pub fn duel(matchup: &Matchup) -> Vec<Fact> {
    let mut facts = strength(&matchup.lead);
    if matchup.basis == Basis::Pairs {
        let bins = ["0", "0.5", "1", "1.5", "2"]
            .into_iter()
            .zip(matchup.pentanomial.0);
        let bins: Vec<_> = bins
            .map(|(points, pairs)| format!("{points}: {}", thousands(pairs)))
            .collect();
        facts.push((PAIRS_BY_POINTS, bins.join("   ")));
        if matchup.clusters < matchup.pairs {
            facts.push((
                "Design effect",
                format!("{:.2} pairs count as one", matchup.design_effect),
            ));
        }
    }
    facts
}

pub fn test(gate: &GateSummary) -> Vec<Fact> {
    let plan = gate.plan;
    let bounds = format!(
        "{} Elo [{}, {}], alpha {}, beta {}",
        plan.model, plan.elo0, plan.elo1, plan.alpha, plan.beta
    );
    let mut facts = vec![("Test", bounds)];
    if gate.reason != Reason::Shard {
        let ratio = format!(
            "{:+.2} after {} (fails at {:+.2}, passes at {:+.2})",
            gate.llr,
            count(gate.pairs, "pair"),
            gate.llr_lower,
            gate.llr_upper
        );
        facts.push(("LLR", ratio));
    }
    facts
}

fn crosstable(summary: &Summary) -> Option<[Block; 2]> {
    let engines = &summary.engines;
    if !(3..=CROSSTABLE_ENGINES).contains(&engines.len()) {
        return None;
    }
    let mut table = Table::default();
    table.figures("#", engines.iter().map(|engine| engine.rank.to_string()));
    table.words("Engine", engines.iter().map(|engine| engine.name.clone()));
    for (column, opponent) in engines.iter().enumerate() {
        let score = |row| {
            summary
                .between(row, column)
                .and_then(|matchup| matchup.score)
        };
        table.figures(
            &opponent.rank.to_string(),
            (0..engines.len()).map(|row| or_none(score(row), words::percent)),
        );
    }
    Some([
        Block::Caption("Each engine's score against the others".into()),
        Block::Table(table),
    ])
}

/// One wide table, for a page.
pub fn matchups(summary: &Summary) -> Option<[Block; 2]> {
    let (caption, rows) = listed_matchups(summary)?;
    let table = with_outcomes(with_leads(opponents(&rows), &rows), &rows);
    Some([Block::Caption(caption), Block::Table(table)])
}

/// The same in two tables, each of which fits a terminal.
fn narrow_matchups(summary: &Summary) -> Option<[Block; 4]> {
    let (caption, rows) = listed_matchups(summary)?;
    Some([
        Block::Caption(caption),
        Block::Table(with_leads(opponents(&rows), &rows)),
        Block::Caption("How their games ended".into()),
        Block::Table(with_outcomes(opponents(&rows), &rows)),
    ])
}

fn listed_matchups(summary: &Summary) -> Option<(String, Vec<Matchup>)> {
    let (caption, mut rows): (_, Vec<_>) = if summary.matchups.len()
        <= LISTED_MATCHUPS.max(summary.engines.len())
    {
        (
            "Matchups, with 95% intervals".to_owned(),
            summary.matchups.iter().map(from_above).collect(),
        )
    } else {
        let neighbours =
            (1..summary.engines.len()).filter_map(|place| summary.between(place - 1, place));
        let all = count(summary.matchups.len() as u64, "matchup");
        (
            format!("Neighbours from the top, with 95% intervals (--format json has all {all})"),
            neighbours.take(LISTED_NEIGHBOURS).collect(),
        )
    };
    rows.sort_by_key(|matchup| matchup.places);
    (!rows.is_empty()).then_some((caption, rows))
}

fn opponents(rows: &[Matchup]) -> Table {
    let mut table = Table::default();
    table
        .words("Engine", rows.iter().map(|matchup| matchup.a.clone()))
        .words("Against", rows.iter().map(|matchup| matchup.b.clone()));
    table
}

fn with_leads(mut table: Table, rows: &[Matchup]) -> Table {
    let each = |cell: fn(&Lead) -> String| rows.iter().map(move |matchup| cell(&matchup.lead));
    table
        .figures("Elo", each(words::lead_estimate))
        .figures(
            "nElo",
            each(|lead| or_none(lead.normalized.value, words::signed)),
        )
        .figures(
            "Superior",
            each(|lead| or_none(lead.los, words::likelihood)),
        );
    table
}

fn with_outcomes(mut table: Table, rows: &[Matchup]) -> Table {
    let draws = |matchup: &Matchup| words::short_rate(matchup.draw_rate);
    table.figures("Draw rate", rows.iter().map(draws));
    if rows.iter().any(|matchup| matchup.pairs > 0) {
        let bins = |matchup: &Matchup| matchup.pentanomial.0.map(|pairs| pairs.to_string());
        table.words(
            "Pairs 0 to 2",
            rows.iter().map(|matchup| bins(matchup).join(" ")),
        );
    }
    table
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
    if summary.first_mover.elo.value.is_some() {
        facts.push((
            "First mover",
            format!(
                "{} Elo for red",
                words::estimate(summary.first_mover.elo, words::signed)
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
