//! Which warnings a summary calls for.

use super::counts::Counts;
use super::ratings::Ratings;
use super::summary::Summary;
use super::warning::{Lacking, Portion, Twins, Unfinished, Warning};
use crate::storage::schema::Fault;

/// Off-turn CPU use is worth a word from this many cores and this much time in all. Less is a
/// runtime tidying up.
const BUSY_CORES: f64 = 0.2;
const BUSY_US: u64 = 50_000;

/// Overruns are worth a word from one move in this many. Fewer is a busy machine.
const OVERRUN_SHARE: u64 = 100;

/// From this draw rate on, the openings hide most of any difference.
const DRAWISH: f64 = 0.8;

pub fn find(summary: &Summary, counts: &Counts, ratings: &Ratings) -> Vec<Warning> {
    let warnings = [
        unfinished(summary),
        summary.shard.map(Warning::Shard),
        forfeits(summary),
        time_losses(summary),
        overruns(summary),
        off_turn(summary),
        repeats(summary),
        independence(summary, counts),
        uneven_colours(summary),
        identical_play(summary),
        many_draws(summary),
        groups(summary),
        no_fit(summary, ratings),
    ];
    warnings.into_iter().flatten().collect()
}

fn unfinished(summary: &Summary) -> Option<Warning> {
    Some(Warning::Unfinished(Unfinished::Run {
        games: summary.games,
        planned: summary.planned_games.filter(|_| !summary.finished)?,
        is_gate: summary.gate.is_some(),
    }))
}

fn forfeits(summary: &Summary) -> Option<Warning> {
    let culprits = summary.engines.iter().filter_map(|engine| {
        let kinds = engine.forfeits_by_kind.kinds();
        let kinds: Vec<_> = kinds
            .filter(|&(fault, _)| fault != Fault::Timeout)
            .collect();
        (!kinds.is_empty()).then(|| (engine.name.clone(), kinds))
    });
    Warning::about(culprits, Warning::Forfeits)
}

fn time_losses(summary: &Summary) -> Option<Warning> {
    let culprits = summary.engines.iter().filter_map(|engine| {
        let losses = engine.forfeits_by_kind.of(Fault::Timeout);
        (losses > 0).then(|| Portion {
            engine: engine.name.clone(),
            count: losses,
            of: engine.record.games,
        })
    });
    Warning::about(culprits, Warning::TimeLosses)
}

fn overruns(summary: &Summary) -> Option<Warning> {
    let culprits = summary.engines.iter().filter_map(|engine| {
        let time = engine.time?;
        (time.overruns * OVERRUN_SHARE >= time.moves).then(|| Portion {
            engine: engine.name.clone(),
            count: time.overruns,
            of: time.moves,
        })
    });
    Warning::about(culprits, Warning::Overruns)
}

fn off_turn(summary: &Summary) -> Option<Warning> {
    let culprits = summary.engines.iter().filter_map(|engine| {
        let used = engine.off_turn?;
        (used.cores >= BUSY_CORES && used.cpu_us >= BUSY_US)
            .then(|| (engine.name.clone(), used.cores))
    });
    Warning::about(culprits, Warning::OffTurnCpu)
}

fn repeats(summary: &Summary) -> Option<Warning> {
    if !summary.book_repeats {
        return None;
    }
    if summary.openings == Some(1) {
        return Some(Warning::OneOpening);
    }
    let effects = summary.matchups.iter().map(|matchup| matchup.design_effect);
    Some(Warning::RepeatedOpenings {
        games: summary.games,
        distinct_games: summary
            .distinct_games
            .filter(|&distinct| distinct < summary.games),
        design_effect: effects.fold(1.0, f64::max),
        matchups: summary.matchups.len(),
    })
}

fn independence(summary: &Summary, counts: &Counts) -> Option<Warning> {
    let leads = summary.matchups.iter().map(|matchup| matchup.lead.elo());
    let ratings = summary.engines.iter().map(|engine| engine.shown);
    // Without an Elo interval there is nothing to qualify.
    leads
        .chain(ratings.filter(|_| summary.duel().is_none()))
        .find(|elo| elo.low != elo.high)?;
    let (games, lacking) = match (counts.without_opening, counts.without_moves) {
        (0, games @ 1..) if summary.openings == Some(1) => (games, Lacking::Moves),
        (0, _) => return None,
        (games, _) => (games, Lacking::Opening),
    };
    Some(Warning::AssumedIndependent { games, lacking })
}

fn uneven_colours(summary: &Summary) -> Option<Warning> {
    let uneven = summary
        .matchups
        .iter()
        .filter(|matchup| matchup.has_uneven_colours())
        .map(|matchup| (matchup.a.clone(), matchup.b.clone()));
    Warning::about(uneven, Warning::UnevenColours)
}

fn identical_play(summary: &Summary) -> Option<Warning> {
    // For two engines the conclusion says it.
    let twins = summary.matchups.iter().filter(|matchup| {
        matchup.identical_play && matchup.clusters > 1 && summary.engines.len() > 2
    });
    let twins = twins.map(|matchup| Twins {
        a: matchup.a.clone(),
        b: matchup.b.clone(),
        openings: matchup.clusters,
    });
    Warning::about(twins, Warning::IdenticalPlay)
}

fn many_draws(summary: &Summary) -> Option<Warning> {
    let all_identical = summary
        .matchups
        .iter()
        .all(|matchup| matchup.identical_play);
    let rate = summary.draw_rate.value?;
    (summary.draw_rate.low >= Some(DRAWISH) && !all_identical)
        .then_some(Warning::ManyDraws { rate })
}

fn groups(summary: &Summary) -> Option<Warning> {
    let last_with_games = summary
        .engines
        .iter()
        .rfind(|engine| engine.record.games > 0)?;
    let groups = last_with_games.group;
    (groups > 1 && summary.engines.len() > 2).then_some(Warning::Groups { groups })
}

fn no_fit(summary: &Summary, ratings: &Ratings) -> Option<Warning> {
    (ratings.lacks_a_fit() && summary.engines.len() > 2).then_some(Warning::NoFit)
}
