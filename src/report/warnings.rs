//! The wording of each warning, with its remedy.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::words;
use crate::game::clock::{ADVISED_BUDGET, brief};
use crate::results::standings::{Duplicates, Lacking, NameClash, Portion, Unfinished, Warning};
use crate::util::text::{count, thousands};

/// A caveat and what to do about it, each as whole sentences with engines' names unescaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct WarningText {
    pub message: String,
    pub remedy: String,
}

impl fmt::Display for WarningText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.remedy)
    }
}

pub fn warning(warning: &Warning) -> WarningText {
    let (message, remedy) = match warning {
        Warning::Unfinished(Unfinished::Run { games, planned, is_gate }) => (
            format!(
                "The run is unfinished, with {} of {}{}.",
                thousands(*games),
                if *is_gate { "at most " } else { "" },
                count(*planned, "game")
            ),
            "If it is not still going, fourney resume on its folder plays the rest.",
        ),
        Warning::Unfinished(Unfinished::Pool(runs)) => (
            format!("Games remain to be played in {}.", paths(runs)),
            "If a run is not still going, fourney resume on its folder plays the rest.",
        ),
        Warning::Shard(shard) => (
            format!("These are the games of shard {shard} alone."),
            "Join the shards with fourney merge.",
        ),
        Warning::Forfeits(culprits) => (
            format!(
                "Games were forfeited by {}. They count as losses.",
                list(culprits, |(engine, kinds)| {
                    let kinds = list(kinds, |&(fault, times)| words::faults(fault, times));
                    format!("{engine} ({kinds})")
                })
            ),
            "The run's faults/ folder shows each one, and fourney check tests an engine.",
        ),
        Warning::TimeLosses(culprits) => (
            format!("Games were lost on time by {}.", portions(culprits, "game")),
            "If the machine was busy, lower --concurrency, raise --margin or limit by --nodes or --depth. Where no time is given, the watchdog is --timeout.",
        ),
        Warning::Overruns(culprits) => (
            format!(
                "The advised {} a move was overrun by {}, at no cost.",
                brief(ADVISED_BUDGET),
                portions(culprits, "move")
            ),
            "For an even contest, enforce a limit with --time or --movetime.",
        ),
        Warning::OffTurnCpu(culprits) => (
            format!(
                "CPU time was used on the opponent's turn by {}, which can slow the opponent.",
                list(culprits, |(engine, cores)| format!("{engine} ({cores:.1} cores while watched)"))
            ),
            "Turn off pondering and busy waiting, or lower --concurrency to leave it a core.",
        ),
        Warning::UnequalHosts(kinds) => (
            format!(
                "Timed games were played on unequal hosts, such as {}, so the figures mix different amounts of search.",
                list(kinds, |kind| {
                    let load = if kind.is_overloaded { ", more games than cores" } else { "" };
                    format!("{} ({}{load})", kind.example, kind.cpu)
                })
            ),
            "Use hosts of one kind, or limit by --nodes or --depth.",
        ),
        Warning::RepeatedOpenings { games, distinct_games, design_effect, matchups } => (
            format!(
                "Openings were played more than once{}. The Elo intervals allow for that (design effect {}{design_effect:.1}); those of the draw rates do not.",
                distinct_games.map_or_else(String::new, |distinct| format!(
                    ", and only {} of the {} are distinct",
                    thousands(distinct),
                    count(*games, "game")
                )),
                if *matchups > 1 { "up to " } else { "" }
            ),
            "A larger book (--openings) gets more out of the same number of games.",
        ),
        Warning::OneOpening => (
            "Every game began from one opening, so the figures measure strength from that position only.".into(),
            "For strength in general, play a book such as --openings balanced.",
        ),
        Warning::AssumedIndependent { games, lacking } => {
            let (lack, remedy) = match lacking {
                Lacking::Opening => ("no opening", "Add an opening column to the file."),
                Lacking::Moves => ("one opening and no moves", "Add a moves column to the file."),
            };
            let games = count(*games, "game");
            (
                format!("{games} came with {lack}, so the intervals assume independence. If games were replayed, they are too narrow."),
                remedy,
            )
        }
        Warning::UnevenColours(matchups) => (
            format!(
                "Colours are uneven in {}, so a matchup's own Elo includes the advantage of moving first.",
                list(matchups, |(a, b)| format!("{a} against {b}"))
            ),
            "Go by the fitted ratings where they exist, or add games with the colours exchanged.",
        ),
        Warning::IdenticalPlay(twins) => (
            format!(
                "There was identical play on {}.",
                list(twins, |twins| {
                    let openings = count(twins.openings, "opening");
                    format!("{openings} (by {} against {})", twins.a, twins.b)
                })
            ),
            "If they are meant to differ, check that their commands and options do.",
        ),
        Warning::ManyDraws { rate } => (
            format!(
                "{} of the games were drawn, which hides differences in strength.",
                words::percent(*rate)
            ),
            "Try --openings sharp, or give the engines less time.",
        ),
        Warning::Groups { groups } => (
            format!("The engines fall into {groups} groups, and ratings compare only within a group: between two groups, one won every game or they never met."),
            "More games, or an engine of a strength in between, can join them.",
        ),
        Warning::NoFit => (
            "No rating fit exists for some engines: their results cannot separate strength from the advantage of moving first, as when red wins every game.".into(),
            "Play more pairs, on openings that either side can win.",
        ),
        Warning::Anchor { anchor, unrated, is_shown } => (
            format!(
                "The anchor, {anchor}, could not be applied to {}: the games so far put no finite gap between them, as when one side wins every game.{}",
                list(unrated, String::clone),
                if *is_shown { "" } else { " The table is shown without the anchor." }
            ),
            "Anchor an engine that both wins and loses against the others, or play more games.",
        ),
        Warning::DuplicateGames(Duplicates::Games(games)) => (
            format!("Left out, as already counted: {}.", count(*games, "game")),
            "To add evidence, give each run its own --seed: the same settings make the same run.",
        ),
        Warning::DuplicateGames(Duplicates::Files(files)) => (
            format!("Left out, as the same as an earlier file: {}.", paths(files)),
            "Name each file once.",
        ),
        Warning::DuplicateGames(Duplicates::Overlap(games)) => (
            format!("The folders overlap in {}, and each counts once.", count(*games, "game")),
            "Check that no shard's number was given twice.",
        ),
        Warning::ConflictingGames { games } => (
            format!(
                "Left out, as having the run and number of an earlier game but another course: {}.",
                count(*games, "game")
            ),
            "Give each run its own --seed, so that all their games count.",
        ),
        Warning::SelfPlay { games } => (
            format!("Left out, as played between two engines that are rated as one: {}.", count(*games, "game")),
            "To see those games, report on their run alone, without --rename.",
        ),
        Warning::DifferentPrograms(names) => (
            format!("One name covers different programs, which are rated as one: {}.", list(names, clash)),
            "Give each version its own name, as in NAME=COMMAND, or report on the runs separately.",
        ),
        Warning::DifferentSettings(names) => (
            format!("One name played under different limits, and is rated as one: {}.", list(names, clash)),
            "Pool only runs with the same limits, or give each setting its own name.",
        ),
        Warning::SimilarNames(names) => (
            format!(
                "Some names differ only in letter case or spaces, and are rated as different engines: {}.",
                list(names, |(first, second)| format!("{first} / {second}"))
            ),
            "If they are one engine, spell it one way.",
        ),
    };
    WarningText {
        message,
        remedy: remedy.into(),
    }
}

fn list<T>(items: &[T], spell: impl Fn(&T) -> String) -> String {
    words::list(items.iter().map(spell)).unwrap_or_default()
}

fn paths(paths: &[PathBuf]) -> String {
    list(paths, |path| path.display().to_string())
}

/// `new (3 of 200 games)`.
fn portions(portions: &[Portion], noun: &str) -> String {
    list(portions, |portion| {
        let (part, whole) = (thousands(portion.count), count(portion.of, noun));
        format!("{} ({part} of {whole})", portion.engine)
    })
}

fn clash(clash: &NameClash) -> String {
    format!("{} (in {})", clash.name, paths(&clash.runs))
}
