//! What a reader should know before trusting the figures, each with a remedy.

use serde::Serialize;

use super::counts::Counts;
use super::ratings::Ratings;
use super::summary::{Standing, Summary};
use super::words;
use crate::game::clock::{ADVISED_BUDGET, brief};
use crate::storage::schema::Fault;
use crate::util::text::{count, thousands};

/// From this design effect on, new openings are worth much more than further replays.
pub const HEAVY_REPEATS: f64 = 1.5;

/// Off-turn CPU use is worth a word from this many cores and this much time in all. Less is a
/// runtime tidying up.
const BUSY_CORES: f64 = 0.2;
const BUSY_US: u64 = 50_000;

/// Overruns are worth a word from one move in this many. Fewer is a busy machine.
const OVERRUN_SHARE: u64 = 100;

/// From this draw rate on, the openings hide most of any difference.
const DRAWISH: f64 = 0.8;

/// What a warning is about. The names are part of the JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WarningKind {
    Unfinished,
    Shard,
    Forfeits,
    TimeLosses,
    Overruns,
    OffTurnCpu,
    UnequalHosts,
    RepeatedOpenings,
    OneOpening,
    AssumedIndependent,
    UnevenColours,
    IdenticalPlay,
    ManyDraws,
    Groups,
    NoFit,
    Anchor,
    DuplicateGames,
    ConflictingGames,
    DifferentPrograms,
    DifferentSettings,
    SimilarNames,
}

/// A caveat and what to do about it, each as whole sentences.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    pub remedy: String,
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.message, self.remedy)
    }
}

impl WarningKind {
    pub fn because(self, message: impl Into<String>, remedy: &str) -> Warning {
        Warning {
            kind: self,
            message: message.into(),
            remedy: remedy.to_owned(),
        }
    }
}

pub fn find(summary: &Summary, counts: &Counts, ratings: &Ratings) -> Vec<Warning> {
    let warnings = [
        unfinished(summary),
        shard(summary),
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

/// The engines that `describe` has something to say about, as `name (description)`.
fn engines(summary: &Summary, describe: impl Fn(&Standing) -> Option<String>) -> Option<String> {
    words::list(
        summary
            .engines
            .iter()
            .filter_map(|engine| Some(format!("{} ({})", engine.name, describe(engine)?))),
    )
}

fn unfinished(summary: &Summary) -> Option<Warning> {
    let planned = summary.planned_games.filter(|_| !summary.finished)?;
    let at_most = if summary.gate.is_some() {
        "at most "
    } else {
        ""
    };
    Some(WarningKind::Unfinished.because(
        format!(
            "The run is unfinished, with {} of {at_most}{}.",
            thousands(summary.games),
            count(planned, "game")
        ),
        "If it is not still going, fourney resume on its folder plays the rest.",
    ))
}

fn shard(summary: &Summary) -> Option<Warning> {
    Some(WarningKind::Shard.because(
        format!("These are the games of shard {} alone.", summary.shard?),
        "Join the shards with fourney merge.",
    ))
}

fn forfeits(summary: &Summary) -> Option<Warning> {
    let culprits = engines(summary, |engine| {
        let kinds = engine
            .forfeits_by_kind
            .kinds()
            .filter(|&(fault, _)| fault != Fault::Timeout);
        words::list(kinds.map(|(fault, times)| words::faults(fault, times)))
    })?;
    Some(WarningKind::Forfeits.because(
        format!("Games were forfeited by {culprits}. They count as losses."),
        "The run's faults/ folder shows each one, and fourney check tests an engine.",
    ))
}

fn time_losses(summary: &Summary) -> Option<Warning> {
    let culprits = engines(summary, |engine| {
        let losses = engine.forfeits_by_kind.of(Fault::Timeout);
        (losses > 0).then(|| {
            format!(
                "{} of {}",
                thousands(losses),
                count(engine.record.games, "game")
            )
        })
    })?;
    Some(WarningKind::TimeLosses.because(
        format!("Games were lost on time by {culprits}."),
        "If the machine was busy, lower --concurrency, raise --margin or limit by --nodes or --depth. Where no time is given, the watchdog is --timeout.",
    ))
}

fn overruns(summary: &Summary) -> Option<Warning> {
    let culprits = engines(summary, |engine| {
        let time = engine
            .time
            .filter(|time| time.overruns * OVERRUN_SHARE >= time.moves)?;
        Some(format!(
            "{} of {}",
            thousands(time.overruns),
            count(time.moves, "move")
        ))
    })?;
    Some(WarningKind::Overruns.because(
        format!(
            "The advised {} a move was overrun by {culprits}, at no cost.",
            brief(ADVISED_BUDGET)
        ),
        "For an even contest, enforce a limit with --time or --movetime.",
    ))
}

fn off_turn(summary: &Summary) -> Option<Warning> {
    let culprits = engines(summary, |engine| {
        let used = engine
            .off_turn
            .filter(|used| used.cores >= BUSY_CORES && used.cpu_us >= BUSY_US)?;
        Some(format!("{:.1} cores while watched", used.cores))
    })?;
    Some(WarningKind::OffTurnCpu.because(
        format!(
            "CPU time was used on the opponent's turn by {culprits}, which can slow the opponent."
        ),
        "Turn off pondering and busy waiting, or lower --concurrency to leave it a core.",
    ))
}

fn repeats(summary: &Summary) -> Option<Warning> {
    if !summary.book_repeats {
        return None;
    }
    if summary.openings == Some(1) {
        return Some(WarningKind::OneOpening.because(
            "Every game began from one opening, so the figures measure strength from that position only.",
            "For strength in general, play a book such as --openings balanced.",
        ));
    }
    let worst = summary
        .matchups
        .iter()
        .map(|matchup| matchup.design_effect)
        .fold(1.0, f64::max);
    let distinct = summary
        .distinct_games
        .filter(|&distinct| distinct < summary.games);
    let distinct = distinct.map(|distinct| {
        format!(
            ", and only {} of the {} are distinct",
            thousands(distinct),
            count(summary.games, "game")
        )
    });
    let up_to = if summary.matchups.len() > 1 {
        "up to "
    } else {
        ""
    };
    Some(WarningKind::RepeatedOpenings.because(
        format!(
            "Openings were played more than once{}. The Elo intervals allow for that (design effect {up_to}{worst:.1}); those of the draw rates do not.",
            distinct.unwrap_or_default()
        ),
        "A larger book (--openings) gets more out of the same number of games.",
    ))
}

fn independence(summary: &Summary, counts: &Counts) -> Option<Warning> {
    let leads = summary.matchups.iter().map(|matchup| matchup.lead.elo());
    let ratings = summary.engines.iter().map(|engine| engine.shown);
    // Without an Elo interval there is nothing to qualify.
    leads
        .chain(ratings.filter(|_| summary.duel().is_none()))
        .find(|elo| elo.low != elo.high)?;
    let (games, lack, column) = match (counts.without_opening, counts.without_moves) {
        (0, 1..) if summary.openings == Some(1) => {
            (counts.without_moves, "one opening and no moves", "a moves")
        }
        (0, _) => return None,
        (games, _) => (games, "no opening", "an opening"),
    };
    Some(WarningKind::AssumedIndependent.because(
        format!("{} came with {lack}, so the intervals assume independence. If games were replayed, they are too narrow.", count(games, "game")),
        &format!("Add {column} column to the file."),
    ))
}

fn uneven_colours(summary: &Summary) -> Option<Warning> {
    let uneven = summary
        .matchups
        .iter()
        .filter(|matchup| matchup.has_uneven_colours());
    let uneven = words::list(uneven.map(|matchup| format!("{} against {}", matchup.a, matchup.b)))?;
    Some(WarningKind::UnevenColours.because(
        format!("Colours are uneven in {uneven}, so a matchup's own Elo includes the advantage of moving first."),
        "Go by the fitted ratings where they exist, or add games with the colours exchanged.",
    ))
}

fn identical_play(summary: &Summary) -> Option<Warning> {
    // For two engines the conclusion says it.
    let twins = summary.matchups.iter().filter(|matchup| {
        matchup.identical_play && matchup.clusters > 1 && summary.engines.len() > 2
    });
    let twins = words::list(twins.map(|matchup| {
        format!(
            "{} (by {} against {})",
            count(matchup.clusters, "opening"),
            matchup.a,
            matchup.b
        )
    }))?;
    Some(WarningKind::IdenticalPlay.because(
        format!("There was identical play on {twins}."),
        "If they are meant to differ, check that their commands and options do.",
    ))
}

fn many_draws(summary: &Summary) -> Option<Warning> {
    let all_identical = summary
        .matchups
        .iter()
        .all(|matchup| matchup.identical_play);
    let rate = summary
        .draw_rate
        .value
        .filter(|_| summary.draw_rate.low >= Some(DRAWISH) && !all_identical)?;
    Some(WarningKind::ManyDraws.because(
        format!(
            "{} of the games were drawn, which hides differences in strength.",
            words::percent(rate)
        ),
        "Try --openings sharp, or give the engines less time.",
    ))
}

fn groups(summary: &Summary) -> Option<Warning> {
    let last_with_games = summary
        .engines
        .iter()
        .rfind(|engine| engine.record.games > 0)?;
    (last_with_games.group > 1 && summary.engines.len() > 2).then(|| {
        WarningKind::Groups.because(
            format!(
                "The engines fall into {} groups, and ratings compare only within a group: between two groups, one won every game or they never met.",
                last_with_games.group
            ),
            "More games, or an engine of a strength in between, can join them.",
        )
    })
}

fn no_fit(summary: &Summary, ratings: &Ratings) -> Option<Warning> {
    (ratings.lacks_a_fit() && summary.engines.len() > 2).then(|| {
        WarningKind::NoFit.because(
            "No rating fit exists for some engines: their results cannot separate strength from the advantage of moving first, as when red wins every game.",
            "Play more pairs, on openings that either side can win.",
        )
    })
}
